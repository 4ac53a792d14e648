"""Finding amounts in sentences and cells. The register's parsers say what they are worth."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from gridfolio.documents.facts.wording import tidy
from gridfolio.documents.findings import Dimension, Figure
from gridfolio.register.notation.money import CostUnit, announced_unit, parse_amount, stated_unit, without_unit
from gridfolio.register.notation.quantities import parse_quantity

_FIELD_UNITS = {"power": "MVA", "length": "km", "energy": "MWh"}
_UNITS: dict[Dimension, str] = {
    "energy": r"[万亿]?(?:千瓦·?时|kw[·•.]?h)|[万亿]度|[mg]w[·•.]?h|兆瓦时",
    "power": r"万?kva|mva|兆伏安",
    "length": r"km|公里|千米|kilomet(?:re|er)s?|miles?",
}
_ANY_UNIT = "|".join(_UNITS.values())
_CURRENCY = r"(?:us|au?|ca?|nz)?\$|[€£¥]|(?<![a-z])(?:usd|eur|gbp|aud|cad|rmb|cny)"
_SCALE = r"thousand|million|billion|mn|bn|[kmb]"
_NUMBER = r"(?:\d{1,3}(?:[, ]\d{3}){1,4}(?!\d)|\d{1,12})(?:\.\d{1,8})?"
_PRODUCT = rf"(?:{_NUMBER} ?[台回]? ?[x×*] ?){{0,2}}{_NUMBER}"
_SUM = rf"{_PRODUCT}(?: ?(?:{_ANY_UNIT})? ?\+ ?{_PRODUCT}){{0,7}}"

_MENTION = re.compile(
    rf"(?=[\d($€£¥]"
    rf"|[a-z]{{1,3}} ?[$\d])(?<![\d.])(?:(?P<money>(?:{_CURRENCY}) ?{_NUMBER}(?: ?(?:{_SCALE})(?![a-z])|[万亿]元?)?"
    rf"|(?!20\d\d [a-z]{{3}}(?<!mil)){_NUMBER}(?:[万亿千]?美?元"
    rf"| ?(?:{_SCALE})? ?(?:usd|eur|gbp|euros|dollars|yuan|rmb|cny|€)(?![a-z])))"
    rf"|(?P<windings>(?:{_NUMBER}[x×*])?{_NUMBER})(?:/{_NUMBER}){{1,2}} ?(?P<rating>{_UNITS['power']})"
    rf"|\(?(?P<sum>{_SUM})\)?[ -]?(?P<unit>{_ANY_UNIT})(?![a-z²2]))"
)
_PER_UNIT = re.compile(r" ?(?:/|每|per )(?!年|a\b|yr|year|annum)")
_RANGE_BEFORE = re.compile(r"\d[万亿]?元? ?[-~–至] ?$|between $")
_RANGE_AFTER = re.compile(r" ?[-~–至] ?[$€£]?\d")
_FIGURE_CELL = re.compile(
    rf"[-−约]?\(?(?:(?:{_CURRENCY}) ?)?{_SUM}\d*\)? ?(?:{_ANY_UNIT}|[万亿千]?元|{_SCALE}|%)?(?:/年|/a|/yr)?"
)
_UNIT_IN = {dimension: re.compile(rf"(?<![a-z万亿])(?:{words})(?![a-z])") for dimension, words in _UNITS.items()}
_LONGEST_CELL = 80


@dataclass(frozen=True, slots=True)
class Mention:
    """An amount in a sentence."""

    start: int
    end: int
    text: str
    dimension: Dimension

    def figure(self) -> Figure | None:
        if self.dimension == "money":
            return _money(self.text, CostUnit(scale=1))
        return _quantity(self.text, self.dimension, "")


def mentions_in(sentence: str) -> list[Mention]:
    """The amounts in a tidy sentence, but for rates and the ends of ranges."""
    mentions = []
    for match in _MENTION.finditer(sentence):
        start, end = match.span()
        if _PER_UNIT.match(sentence, end) or _RANGE_AFTER.match(sentence, end):
            continue
        if _RANGE_BEFORE.search(sentence, max(0, start - 9), start):
            continue
        if match["money"]:
            mentions.append(Mention(start, end, match[0], "money"))
            continue
        # A transformer of 240/240/120 MVA is rated by its first winding.
        number, unit = match["windings"] or match["sum"], match["rating"] or match["unit"]
        dimension = next(name for name, words in _UNIT_IN.items() if words.fullmatch(unit))
        start += match[0].startswith("(") and ")" not in match[0]
        mentions.append(Mention(start, end, f"{number} {unit}", dimension))
    return mentions


@lru_cache(maxsize=4096)
def is_figure(cell: str) -> bool:
    return len(cell) < _LONGEST_CELL and not re.search(r"\d\n\d", cell) and bool(_FIGURE_CELL.fullmatch(tidy(cell)))


def is_unit(cell: str) -> bool:
    return not re.search(r"[^\W\d]", re.sub(r"/ ?(?:年|a|yr|year)$", "", without_units(tidy(cell[:_LONGEST_CELL]))))


def without_units(heading: str) -> str:
    return without_unit(re.sub(rf"(?<![a-z])(?:{_ANY_UNIT})(?![a-z])", " ", heading))


def cell_figure(cell: str, dimension: Dimension, headings: Sequence[str], caption: str) -> Figure | None:
    """A cell's amount in its own unit, else that of the first heading with one, else the caption's. Never a guess."""
    if not is_figure(cell):
        return None
    text = re.sub(r"/(?:年|a|yr)$", "", tidy(cell))
    if dimension == "money":
        return _money(text, _money_unit(tuple(headings), caption))
    named = (set(_UNIT_IN[dimension].findall(words)) for words in (*map(tidy, headings), _unit_lines(caption)))
    units = next(filter(None, named), set())
    if len(units) != 1 and not _UNIT_IN[dimension].search(text):
        return None
    return _quantity(text, dimension, min(units, default=""))


def last_digit(text: str) -> float:
    """Half of a number's last printed digit, as a share of the number."""
    numbers = re.findall(r"\d[\d,]*(?:\.\d+)?", text)
    digits = int(re.sub(r"\D", "", numbers[0])[:18]) if len(numbers) == 1 else 0
    return 0.5 / digits if digits else 0


