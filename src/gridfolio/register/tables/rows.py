"""Which rows under the header are projects. Every other row is listed, with the reason."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.model import Skipped
from gridfolio.register.notation.money import parse_amount
from gridfolio.register.notation.spelling import plain, quoted
from gridfolio.register.schema import FIELDS
from gridfolio.register.tables.layout import Layout
from gridfolio.register.tables.mapping import NAMING, Mapping
from gridfolio.register.tables.outline import HAN_NUMBERING, is_heading, read_outline
from gridfolio.text import Text

TOTAL = Text("a total", "合计行")
NOTE = Text("a note", "注释")
_SECTION = Text("a section heading", "分组标题")
_HEADER = Text("the header again", "重复的表头")
_CONTINUATION = Text("part of the merged row above", "上方合并行的一部分")
_NAMELESS = Text("no project name", "没有项目名称")

_TOTAL = (
    r"(?i)(^|\W)(sub-?\s?|grand\s)?totals?(\s*\(.*\))?\W*$|^\W*(sub-?\s?total|grand total)\b|^\W*totals?\s*[:：(]|^sum\W*$|"
    r"^totals?\s+(for|of|all|cost|projects|investment|capex|\d)|"
    r"[合小总共]\s*计(\s*[(（].*[)）]|\W*\d+\s*[项个])?\W*$|^\W*([合小总共]\s*计[\W\d]|其中\s*[:：]|总投资$)"
)
_NOTE = (
    r"(?i)^(\*|(备\s*注|附?注\s*\d*|说\s*明|填表说明|数据来源|资料来源|(制表|填表|填报|编制|审核|批准|联系|负责)(人|单位|日期|时间)?|单位)\s*[:：]|"
    r"(notes?\s*\d*|sources?|legend|disclaimer|(prepared|approved|generated|exported) (by|on)|last updated)\s*[:：]|"
    r"(generated|exported|printed) (by|on|from) |page \d+( of \d+)?$|第\s*\d+\s*页|©|copyright\b|end of (report|list|table))"
)
_NUMBERED = rf"(?i)^({HAN_NUMBERING}|([ivx]+|[a-h])[.)]\s|(section|part|table)\s+\w+\s*[:.-])|[:：]$"
_SERIAL_HEADERS = ("序号", "序", "no", "sn", "sno", "slno", "item", "itemno", "serial", "serialno", "")


@dataclass(frozen=True)
class Rows:
    cells: pl.DataFrame
    """The projects' cells by column number, with ``row`` (from 0) and ``heading``, the name of a parent row."""
    skipped: tuple[Skipped, ...]
    totals: dict[int, float]
    """The cost in each total row."""
    problems: tuple[Problem, ...]


def project_rows(layout: Layout, mapping: Mapping) -> Rows:
    column = {name: str(number) for name, number in mapping.columns.items()}
    body = pl.DataFrame({str(number): layout.cells(number) for number in layout.headings})
    cells = pl.col(body.columns)
    body = body.with_columns(
        row=pl.int_range(pl.len()) + layout.first_row,
        filled=pl.sum_horizontal(cells.is_not_null()),
        first=pl.coalesce(cells),
        cost=pl.col(column["cost"]) if "cost" in column else pl.lit(None, pl.String),
        id=pl.col(column["id"]) if "id" in column else pl.lit(None, pl.String),
    )
    problems = _overlong(layout, body)
    body, shared = _unmerged(layout, mapping, body)
    naming = [column[name] for name in NAMING if name in column]
    body = body.filter(pl.col("filled") > 0).with_columns(name=naming[0], any_name=pl.coalesce(naming))
    body = body.with_columns(reason=_evident_reason(layout, body, naming), heading=pl.lit(None, pl.String))
    body = _with_outline(layout, _with_interleaved_parents(body, naming))
    body = _with_summed_totals(body)

    reasons = {reason.en: reason for reason in (TOTAL, NOTE, _SECTION, _HEADER, _CONTINUATION, _NAMELESS)}
    left_out = body.filter(pl.col("reason").is_not_null())
    skipped = tuple(
        Skipped(row + 1, reasons[reason], name or first)
        for row, reason, name, first in left_out.select("row", "reason", "name", "first").iter_rows()
    )
    totals = left_out.filter(reason=TOTAL.en).select("row", "cost").iter_rows()
    problems += shared + _lost_costs(layout, mapping, left_out) + _changed_headers(layout, mapping, left_out)
    kept = body.filter(pl.col("reason").is_null()).select(cells, "row", "heading")
    return Rows(kept, skipped, {row: cost for row, text in totals if (cost := _rough(text))}, tuple(problems))


def _rough(cost: str | None) -> float | None:
    """A cost as a number, good enough to tell whether rows add up."""
    with suppress(ValueError):
        return parse_amount(cost or "", ".")[0]
    return None


