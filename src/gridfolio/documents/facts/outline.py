"""The nesting of an estimate's rows. A sum over all of them would count each cost once for every level."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from gridfolio.documents.formats.content import Row

_NUMERAL = "[一二三四五六七八九十]{1,3}"
_LEVELS = {
    "project": rf"{_NUMERAL}|[IVX]{{2,4}}|[A-Z]",
    "section": rf"[(（]{_NUMERAL}[)）]",
    "part": r"\d{1,3}(?:\.0)?",
    "work": r"\d{1,3}\.\d{1,2}",
    "detail": r"\d{1,3}(?:\.\d{1,2}){2,4}",
    "bracketed": r"\d{1,3}[)）]",
    "enclosed": r"[(（]\d{1,3}[)）]",
    "circled": r"[①-⑳]",
    "lettered": r"\(?[a-z][.)]",
}
_ORDINAL = "|".join(f"(?P<{level}>{pattern})" for level, pattern in _LEVELS.items())
_ALONE = re.compile(rf"\s*(?:{_ORDINAL})[、.．]?\s*")
_LEADING = re.compile(
    rf"\s*(?:{_ORDINAL})(?:[、．]|\.(?!\d)|(?<=[)）①-⑳])|\s(?!\s*(?i:kv|千伏)))\s*(?=[^\d\s.)）]|\d+\s*(?i:kv|千伏))"
)
_DEEPEST = 12


@dataclass
class Item:
    name: str
    row: Row
    level: str | None
    parts: list["Item"] = field(default_factory=list)


def level_of(ordinal: str) -> str | None:
    """The style of a row's number, such as 一, 1 or 1)."""
    match = _ALONE.fullmatch(ordinal)
    return match.lastgroup if match else None


def item_of(row: Row, name_at: int = 0) -> Item:
    """A row's number stands in its first cell, or before its name."""
    level = level_of(row.cells[0])
    name = row.cells[name_at] if name_at else ""
    name = name or next((cell for cell in row.cells[bool(level) :] if cell), "")
    if level is None and (leading := _LEADING.match(name)):
        level, name = leading.lastgroup, name[leading.end() :]
    return Item(name, row, level)


def nested(items: Iterable[Item]) -> list[Item]:
    """The outermost items, with the others under them. A new style of number opens a deeper level."""
    outermost: list[Item] = []
    path: list[Item] = []
    for item in items:
        levels = [above.level for above in path]
        del path[levels.index(item.level) if item.level in levels else _DEEPEST :]
        (path[-1].parts if path else outermost).append(item)
        path.append(item)
    return outermost
