"""Which fields a header could mean."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from gridfolio.register.notation.money import without_unit
from gridfolio.register.notation.spelling import folded, plain
from gridfolio.register.schema import FIELDS

_LONGEST_HEADER = 400
_QUALIFIERS = re.compile(
    r"\b(project|projects|prj|proj|scheme|estimated|est|expected|projected|planned|proposed|forecast|"
    r"forecasted|anticipated|indicative|target|targeted|scheduled|current|latest|approved|approx|approximate)\b|"
    r"储备|项目|工程|预计|计划|预期|拟"
)
_COST_QUALIFIERS = re.compile(
    r"\b(total|overall|gross|planning level|planning|engineering|preliminary|high level|nominal|real|original|baseline|"
    r"initial|previous|revised|updated|final|upgrade|network|transmission|facility|installed|estimate|estimates|"
    r"low|high|min|max|prices|p50|p90)\b|[静动]态|送审|审定|批复|核准|可研|初设|[不未]?含税|调整[前后]|合计|总|金?额"
)
RATE = re.compile(r"(/|\bper |每) ?([km]?w|[km]va|km|mi\b|mile|unit|公里|千米|千瓦|千伏安|兆伏安|台|户)")
"""In a header for money per unit of something."""
_UNITS = re.compile(r"(?<=\w) (kv|mva|mw|kva|km|miles|mwh|gwh|years|months|pct|deg|wgs ?84|gcj ?02|bd ?09)$")
_REMARKS = re.compile(
    r"[(\[【][^()\[\]【】]*[)\]】]|[ -]+notes?\b.*|\s\d ?[:=] .*|单位:.*|/(?=[万亿千兆k公%]).*", re.DOTALL
)


@dataclass(frozen=True, slots=True, order=True)
class Fit:
    """How well a header fits a field. Less is better."""

    tier: int
    """0 for the field's own name or label, 1 for one of its headers, 2 for a fallback or a pattern."""
    rank: int = 0
    reworded: bool = False


OWN, HEADER, FALLBACK = range(3)


def bare_header(header: str) -> str:
    """A header's lower-case words, without its remarks and units."""
    text = unicodedata.normalize("NFKC", re.sub("[¹²³⁴-⁹]", "", header[:_LONGEST_HEADER]))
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
    header = header[:_LONGEST_HEADER]
    found = _as_written(header)
    if all(fit.tier == FALLBACK for fit in found.values()):
        # 计划投资 may be only one year's, although 投资 is the whole: a listed fallback stays one.
        found = {name: fit for name, fit in _reworded(header).items() if not found or fit.tier < FALLBACK} | found
    found = found or _by_pattern(header)
    if RATE.search(folded(header)):
        return {name: fit for name, fit in found.items() if FIELDS[name].type != "money"}
    return found


def _as_written(header: str) -> dict[str, Fit]:
    spellings = _spellings()
    return spellings.get(plain(header.replace("#", "number"))) or spellings.get(plain(bare_header(header)), {})


def _reworded(header: str) -> dict[str, Fit]:
    """Without the words that only qualify a header, which never makes it a field's own name."""
    spellings = _spellings()
    found = spellings.get(header_key(header), {})
    for name, key in (("cost", _cost_key(header)), ("name", plain(header.partition(" - ")[0]))):
        if not found and name in spellings.get(key, {}):
            found = {name: spellings[key][name]}
    return {
        name: Fit(fit.tier, fit.rank, True) if fit.tier != OWN else Fit(HEADER, len(FIELDS[name].headers), True)
        for name, fit in found.items()
    }


def _by_pattern(header: str) -> dict[str, Fit]:
    words = " ".join(without_unit(bare_header(header)).split())
    return {
        name: Fit(FALLBACK, len(field.fallbacks), True)
        for name, field in FIELDS.items()
        if any(re.search(pattern, words) for pattern in field.patterns)
    }


def column_option(name: str, header: str) -> str:
    """The option to paste. A shell would expand a $ inside quotes, and a header matches without its punctuation."""
    return '--column "{}={}"'.format(name, re.sub(r'[$`"\\!%]', "", header))