def _overlong(layout: Layout, body: pl.DataFrame) -> list[Problem]:
    """In a CSV, an unquoted separator pushes every later cell of its row into the wrong column."""
    sheet = layout.sheet
    width = max(sheet.record_lengths[layout.header_row : layout.first_row], default=math.inf)
    if not (beyond := [str(number) for number in layout.headings if number >= width]):
        return []
    message = Text(
        f"This row has more cells than the header. Put quotation marks around any cell that holds {sheet.delimiter!r}.",
        f"该行的单元格比表头多。含有 {sheet.delimiter!r} 的单元格须用引号括起。",
    )
    rows = body.filter(pl.any_horizontal(pl.col(beyond).is_not_null()), ~pl.col("first").str.contains(_NOTE))["row"]
    return [sheet.problem(message, row=row) for row in rows]


def _unmerged(layout: Layout, mapping: Mapping, body: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """A merged cell applies to each of its rows, unless it is money, which would then be counted twice."""
    origins: dict[int, np.ndarray] = {}
    for top, left, bottom, _ in layout.sheet.merges:
        if layout.first_row <= top < bottom and left in layout.headings:
            start, end = top - layout.first_row, bottom - layout.first_row + 1
            origins.setdefault(left, np.arange(len(body)))[start:end] = start
    covered = {number: pl.Series(rows != np.arange(len(body))) for number, rows in origins.items()}
    money = {number for name, number in mapping.columns.items() if FIELDS[name].type == "money"}
    body = body.with_columns(
        *(body[str(number)].gather(rows) for number, rows in origins.items() if number not in money),
        continues=covered.get(mapping.naming or 0, False) if mapping.naming in covered else False,
    )
    message = Text(
        "This amount is merged with another project's, and is read for the first of them only. Give each its own.",
        "该金额与其他项目的合并在一起，只计入其中第一个项目。请分别填写。",
    )
    return body, [
        layout.sheet.problem(message, "warning", row, layout.headings[number].text)
        for number in sorted(money & covered.keys())
        for row in body.filter(covered[number], ~pl.col("continues"), pl.col("filled") > 0)["row"]
    ]


def _evident_reason(layout: Layout, body: pl.DataFrame, naming: list[str]) -> pl.Expr:
    """Why a row is no project, where the row itself and its neighbours show it."""
    name, first, row = pl.col("name"), pl.col("first"), pl.col("row")
    priced = pl.col("cost").str.contains(r"\d").fill_null(False)
    lone = pl.col("filled") == 1
    header_cells = [
        pl.col(str(number)).str.to_lowercase().is_in([part.lower() for part in heading.parts]).fill_null(False)
        for number, heading in layout.headings.items()
        if heading.parts
    ]
    repeats = pl.sum_horizontal(header_cells) > pl.col("filled") / 2
    anywhere = pl.any_horizontal(_says_total(pl.col(str(number))) for number in layout.headings)
    total = _says_total(pl.col("any_name")) | _says_total(first) | pl.col("any_name").is_null() & anywhere

    # Only a table whose rows are mostly fuller can have lone cells that are not names.
    wide = (pl.col("filled").median() > 1) | (len(layout.headings) > 1)
    merged_across = row.is_in([top for top, left, _, right in layout.sheet.merges if right - left > 1])
    note = first.str.contains(_NOTE) & ~priced & (lone | ~first.str.starts_with("*"))
    in_tail = (~lone & ~note).cum_sum(reverse=True) == 0
    after_break = (in_tail & (note | (row.diff() > 1) & (row.diff() > 1).mean().lt(0.3))).cum_sum() > 0
    prose = first.str.contains(r"。$|\w{3}\.$") & (first.str.len_chars() > 20) & in_tail
    only_without_id = pl.col("id").is_null() & (pl.col("id").is_null() & ~lone & ~total.fill_null(False)).sum().eq(0)
    headings = [text for text in body.filter(lone)["first"].unique() if is_heading(text)]
    cue = first.str.contains(_NUMBERED) | first.is_in([*headings, *layout.titles]) | merged_across
    nameless = name.is_null() & (
        pl.col("any_name").is_null() & pl.col("id").is_null() | (pl.col("filled") < 3) & ~(priced & ~lone)
    )
    unpriced_by_id = only_without_id & pl.col("id").is_not_null().any() & (pl.col("filled").median() > 3)
    return pl.coalesce(
        pl.when(test).then(pl.lit(reason.en))
        for test, reason in (
            (repeats & (pl.col("filled") > 1), _HEADER),
            (note | lone & wide & (after_break | prose), NOTE),
            (total, TOTAL),
            (pl.col("continues") & ~priced & pl.col("id").is_null(), _CONTINUATION),
            (lone & wide & (cue | unpriced_by_id), _SECTION),
            (nameless, _NAMELESS),
        )
    )


def _says_total(cell: pl.Expr) -> pl.Expr:
    """A sentence may end in "total" too, but a label is short."""
    return cell.str.contains(_TOTAL) & (cell.str.len_chars() <= 45) & ~cell.str.contains(r"(?i)\bin total|\d ?km")


def _with_interleaved_parents(body: pl.DataFrame, naming: list[str]) -> pl.DataFrame:
    """Where names stand on rows of their own, above rows that have only a description, they name those rows' parent."""
    rows = body.filter(pl.col("reason").is_null())
    named = rows.filter(pl.col("name").is_not_null())
    if len(naming) < 2 or not 0 < len(named) < len(rows) - len(named):
        return body
    if named.select(pl.any_horizontal(pl.col(*naming[1:], "cost").is_not_null()).any()).item():
        return body
    is_parent = pl.col("name").is_not_null() & pl.col("reason").is_null()
    return body.with_columns(
        heading=pl.when(is_parent).then("name").forward_fill(),
        reason=pl.when(is_parent).then(pl.lit(_SECTION.en)).otherwise("reason"),
    )


def _with_outline(layout: Layout, body: pl.DataFrame) -> pl.DataFrame:
    number, heading = next(iter(layout.headings.items()))
    serial = pl.col(str(number)) if plain("".join(heading.parts)) in _SERIAL_HEADERS else pl.lit(None, pl.String)
    han_id = pl.when(pl.col("first").str.contains(r"^[(（]?[一二三四五六七八九十]+[)）、]?$")).then("first")
    rows = body.filter(pl.col("reason").is_null() | (pl.col("reason") == _SECTION.en))
    rows = rows.select(
        "row", "cost", "reason", name=pl.coalesce("any_name", "first"), number=pl.coalesce(han_id, serial)
    )
    unserialled = pl.col("number").is_null() & (pl.col("number").count() > pl.len() / 2)
    areas = {row for row, name in rows.filter(unserialled).select("row", "name").iter_rows() if is_heading(name)}
    sections, parents = areas, {}
    if rows["number"].str.contains(r"\D").any() or rows["name"].str.contains(f"^{HAN_NUMBERING}").any():
        indices, names = rows["row"].to_list(), rows["name"].to_list()
        outline = read_outline(rows["number"].to_list(), names, [_rough(cost) for cost in rows["cost"]])
        sections |= {indices[position] for position in outline.sections}
        was_section = rows["reason"].is_not_null().to_list()
        parents = {
            indices[child]: names[parent] for child, parent in outline.parents.items() if not was_section[parent]
        }
    return body.with_columns(
        pl.col("heading").fill_null(pl.col("row").replace_strict(parents, default=None, return_dtype=pl.String)),
        pl.col("reason").fill_null(pl.when(pl.col("row").is_in(list(sections))).then(pl.lit(_SECTION.en))),
    )


def _with_summed_totals(body: pl.DataFrame) -> pl.DataFrame:
    """ "Total Central" is a total if the rows before it add up to it. "Total Rebuild of Elm Street" is a project."""
    rows = body.filter(pl.col("reason").is_null())
    suspect = rows["name"].str.contains(r"(?i)^totals?\b").fill_null(False).to_numpy()
    if not suspect.any():
        return body
    costs = np.array([_rough(cost) or 0 for cost in rows["cost"]])
    others = np.cumsum(costs * ~suspect)
    at = np.flatnonzero(suspect)
    totals, projects, before_section = [], 0.0, 0.0
    for position, next_suspect in zip(at, [*at[1:], -1], strict=True):
        so_far = others[position] + projects
        sums = so_far - before_section, so_far, others[next_suspect] - others[position], others[-1] + projects
        if costs[position] and any(math.isclose(costs[position], total, rel_tol=0.001) for total in sums):
            totals.append(rows["row"][int(position)])
            before_section = so_far
        else:
            projects += costs[position]
    is_total = pl.col("row").is_in(totals)
    return body.with_columns(pl.col("reason").fill_null(pl.when(is_total).then(pl.lit(TOTAL.en))))


def _lost_costs(layout: Layout, mapping: Mapping, left_out: pl.DataFrame) -> list[Problem]:
    rows = left_out.filter(pl.col("reason") == _NAMELESS.en, pl.col("cost").str.contains(r"\d"))
    return [
        layout.sheet.problem(
            Text(
                f"This row has a cost of {quoted(cost)} but no name, so it is left out. Name it if it is a project.",
                f"该行有投资 {quoted(cost)} 但没有名称，已略过。如果是项目，请补上名称。",
            ),
            "warning",
            row,
            layout.headings[mapping.naming or min(layout.headings)].text,
        )
        for row, cost in rows.select("row", "cost").iter_rows()
    ]


def _changed_headers(layout: Layout, mapping: Mapping, left_out: pl.DataFrame) -> list[Problem]:
    """A second table under the first may have other columns or another unit."""
    problems = []
    for row in left_out.filter(reason=_HEADER.en).iter_rows(named=True):
        for number in mapping.columns.values():
            heading, cell = layout.headings[number], row[str(number)]
            if cell and re.sub(r"\s", "", cell).lower() not in (re.sub(r"\s", "", p).lower() for p in heading.parts):
                message = Text(
                    f"A second table starts here, with '{quoted(cell)}' over this column. Move it to a sheet of its own.",
                    f"从这里开始是另一张表，此列的表头变成了“{quoted(cell)}”。请把它移到单独的工作表。",
                )
                problems.append(layout.sheet.problem(message, row=row["row"], column=heading.text))
    return problems
