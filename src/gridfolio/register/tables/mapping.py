"""Which column is read for each field."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl
from rapidfuzz import fuzz, process

from gridfolio.errors import Problem
from gridfolio.register.notation.spelling import plain
from gridfolio.register.notation.statuses import is_status
from gridfolio.register.schema import FIELDS, Field
from gridfolio.register.sheets.sheet import Severity
from gridfolio.register.tables.cost_column import choose_cost, could_be_cost, is_numeric
from gridfolio.register.tables.headers import (
    FALLBACK,
    HEADER,
    OWN,
    Fit,
    bare_header,
    column_option,
    fits,
    header_key,
)
from gridfolio.register.tables.layout import Heading, Layout, is_unit
from gridfolio.text import Text, listed

NAMING = ("name", "description", "from_station")
"""The fields that can name a project, best first."""

_NAMING_WEIGHTS = {"name": 3, "description": 1.5, "from_station": 1.1}
_SUBTYPE = re.compile("othertype|(driver)?subtype|subdriver|子类型|原因细分")
_PREFECTURE = re.compile("(所[在属])?(地市|市|市州|城市|地级市|地区)")
_TOTALS = ("合计", "小计", "总计", "total")
_NEAR_MISS = 84
"""How alike, of 100, a header must be to a spelling for it to be suggested."""


@dataclass(frozen=True)
class Mapping:
    columns: dict[str, int]
    subtype: int | None
    """The column that refines the driver."""
    prefecture: int | None
    """The column that says whose county the place is."""
    problems: tuple[Problem, ...]

    @property
    def naming(self) -> int | None:
        return next((self.columns[name] for name in NAMING if name in self.columns), None)


def header_weight(chosen: dict[str, str], cells: Sequence[str]) -> float:
    """How much a row looks like a register's header. Values such as "Substation" or "138 kV" fit fields too, weakly."""
    keys = set(map(plain, cells))
    sure = {name for cell in cells for name, fit in fits(cell).items() if fit.tier < FALLBACK}
    sure |= {name for name, header in chosen.items() if header and plain(header) in keys}
    weak = {name for cell in cells for name in fits(cell)} - sure
    return sum(_NAMING_WEIGHTS.get(name, 1) * (1 if name in sure else 0.4) for name in sorted(sure | weak))


def map_columns(layout: Layout, chosen: dict[str, str]) -> Mapping:
    """The user's ``chosen`` headers first, then each field's best fit."""
    columns, problems = _as_chosen(layout, chosen)
    offers = sorted(
        (not layout.cells(column).count(), fit, column, name)
        for column, heading in layout.headings.items()
        for name, fit in _heading_fits(heading).items()
        if name not in chosen and column not in columns.values() and _holds(name, fit, layout.cells(column))
    )
    if costs := {column: fit for _, fit, column, name in offers if name == "cost"}:
        columns["cost"], choice = choose_cost(layout, costs)
        problems += choice
    offered = {*columns, *(name for *_, name in offers)}
    for _, fit, column, name in offers:
        free = name not in columns and column not in columns.values()
        if free and (fit.tier < FALLBACK or _has_company(name, layout.headings[column], offered, columns, chosen)):
            columns[name] = column

    unread = {c: header_key(heading.text) for c, heading in layout.headings.items() if c not in columns.values()}
    subtype = next((column for column, key in unread.items() if _SUBTYPE.fullmatch(key)), None)
    prefecture = next((column for column, key in unread.items() if _PREFECTURE.fullmatch(key)), None)
    # Beside a subtype, "Project Type" says why a project is needed rather than what kind it is.
    typed = "category" in columns and header_key(layout.headings[columns["category"]].text) == "type"
    if subtype is not None and typed and "driver" not in columns and chosen.keys().isdisjoint({"driver", "category"}):
        columns["driver"] = columns.pop("category")
    if prefecture is not None and "place" not in columns and "place" not in chosen:
        columns["place"], prefecture = prefecture, None
    return Mapping(
        {name: columns[name] for name in FIELDS if name in columns},
        subtype if "driver" in columns else None,
        prefecture if "place" in columns else None,
        (*problems, *_near_misses(layout, columns, chosen)),
    )


def _has_company(
    name: str, heading: Heading, offered: set[str], read: Collection[str], chosen: Collection[str]
) -> bool:
    """Some fallbacks mean their field only beside another column."""
    if name == "to_station":
        # With no "From" beside it, "TO" is the transmission owner.
        return "from_station" in offered
    if name == "parent":
        # "Project ID" is a parent only beside a finer id that the reader found by itself.
        return all(finer in read and finer not in chosen for finer in _heading_fits(heading).keys() - {"parent"})
    return True


