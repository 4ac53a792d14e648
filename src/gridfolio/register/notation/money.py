"""Money: the unit of a cost column, and amounts in it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from gridfolio.errors import InputError
from gridfolio.register.notation.numerals import NUMERAL, DecimalMark, numeral_value
from gridfolio.register.notation.spelling import folded, plain, quoted
from gridfolio.text import Text

_CURRENCIES = {
    "CNY": "元|人民币|cny|rmb|yuan|¥",
    "$": "$|us$|usd|美元|dollar|dollars|a$|au$|aud|c$|ca$|cad|nz$|nzd|hk$|hkd|sgd",
    "€": "€|eur|euro|euros|欧元",
    "£": "£|gbp|pounds|英镑",
    "₹": "₹|inr|rs|rupees",
    **{code: code.lower() for code in ("CHF", "SEK", "NOK", "DKK", "PLN", "JPY", "KRW", "ZAR", "BRL", "MXN")},
}
_SCALES = {
    1e3: "k|thousand|thousands|000|000s|千",
    1e4: "万|wan",
    1e5: "lakh|lakhs|十万",
    1e6: "m|mm|mn|mln|mil|mio|million|millions|百万",
    1e7: "cr|crore|crores|千万",
    1e8: "亿",
    1e9: "b|bn|billion|billions|十亿",
    1e12: "tn|trillion|万亿",
}
_CURRENCY_OF = {word: currency for currency, words in _CURRENCIES.items() for word in words.split("|")}
_SCALE_OF = {word: scale for scale, words in _SCALES.items() for word in words.split("|")}
_CURRENCY, _SCALE = (
    "|".join(map(re.escape, sorted(words, key=len, reverse=True))) for words in (_CURRENCY_OF, _SCALE_OF)
)
_UNIT_WORD = re.compile(rf"(?<![a-z\d])({_SCALE})?({_CURRENCY})?({_SCALE})?(?![a-z\d])")
_ROUGHLY = r"(?:~|≈|约|大约|approx\.?|about|circa|ca?\.|est\.?)?"
_AMOUNT = re.compile(
    rf"{_ROUGHLY} ?(?P<minus>[-−] ?)?(?:(?P<lead>{_SCALE})?(?P<before>{_CURRENCY})\.? ?)?(?P<minus2>[-−])?"
    rf"(?P<numeral>{NUMERAL}) ?(?P<scale>{_SCALE})?\.? ?(?:(?P<after>{_CURRENCY})(?P<trail>{_SCALE})?)?"
    r"(?:整|左右| ?\*+| ?\((?:est\.?|estimated?|approx\.?|(?:see )?note \d+|暂估|暂定|估算|含税)\))?"
)
_SHORT = {1: "", 1e3: "k", 1e5: " lakh", 1e6: "M", 1e7: " crore", 1e9: "bn", 1e12: "tn"}
_HAN_SCALES = {1: "", 1e3: "千", 1e4: "万", 1e5: "十万", 1e6: "百万", 1e7: "千万", 1e8: "亿", 1e9: "十亿", 1e12: "万亿"}
_HAN_CURRENCIES = {"CNY": "元", "$": "美元", "€": "欧元", "£": "英镑"}


@dataclass(frozen=True, slots=True)
class CostUnit:
    """What one unit of a money column is worth. ``scale`` is None where nothing says."""

    currency: str = ""
    scale: float | None = None

    @property
    def label(self) -> Text:
        """As in a header: 万元 or $M. Empty if unknown."""
        if (scale := self.scale) is None:
            return Text("", "")
        han = _HAN_SCALES[scale] + _HAN_CURRENCIES.get(self.currency, self.currency)
        if self.currency == "CNY" or scale not in _SHORT:
            return Text(han, han)
        if not self.currency:
            return Text({1: "", 1e3: "thousand", 1e6: "million"}.get(scale, _SHORT[scale].strip()), han)
        gap = " " if self.currency.isalpha() and scale != 1 else ""
        return Text(self.currency + gap + _SHORT[scale].lstrip(gap), han)

    def amount(self, typed: str | float) -> float:
        """An amount such as ``5亿`` or ``3bn`` in this unit. A bare number is in it already."""
        shown = quoted(str(typed))
        try:
            value, unit = parse_amount(str(typed), ".")
        except ValueError:
            value = -1
        if value < 0:
            raise InputError(
                Text(
                    f"'{shown}' is not an amount of money. Write one such as 500000, 3bn or 5亿.",
                    f"“{shown}”不是有效的金额，请写成 500000、5亿 或 3bn 这样的形式。",
                )
            )
        if self.clashes_with(unit):
            raise InputError(
                Text(
                    f"'{shown}' is in another currency than the register's costs ({self.label.en}).",
                    f"“{shown}”与项目库投资（{self.label.zh}）的币种不同。",
                )
            )
        if unit.scale and not self.scale:
            raise InputError(
                Text(
                    f"'{shown}' cannot be converted, because the register does not state the unit of its costs. Give a "
                    "bare number in that unit, or name the unit in the header or with --cost-unit (reading.cost_unit).",
                    f"项目库没有注明投资的单位，无法换算“{shown}”。请直接给出以该列单位计的数字，"
                    "或在表头、--cost-unit（reading.cost_unit）中注明单位。",
                )
            )
        return self.converted(value, unit)

    def clashes_with(self, other: "CostUnit") -> bool:
        return bool(self.currency and other.currency and self.currency != other.currency)

    def converted(self, value: float, unit: "CostUnit") -> float:
        """A value of another unit in this one, without the dust of binary fractions: 1.1 亿元 is 11,000 万元."""
        if not unit.scale or not self.scale or unit.scale == self.scale:
            return value
        return float(Decimal(repr(value)) * Decimal(unit.scale) / Decimal(self.scale))

    def format(self, amount: float) -> Text:
        """An amount in this unit, rounded for prose: $4.0 bn, 3.2 亿元."""
        if self.scale is None:
            text = _rounded(amount)
            return Text(text, text)
        whole = abs(amount) * self.scale
        sign = "-" if amount < 0 else ""
        step, word = next(((s, w) for s, w in ((1e9, " bn"), (1e6, " M")) if whole >= s * 0.9995), (1, ""))
        symbol = self.currency + " " * self.currency.isalpha()
        han_step = next((step for step in (1e8, 1e4) if whole >= step), 1)
        han = f"{_rounded(whole / han_step)} {CostUnit(self.currency, han_step).label.zh}"
        return Text(f"{sign}{symbol}{_rounded(whole / step)}{word}", sign + han.strip())


def _rounded(value: float) -> str:
    """Three significant digits, or all of the whole ones. A round figure keeps one decimal: 4.0, 3.25, 12.8, 1,234."""
    if abs(value) >= 99.95 or value == 0 or not math.isfinite(value):
        return f"{value:,.0f}"
    decimals = max(1, 2 - math.floor(math.log10(abs(value))))
    return re.sub(r"(\.\d+?)0+$", r"\1", f"{value:.{decimals}f}")


def parse_amount(text: str, mark: DecimalMark | None) -> tuple[float, CostUnit]:
    """The number in a cell and the unit typed with it. Raises ValueError if the cell is anything but one amount."""
    text = " ".join(folded(text).split())
    bracketed = text.startswith("(") and text.endswith(")")
    if not (match := _AMOUNT.fullmatch(text[1:-1] if bracketed else text)):
        raise ValueError(text)
    scales = [word for word in match.group("lead", "scale", "trail") if word]
    currencies = {_CURRENCY_OF[word] for word in match.group("before", "after") if word}
    if len(scales) > 1 or len(currencies) > 1 or any(word.startswith("0") for word in scales):
        raise ValueError(text)
    # 5000元 is five thousand yuan in any column, but $5 under a header of $M is only a currency format.
    scale = _SCALE_OF[scales[0]] if scales else 1 if (match["after"] or "").endswith("元") else None
    sign = -1 if bracketed or match["minus"] or match["minus2"] else 1
    return sign * numeral_value(match["numeral"], mark), CostUnit(next(iter(currencies), ""), scale)


def stated_unit(text: str) -> CostUnit:
    """The unit that a header names: (万元), CAPEX (MEUR), cost_musd, ($2025, $ million), £'000."""
    text = re.sub(r"(?<![\d,])(19|20)\d\d(/\d\d)?(?![\d,])", " ", folded(text).replace("_", " "))
    text = re.sub(r"(?<!\d)(x ?)?(1[, ]?)?000[, ]?000s?(?!\d)", " million ", text)
    text = re.sub(r"(?<!\d)(x ?)?1[, ]?000s?(?![\d,])", " thousand ", text)
    text = re.sub(r"(?<!\d)(10[, ]?000|10 ?\^ ?4|104(?= ?元)|10k|ten thousand)(?![\d,])", " 万 ", text)
    text = re.sub(r"(?<!\d)(100 ?million|10 ?\^ ?8|108(?= ?元))", " 亿 ", text)
    currency, scale = "", None
    # 万 and 千 also count kilowatts and households, and a lone B is more often a label than a billion.
    text = re.sub(
        r"[万千亿]+(?=[伏瓦米乏户人台吨公])|(?<![$€£a-z])(?<![$€£] )b(?![a-z$€£]| ?(?:usd|eur|gbp|[$€£]))|单元",
        " ",
        text,
    )
    for match in _UNIT_WORD.finditer(text):
        currency = currency or _CURRENCY_OF.get(match[2], "")
        scale = scale or _SCALE_OF.get(match[1] or match[3])
    if not currency and scale in (1e4, 1e8):
        currency = "CNY"
    return CostUnit(currency, scale or (1 if currency else None))


