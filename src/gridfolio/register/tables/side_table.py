"""The small tables that go with a register: glossary, links and stations. They are found and read as tolerantly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.register.notation.spelling import plain
from gridfolio.register.sheets.sheet import Sheet
from gridfolio.register.tables.cells import Cells, decimal_marks
from gridfolio.register.tables.headers import bare_header
from gridfolio.register.tables.layout import Layout, find_layout
from gridfolio.text import Language

_COMMENT = r"(?i)^(#\D|```|(备?注|说明|notes?|source)\s*[:：])"


@dataclass(frozen=True)
class SideTable:
    columns: dict[str, Cells]
    problems: list[Problem] = field(default_factory=list)

    def texts(self, name: str) -> pl.Series:
        """A column's cells, all null if the table lacks it."""
        height = len(next(iter(self.columns.values())).texts)
        return self.columns[name].texts if name in self.columns else pl.Series([None] * height, dtype=pl.String)

    def refuse_problems(self, language: Language) -> None:
        """A wrong value here changes the plan and cannot be left blank, so every problem is an error."""
        if self.problems:
            problems = sorted(self.problems, key=lambda problem: problem.row or 0)
            raise InputError((replace(problem, severity="error") for problem in problems), language)


def find_side_table(sheet: Sheet, headers: Mapping[str, Sequence[str]], required: Sequence[str]) -> SideTable | None:
    """The columns with these headers, best spelling first. None unless the sheet has all that are ``required``."""
    spellings = {name: [plain(word) for word in words if word] for name, words in headers.items()}

    def weight(cells: Sequence[str]) -> float:
        keys = {plain(bare_header(cell)) for cell in cells}
        return sum(not keys.isdisjoint(words) for words in spellings.values())

    if (layout := find_layout(sheet, weight)) is None:
        return None
    keys = {plain(bare_header(h.parts[-1])): number for number, h in reversed(layout.headings.items()) if h.parts}
    numbers = {name: next((keys[word] for word in words if word in keys), None) for name, words in spellings.items()}
    found = {name: number for name, number in numbers.items() if number is not None}
    return side_table(layout, found) if found.keys() >= set(required) else None


def side_table(layout: Layout, numbers: Mapping[str, int]) -> SideTable:
    """The rows that have anything in these columns, but for the header's repeats, notes and a total."""
    body = pl.DataFrame({name: layout.cells(number) for name, number in numbers.items()})
    repeats = [pl.col(name).is_in(layout.headings[number].parts) for name, number in numbers.items()]
    first = pl.coalesce(pl.all())
    lone = pl.sum_horizontal(pl.all().is_not_null()) == 1
    aside = lone & first.str.contains(_COMMENT) | first.str.contains("(?i)^(total|合计)$")
    wanted = first.is_not_null() & ~pl.all_horizontal(repeats).fill_null(False) & ~aside
    kept = body.select(wanted).to_series()
    body, rows = body.filter(kept), kept.arg_true().cast(pl.Int64) + layout.first_row
    marks = decimal_marks(layout.sheet, [], None)
    table = SideTable({})
    for name, number in numbers.items():
        table.columns[name] = Cells(
            layout.sheet, number, layout.headings[number], body[name], rows, table.problems, marks
        )
    return table
