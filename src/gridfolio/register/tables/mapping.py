"""Which column is read for each field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl
from rapidfuzz import fuzz, process

from gridfolio.errors import Problem
from gridfolio.register.notation.money import without_unit
from gridfolio.register.notation.spelling import folded, plain
from gridfolio.register.notation.statuses import is_status
from gridfolio.register.schema import FIELDS
from gridfolio.register.sheets.sheet import Severity
from gridfolio.register.tables.headers import FALLBACK, HEADER, OWN, RATE, Fit, bare_header, fits, header_key
from gridfolio.register.tables.layout import Heading, Layout, is_unit
from gridfolio.text import Text, listed

NAMING = ("name", "description", "from_station")
"""The fields that can name a project, best first."""

_SUBTYPES = ("othertype", "subtype", "driversubtype", "subdriver", "子类型", "原因细分")
_TOTALS = ("合计", "小计", "总计", "total")
_COSTLY = re.compile(r"\b(costs?|capex|capital|investment|budget|spend|expenditure)\b|投资|造价|费用|金额|概算")
_NOT_THE_COST = re.compile(
    r"\b(per|unit|annual|opex|o m|operating|maintenance|variance|allocation|shared?|class|source|type|range|percent|"
    r"date|year|number|index|id|name|ratio)\b|单位|比例|占比|率"
)
_PREFERRED_COST = re.compile(r"\b(total|overall|current|latest|revised|updated|final)\b|总|合计|动态|审定|调整后")
_EARLIER_COST = re.compile(r"\b(original|baseline|initial|previous)\b|静态|送审|调整前")
_NEAR_MISS = 84


@dataclass(frozen=True)
class Mapping:
    columns: dict[str, int]
    subtype: int | None
    """The column that refines the driver."""
    problems: tuple[Problem, ...]

    @property
    def naming(self) -> int | None:
        return next((self.columns[name] for name in NAMING if name in self.columns), None)


def header_weight(chosen: dict[str, str], cells: Sequence[str]) -> float:
    """How much a row looks like a register's header: about 1 for each field, and most for the name."""
    wanted = {plain(header): name for name, header in chosen.items()}
    found = {name for cell in cells for name in fits(cell)} | {
        wanted[key] for key in map(plain, cells) if key in wanted
    }
    return sum(1 - NAMING.index(name) / 100 if name in NAMING else 0.9 for name in found)


def map_columns(layout: Layout, chosen: dict[str, str]) -> Mapping:
    """The user's ``chosen`` headers first, then each field's best fit."""
    columns, problems = _as_chosen(layout, chosen)
    offers = sorted(
        (not layout.cells(column).count(), fit, column, name)
        for column, heading in layout.headings.items()
        for name, fit in _heading_fits(heading).items()
        if name not in chosen and column not in columns.values() and _holds(name, fit, layout.cells(column))
    )
    if "cost" not in chosen:
        costs = {column: fit for _, fit, column, name in offers if name == "cost"}
        columns |= _cost(layout, costs, problems)
    has_start = "from_station" in {*columns, *(offer[-1] for offer in offers)}
    for _, fit, column, name in offers:
        # With no "From" beside it, "TO" is the transmission owner.
        unfit = name == "cost" or (name == "to_station" and fit.tier == FALLBACK and not has_start)
        if not unfit and name not in columns and column not in columns.values():
            columns[name] = column
    # "Project ID" is a parent only beside a finer id that the reader found by itself.
    if "parent" in columns and "parent" not in chosen and is_fallback(layout, columns["parent"], "parent"):
        finer = set(_heading_fits(layout.headings[columns["parent"]])) - {"parent"}
        if finer & chosen.keys() or not finer <= columns.keys():
            del columns["parent"]
    unread = {column: heading for column, heading in layout.headings.items() if column not in columns.values()}
    subtype = next((column for column, heading in unread.items() if header_key(heading.text) in _SUBTYPES), None)
    # Beside a subtype, "Project Type" says why a project is needed rather than what kind it is.
    typed = "category" in columns and header_key(layout.headings[columns["category"]].text) == "type"
    if subtype is not None and typed and not {"driver", "category"} & chosen.keys() and "driver" not in columns:
        columns["driver"] = columns.pop("category")
    problems += _near_misses(layout, columns, chosen)
    ordered = {name: columns[name] for name in FIELDS if name in columns}
    return Mapping(ordered, subtype if "driver" in columns else None, tuple(problems))


