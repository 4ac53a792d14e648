"""Tables rebuilt from the lines drawn around their cells. A PDF knows only where each character stands."""

import itertools
from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gridfolio.documents.formats.content import MOST_COLUMNS, Row, Table

Boxes = NDArray[np.float64]
"""Rows of left, top, right and bottom, in points."""

_SAME_RULE = 3
_MOST_ROWS = 300


@dataclass(frozen=True)
class Print:
    """The visible characters of a page, in the file's order. Each keeps the space before it, if it has one."""

    page: str
    characters: NDArray[np.str_]
    boxes: Boxes

    @classmethod
    def of(cls, page: str, text: str, boxes: Boxes) -> Self:
        visible = [at for at, character in enumerate(text) if not character.isspace()]
        characters = [" " * text[at - 1].isspace() + text[at] for at in visible]
        return cls(page, np.array(characters, dtype=np.str_), boxes[visible])

    def only(self, which: NDArray[np.bool_] | NDArray[np.intp]) -> "Print":
        return Print(self.page, self.characters[which], self.boxes[which])

    @property
    def middles(self) -> NDArray[np.float64]:
        return (self.boxes[:, :2] + self.boxes[:, 2:]) / 2

    def lines(self) -> list["Print"]:
        """Its lines from the top, each from the left."""
        if not len(self.characters):
            return []
        y = self.middles[:, 1]
        order = np.argsort(y, kind="stable")
        height = np.median(self.boxes[:, 3] - self.boxes[:, 1])
        lines = np.split(order, np.flatnonzero(np.diff(y[order]) > 0.35 * height) + 1)
        return [self.only(line[np.lexsort((line, self.boxes[line, 0]))]) for line in lines]

    def __str__(self) -> str:
        return "".join(self.characters.tolist()).strip()


def ruled_tables(printed: Print, rules: Boxes) -> tuple[list[Table], Print]:
    """A page's ruled tables, and the print outside them."""
    if not len(printed.characters):
        return [], printed
    x, y = printed.middles.T
    is_upright = rules[:, 3] - rules[:, 1] > rules[:, 2] - rules[:, 0]
    # A rule with no print beyond it, such as the frame around a page, parts nothing.
    upright = rules[is_upright & (rules[:, 0] > x.min()) & (rules[:, 2] < x.max())]
    level = rules[~is_upright][:, [1, 0, 3, 2]]
    xs, ys = _positions(upright), _positions(level)
    if not (0 < len(xs) < 2 * MOST_COLUMNS and 1 < len(ys) < _MOST_ROWS):
        return [], printed
    walls = _drawn(upright, xs, ys).T
    floors = _drawn(level, ys, np.r_[x.min(), xs, x.max()])
    row, column = np.searchsorted(ys, y) - 1, np.searchsorted(xs, x)

    tables, outside, above = [], np.ones(len(x), dtype=bool), -1
    for is_table, group in itertools.groupby(range(len(walls)), key=lambda band: walls[band].any()):
        bands = list(group)
        inside = (row >= bands[0]) & (row <= bands[-1])
        if not is_table or not inside.any():
            continue
        cells = _cells(walls[bands], floors[bands])
        texts = _texts(printed.only(inside), cells[row[inside] - bands[0], column[inside]])
        columns = np.flatnonzero(np.r_[True, walls[bands].any(axis=0)])
        grid = [[texts.get(cell, "") for cell in cells_of_row] for cells_of_row in cells[:, columns].tolist()]
        # The margins beside a table are neither written in nor ruled.
        used = (np.array(grid, dtype=bool) | floors[bands][:, columns]).any(axis=0, keepdims=True)[0]
        caption = printed.only((row >= above) & (row < bands[0])).lines()[-3:]
        rows = [Row(printed.page, list(itertools.compress(texts, used))) for texts in grid]
        tables.append(Table("\n".join(map(str, caption)), rows))
        outside &= ~inside
        above = bands[-1] + 1
    return tables, printed.only(outside)


def _positions(rules: Boxes) -> NDArray[np.float64]:
    """Where upright rules stand. Level rules are passed with their axes swapped."""
    middles = np.sort((rules[:, 0] + rules[:, 2]) / 2)
    return np.asarray(middles[np.diff(middles, prepend=-np.inf) > _SAME_RULE])


def _drawn(rules: Boxes, positions: NDArray[np.float64], crossings: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether a rule runs at each position, between each crossing and the next."""
    between = (crossings[:-1] + crossings[1:]) / 2
    drawn = np.zeros((len(positions), len(between)), dtype=bool)
    at = np.searchsorted(positions, (rules[:, 0] + rules[:, 2]) / 2, side="right") - 1
    np.logical_or.at(drawn, at, (rules[:, [1]] <= between) & (between <= rules[:, [3]]))
    return drawn


def _cells(walls: NDArray[np.bool_], ceilings: NDArray[np.bool_]) -> NDArray[np.intp]:
    """A number for each position of the grid, shared by those that no rule parts."""
    cells = np.arange(ceilings.size).reshape(ceilings.shape)
    for row, column in np.ndindex(*cells.shape):
        if column and not walls[row, column - 1]:
            cells[row, column] = cells[row, column - 1]
        elif row and not ceilings[row, column]:
            cells[row, column] = cells[row - 1, column]
    return cells


def _texts(printed: Print, cells: NDArray[np.intp]) -> dict[int, str]:
    pieces: dict[int, list[str]] = defaultdict(list)
    floor: dict[int, float] = {}
    heights = zip(printed.middles[:, 1].tolist(), printed.boxes[:, 3].tolist(), strict=True)
    for cell, character, (middle, bottom) in zip(cells.tolist(), printed.characters.tolist(), heights, strict=True):
        pieces[cell].append("\n" + character.strip() if middle > floor.get(cell, middle) else character)
        floor[cell] = bottom
    return {cell: "".join(characters).strip() for cell, characters in pieces.items()}
