"""The reviews that people typed into an earlier workbook, on their way into the next run and the next workbook."""

import io
import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl
from python_calamine import CalamineWorkbook

from gridfolio.errors import InputError, Problem
from gridfolio.register import Register, read_links, review
from gridfolio.register.notation.spelling import plain
from gridfolio.register.sheets.files import open_sheets
from gridfolio.register.sheets.sheet import Sheet
from gridfolio.report.labels import CODES, COLUMNS
from gridfolio.report.links import to_review, with_stakes
from gridfolio.report.tables import Table
from gridfolio.report.workbook.names import SHEETS, SIGNATURE, SUMMARY
from gridfolio.result import Result
from gridfolio.text import Text, in_language, listed

MOST_LINKS = 20_000
"""Unmarked links on the review sheet. Nobody reviews more, and every rerun has to read them."""
_LATER = {"declared": 1, "lapsed": 2}

_SHOWN = (
    *("mark", "source_name", "kind", "target_name"),
    *("at_stake", "link_status", "probability", "evidence"),
    *("comment", "source", "target"),
)
_LINK = ("source", "target", "kind")
_NO_MARKS = pl.Schema({**dict.fromkeys((*_SHOWN, "sheet"), pl.String), "row": pl.Int64}).to_frame()
_TOP_ROWS = 30


def typed_reviews(path: Path | None) -> pl.DataFrame:
    """Each row with a mark or a comment, as it was typed, with its ``sheet`` and ``row``.

    Raises InputError if writing over the file could lose anything else: it is unreadable, or not wholly ours.
    """
    if path is None or not os.path.lexists(path):
        return _NO_MARKS
    wanted = (*_both(review.SHEET), *_both(SUMMARY))
    try:
        book = open_sheets(path, only=wanted)
        sheets = {name: book.sheet(name) for name in book.names if name in wanted}
    except InputError as error:
        raise InputError([*error.problems, _kept(Text("It cannot be read.", "该文件无法读取。"), path)]) from None
    reviews = [_typed(sheet, path) for name, sheet in sheets.items() if name in _both(review.SHEET)]
    columns = (cells for sheet in sheets.values() for cells in sheet.columns.values())
    if not (reviews or any(cells.str.contains(rf"^{SIGNATURE} \d\S* · ").any() for cells in columns)):
        raise InputError(_kept(Text("Gridfolio did not write it.", "该文件不是 Gridfolio 生成的。"), path))
    if addition := _users_addition(path):
        raise InputError(_kept(addition, path))
    return pl.concat([_NO_MARKS, *reviews], how="diagonal")


def _users_addition(path: Path) -> Text | None:
    """What the user put into our workbook that a new one cannot carry."""
    content = path.read_bytes()
    ours = {word for name in (SUMMARY, *(name for name, _ in SHEETS.values())) for word in _both(name)}
    if others := [name for name in CalamineWorkbook.from_filelike(io.BytesIO(content)).sheet_names if name not in ours]:
        names = listed(others)
        return Text(f"It has sheets that Gridfolio did not write: {names}.", f"其中有自行添加的工作表：{names.zh}。")
    # We write no notes, and a zip file holds the names of its parts as they are.
    if b"xl/comments" in content:
        return Text(
            "Some cells have notes, which would be lost: type them into the review sheet's comment column instead.",
            "其中部分单元格带有批注，重新生成后会丢失，请改填在关联审核表的“备注”列。",
        )
    return None


def _both(text: Text) -> tuple[str, str]:
    return text.en, text.zh


def _kept(reason: Text, path: Path) -> Problem:
    message = Text(
        f"{reason} It is left as it is. Rename or move it, or choose another folder with --out. "
        "To keep the reviews of a renamed plan, give it as --links.",
        f"{reason.zh}为免丢失内容，未将其覆盖。请将其改名或移走，或用 --out 指定其他文件夹。"
        "改名后可通过 --links 继续使用其中的审核意见。",
    )
    return Problem(message, file=str(path))


def _typed(sheet: Sheet, path: Path) -> pl.DataFrame:
    """Whatever stands in a column that we did not write joins the comment."""
    known = {word: name for name in _SHOWN for word in _both(COLUMNS[name].label)}
    for top in range(min(sheet.height, _TOP_ROWS)):
        headers = reversed(sheet.row(top).items())
        numbers = {known.get(header.replace("（", " (").split(" (")[0], ""): number for number, header in headers}
        if numbers.keys() >= {"mark", *_LINK}:
            break
    else:
        raise InputError(_kept(Text("Its review sheet has lost its headers.", "其中关联审核表的表头不完整。"), path))
    cells = {name: sheet.columns[number] for name, number in numbers.items() if name}
    ours = {number for name, number in numbers.items() if name not in ("", "comment")}
    remarks = [column for number, column in sheet.columns.items() if number not in ours]
    joined = pl.concat_str(pl.lit(None, pl.String), *map(pl.lit, remarks), separator="; ", ignore_nulls=True)
    return (
        pl.DataFrame(cells)
        .with_columns(comment=joined.replace("", None), sheet=pl.lit(sheet.name), row=pl.int_range(1, pl.len() + 1))
        .slice(top + 1)
        .filter(pl.any_horizontal(pl.col("mark", "comment").is_not_null()))
    )


