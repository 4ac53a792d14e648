"""Which column is the cost. A choice between columns that differ is always reported, and a tie is refused."""

import re
from typing import NamedTuple

import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.notation.money import without_unit
from gridfolio.register.notation.spelling import folded, plain
from gridfolio.register.sheets.sheet import Severity
from gridfolio.register.tables.headers import FALLBACK, OWN, RATE, Fit, bare_header, column_option, fits
from gridfolio.register.tables.layout import Layout
from gridfolio.text import Text, listed

_COSTLY = re.compile(
    r"\b(costs?|capex|capital|investment|budget|spend|expenditure)\b|\btotal$|投资|造价|费用|金额|概算"
)
_NOT_THE_COST = re.compile(
    r"\b(per|unit|annual|opex|o m|operating|maintenance|variance|allocation|shared?|class|source|type|range|percent|"
    r"date|year$|number|index|id|name|ratio)\b|单位|比例|占比|率"
)
_PREFERRED = re.compile(r"\b(total|overall|current|latest|revised|updated|final)\b|总|合计|动态|审定|调整后")
_SUPERSEDED = re.compile(r"\b(original|baseline|initial|previous)\b|静态|送审|调整前")


class _Standing(NamedTuple):
    """What makes a column the cost, weightiest first."""

    has_values: bool
    plainly_named: bool
    listed: bool
    well_filled: bool
    preference: int


def choose_cost(layout: Layout, offers: dict[int, Fit]) -> tuple[int, list[Problem]]:
    """The best of the columns whose headers fit."""
    fullest = max(layout.cells(column).count() for column in offers)
    standings = {column: _standing(layout, column, fit, fullest) for column, fit in offers.items()}
    best = max(offers, key=standings.__getitem__)
    rivals = [
        column
        for column in layout.headings
        if (could_be_cost(layout, column) or (column in offers and _competes(layout, column, offers, best)))
        and not layout.cells(column).equals(layout.cells(best), check_names=False)
    ]
    tied = [column for column in rivals if standings.get(column) == standings[best]]
    header = layout.headings[best].text
    if not rivals:
        return best, []
    others = [layout.headings[column].text for column in tied or rivals]
    names = listed(Text(f"'{other}'", f"“{other}”") for other in others)
    option = column_option("cost", others[0])
    if tied:
        message = Text(
            f"'{header}' and {names.en} could each be the cost. Choose one, as in: {option}",
            f"“{header}”和{names.zh}都可能是总投资。请指定其一，例如：{option}",
        )
    else:
        message = Text(
            f"The cost is read from '{header}', not from {names.en}. To change that: {option}",
            f"总投资取自“{header}”，而不是{names.zh}。如需更改：{option}",
        )
    evident = offers.keys().isdisjoint(rivals) and (standings[best].plainly_named or standings[best].preference > 0)
    severity: Severity = "error" if tied else "note" if evident else "warning"
    return best, [layout.sheet.problem(message, severity, layout.header_row, header)]


def could_be_cost(layout: Layout, column: int) -> bool:
    """Whether a column that fits no field holds numbers under a word for money."""
    header = layout.headings[column].text
    words = bare_header(header)
    costly = _COSTLY.search(words) and not _NOT_THE_COST.search(words) and not RATE.search(folded(header))
    return bool(costly) and not fits(header) and is_numeric(layout.cells(column))


def is_numeric(cells: pl.Series) -> bool:
    """Whether most values are numbers, perhaps with a short unit."""
    return bool(cells.str.contains(r"^[^\p{L}]*\d[^\p{L}]*\p{L}{0,7}$").sum() > 0.5 * cells.count())


def _competes(layout: Layout, column: int, offers: dict[int, Fit], best: int) -> bool:
    """A column with the better header is worth a word even where it is empty."""
    return is_numeric(layout.cells(column)) or offers[column].tier < offers[best].tier


def _standing(layout: Layout, column: int, fit: Fit, fullest: int) -> _Standing:
    text, filled = folded(layout.headings[column].text).replace("_", " "), layout.cells(column).count()
    return _Standing(
        has_values=filled > 0,
        plainly_named=fit.tier == OWN and plain(without_unit(text)) in ("cost", "总投资"),
        listed=fit.tier < FALLBACK,
        well_filled=filled > fullest / 2,
        preference=len(_PREFERRED.findall(text)) - 2 * len(_SUPERSEDED.findall(text)),
    )
