"""Tables rebuilt from the gaps between words, where a PDF draws no lines around their cells."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gridfolio.documents.formats.content import MOST_COLUMNS, Row, Table
from gridfolio.documents.formats.ruled_tables import Print

# Both are in heights of the print.
_WIDE_GAP = 0.45
_OVERLAPPING = 0.7

_FIGURE = re.compile(r"[$€£¥]?\d[\d,.×x+]*")
_PROSE = re.compile(r"[，。；]|[a-z]{4}(\. [A-Z]|\.$|; )|^(附?表|Table) ?\d|单位[:：]|^Units?:")
_LONGEST_LONE_CELL = 30
# Two words with \0 between them, which belong to one cell although a space parts them.
_ONE_PHRASE = re.compile(r"(?i)[a-z,&:)\-–]\0[a-z(&\-–]|\0(\d+ ?)?(kv|千伏)|(kv|千伏)\0\D|[$€£]\0")


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    left: float
    right: float
    apart: bool = False
    """More than a space parts it from the cell before."""

    def joined(self, other: "_Cell", between: str) -> "_Cell":
        left, right = min(self.left, other.left), max(self.right, other.right)
        return _Cell(self.text + between + other.text, left, right, self.apart)


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    cells: list[_Cell]

    @property
    def has_figure(self) -> bool:
        return any(_FIGURE.match(cell.text) for cell in self.cells[1:])

    @property
    def could_be_row(self) -> bool:
        """A row of one cell is the rest of a wrapped name, or a heading inside the table."""
        return not _PROSE.search(self.text) and (len(self.cells) > 1 or len(self.text) < _LONGEST_LONE_CELL)

    @property
    def could_open_table(self) -> bool:
        """A heading such as "8 Costs" falls into cells too, but it has only spaces between them."""
        return any(cell.apart for cell in self.cells) or (len(self.cells) > 2 and not self.has_figure)


def unruled_tables(printed: Print) -> list[Table]:
    """Each run of lines that fall into several cells and hold figures."""
    tables, caption = [], list[str]()
    for are_rows, group in itertools.groupby(_lines(printed), key=lambda line: line.could_be_row):
        lines = list(group)
        while lines:
            start = next((at for at, line in enumerate(lines) if are_rows and line.could_open_table), len(lines))
            caption += [line.text for line in lines[:start]]
            rows, lines = _first_table(lines[start:])
            if any(line.has_figure for line in rows) and max(len(line.cells) for line in rows) <= MOST_COLUMNS:
                tables.append(Table("\n".join(caption[-3:]), [Row(printed.page, cells) for cells in _grid(rows)]))
                caption = []
    return tables


def _first_table(lines: list[_Line]) -> tuple[list[_Line], list[_Line]]:
    """It ends at its last figure before a new header or a line of prose."""
    last = None
    for at, line in enumerate(lines):
        is_spaced_alike = any(cell.apart for cell in line.cells) == any(cell.apart for cell in lines[0].cells)
        if line.has_figure and is_spaced_alike:
            last = at
        elif last is not None and len(line.cells) > 2 and line.could_open_table and line.text != lines[0].text:
            break
    end = len(lines) if last is None else last + 1
    return lines[:end], lines[end:]


def _lines(printed: Print) -> list[_Line]:
    """A cell that wraps and is centred in its row stands half a line above and below its neighbours."""
    lines: list[_Line] = []
    above = -np.inf
    for line in printed.lines():
        height, middle = (line.boxes[:, 3] - line.boxes[:, 1]).mean(), line.middles[:, 1].mean()
        text, cells = str(line), _cells(line, float(height))
        if middle - above < _OVERLAPPING * height:
            upper = lines.pop()
            text, cells = f"{upper.text} {text}", _stacked([*upper.cells, *cells])
        lines.append(_Line(text, cells))
        above = float(middle)
    return lines


def _cells(line: Print, height: float) -> list[_Cell]:
    left, right, characters = line.boxes[:, 0], line.boxes[:, 2], line.characters.tolist()
    wide = [False, *(left[1:] - right[:-1] > _WIDE_GAP * height).tolist()]
    starts = [at for at, character in enumerate(characters) if not at or wide[at] or character[0] == " "]
    cells: list[_Cell] = []
    for start, end in itertools.pairwise([*starts, len(characters)]):
        word = _Cell("".join(characters[start:end]).strip(), left[start], right[end - 1], wide[start])
        # A voltage's unit is the next word, which makes its number part of a name.
        ahead = word.text + "".join(characters[end : end + 2]) * word.text.isdigit()
        if cells and not word.apart and _ONE_PHRASE.search(f"{cells[-1].text[-2:]}\0{ahead}"):
            cells[-1] = cells[-1].joined(word, " ")
        else:
            cells.append(word)
    return [cell for cell in cells if cell.text != "|"]


def _stacked(cells: Iterable[_Cell]) -> list[_Cell]:
    """From the left, with cells that stand over one another joined, the upper first."""
    stacks: list[list[tuple[int, _Cell]]] = []
    right = -np.inf
    for order, cell in sorted(enumerate(cells), key=lambda pair: pair[1].left):
        if cell.left >= right:
            stacks.append([])
        stacks[-1].append((order, cell))
        right = max(right, cell.right)
    return [
        _Cell("\n".join(cell.text for _, cell in sorted(stack)), stack[0][1].left, max(c.right for _, c in stack), True)
        for stack in stacks
    ]


def _grid(lines: list[_Line]) -> list[list[str]]:
    fullest = max((line.cells for line in lines), key=len)
    gaps = [right.left - left.right for left, right in itertools.pairwise(fullest)]
    is_typed = not any(cell.apart for cell in fullest) or (len(gaps) > 2 and max(gaps) - min(gaps) < 1)
    if is_typed or all(len(line.cells) == len(fullest) for line in lines):
        return [_from_both_ends([cell.text for cell in line.cells], len(fullest)) for line in lines]
    columns = _columns(lines)
    return [_by_position(line.cells, columns) for line in lines]


def _from_both_ends(texts: list[str], width: int) -> list[str]:
    """Cells typed one after another stand under no heading. With some left out, only a row's ends are sure."""
    if len(texts) == width:
        return texts
    name = next((at for at, text in enumerate(texts) if at and _FIGURE.fullmatch(text)), len(texts))
    totals = texts[name:][-2:]
    return [*texts[:name], *[""] * (width - name - len(totals)), *totals]


def _columns(lines: list[_Line]) -> list[_Cell]:
    """The header's cells, widened by the cells under them. A heading may be aligned otherwise than its figures."""
    header = _stacked(
        cell for line in itertools.takewhile(lambda line: not line.has_figure, lines) for cell in line.cells
    )
    body = _stacked(cell for line in lines if line.has_figure for cell in line.cells)
    if len(header) == len(body):
        return [heading.joined(cells, "") for heading, cells in zip(header, body, strict=True)]
    return header if len(header) > len(body) else _stacked([*header, *body])


def _by_position(cells: list[_Cell], columns: list[_Cell]) -> list[str]:
    row: list[list[str]] = [[] for _ in columns]
    for cell in cells:
        overlaps = [min(cell.right, column.right) - max(cell.left, column.left) for column in columns]
        row[overlaps.index(max(overlaps))].append(cell.text)
    # A line break keeps two figures that land in one column from being read as one.
    return ["\n".join(texts) for texts in row]
