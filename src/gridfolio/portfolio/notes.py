"""What a planner must know about a portfolio before relying on it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from gridfolio.errors import Problem
from gridfolio.portfolio.case import Case
from gridfolio.portfolio.result import Conflict, Portfolio
from gridfolio.portfolio.solver.program import Mask
from gridfolio.portfolio.wording import quoted
from gridfolio.text import Text, listed

RULES_SHOWN = 12


def notes_on(case: Case, portfolio: Portfolio) -> tuple[Problem, ...]:
    errors = conflict_notes(case, portfolio.conflict) if portfolio.conflict else []
    notes = [
        *(Problem(text) for text in errors),
        *_search(portfolio),
        *(Problem(text, "warning") for text in _left_out(case, portfolio)),
        *(Problem(text, "note") for text in _consequences(case, portfolio)),
    ]
    return tuple(notes)


def _sentences(rules: pl.DataFrame, most: int) -> Text:
    more = len(rules) - most
    rest = Text(f" And {more:,} more.", f"另有 {more:,} 条。") if more > 0 else Text("", "")
    return Text(" ".join(rules["rule"][:most]) + rest.en, "".join(rules["rule_zh"][:most]) + rest.zh)


def conflict_notes(case: Case, conflict: Conflict) -> Iterator[Text]:
    rules = _sentences(conflict.rules, RULES_SHOWN)
    yield Text(f"No plan can meet all of these. {rules}", f"以下要求无法同时满足：{rules.zh}")
    amounts = []
    for year, amount in conflict.extra.iter_rows():
        money = case.unit.format(amount)
        exact = f"{amount:,.15g}"
        money = money if exact in money.en else Text(f"{money} ({exact})", f"{money.zh}（{exact}）")
        amounts.append(money if year is None else Text(f"{money} in {year}", f"{year} 年 {money.zh}"))
    if amounts:
        extra = listed(amounts, len(amounts))
        yield Text(f"The least extra money that gives a plan: {extra}.", f"至少需追加预算：{extra.zh}。")
    else:
        yield Text("More money would not help. Change one of these demands.", "追加预算无法解决，请修改上述要求之一。")


def _search(portfolio: Portfolio) -> Iterator[Problem]:
    if portfolio.status == "unknown":
        yield Problem(
            Text(
                "The search stopped before it found a plan that meets every demand. Raise --time-limit or the budget.",
                "搜索已停止，尚未找到满足全部要求的方案。请加大 --time-limit 或预算。",
            )
        )
    if portfolio.status == "feasible":
        yield Problem(
            Text(
                f"This plan is valid, but the search stopped with a proof only that it is within {portfolio.gap:.2%} "
                "of the best. A longer --time-limit may close that gap.",
                f"本方案可行，但只能证明其与最优值的差距不超过 {portfolio.gap:.2%}。可加大 --time-limit 缩小差距。",
            ),
            "warning",
        )


def _some(case: Case, marked: Mask | pl.Series) -> Text:
    """The costliest first."""
    projects = np.flatnonzero(marked)
    return quoted(case, projects[np.argsort(-case.candidates.cost[projects], kind="stable")].tolist(), 5)


def _left_out(case: Case, portfolio: Portfolio) -> Iterator[Text]:
    candidates, cause = case.candidates, portfolio.decisions["cause"]
    if count := len(portfolio.set_aside):
        rules = _sentences(portfolio.set_aside, 3)
        yield Text(
            f"Inferred rules set aside because no plan could keep them: {count:,}. {rules}",
            f"有 {count:,} 条推断得到的要求无法满足，已暂不执行：{rules.zh}",
        )
    no_cost = (cause == "no_cost").to_numpy()
    obliged = no_cost & (candidates.committed | candidates.table["id"].is_in(case.mandatory["id"].implode()).to_numpy())
    if obliged.any():
        names = _some(case, obliged)
        yield Text(
            f"Mandatory or committed, but not funded for lack of a cost: {names}. Enter their costs.",
            f"以下必建或续建项目缺少投资额，未能安排：{names.zh}。请补填投资额。",
        )
    if (no_cost & ~obliged).any():
        names = _some(case, no_cost & ~obliged)
        yield Text(
            f"Ranked, but not fundable without a cost: {names}.", f"以下项目缺少投资额，只排序、不安排：{names.zh}。"
        )
    if case.yearly:
        peak = candidates.cost * candidates.shares.max(axis=1)
        too_large = (peak > max(budget.bound for budget in case.budgets)) & ~portfolio.decisions["selected"].to_numpy()
        if too_large.any():
            names = _some(case, too_large)
            yield Text(
                f"Larger than every yearly budget: {names}. If the work takes several years, fill in duration_years.",
                f"以下项目的单年投资超过每一年的预算：{names.zh}。如需跨年建设，请填写工期（duration_years）。",
            )
    starved = portfolio.drivers.filter("starved")
    if len(starved):
        drivers = listed(f"{driver} ({share:.0%})" for driver, share in starved.select("driver", "share").iter_rows())
        yield Text(
            f"These kinds of project get little of what they ask for: {drivers}. A spending floor would protect them.",
            f"以下类别获得的投资比例很低：{drivers.zh}。可设置投资下限予以保障。",
        )


def _consequences(case: Case, portfolio: Portfolio) -> Iterator[Text]:
    candidates, late = case.candidates, (portfolio.decisions["years_late"] > 0).fill_null(False)
    stated = candidates.fundable & ~np.isnan(candidates.benefit)
    if candidates.basis == "benefit" and (unstated := candidates.fundable & ~stated).any():
        names = _some(case, unstated)
        yield Text(
            f"No benefit is stated for {names}. They earn nothing, and get only money that is left over.",
            f"{names.zh}未填写效益，不计价值，仅在资金有结余时安排。",
        )
    if candidates.basis == "priority" and case.settings.value == "auto" and np.any(candidates.benefit[stated]):
        yield Text(
            f"Only {stated.sum():,} candidates state a benefit, so value is priority-weighted spend for all of them.",
            f"只有 {stated.sum():,} 个候选项目填写了效益，因此价值统一按优先级加权投资计算。",
        )
    if late.any():
        names = _some(case, late)
        yield Text(f"Finished after their need date: {names}.", f"以下项目晚于需求年份完工：{names.zh}。")
    if later := portfolio.decisions["later"].sum():
        money, last = case.unit.format(float(later)), case.budgets[-1].year
        yield Text(f"The plan commits {money} beyond {last}.", f"本方案在 {last} 年之后还需投资 {money.zh}。")