def _unit_lines(caption: str) -> str:
    return " ".join(line for line in caption.split(";") if re.search(r"单位|\bunits?\b", line))


@lru_cache(maxsize=256)
def _money_unit(headings: tuple[str, ...], caption: str) -> CostUnit:
    if any(re.search(r"[元$€£] ?/(?!年)|%", heading) for heading in map(tidy, headings)):
        return CostUnit()
    own = next((unit for heading in headings if (unit := stated_unit(heading)).scale), CostUnit())
    announced = next((unit for line in caption.split(";")[::-1] if (unit := announced_unit([line])).scale), CostUnit())
    # "Cost ($)" under "In thousands" names only the currency.
    is_whole = own.scale == 1 and own.currency != "CNY"
    scale = (announced.scale if is_whole else None) or own.scale or announced.scale
    return CostUnit(own.currency or announced.currency, scale)


def _money(text: str, column: CostUnit) -> Figure | None:
    try:
        value, typed = parse_amount(text, ".")
    except ValueError:
        return None
    scale = typed.scale or column.scale or (1 if typed.currency else None)
    if not scale or value <= 0:
        return None
    amount = CostUnit(scale=1).converted(value, CostUnit(scale=scale))
    return Figure(amount, amount * last_digit(text), typed.currency or column.currency)


def _quantity(text: str, dimension: Dimension, column_unit: str) -> Figure | None:
    def spelled(words: str) -> str:
        return re.sub(r"(?<=[w瓦])[·•.](?=[h时])", "", re.sub(r"(kilomet..)\b", r"\1s", words))

    try:
        factor = parse_quantity(f"1 {spelled(column_unit)}", _FIELD_UNITS[dimension], 1, ".")
        amount = parse_quantity(spelled(text), _FIELD_UNITS[dimension], factor, ".")
    except ValueError:
        return None
    return Figure(amount, amount * last_digit(text)) if amount > 0 else None
