"""Which fields a header could mean."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from gridfolio.register.notation.money import without_unit
from gridfolio.register.notation.spelling import plain
from gridfolio.register.schema import FIELDS

_LONGEST_HEADER = 400
_QUALIFIERS = re.compile(
    r"\b(project|projects|prj|proj|scheme|estimated|est|expected|projected|planned|proposed|forecast|"
    r"forecasted|anticipated|indicative|target|targeted|scheduled|current|latest|approved|approx|approximate)\b|"
    r"项目|工程|预计|计划|预期|拟"
)
_COST_QUALIFIERS = re.compile(
    r"\b(total|overall|gross|planning level|planning|engineering|preliminary|high level|nominal|real|original|baseline|"
    r"initial|previous|revised|updated|final|upgrade|network|transmission|facility|installed|estimate|estimates|"
    r"low|high|min|max|prices|p50|p90)\b|[静动]态|送审|审定|批复|核准|可研|初设|估算|[不未]?含税|调整[前后]|合计|总|金?额"
)
_UNITS = re.compile(r"(?<=\w) (kv|mva|mw|kva|km|miles|mwh|gwh|years|months|pct|deg|wgs ?84|gcj ?02|bd ?09)$")
_REMARKS = re.compile(
    r"[(\[【][^()\[\]【】]*[)\]】]|[ -]+notes?\b.*|\s\d ?[:=] .*|单位:.*|/(?=[万亿千兆k公%]).*", re.DOTALL
)


@dataclass(frozen=True, slots=True, order=True)
class Fit:
    """How well a header fits a field. Less is better."""

    tier: int
    """0 for the field's own name or label, 1 for one of its headers, 2 for a fallback."""
    rank: int = 0
    reworded: bool = False


OWN, HEADER, FALLBACK = range(3)


def bare_header(header: str) -> str:
    """A header's lower-case words, without its remarks and units."""
    text = unicodedata.normalize("NFKC", header[:_LONGEST_HEADER])
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-zD])", " ", text).casefold().replace("#", " number ")
    text = _REMARKS.sub(" ", _REMARKS.sub(" ", text)).replace("%", " percent ")
    return " ".join(re.sub(r"[^\w$€£¥₹]+|_|\bthe\b", " ", text).split())


def header_key(header: str) -> str:
    """What is left of a header to compare: "Est. Project Cost (2025 $M)" is "cost"."""
    words = bare_header(header)
    unitless = without_unit(
        re.sub(r"(?<!\d)(fy ?)?(19|20)\d\d(?!\d)(?= ?([$€£]|dollars|prices))|(?<=[$€£])\d{4}", "", words)
    )
    core = _QUALIFIERS.sub("", _UNITS.sub("", unitless.strip()))
    return plain(re.sub(r"(\s+(in|of|for))+\s*$", "", core)) or plain(words)


def _cost_key(header: str) -> str:
    return header_key(_COST_QUALIFIERS.sub(" ", bare_header(header)))


@cache
def _spellings() -> dict[str, dict[str, Fit]]:
    spellings: dict[str, dict[str, Fit]] = {}
    for name, field in FIELDS.items():
        # A field's own name comes first, unless its headers list it further down.
        own = [word for word in (name, field.label.en, field.label.zh) if word.lower() not in field.headers]
        tiers = {OWN: own, HEADER: field.headers, FALLBACK: field.fallbacks}
        for tier, words in tiers.items():
            for rank, word in enumerate(words):
                spellings.setdefault(plain(bare_header(word)), {}).setdefault(name, Fit(tier, rank))
    return spellings


@lru_cache(maxsize=4096)
def fits(header: str) -> dict[str, Fit]:
    """The fields that a header could mean, each with its fit."""
    found = dict(_spellings().get(plain(header[:_LONGEST_HEADER])) or _spellings().get(plain(bare_header(header)), {}))
    if any(fit.tier < FALLBACK for fit in found.values()):
        return found
    # 计划投资 may be only one year's, although 投资 is the whole: a listed fallback stays one.
    for name, fit in _spellings().get(header_key(header), {}).items():
        if name not in found and not (found and fit.tier == FALLBACK):
            found[name] = Fit(max(fit.tier, HEADER), fit.rank if fit.tier else len(FIELDS[name].headers), True)
    if not found and (fit_as_cost := _spellings().get(_cost_key(header), {}).get("cost")):
        found["cost"] = Fit(max(fit_as_cost.tier, HEADER), fit_as_cost.rank, True)
    if not found and "name" in _spellings().get(plain(header.partition(" - ")[0]), {}):
        found["name"] = Fit(FALLBACK, reworded=True)
    return found
