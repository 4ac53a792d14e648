"""Numbered lists, as in 一, 1, 1.1 and 1): which rows only head a section, and which are the parents of others."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from gridfolio.register.notation.spelling import folded, plain

HAN_NUMBERING = r"(?:[一二三四五六七八九十]{1,3}[、.．\s]|[(（][一二三四五六七八九十]{1,3}[)）])"

_LEVELS = (
    r"[一二三四五六七八九十]+[、.]?|[ivx]+\.?|[a-h]\.?",
    r"\([一二三四五六七八九十]+\)",
    r"\d+[、.]?",
    r"\d+[.-]\d+",
    r"\d+\.\d+\.\d+",
    r"\(?\d+\)",
)
_UNNUMBERED = len(_LEVELS)
_GENERIC = re.compile(
    rf"^{HAN_NUMBERING}|[±\d.]+ ?(kv|千伏)|\([^)]*\)|\d+[项个]|及以[上下]|[特超]高压|[交直]流|"
    r"输变电|变电站?|线路|电网|配网|主网|农网|基建|"
    r"生产|技改|大修|数字化|[新续扩改在]建|新开工|投产|改造|储备|送出|配套|通信|光缆|系统|其[他它]|部分|工程|项目|类|"
    r"\b(projects|works|lines|substations|other|new|and)\b"
)
_AN_AREA = re.compile(r"([省市县区州盟]|公司|供电局|\b(projects|region|area|zone|programmes|programs))(\(.*\))?$")
_ONE_WORK = re.compile(r"\d ?(kv|千伏)")


@dataclass
class Outline:
    sections: set[int] = field(default_factory=set)
    parents: dict[int, int] = field(default_factory=dict)


def is_heading(name: str) -> bool:
    """Whether a name is only a kind of project or an area: 500千伏项目, 太原市, "Northern region"."""
    return _is_generic(name) or bool(_AN_AREA.search(folded(name)))


def _is_generic(name: str) -> bool:
    return bool(plain(name)) and not plain(_GENERIC.sub("", folded(name)))


def read_outline(numbers: Sequence[str | None], names: Sequence[str], costs: Sequence[float | None]) -> Outline:
    """Sections and parents by position. A section's cost only repeats its rows', and a parent's is its own."""
    levels = [_level(number, name) for number, name in zip(numbers, names, strict=True)]
    children: dict[int, list[int]] = {}
    above: list[int] = []
    for row, level in enumerate(levels):
        while above and (levels[above[-1]] >= level or (level == _UNNUMBERED and levels[above[-1]] > 1)):
            above.pop()
        if above:
            children.setdefault(above[-1], []).append(row)
        above.append(row)

    outline = Outline({row for row, level in enumerate(levels) if level < 2 and _is_generic(names[row])})
    totals = [cost or 0 for cost in costs]
    for row in sorted(children, reverse=True):
        below = math.fsum(totals[child] for child in children[row])
        sums_up = costs[row] is None or math.isclose(totals[row], below, rel_tol=0.005)
        if is_heading(names[row]) or (sums_up and not _ONE_WORK.search(folded(names[row]))):
            outline.sections.add(row)
        totals[row] = totals[row] or below
    for row in sorted(children):
        parent = outline.parents.get(row) if row in outline.sections else row
        if parent is not None:
            outline.parents |= dict.fromkeys(children[row], parent)
    return outline


def _level(number: str | None, name: str) -> int:
    prefix = re.match(HAN_NUMBERING, name)
    label = folded(number or (prefix[0] if prefix else "")).replace(" ", "")
    return next((level for level, pattern in enumerate(_LEVELS) if re.fullmatch(pattern, label)), _UNNUMBERED)