def announced_unit(lines: Iterable[str]) -> CostUnit:
    """The one unit that titles or notes announce: 单位：万元 or "Costs in $ millions", but not "a $3 bn plan"."""
    units = set()
    for line in lines:
        text = re.sub(r"(?<![\d.,$€£])(19|20)\d\d(?![\d.,])", " ", folded(line[:500]))
        text = re.sub(rf"[$€£]?(?<![\d.,])(?!0|1,?000\b){NUMERAL} ?({_SCALE})? ?({_CURRENCY})?", " ", text)
        words = re.split(r"[\s:;、/()\[\]。]|[,.](?!000)|单位为?|为|均?以|计", text)
        units_only = " ".join(word for word in words if not plain(re.sub("1?,?000s?", "", without_unit(word))))
        unit = stated_unit(units_only)
        if (unit.currency and (unit.scale != 1 or "元" in units_only)) or re.search(
            "thousands|[mb]illions", units_only
        ):
            units.add(unit)
    return units.pop() if len(units) == 1 else CostUnit()


def shown_unit(number_format: str) -> tuple[CostUnit, int]:
    """The unit in an Excel number format, and what the format divides the stored number by."""
    positive = number_format.split(";")[0]
    commas = re.search(r"[0#](,*)(?![,0#.])", positive)
    literal = re.sub(r"\[\$?(?:([^\]-]{1,3})(?=[\]-]))?[^\]]*\]|[_*].|general|[\\\"0#,.?]", r"\1 ", folded(positive))
    unit = stated_unit(literal)
    return CostUnit(unit.currency, None if unit.scale == 1 else unit.scale), 1000 ** len(commas[1] if commas else "")


def without_unit(text: str) -> str:
    """Folded text without its words for money."""
    return _UNIT_WORD.sub(lambda match: " " if match[0] else "", text)
