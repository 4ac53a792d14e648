"""Signs that rows were shifted, or that money was left out with a row that is no project."""

import math
import re
from contextlib import suppress

import numpy as np
import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.notation.money import CostUnit, parse_amount
from gridfolio.register.notation.spelling import quoted
from gridfolio.register.tables.cells import Cells
from gridfolio.register.tables.layout import Layout
from gridfolio.register.tables.mapping import Mapping
from gridfolio.register.tables.rows import HEADER, NAMELESS, Rows
from gridfolio.text import Text


def overlong_rows(layout: Layout, mapping: Mapping, rows: Rows) -> list[Problem]:
    """In a CSV, an unquoted separator pushes every later cell of its row into the wrong column."""
    sheet = layout.sheet
    if not sheet.record_lengths:
        return []
    width = max(sheet.record_lengths[layout.header_row : layout.first_row])
    shifted = [pl.col(str(number)).is_not_null() for number in layout.headings if number >= width]
    # Where the last column is blank, the only trace of 1,200 is a longer line and digits after the cost.
    if (after_cost := mapping.columns.get("cost", -2) + 1) in layout.headings:
        lengths = pl.Series(sheet.record_lengths).gather(rows.cells["row"])
        longer = lengths > max(width, min(lengths.to_list()))
        shifted.append(pl.col(str(after_cost)).str.contains(r"^\d{1,3}(\.\d+)?$") & longer)
    message = Text(
        f"This row has more cells than the header. Put quotation marks around any cell that holds {sheet.delimiter!r}.",
        f"该行的单元格比表头多。含有 {sheet.delimiter!r} 的单元格须用引号括起。",
    )
    return [sheet.problem(message, row=row) for row in rows.cells.filter(pl.any_horizontal(False, *shifted))["row"]]


def changed_headers(layout: Layout, mapping: Mapping, rows: Rows) -> list[Problem]:
    """A second table under the first may have other columns or another unit."""

    def squeezed(text: str) -> str:
        return re.sub(r"\s", "", text).lower()

    problems = []
    for row in rows.left_out.filter(reason=HEADER.en).iter_rows(named=True):
        for number in mapping.columns.values():
            heading, cell = layout.headings[number], row[str(number)]
            if cell and squeezed(cell) not in map(squeezed, heading.parts):
                message = Text(
                    f"A second table starts here, with '{quoted(cell)}' over this column. Give it a sheet of its own.",
                    f"从这里开始是另一张表，此列的表头变成了“{quoted(cell)}”。请把它移到单独的工作表。",
                )
                problems.append(layout.sheet.problem(message, row=row["row"], column=heading.text))
    return problems


def report_money_left_out(cells: Cells, costs: pl.Series, unit: CostUnit, rows: Rows) -> None:
    """A skipped row's cost must be the sum of projects just above or below it. That checks the sheet's totals too."""
    priced = rows.left_out.filter(pl.col("cost").is_not_null(), pl.col("reason") != HEADER.en)
    if priced.is_empty():
        return
    mark = cells.decimal_mark(cells.texts) or "."
    amounts = costs.fill_null(0).to_numpy()
    # A total may or may not count the sub-works that are in their parent's cost already.
    running = [np.cumsum([0, *counted]) for counted in (amounts, amounts * rows.cells["heading"].is_null().to_numpy())]
    positions = cells.rows.search_sorted(priced["row"])
    for (row, reason, text), position in zip(priced.select("row", "reason", "cost").rows(), positions, strict=True):
        with suppress(ValueError):
            amount = unit.converted(*parse_amount(text, mark))
            if amount and reason == NAMELESS.en:
                cells.remark(_nameless(quoted(text)), "warning", row)
            elif amount and not any(_is_a_run(sums, position, amount) for sums in running):
                cells.remark(_unexplained(quoted(text), math.fsum(amounts)), "warning", row)


def _is_a_run(running: np.ndarray, position: int, amount: float) -> bool:
    """Whether consecutive costs that start or end at a position add up to an amount, but for rounding."""
    ends = running[position] + np.array([-amount, amount])
    nearest = running[np.minimum(np.searchsorted(running, ends - amount / 1000), len(running) - 1)]
    return bool(np.any(np.abs(nearest - ends) <= abs(amount) / 1000))


def _nameless(cost: str) -> Text:
    return Text(
        f"This row has a cost of {cost} but no name, so it is left out. Name it if it is a project.",
        f"该行有投资 {cost} 但没有名称，已略过。如果是项目，请补上名称。",
    )


def _unexplained(cost: str, total: float) -> Text:
    return Text(
        f"This row is skipped as a total or a heading, but the projects next to it do not add up to its {cost} "
        f"(all of them make {total:,.2f}). If it is a project, give it a name of its own.",
        f"该行按合计或标题略过，但相邻项目之和不等于其金额 {cost}（全部项目之和为 {total:,.2f}）。"
        "如果是项目，请改用具体的项目名称。",
    )
