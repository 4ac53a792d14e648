"""Users' text as a page or a sheet can show it."""

import re
import unicodedata

UNPRINTABLE = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]"
"""Characters that XML and HTML forbid."""


def visible(text: str) -> str:
    return re.sub(UNPRINTABLE, " ", text)


def columns_taken(text: str) -> int:
    """How wide a text is, where a Chinese character takes two columns."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def shortened(text: str, width: int) -> str:
    """At most ``width`` columns of a text."""
    if 2 * len(text) <= width:
        return text
    used = 0
    for at, character in enumerate(text):
        used += columns_taken(character)
        if used > width:
            return text[: at - 1].rstrip() + "…"
    return text
