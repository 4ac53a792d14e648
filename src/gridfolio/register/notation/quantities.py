"""Voltages, capacities, lengths, energies, durations and degrees, with the units and arithmetic typed into them."""

import math
import re

from gridfolio.register.notation.numerals import NUMERAL, DecimalMark, numeral_value
from gridfolio.register.notation.spelling import folded

_UNITS: dict[str, dict[float, str]] = {
    "kV": {1: "kv|千伏|kvac|kvdc", 1e-3: "v|伏|volts", 10: "万伏"},
    "MVA": {
        1: "mva|mw|mws|兆伏安|兆瓦",
        1e-3: "kva|kw|千伏安|千瓦",
        10: "万千伏安|万kva|万千瓦|万kw",
        1e3: "gva|gw|吉瓦",
    },
    "km": {1: "km|kms|公里|千米|kilometres|kilometers|ckm", 1e-3: "m|米|metres|meters", 1.609344: "mi|mile|miles|英里"},
    "MWh": {1: "mwh|兆瓦时", 1e-3: "kwh|千瓦时|度", 10: "万千瓦时|万kwh|万度", 1e3: "gwh", 1e5: "亿千瓦时|亿kwh|亿度"},
    "years": {1: "year|years|yr|yrs|年", 1 / 12: "month|months|个月|月", 1 / 52: "week|weeks|周", 1 / 365: "days|天"},
    "%": {1: "%|percent"},
    "": {0.01: "%"},
}
_FACTORS = {
    unit: {word: factor for factor, words in factors.items() for word in words.split("|")}
    for unit, factors in _UNITS.items()
}
_WORDS = {unit: "|".join(sorted(factors, key=len, reverse=True)) for unit, factors in _FACTORS.items()}
_TERM = {
    unit: re.compile(rf"((?:{NUMERAL} ?[台回组]? ?[x×*] ?)*{NUMERAL}) ?({words})?") for unit, words in _WORDS.items()
}
_DEGREES = re.compile(
    r"(?P<before>[nsew]|[东西南北][经纬])? ?(?P<minus>-)?(?P<d>\d+(?:[.,]\d+)?(?:e[+-]\d\d?)?) ?"
    r"(?:[°度] ?(?:(?P<m>\d+(?:[.,]\d+)?) ?['′’分] ?(?:(?P<s>\d+(?:[.,]\d+)?) ?(?:[\"”秒]|′′|'')?)?)?)?"
    r" ?(?P<after>[nsew])?"
)


def header_factor(header: str, unit: str) -> float:
    """What turns the unit that a header names into the field's own: 1.609 for "Length (miles)"."""
    text = re.sub(r"\b([kmg]) (?=[vw])", r"\1", folded(header).replace("_", " "))
    # Chinese has no spaces, and 长度 ends in the unit 度: there a unit stands in brackets or after a slash.
    named = re.findall(rf"(?<!\w)({_WORDS[unit]})(?![a-z])", text) or re.findall(rf"(?<![a-z])({_WORDS[unit]})$", text)
    return _FACTORS[unit][named[0]] if named else 1


def parse_quantity(text: str, unit: str, factor: float, mark: DecimalMark | None) -> float:
    """A sum of products such as 2×2.3+40.7, in ``unit``. A number with no unit of its own is scaled by ``factor``.

    Of a transformer's ratings, 180/180/90, the highest counts.
    """
    text = re.sub(r"^(~|≈|约|approx\.?|about|ca?\.) ?", "", " ".join(folded(text).split()))
    if unit == "MVA":
        text = re.sub(r"[\d.]+(/[\d.]+)+", lambda ratings: max(ratings[0].split("/"), key=float), text)
    sign = -1 if text.startswith(("-", "−")) else 1
    terms = [_TERM[unit].fullmatch(term.strip()) for term in re.split(r"(?<!\de)\+", text.lstrip("-−"))]
    matched = [term for term in terms if term]
    if len(matched) < len(terms):
        raise ValueError(text)
    last_factor = _FACTORS[unit].get(matched[-1][2], factor)
    total = math.fsum(
        math.prod(numeral_value(numeral, mark) for numeral in re.findall(NUMERAL, term[1]))
        * _FACTORS[unit].get(term[2], last_factor)
        for term in matched
    )
    if not math.isfinite(total):
        raise ValueError(text)
    return sign * float(f"{total:.15g}")


def parse_voltage(text: str, factor: float) -> float:
    """The highest of the voltages in 345/138, ±800kV, 110(66) or 100-120."""
    text = re.sub(r"\b(hv)?[ad]c\b|[交直]流|及以[上下]", " ", folded(text))
    found = re.findall(rf"(\d+(?:[.,]\d\d?(?!\d)|\.\d+|,000)?) ?({_WORDS['kV']})?", text)
    if not found or re.search(r"[^\W\d_]", re.sub(rf"{_WORDS['kV']}|\band\b|\bto\b|和|至", "", text)):
        raise ValueError(text)
    last_factor = _FACTORS["kV"].get(found[-1][1], factor)
    values = (
        float(number.replace(",000", "000").replace(",", ".")) * _FACTORS["kV"].get(word, last_factor)
        for number, word in found
    )
    return round(max(values), 6)


def parse_degrees(text: str) -> float:
    """Decimal degrees, or degrees, minutes and seconds, with a sign or a compass letter."""
    if not (match := _DEGREES.fullmatch(" ".join(folded(text).replace("−", "-").split()))):
        raise ValueError(text)
    value = sum(float((match[part] or "0").replace(",", ".")) / 60**place for place, part in enumerate("dms"))
    side = match["before"] or match["after"] or "n"
    return -value if match["minus"] or side[0] in "sw西南" else value


def parse_shares(text: str, mark: DecimalMark | None) -> list[float]:
    """Parts such as 30;50;20, 30%/70% or 0.4, 0.6, scaled to sum to 1."""
    text = folded(text).strip("[]")
    parts = re.split(r"[;/:|、]" if re.search(r"[;/:|、]", text) else r"[, ]+", text)
    shares = [numeral_value(_numeral(part.strip(" %")), mark or ".") for part in parts if part.strip()]
    if not 0 < (total := sum(shares)) < math.inf:
        raise ValueError(text)
    return [share / total for share in shares]


def _numeral(text: str) -> str:
    if not re.fullmatch(NUMERAL, text):
        raise ValueError(text)
    return text