def _matched(typed: pl.DataFrame, register: Register) -> pl.DataFrame:
    """Reviews with ``found`` and, where it is true, their projects' ids in this register."""
    find = _finder(register)
    ends = {
        end: pl.Series([find(key, name) for key, name in typed.select(end, f"{end}_name").rows()], dtype=pl.String)
        for end in ("source", "target")
    }
    found = ends["source"].is_not_null() & ends["target"].is_not_null()
    return typed.with_columns(found=found, **{end: ids.zip_with(found, typed[end]) for end, ids in ends.items()})


def _finder(register: Register) -> Callable[[str | None, str | None], str | None]:
    """An id counts only if its name still agrees, since serial numbers pass to other projects. Else a unique name."""
    names: dict[str | None, str] = dict(register.projects.select("id", "name").iter_rows())

    @cache
    def by_name() -> Mapping[str, list[str | None]]:
        ids = defaultdict(list)
        for key, name in names.items():
            ids[_spelling(name)].append(key)
        return ids

    def find(key: str | None, name: str | None) -> str | None:
        if key in names and (name is None or _spelling(name) == _spelling(names[key])):
            return key
        namesakes = by_name().get(_spelling(name or key or ""), [])
        return namesakes[0] if len(namesakes) == 1 else None

    return find


def _spelling(name: str) -> str:
    """What is left of a name after a sheet has cut it to length and cleaned it."""
    return plain(name)[:500]


def reviewed_links(path: Path, register: Register) -> pl.DataFrame | None:
    """The marked links whose projects are still in the register, as ``read_links`` gives them."""
    typed = typed_reviews(path).drop_nulls("mark")
    if typed.is_empty() or (found := _matched(typed, register).filter("found")).is_empty():
        return None
    try:
        return read_links(found.select(*_LINK, "mark"), register)
    except InputError as error:
        raise InputError((_relocated(problem, found, path) for problem in error.problems), error.language) from None


def _relocated(problem: Problem, found: pl.DataFrame, path: Path) -> Problem:
    """A problem in a table of some rows, under its header, at that row's place in the workbook."""
    sheet, row = found.select("sheet", "row").row((problem.row or 2) - 2)
    return replace(problem, file=str(path), sheet=sheet, row=row, column=None)


def review_table(result: Result, typed: pl.DataFrame) -> Table:
    """The result's links, most money at stake first, with every earlier mark and comment beside them.

    Declared links need no review, so they follow the inferred ones.
    """
    links = to_review(result).with_columns(evidence=in_language("evidence", result.language))
    links = links.unique(_LINK, keep="first", maintain_order=True)
    links = links.with_columns(mark=pl.when(pl.col("link_status").is_in(list(review.MARKS))).then("link_status"))
    if len(typed):
        links = _with_earlier(links, _coded(_matched(typed, result.register)), result)
    else:
        links = links.with_columns(comment=pl.lit(None, pl.String))
    links = links.sort(pl.col("link_status").replace_strict(_LATER, default=0), maintain_order=True)
    rows = links.filter(pl.any_horizontal(pl.col("mark", "comment").is_not_null(), pl.int_range(pl.len()) < MOST_LINKS))
    return Table.of(rows.select(_SHOWN), result, always=(*review.HEADERS, "comment"))


def _coded(reviews: pl.DataFrame) -> pl.DataFrame:
    """Our own words as codes, whichever language they are in, and a symmetric link with its lower id first."""

    def code(name: str, words: Mapping[Any, Text]) -> pl.Expr:
        codes = {spelling: key for key, word in words.items() for spelling in _both(word)}
        return pl.col(name).str.to_lowercase().replace_strict(codes, default=pl.col(name))

    reviews = reviews.with_columns(code(name, CODES[name]) for name in ("mark", "kind", "link_status"))
    swap = pl.col("found") & pl.col("kind").is_in(["coexists", "excludes"]) & (pl.col("source") > pl.col("target"))
    return reviews.with_columns(
        source=pl.when(swap).then("target").otherwise("source"), target=pl.when(swap).then("source").otherwise("target")
    )


def _with_earlier(links: pl.DataFrame, earlier: pl.DataFrame, result: Result) -> pl.DataFrame:
    """A mark stays as typed, unless an earlier run had taken it in and the user has since said otherwise."""
    taken_in = (pl.col("mark") == pl.col("link_status")).fill_null(False)
    found = earlier.filter("found").select(*_LINK, "comment", typed="mark", taken_in=taken_in)
    merged = links.drop("source_name", "target_name", "at_stake").join(
        found, on=_LINK, how="full", coalesce=True, maintain_order="left_right"
    )
    mark = pl.when("taken_in").then(pl.coalesce("mark", "typed")).otherwise(pl.coalesce("typed", "mark"))
    lapsed = earlier.filter(~pl.col("found")).select(
        *review.HEADERS, "evidence", "comment", link_status=pl.lit("lapsed")
    )
    return pl.concat([with_stakes(merged.with_columns(mark=mark), result), lapsed], how="diagonal")
