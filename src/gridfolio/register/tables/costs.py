"""Columns of money: their unit, and their amounts in it."""

import re
from collections.abc import Sequence
from statistics import median

import polars as pl

from gridfolio.register.notation.money import CostUnit, announced_unit, parse_amount, shown_unit, stated_unit
from gridfolio.register.notation.numerals import DecimalMark
from gridfolio.register.tables.cells import Cells
from gridfolio.text import Text, listed

_WHOLE_UNITS_FROM = 100_000
"""A median cost this large can only be in whole currency units: in thousands, half the projects would cost 100 M."""
_SAME_SIZE = 300
"""Bare numbers within this factor of amounts such as $3.4M beside them are taken as whole currency units too."""
_IMPLAUSIBLE = 1e13


def column_unit(cells: Cells, announcements: Sequence[str]) -> CostUnit:
    """The unit that the header states, else the group above it, the sheet's titles or notes, or the number format."""
    header = stated_unit(" ".join(cells.heading.parts))
    announced = announced_unit([cells.heading.above]) if cells.heading.above else CostUnit()
    announced = announced if announced.scale else announced_unit(announcements)
    shown, divisor = shown_unit(cells.number_format)
    currency = header.currency or announced.currency or shown.currency
    # "Cost (2025 $)" under "In millions" names only the currency.
    only_currency = header.scale == 1 and header.currency != "CNY"
    scale = (announced.scale if only_currency else None) or header.scale or announced.scale or shown.scale
    if divisor > 1 and scale and scale / divisor in (1, 1e3):
        scale /= divisor
    return CostUnit(currency, scale)


def read_cost(cells: Cells, stated: CostUnit) -> tuple[pl.Series, CostUnit]:
    """The costs and their unit, which the cells themselves may reveal where nothing states it."""
    unit = stated if stated.scale else _revealed_unit(cells, stated.currency)
    costs = read_money(cells, unit, unit, strict=True)
    cells.report(
        costs < 0,
        lambda text: Text(f"A cost cannot be negative ({text}).", f"投资不能为负数（{text}）。"),
        "error",
    )
    if (unit.scale or 1) > 1:
        cells.report(
            costs * unit.scale > _IMPLAUSIBLE,
            lambda text: Text(
                f"{text} is implausibly large in {unit.label.en}. Check its unit.",
                f"{text} 按{unit.label.zh}计大得不合常理，请核对单位。",
            ),
        )
    if len(blank := cells.rows.filter(cells.texts.is_null())):
        rows = listed(str(row + 1) for row in blank)
        message = Text(
            f"No cost in row {rows.en}. A project without one is ranked but cannot be funded.",
            f"以下各行没有投资：{rows.zh}。没有投资的项目参与排序，但不能安排。",
        )
        cells.remark(message, "warning", blank[0])
    return costs, unit


def read_money(cells: Cells, own: CostUnit, unit: CostUnit, strict: bool = False) -> pl.Series:
    """A column whose bare numbers are in ``own``, in ``unit``. With ``strict``, even "TBD" is reported."""
    foreign: set[str] = set()
    unconvertible: set[str] = set()

    def parse(text: str, mark: DecimalMark | None) -> float:
        value, typed = parse_amount(text, mark)
        if unit.clashes_with(typed) or (typed.scale and not unit.scale):
            (foreign if unit.clashes_with(typed) else unconvertible).add(text)
            raise ValueError(text)
        return unit.converted(value, typed if typed.scale else own)

    if unit.clashes_with(own) or (own.scale and own.scale > 1 and not unit.scale):
        message = Text(
            f"This column is in {own.label.en}, and cannot be converted to the unit of the costs. "
            "State the same unit in both headers.",
            f"此列的单位是{own.label.zh}，无法换算成总投资的单位。请在两列的表头注明相同的单位。",
        )
        cells.remark(message, "error")
    parsed = cells.numbers(parse, unit.converted(1, own))
    cells.report_ambiguous_numbers(parsed)

    def why(text: str) -> Text:
        if text in foreign:
            return Text(f"'{text}' is in another currency, so it is left blank.", f"“{text}”的币种不同，按未填处理。")
        if text in unconvertible:
            return Text(
                f"'{text}' is left blank, because the unit of the other amounts is unknown. Name it in the header.",
                f"其他金额的单位不明，“{text}”按未填处理。请在表头注明单位。",
            )
        return Text(f"'{text}' is not one amount, so it is left blank.", f"“{text}”不是确定的金额，按未填处理。")

    cells.report(cells.texts.is_in(parsed.unread) if strict else parsed.unreadable, why)
    return parsed.values


def _revealed_unit(cells: Cells, currency: str) -> CostUnit:
    scaled: list[float] = []
    currencies: set[str] = set()

    def bare(text: str, mark: DecimalMark | None) -> float:
        value, unit = parse_amount(text, mark or ".")
        currencies.add(unit.currency or "CNY" * bool(re.search("[万亿]", text)))
        if unit.scale:
            scaled.append(value * unit.scale)
            raise ValueError(text)
        return value

    amounts = cells.numbers(bare).values
    typical = median(amounts.filter(amounts > 0).to_list() or [0])
    currency = currency or min(currencies - {""}, default="")
    if not typical:
        return CostUnit(currency, (1e4 if currency == "CNY" else 1) if scaled else None)
    if typical < _WHOLE_UNITS_FROM and not (scaled and median(scaled) / _SAME_SIZE < typical):
        return CostUnit(currency)
    return CostUnit(currency, 1)
