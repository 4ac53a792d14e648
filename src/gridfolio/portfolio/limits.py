"""Budgets, limits on resources, and floors and caps on spending, each as one bound on a sum over projects."""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.portfolio.solver.program import Floats, Ints
from gridfolio.register import CostUnit, Register
from gridfolio.settings.portfolio import Amounts, PortfolioSettings, SpendingRule
from gridfolio.text import Text, listed

MOST_YEARS = 60
MOST_LIMITS = 2000

Budgets = dict[int | None, float]


@dataclass(frozen=True)
class Limit:
    kind: Literal["budget", "resource", "cap", "floor"]
    subject: str
    """A resource's column, or the projects of a floor or cap, as the user named them."""
    year: int | None = None
    bound: float = 0
    projects: Ints | None = None
    """Whose spending a floor or cap counts."""
    amounts: Floats | None = None
    """What each project uses of a resource."""
    follows_budget: bool = False
    """Whether it changes in proportion to the budget."""

    @property
    def sign(self) -> int:
        return -1 if self.kind == "floor" else 1

    @property
    def name(self) -> Text:
        en, zh = {
            "budget": ("budget", "预算"),
            "resource": (f"limit on {self.subject}", f"“{self.subject}”限额"),
            "cap": (f"cap on {self.subject}", f"“{self.subject}”投资上限"),
            "floor": (f"floor on {self.subject}", f"“{self.subject}”投资下限"),
        }[self.kind]
        return Text(en, zh) if self.year is None else Text(f"{self.year} {en}", f"{self.year} 年{zh}")

    def format(self, amount: float, unit: CostUnit) -> Text:
        return Text(f"{amount:,.10g}", f"{amount:,.10g}") if self.kind == "resource" else unit.format(amount)


def limits_of(register: Register, settings: PortfolioSettings) -> tuple[Limit, ...]:
    """The budgets by year, then the other limits. Raises InputError with everything that is wrong with them."""
    budgets = _budgets(register.cost_unit, settings.budget)
    sources = [_resource(register, column, most, budgets) for column, most in sorted(settings.limits.items())]
    sources += [_spending(register, rule, budgets) for rule in settings.spending]
    limits = [Limit("budget", "", year, amount, follows_budget=True) for year, amount in budgets.items()]
    problems: list[Problem] = []
    for source in sources:
        try:
            limits += source
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(problems)
    return tuple(limits)


def _by_year(amounts: Amounts) -> dict[int | None, float | str]:
    return {year: amounts[year] for year in sorted(amounts)} if isinstance(amounts, dict) else {None: amounts}


def _money(unit: CostUnit, typed: float | str) -> float:
    amount = unit.amount(typed) if isinstance(typed, str) else typed
    if amount < 0:
        raise InputError(Text(f"An amount of money cannot be negative: {typed}.", f"金额不能为负数：{typed}。"))
    return amount


def _budgets(unit: CostUnit, budget: Amounts | None) -> Budgets:
    if budget is None or budget == {}:
        raise InputError(Text("Selection needs a budget. Give --budget.", "优选项目需要预算，请提供 --budget。"))
    if isinstance(budget, dict):
        first, last = min(budget), max(budget)
        if last - first >= MOST_YEARS:
            raise InputError(
                Text(
                    f"The budgets run from {first} to {last}, and at most {MOST_YEARS} years can be planned.",
                    f"预算年份从 {first} 年到 {last} 年，但最多只能规划 {MOST_YEARS} 年。",
                )
            )
        if missing := [str(year) for year in range(first, last) if year not in budget]:
            years = listed(missing)
            raise InputError(
                Text(
                    f"There is no budget for {years}. Give one for every year, even if it is 0.",
                    f"缺少 {years.zh} 年的预算。请逐年给出预算，没有资金的年份填 0。",
                )
            )
    return {year: _money(unit, typed) for year, typed in _by_year(budget).items()}


def _budgeted(subject: str, amounts: Amounts, budgets: Budgets) -> Iterator[tuple[int | None, float | str]]:
    for year, typed in _by_year(amounts).items():
        if year is not None and year not in budgets:
            raise InputError(
                Text(
                    f"The limit on {subject} names {year}, which has no budget. Give --budget {year}=AMOUNT.",
                    f"“{subject}”的限额指定了 {year} 年，但该年没有预算。请提供 --budget {year}=金额。",
                )
            )
        yield year, typed


def _number(typed: float | str) -> float:
    return CostUnit(scale=1).amount(typed) if isinstance(typed, str) else typed


def _on_money(like: Limit, amounts: Amounts, budgets: Budgets, unit: CostUnit) -> Iterator[Limit]:
    """A limit ``like`` this one for each amount, which may be a share of the budget such as ``20%``."""
    for year, typed in _budgeted(like.subject, amounts, budgets):
        if isinstance(typed, str) and typed.strip().endswith(("%", "％")):
            whole = math.fsum(budgets.values()) if year is None else budgets[year]
            yield replace(like, year=year, bound=_number(typed.strip()[:-1]) * whole / 100, follows_budget=True)
        else:
            yield replace(like, year=year, bound=_money(unit, typed))


def _resource(register: Register, column: str, most: Amounts, budgets: Budgets) -> Iterator[Limit]:
    numbers = register.numbers(column)
    if numbers.name == "cost":
        yield from _on_money(Limit("cap", column), most, budgets, register.cost_unit)
        return
    for year, typed in _budgeted(column, most, budgets):
        yield Limit("resource", column, year, _number(typed), amounts=numbers.fill_null(0).to_numpy())


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".0")


def _spending(register: Register, rule: SpendingRule, budgets: Budgets) -> Iterator[Limit]:
    column = register.column(rule.column).cast(pl.String)
    typed = column.drop_nulls().unique().sort().to_list()
    shown = {_key(value): value.removesuffix(".0") for value in reversed(typed)}
    if rule.value is not None and _key(rule.value) not in shown:
        values = listed(sorted(shown.values()), 8)
        raise InputError(
            Text(
                f"No project has '{rule.value}' in column '{rule.column}'. It holds: {values}.",
                f"“{rule.column}”列中没有取值为“{rule.value}”的项目。该列的取值有：{values.zh}。",
            )
        )
    wanted = sorted(shown) if rule.value is None else [_key(rule.value)]
    if len(wanted) * len(budgets) > MOST_LIMITS:
        raise InputError(
            Text(
                f"Column '{rule.column}' has {len(wanted):,} values, too many to limit each. Name one with 'value'.",
                f"“{rule.column}”列有 {len(wanted):,} 个取值，无法逐个设限。请用“value”指定其一。",
            )
        )
    keys = column.replace({value: _key(value) for value in typed})
    for key in wanted:
        subject, projects = f"{rule.column} = {shown[key]}", np.flatnonzero(keys.eq_missing(key).to_numpy())
        if rule.floor is not None:
            yield from _on_money(Limit("floor", subject, projects=projects), rule.floor, budgets, register.cost_unit)
        if rule.cap is not None:
            yield from _on_money(Limit("cap", subject, projects=projects), rule.cap, budgets, register.cost_unit)
