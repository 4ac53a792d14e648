"""Money: the unit of a cost column, and amounts in it."""

import math
import re
import unicodedata
from dataclasses import dataclass

from gridfolio.errors import InputError
from gridfolio.text import Text


@dataclass(frozen=True, slots=True)
class CostUnit:
    """What one unit of the cost column is worth. ``scale`` is None where the register does not say."""

    currency: str = ""
    scale: float | None = None

    @property
    def label(self) -> Text:
        if self.currency == "CNY":
            word = {1e4: "万元", 1e8: "亿元"}.get(self.scale or 1, "元")
            return Text(word, word)
        word = self.currency + {1e3: "k", 1e6: "M", 1e9: "bn"}.get(self.scale or 1, "")
        return Text(word, word)

    def amount(self, typed: str | float) -> float:
        """An amount such as ``5亿`` or ``3bn`` in this unit. A bare number is in it already."""
        match = re.fullmatch(
            r"\$?([\d.]+(?:e\+?\d+)?)\s*(亿|万|bn|m|k)?元?",
            unicodedata.normalize("NFKC", str(typed)).lower().replace(",", ""),
        )
        if not match or not math.isfinite(float(match[1])):
            raise InputError(Text(f"'{typed}' is not an amount.", f"“{typed}”不是金额。"))
        if not match[2]:
            return float(match[1])
        return float(match[1]) * {"亿": 1e8, "万": 1e4, "bn": 1e9, "m": 1e6, "k": 1e3}[match[2]] / (self.scale or 1)

    def format(self, amount: float) -> Text:
        """An amount in this unit, rounded for prose."""
        text = f"{amount:,.0f} {self.label}".strip()
        return Text(text, text)