def find_heading(layout: Layout, header: str) -> int | None:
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
        if header and (column := find_heading(layout, header)) is not None:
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
    if name == "id":
        return cells.n_unique() > 0.9 * len(cells)
    if name in ("latitude", "longitude"):
        return bool(cells.str.contains(r"^-?1?\d?\d[.,]\d{3}").sum() > 0.8 * len(cells))
    if name in ("parent", "from_station", "to_station") or FIELDS[name].type == "date":
        return True
    return _is_numeric(cells) == (FIELDS[name].type in ("number", "money"))


def _is_numeric(cells: pl.Series) -> bool:
    return bool(cells.str.contains(r"^[^\p{L}]*\d[^\p{L}]*\p{L}{0,7}$").sum() > 0.5 * cells.count())


def _cost(layout: Layout, costs: dict[int, Fit], problems: list[Problem]) -> dict[str, int]:
    """The one best cost column. A choice between columns that differ is always reported, and a tie is refused."""

    def standing(column: int) -> tuple[bool, bool, bool, int]:
        text = layout.headings[column].text.casefold().replace("_", " ")
        preference = len(_PREFERRED_COST.findall(text)) - 2 * len(_EARLIER_COST.findall(text))
        return (
            layout.cells(column).count() > 0,
            costs[column].tier == OWN and plain(without_unit(text)) in ("cost", "总投资"),
            costs[column].tier < FALLBACK,
            preference,
        )

    if not costs:
        return {}
    best = max(costs, key=standing)
    rivals = [
        column
        for column, heading in layout.headings.items()
        if (column in costs or (_sounds_costly(heading) and not fits(heading.text)))
        and (_is_numeric(layout.cells(column)) or (column in costs and costs[column] < costs[best]))
        and not layout.cells(column).equals(layout.cells(best), check_names=False)
    ]
    tied = [column for column in rivals if column in costs and standing(column) == standing(best)]
    header = layout.headings[best].text
    if others := [layout.headings[column].text for column in tied or rivals]:
        names, flag = listed(f"'{other}'" for other in others), _flag("cost", others[0])
        if tied:
            message = Text(
                f"'{header}' and {names.en} could each be the cost. Choose one, as in: {flag}",
                f"“{header}”和 {names.zh} 都可能是总投资，请指定其一，例如：{flag}",
            )
        else:
            message = Text(
                f"The cost is read from '{header}', not from {names.en}. To change that: {flag}",
                f"总投资取自“{header}”，而不是 {names.zh}。如需更改：{flag}",
            )
        plainly_whole = not costs.keys() & rivals and (standing(best)[1] or standing(best)[3] > 0)
        severity: Severity = "error" if tied else "note" if plainly_whole else "warning"
        problems.append(layout.sheet.problem(message, severity, layout.header_row, header))
    return {"cost": best}


def _sounds_costly(heading: Heading) -> bool:
    words = bare_header(heading.text)
    return bool(_COSTLY.search(words)) and not _NOT_THE_COST.search(words) and not RATE.search(folded(heading.text))


def _near_misses(layout: Layout, columns: dict[str, int], chosen: dict[str, str]) -> list[Problem]:
    problems = []
    unread = {c: h for c, h in layout.headings.items() if c not in columns.values() and layout.cells(c).count()}
    for name, field in FIELDS.items():
        if name in columns or name in chosen:
            continue
        spellings = [plain(word) for word in (name, field.label.zh, *field.headers)]
        spellings += [plain(f"project {word}") for word in (name, "total " + name)]
        for column, heading in unread.items():
            key = plain(bare_header(heading.text))
            misspelt = len(key) > 3 and process.extractOne(key, spellings, scorer=fuzz.ratio, score_cutoff=_NEAR_MISS)
            swapped = len(key) > 3 and sorted(header_key(heading.text)) == sorted(plain(name))
            costly = name == "cost" and _sounds_costly(heading) and _is_numeric(layout.cells(column))
            if (misspelt or swapped or costly) and not fits(heading.text):
                message = Text(
                    f"This column is not read. If it is the {field.label.en.lower()}, add: {_flag(name, heading.text)}",
                    f"此列未被读取。如果它是{field.label.zh}，请加上：{_flag(name, heading.text)}",
                )
                severity: Severity = "warning" if name in ("cost", "name", "status", "mandatory") else "note"
                problems.append(layout.sheet.problem(message, severity, layout.header_row, heading.text))
    return problems


def _flag(name: str, header: str) -> str:
    """The option to paste. A shell would expand a $ inside quotes, and a header matches without its punctuation."""
    return '--column "{}={}"'.format(name, re.sub(r'[$`"\\!%]', "", header))
