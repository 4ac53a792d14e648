"""Numbers as people type them. Where the decimal mark matters and is unknown, nothing is guessed."""

import math
import re
from collections import Counter
from typing import Literal

import polars as pl

DecimalMark = Literal[".", ","]

NUMERAL = r"(?:\d{1,3}(?:[ '’]\d{3})+(?![\d])(?:[.,]\d+)?|\d+(?:[.,]\d+)*\.?|\.\d+)(?:e[+-]?\d{1,3})?"
"""One unsigned number in folded text, in any notation."""

_NOTATIONS: dict[DecimalMark, re.Pattern[str]] = {
    # Groups are of three, or of two in India, or of four in China.
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|[1-9]\d{0,3}(,\d{4}){2,})(\.\d*)?(e.+)?"),
    ",": re.compile(r"(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?(e.+)?"),
}


class Ambiguous(ValueError):
    """Text with two readings, such as 1.234 or 01/02/2027."""


def _readings(numeral: str) -> dict[DecimalMark, float]:
    """A numeral's value under each decimal mark that it fits."""
    digits = re.sub("[ '’]", "", numeral)
    return {
        mark: float(digits.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, notation in _NOTATIONS.items()
        if notation.fullmatch(digits)
    }


def numeral_value(numeral: str, mark: DecimalMark | None) -> float:
    """Raises ValueError if it is no number, and Ambiguous if it takes a mark to tell which."""
    values = _readings(numeral)
    if not values or not all(map(math.isfinite, values.values())):
        raise ValueError(numeral)
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    if mark is None:
        raise Ambiguous(numeral)
    return values[mark]


def marks_shown(cells: pl.Series) -> Counter[DecimalMark]:
    """How many cells can only be read with each decimal mark."""
    cells = cells.str.normalize("NFKC")
    proof = r"\d{0}\d\d?(\D|$)|\d{0}\d{{4,}}([^,\d]|$)|(\d{{4}}|^\D*0){0}\d|\d{1}\d{{3}}[.,]\d"
    proofs: dict[DecimalMark, str] = {".": proof.format(r"\.", ","), ",": proof.format(",", r"\.")}
    # In 12,34,567 the commas are India's thousands marks.
    cells = cells.str.replace_all(r",\d\d,", ",000,")
    return +Counter({mark: int(cells.str.contains(pattern).sum()) for mark, pattern in proofs.items()})
