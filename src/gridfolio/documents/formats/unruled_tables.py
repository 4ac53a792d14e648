"""Tables rebuilt from the gaps between words, where a PDF draws no lines around their cells."""

import itertools
import re
from dataclasses import dataclass, replace

import numpy as np

from gridfolio.documents.formats.content import MOST_COLUMNS, Row, Table
from gridfolio.documents.formats.ruled_tables import Print

_WIDE_GAP = 0.5
"""In heights of the print. A space between words is about half of it."""
_FIGURE = re.compile(r"[$€£¥]?\d[\d,.×x+]*")
_PROSE = re.compile(r"[，。；]|[a-z]{4}\. [A-Z]|[a-z]{4}\.$|^(附?表|Table) ?\d|单位[:：]|^Units?:")
_ONE_PHRASE = re.compile(r"(?i).*[a-z,&:)\-–]\0[a-z(&\-–].*|.*\0(kv|千伏|\d+ ?(kv|千伏)).*|.*(kv|千伏)\0\D.*|[$€£]\0.*")


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    left: float
    right: float
    apart: bool
    """More than a space parts it from the cell before."""


def unruled_tables(printed: Print) -> list[Table]:
    """Each run of lines that fall into several cells, and that holds figures."""
    lines = [(str(line), _cells(line)) for line in printed.lines()]
    tables, caption = [], list[str]()
    for is_table, group in itertools.groupby(lines, key=lambda line: len(line[1]) > 1 and not _PROSE.search(line[0])):
        run = list(group)
        above = list(itertools.takewhile(lambda line: not _opens_table(line[1]), run))
        body = [cells for _, cells in run[len(above) :]]
        if is_table and any(map(_has_figure, body)) and max(map(len, body)) <= MOST_COLUMNS:
            caption += [text for text, _ in above]
            tables.append(Table("\n".join(caption[-3:]), [Row(printed.page, cells) for cells in _in_columns(body)]))
            caption = []
        else:
            caption += [text for text, _ in run]
    return tables


def _opens_table(cells: list[_Cell]) -> bool:
    """A heading such as "8 Costs" falls into cells too, but it has only spaces between them."""
    return any(cell.apart for cell in cells) or (len(cells) > 2 and not _has_figure(cells))


def _has_figure(cells: list[_Cell]) -> bool:
    return any(_FIGURE.match(cell.text) for cell in cells[1:])


def _cells(line: Print) -> list[_Cell]:
    left, top, right, bottom = line.boxes.T
    wide = (left[1:] - right[:-1] > _WIDE_GAP * np.median(bottom - top)).tolist()
    characters = line.characters.tolist()
    starts = [0, *(at for at in range(1, len(characters)) if wide[at - 1] or characters[at][0] == " ")]
    cells: list[_Cell] = []
    for start, end in itertools.pairwise([*starts, len(characters)]):
        word = _Cell(
            "".join(characters[start:end]).strip(), left[start], right[end - 1], bool(start and wide[start - 1])
        )
        # A voltage's unit is the next word, which makes its number part of a name.
        ahead = word.text + "".join(characters[end : end + 2]) * word.text.isdigit()
        if cells and not word.apart and _ONE_PHRASE.fullmatch(f"{cells[-1].text}\0{ahead}"):
            cells[-1] = replace(cells[-1], text=f"{cells[-1].text} {word.text}", right=word.right)
        else:
            cells.append(word)
    return [cell for cell in cells if cell.text != "|"]


def _in_columns(lines: list[list[_Cell]]) -> list[list[str]]:
    """Lines with blank cells, spread over the columns of the first full line."""
    columns = max(lines, key=len)
    gaps = [right.left - left.right for left, right in itertools.pairwise(columns)]
    typed = len(gaps) > 2 and max(gaps) - min(gaps) < 1
    rows = []
    for cells in lines:
        texts = [cell.text for cell in cells]
        if len(cells) == len(columns):
            rows.append(texts)
        elif typed:
            rows.append(_from_both_ends(texts, len(columns)))
        else:
            rows.append(_by_position(cells, columns))
    return rows


def _from_both_ends(texts: list[str], width: int) -> list[str]:
    """Cells typed one after another stand under no heading. Only a row's name and its closing totals are sure."""
    name = next((at for at, text in enumerate(texts) if at and _FIGURE.fullmatch(text)), len(texts))
    totals = texts[name:][-2:]
    return [*texts[:name], *[""] * (width - name - len(totals)), *totals]


def _by_position(cells: list[_Cell], columns: list[_Cell]) -> list[str]:
    row = [""] * len(columns)
    for cell in cells:
        overlaps = [min(cell.right, column.right) - max(cell.left, column.left) for column in columns]
        at = overlaps.index(max(overlaps))
        row[at] = f"{row[at]} {cell.text}".strip()
    return row
