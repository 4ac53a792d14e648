"""Which rows under the header are projects. Every other row is listed, with the reason."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.model import Skipped
from gridfolio.register.notation.money import parse_amount
from gridfolio.register.notation.spelling import plain
from gridfolio.register.schema import FIELDS
from gridfolio.register.tables.layout import Layout
from gridfolio.register.tables.mapping import NAMING, Mapping
from gridfolio.register.tables.outline import HAN_NUMBERING, is_heading, read_outline
from gridfolio.text import Text

_TOTAL = Text("a total", "合计行")
NOTE = Text("a note", "注释")
_SECTION = Text("a section heading", "分组标题")
HEADER = Text("the header again", "重复的表头")
_CONTINUATION = Text("part of the merged row above", "上方合并行的一部分")
NAMELESS = Text("no project name", "没有项目名称")

_SAYS_TOTAL = "(?i)" + "|".join(
    [
        r"(^|\W)(sub-?\s?|grand\s)?totals?(\s*\(.*\))?\W*$",
        r"^\W*((sub-?\s?total|grand total)\b|totals?\s*[:：(]|sum\W*$)",
        r"^totals?\s+(for|of|all|cost|projects|investment|capex|\d)",
        r"[合小总共]\s*计(\s*[(（].*[)）]|\W*\d+\s*[项个])?\W*$",
        r"^\W*([合小总共]\s*计[\W\d]|其中\s*[:：]|总投资$)",
    ]
)
_SAYS_NOTE = "(?i)" + "|".join(
    [
        r"^(\*|©|```|copyright\b|end of (report|list|table)|page \d+( of \d+)?$|第\s*\d+\s*页)",
        r"^(备\s*注|附?注\s*\d*|说\s*明|填表说明|数据来源|资料来源|单位)\s*[:：]",
        r"^(制表|填表|填报|编制|审核|批准|联系|负责)(人|单位|日期|时间)?\s*[:：]",
        r"^(notes?\s*\d*|sources?|legend|disclaimer|last updated|(prepared|approved) by)\s*[:：]",
        r"^(generated|exported|printed) (by|on|from)\b",
    ]
)
_NUMBERED = rf"(?i)^({HAN_NUMBERING}|([ivx]+|[a-h])[.)]\s|(section|part|table)\s+\w+\s*[:.-])|[:：]$"
_SERIAL_HEADERS = ("序号", "序", "no", "sn", "sno", "slno", "item", "itemno", "serial", "serialno", "")


@dataclass(frozen=True)
class Rows:
    cells: pl.DataFrame
    """The projects' cells by column number, with ``row`` (from 0) and ``heading``, the name of a parent row."""
    left_out: pl.DataFrame
    """The other rows likewise, with their ``cost`` and, in English, the ``reason``."""
    skipped: tuple[Skipped, ...]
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
    body, problems = _unmerged(layout, mapping, body)
    naming = [column[name] for name in NAMING if name in column]
    body = body.filter(pl.col("filled") > 0).with_columns(name=naming[0], any_name=pl.coalesce(naming))
    body = body.with_columns(reason=_evident_reason(layout, body), heading=pl.lit(None, pl.String))
    body = _with_outline(layout, _with_interleaved_parents(body, naming))
    body = _with_summed_totals(body)

    reasons = {reason.en: reason for reason in (_TOTAL, NOTE, _SECTION, HEADER, _CONTINUATION, NAMELESS)}
    left_out = body.filter(pl.col("reason").is_not_null())
    skipped = tuple(
        Skipped(row + 1, reasons[reason], name or first)
        for row, reason, name, first in left_out.select("row", "reason", "name", "first").iter_rows()
    )
    kept = body.filter(pl.col("reason").is_null()).select(cells, "row", "heading")
    return Rows(kept, left_out, skipped, tuple(problems))


def _rough(cost: str | None) -> float | None:
    """A cost as a number, good enough to tell whether rows add up."""
    with suppress(ValueError):
        return parse_amount(cost or "", ".")[0]
    return None


def _unmerged(layout: Layout, mapping: Mapping, body: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """A merged cell applies to each of its rows, unless it is money, which would then be counted twice."""
    origins: dict[int, np.ndarray] = {}
    for top, left, bottom, _ in layout.sheet.merges:
        if layout.first_row <= top < bottom and left in layout.headings:
            start, end = top - layout.first_row, bottom - layout.first_row + 1
            origins.setdefault(left, np.arange(len(body)))[start:end] = start
    covered: dict[int | None, pl.Series] = {
        number: pl.Series(rows != np.arange(len(body))) for number, rows in origins.items()
    }
    money = {number for name, number in mapping.columns.items() if FIELDS[name].type == "money"}
    body = body.with_columns(
        *(body[str(number)].gather(rows) for number, rows in origins.items() if number not in money),
        continues=covered.get(mapping.naming, False),
    )
    message = Text(
        "This amount is merged with another project's, and is read for the first of them only. Give each its own.",
        "该金额与其他项目的合并在一起，只计入其中第一个项目。请分别填写。",
    )
    return body, [
        layout.sheet.problem(message, "warning", row, layout.headings[number].text)
        for number in sorted(money & origins.keys())
        for row in body.filter(covered[number], ~pl.col("continues"), pl.col("filled") > 0)["row"]
    ]


def _evident_reason(layout: Layout, body: pl.DataFrame) -> pl.Expr:
    """Why a row is no project, where the row itself and its neighbours show it."""
    name, first, row = pl.col("name"), pl.col("first"), pl.col("row")
    priced = pl.col("cost").str.contains(r"[1-9１-９]").fill_null(False)
    lone = pl.col("filled") == 1
    header_cells = [
        pl.col(str(number)).str.to_lowercase().is_in([part.lower() for part in heading.parts]).fill_null(False)
        for number, heading in layout.headings.items()
        if heading.parts
    ]
    repeats = pl.sum_horizontal(header_cells) > pl.col("filled") / 2
    anywhere = pl.any_horizontal(
        _says_total(pl.when(pl.col("any_name").is_null()).then(str(number))) for number in layout.headings
    )
    total = _says_total(pl.col("any_name")) | _says_total(first) | anywhere

    # In a list of names alone, every row is a lone cell.
    wide = pl.lit(len(layout.headings) > 1)
    merged_across = row.is_in([top for top, left, _, right in layout.sheet.merges if right - left > 1])
    note = first.str.contains(_SAYS_NOTE) & ~priced & (lone | ~first.str.starts_with("*"))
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
            (repeats & (pl.col("filled") > 1), HEADER),
            (note | lone & wide & (after_break | prose), NOTE),
            (total, _TOTAL),
            (pl.col("continues") & ~priced & pl.col("id").is_null(), _CONTINUATION),
            (lone & wide & (cue | unpriced_by_id), _SECTION),
            (nameless, NAMELESS),
        )
    )


def _says_total(cell: pl.Expr) -> pl.Expr:
    """A sentence may end in "total" too, but a label is short."""
    # The plain search comes first because it is many times quicker.
    suspect = cell.str.contains_any(["total", "sum", "计", "其中", "总投资"], ascii_case_insensitive=True)
    label = pl.when(suspect, cell.str.len_chars() <= 45).then(cell)
    return label.str.contains(_SAYS_TOTAL) & ~label.str.contains(r"(?i)\bin total|\d ?km")


def _with_interleaved_parents(body: pl.DataFrame, naming: list[str]) -> pl.DataFrame:
    """Names on rows of their own, above rows that have only a description, are those rows' parents."""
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
    return body.with_columns(pl.col("reason").fill_null(pl.when(is_total).then(pl.lit(_TOTAL.en))))
