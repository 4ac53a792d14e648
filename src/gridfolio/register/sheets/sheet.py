"""A sheet of any format as a grid of text, so that one reader serves them all."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np
import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.sheets import limits
from gridfolio.text import Text

Severity = Literal["error", "warning", "note"]
Merge = tuple[int, int, int, int]
"""The top, left, bottom and right of merged cells, inclusive and counted from 0."""

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Sheet:
    file: str | None
    name: str | None
    columns: dict[int, pl.Series]
    """Trimmed text by column number, with null for a blank. Empty columns are left out."""
    merges: Sequence[Merge] = ()
    stored_numbers: frozenset[str] = frozenset()
    """Cells such as 1.234 that the file stores as numbers, so that their point cannot be a thousands mark."""
    delimiter: str | None = None
    record_lengths: Sequence[int] = ()
    """How many cells each line of a delimited file has."""
    number_format: Callable[[int, int], str] = lambda row, column: ""
    """How Excel shows the cell in a row and column."""
    epoch: date = date(1899, 12, 30)

    @property
    def height(self) -> int:
        return max(map(len, self.columns.values()), default=0)

    def row(self, index: int) -> dict[int, str]:
        """A row's filled cells by column number."""
        return {number: cell for number, cells in self.columns.items() if (cell := cells[index]) is not None}

    def problem(
        self,
        message: Text,
        severity: Severity = "error",
        row: int | None = None,
        column: str | None = None,
    ) -> Problem:
        """A problem in this sheet. ``row`` counts from 0."""
        return Problem(message, severity, self.file, self.name, None if row is None else row + 1, column)


def trimmed(columns: Iterable[tuple[int, pl.Series]]) -> dict[int, pl.Series]:
    """The columns that hold anything, without the invisible characters that come with pasting.

    It stops one past the limit, since a sheet that is too wide is refused only if it turns out to be the register.
    """
    kept = {}
    for number, cells in columns:
        cells = cells.str.replace_all(r"_x000D_|[\r\u200b\u200e\u200f\ufeff\u00ad\x00]", "")
        cells = cells.str.replace_all("\u00a0", " ", literal=True).str.strip_chars().replace("", None)
        if cells.null_count() < len(cells):
            kept[number] = cells
        if len(kept) > limits.COLUMNS:
            break
    return kept


def cell_text(value: object, stored_numbers: set[str]) -> str | None:
    """A typed cell as text that loses nothing. A number that looks like thousands is added to ``stored_numbers``."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, (list, tuple, np.ndarray)):
        return ";".join(filter(None, (cell_text(item, stored_numbers) for item in value)))
    if value is None or value != value:
        return None
    text = str(value)
    if isinstance(value, date):
        return text[:10]
    if not isinstance(value, str) and _LIKE_THOUSANDS.fullmatch(text):
        stored_numbers.add(text)
    return text


def typed_column(values: Iterable[object], stored_numbers: set[str]) -> pl.Series:
    texts = [value if value is None or type(value) is str else cell_text(value, stored_numbers) for value in values]
    return pl.Series(texts, dtype=pl.String)