def _find_heading(layout: Layout, header: str) -> int | None:
    """The column that the user means by a header: as written, else the only one that is written much like it."""
    for fold in (str, plain, header_key):
        for spellings in (lambda heading: [heading.text], lambda heading: heading.parts):
            matching = [c for c, heading in layout.headings.items() if fold(header) in map(fold, spellings(heading))]
            if len(matching) == 1:
                return matching[0]
    return None


def is_fallback(layout: Layout, column: int, name: str) -> bool:
    return _heading_fits(layout.headings[column]).get(name, Fit(OWN)).tier == FALLBACK


def _as_chosen(layout: Layout, chosen: dict[str, str]) -> tuple[dict[str, int], list[Problem]]:
    columns, problems = {}, []
    for name, header in chosen.items():
        if header and (column := _find_heading(layout, header)) is not None:
            columns[name] = column
        elif header:
            texts = [heading.text for heading in layout.headings.values()]
            nearest = listed(match[0] for match in process.extract(header, texts, processor=plain, limit=3))
            message = Text(
                f"No one column is headed '{header}', to read as {name}. The nearest are: {nearest.en}.",
                f"找不到唯一一个表头为“{header}”的列来读取 {name}。最接近的是：{nearest.zh}。",
            )
            problems.append(layout.sheet.problem(message, row=layout.header_row))
    return columns, problems


def _heading_fits(heading: Heading) -> dict[str, Fit]:
    """投资 over 动态 is 动态投资. A sub-header alone is a fallback: 投资 under 架空线路 is only a part."""
    parts = [part for part in heading.parts if not is_unit(part)] or heading.parts[:1]
    if len(parts) < 2:
        return fits(parts[0]) if parts else {}
    group, leaf = bare_header(parts[-2]), bare_header(parts[-1])
    if plain(leaf) in _TOTALS:
        return fits(group)
    alone = {name: replace(fit, tier=FALLBACK) for name, fit in fits(parts[-1]).items()}
    return fits(f"{group} {leaf}") or fits(f"{leaf} {group}") or alone


def _holds(name: str, fit: Fit, cells: pl.Series) -> bool:
    """Whether a column's values bear out a header that is not plainly the field's."""
    cells = cells.drop_nulls()
    if fit.tier == OWN or cells.is_empty():
        return fit.tier < FALLBACK or name in NAMING
    if name == "region":
        return not all(map(is_status, cells.unique().sort().head(20)))
    if fit.tier == HEADER and name != "benefit":
        return True
    if name == "status":
        return _holds_statuses(cells)
    if name == "id":
        return cells.n_unique() > 0.9 * len(cells)
    if name in ("latitude", "longitude"):
        return bool(cells.str.contains(r"^-?1?\d?\d[.,]\d{3}").sum() > 0.8 * len(cells))
    if name in ("parent", "from_station", "to_station") or FIELDS[name].type == "date":
        return True
    return is_numeric(cells) == (FIELDS[name].type in ("number", "money"))


def _holds_statuses(cells: pl.Series) -> bool:
    return any(map(is_status, cells.drop_nulls().unique().sort().head(50)))


def _near_misses(layout: Layout, columns: dict[str, int], chosen: dict[str, str]) -> Iterator[Problem]:
    unread = [
        column
        for column, heading in layout.headings.items()
        if column not in columns.values() and layout.cells(column).count() and not fits(heading.text)
    ]
    for name, field in FIELDS.items():
        for column in unread if name not in columns and name not in chosen else ():
            if _resembles(layout, column, field):
                header = layout.headings[column].text
                option = column_option(name, header)
                message = Text(
                    f"This column is not read. If it is the field '{field.label.en}', add: {option}",
                    f"此列未被读取。如果它是“{field.label.zh}”，请加上：{option}",
                )
                severity: Severity = "warning" if name in ("cost", "name", "status", "mandatory") else "note"
                yield layout.sheet.problem(message, severity, layout.header_row, header)


def _resembles(layout: Layout, column: int, field: Field) -> bool:
    header = layout.headings[column].text
    key = plain(bare_header(header))
    if field.name == "cost" and could_be_cost(layout, column):
        return True
    if field.name == "status" and key.endswith(("status", "状态")):
        return _holds_statuses(layout.cells(column))
    spellings = map(plain, (field.name, f"project {field.name}", f"total {field.name}", field.label.zh, *field.headers))
    misspelt = any(fuzz.ratio(key, spelling) >= _NEAR_MISS for spelling in spellings)
    return len(key) > 3 and (misspelt or sorted(header_key(header)) == sorted(plain(field.name)))
