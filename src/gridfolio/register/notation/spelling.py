"""Text as it is compared, however it was typed."""

import re
import unicodedata

BLANKS = frozenset(
    [
        "",
        "na",
        "nan",
        "null",
        "none",
        "nil",
        "tbd",
        "tba",
        "tbc",
        "unknown",
        "notapplicable",
        "notavailable",
        "无",
        "暂无",
        "待定",
        "未知",
        "未定",
        "不详",
        "空",
        "不涉及",
    ]
)
"""What people type for "nothing here", in ``plain`` form. A lone dash or slash is the empty string."""


def folded(text: str) -> str:
    """Without case or full-width forms."""
    return unicodedata.normalize("NFKC", text).casefold()


def plain(text: str) -> str:
    """Without case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", folded(text))


def quoted(text: str, most: int = 60) -> str:
    """A cell on one line, short enough for a message."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"
