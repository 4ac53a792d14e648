"""The nesting of an estimate's rows. A sum over all of them would count each cost once for every level."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from gridfolio.documents.findings import Figure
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


def item_of(row: Row) -> Item:
    """A row's number stands in its first cell, alone or before the name."""
    level = level_of(row.cells[0])
    name = next((cell for cell in row.cells[bool(level) :] if cell), "")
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


def total(item: Item, figure_in: Callable[[Row], Figure | None]) -> tuple[Figure, list[Row]] | None:
    """An item's own figure, else the sum of its parts', with the rows that it comes from."""
    if figure := figure_in(item.row):
        return figure, [item.row]
    parts = [found for part in item.parts if (found := total(part, figure_in))]
    if not parts:
        return None
    return sum((figure for figure, _ in parts[1:]), parts[0][0]), [row for _, rows in parts for row in rows]
