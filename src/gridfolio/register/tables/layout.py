"""Where a sheet's table starts, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from gridfolio.register.notation.money import without_unit
from gridfolio.register.notation.spelling import folded, plain
from gridfolio.register.sheets.sheet import Sheet

_SEARCHED_ROWS = 60
_DEEPEST_HEADER = 4
_NUMBER = re.compile(r"[-$€£¥]?\d[\d.,\s:/-]*%?")
_YEAR = re.compile(r"(19|20)\d\d")
_UNIT = re.compile(r"单位|kv|千伏|mva|mwh?|gwh|km|miles|years?|[万兆千]*[伏安瓦时米]+|公里|年|月|台|座|条|个|in|per")


@dataclass(frozen=True, slots=True)
class Heading:
    """One column's header cells, top to bottom."""

    above: str
    """The group that spans it from the row above, if any."""
    parts: tuple[str, ...]
    text: str
    """The parts on one line, made unique within the sheet."""


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    header_row: int
    first_row: int
    headings: dict[int, Heading]
    titles: tuple[str, ...]
    """The text above the header."""

    def cells(self, column: int) -> pl.Series:
        return self.sheet.columns[column][self.first_row :]


def find_layout(sheet: Sheet, weight: Callable[[Sequence[str]], float]) -> Layout | None:
    """The header is the first of the top rows with the most ``weight``. None if no row has any."""
    rows = _top_rows(sheet)
    weights = {index: weight(list(row.values())) for index, row in rows.items()}
    if not any(weights.values()):
        return None
    header_row = max(weights, key=weights.__getitem__)
    # A header merged down from the row above leaves its own cell blank.
    above = rows.get(header_row - 1, {})
    if any(top < header_row <= bottom and left in above for top, left, bottom, _ in sheet.merges):
        header_row -= 1
    alone = {column: weight([text]) for column, text in rows[header_row].items()}
    named = {column for column, own in alone.items() if own == max(alone.values())}
    band = [rows[header_row]]
    while len(band) < _DEEPEST_HEADER and _continues(sheet, header_row + len(band), band, named):
        band.append(sheet.row(header_row + len(band)))
    titles = tuple(text for index, row in rows.items() if index < header_row for text in row.values())
    headings = _headings(sheet, header_row, band, rows.get(header_row - 1, {}))
    return Layout(sheet, header_row, header_row + len(band), headings, titles)


def fullest_layout(sheet: Sheet) -> Layout:
    """Where no header is known, the first of the fullest top rows is the likeliest."""
    rows = _top_rows(sheet)
    top = max(rows, key=lambda index: len(rows[index]))
    return Layout(sheet, top, top + 1, _headings(sheet, top, [rows[top]], {}), ())


def _top_rows(sheet: Sheet) -> dict[int, dict[int, str]]:
    filled = {row for cells in sheet.columns.values() for row in cells.is_not_null().arg_true().head(_SEARCHED_ROWS)}
    return {index: sheet.row(index) for index in sorted(filled)[:_SEARCHED_ROWS]}


def is_unit(text: str) -> bool:
    return not plain(_UNIT.sub("", without_unit(folded(text))))


def _continues(sheet: Sheet, index: int, band: list[dict[int, str]], named: set[int]) -> bool:
    """Whether a row is more of the header: sub-headers or units, with nothing new in a column that names projects."""
    row = sheet.row(index) if index < sheet.height else {}
    fresh = {column: text for column, text in row.items() if text != band[0].get(column)}
    if not fresh:
        return False
    if len(row) > 2 and [plain(text) for text in row.values()] == [str(n + 1) for n in range(len(row))]:
        return True
    if named & fresh.keys() or any(_NUMBER.fullmatch(text) and not _YEAR.fullmatch(text) for text in fresh.values()):
        return False
    merged_down = any(top < index <= bottom and top >= index - len(band) for top, _, bottom, _ in sheet.merges)
    under_a_group = any(column not in band[-1] and column > min(band[-1]) for column in fresh) and len(fresh) > 1
    return merged_down or under_a_group or len(fresh) < len(row) or all(map(is_unit, fresh.values()))


def _headings(sheet: Sheet, top: int, band: list[dict[int, str]], above: dict[int, str]) -> dict[int, Heading]:
    band = [row for row in band if not all(plain(text).isdigit() and len(plain(text)) < 4 for text in row.values())]
    spread = [_spread(sheet, top + depth, row, band[depth + 1 :], band[:depth]) for depth, row in enumerate(band)]
    groups = _spread(sheet, top - 1, above, [], [])
    headings, seen = {}, Counter[str]()
    for column in sheet.columns:
        parts = tuple(dict.fromkeys(row[column] for row in spread if column in row))
        if not parts and len(above) > 1 and column in above:
            parts = (above[column],)
        text = " ".join(" ".join(parts).split()) or f"#{column + 1}"
        seen[text] += 1
        headings[column] = Heading(groups.get(column, ""), parts, text if seen[text] == 1 else f"{text} #{seen[text]}")
    return headings


def _spread(
    sheet: Sheet, index: int, row: dict[int, str], below: list[dict[int, str]], above: list[dict[int, str]]
) -> dict[int, str]:
    """A header row with each group over all its columns. A CSV has no merges, so there the sub-headers show them."""
    spread = dict(row)
    for top, left, _, right in sheet.merges:
        if top == index and left in row:
            spread |= {column: row[left] for column in sheet.columns if left < column <= right}
    for column in sheet.columns:
        continued = all(any(side in lower for lower in below) for side in (column - 1, column))
        if column not in spread and column - 1 in spread and continued and not any(column in upper for upper in above):
            spread[column] = spread[column - 1]
    return spread
