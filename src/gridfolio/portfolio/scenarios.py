"""Plans under other budgets, and under varied costs and weights: the frontier and each project's robustness."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from gridfolio.portfolio.baseline import broken_rules
from gridfolio.portfolio.case import UNFUNDED, Case, funded
from gridfolio.portfolio.result import FRONTIER, Portfolio
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.program import Mask
from gridfolio.portfolio.solving import Solution, seconds_for, solve
from gridfolio.portfolio.tables import used

Reweigh = Callable[[np.random.Generator, float], pl.DataFrame]
"""Gives ``id`` and ``priority`` with each weight varied by up to a share."""

SCALES = (1.1, 0.8, 1.5, 0.5, 0.9, 1.25, 0.7, 2.0, 0.6)
"""Multiples of the budget, the most telling first."""
ROBUSTNESS_RUNS = 20
FRONTIER_WORK, ROBUSTNESS_WORK = 500_000, 60_000
"""Scenarios times the size of the program, in a default plan."""


@dataclass(frozen=True)
class Outcome:
    """What a batch keeps of one scenario's plan."""

    selected: Mask
    value: float
    spend: float
    gap: float | None
    set_aside: int

    def beats(self, other: "Outcome") -> bool:
        return self.value > other.value and self.set_aside <= other.set_aside


def default_scales(size: int) -> tuple[float, ...]:
    return SCALES[: max(2, FRONTIER_WORK // max(size, 1))]


def default_runs(size: int) -> int:
    """In tens, so that there are none where there is time for too few to tell."""
    return min(ROBUSTNESS_RUNS, ROBUSTNESS_WORK // max(size, 1) // 10 * 10)


def with_budget_scaled(case: Case, scale: float) -> Case:
    """The product is rounded, so that 0.7 of a budget of 100 still buys a project of 70."""
    limits = (
        replace(one, bound=float(f"{one.bound * scale:.14g}")) if one.follows_budget else one for one in case.limits
    )
    return replace(case, limits=tuple(limits))


def varied(case: Case, runs: int, reweigh: Reweigh | None) -> Iterator[Case]:
    """Each run has its own seed, so that it is the same wherever and in whichever order it is solved."""
    candidates, settings = case.candidates, case.settings
    for run in range(runs):
        random = np.random.default_rng(run)
        cost, benefit = (
            amounts * random.uniform(1 - spread, 1 + spread, len(candidates))
            for amounts, spread in ((candidates.cost, settings.cost_range), (candidates.benefit, settings.weight_range))
        )
        priority = candidates.priority
        if reweigh:
            drawn = candidates.table.select("id").join(
                reweigh(random, settings.weight_range), "id", maintain_order="left"
            )
            priority = drawn["priority"].to_numpy()
        yield replace(case, candidates=replace(candidates, cost=cost, benefit=benefit, priority=priority))


def outcome_of(solution: Solution) -> Outcome | None:
    case, schedule = solution.case, solution.schedule
    if schedule is None:
        return None
    value = float(case.earned(*funded(schedule)).sum())
    spend = math.fsum(used(case, budget, schedule) for budget in case.budgets)
    return Outcome(schedule != UNFUNDED, value, spend, solution.gap, len(broken_rules(case, case.set_aside, schedule)))


def solved_in_full(case: Case) -> Outcome | None:
    """One job of a batch."""
    return outcome_of(solve(case, Clock(seconds_for(case))))


def sketched(cases: Iterable[Case], clock: Clock) -> Iterator[Outcome | None]:
    """Quick plans, for as long as there is time."""
    for case in cases:
        outcome = outcome_of(solve(case, clock, sketch=True)) if clock.left else None
        if not clock.left:
            return
        yield outcome


def with_frontier(portfolio: Portfolio, case: Case, outcomes: dict[float, Outcome | None]) -> Portfolio:
    """``outcomes`` by multiple of the budget. The portfolio itself is the point at 1."""
    if not outcomes:
        return portfolio
    selected = portfolio.decisions["selected"].to_numpy()
    own = Outcome(selected, portfolio.value, portfolio.spend, portfolio.gap, len(portfolio.set_aside))
    rising_floors = any(limit.kind == "floor" and limit.follows_budget for limit in case.limits)
    rows, entry, below = [], np.full(len(selected), np.nan), None
    for scale, outcome in sorted((outcomes | {1.0: own if portfolio.has_plan else None}).items()):
        # Each plan is only within its gap of the best, so a smaller budget's can be the better one.
        if outcome and below and scale != 1 and not rising_floors and below.beats(outcome):
            outcome = replace(below, gap=outcome.gap)
        budget, below = float(f"{scale * portfolio.budget:.14g}"), outcome
        figures = (outcome.value, outcome.spend, int(outcome.selected.sum()), outcome.gap) if outcome else [None] * 4
        rows.append((scale, budget, *figures))
        entry = np.where(outcome.selected if outcome else False, np.fmin(entry, budget), np.nan)
    decisions = portfolio.decisions.with_columns(entry_budget=pl.Series(entry, nan_to_null=True))
    return replace(portfolio, frontier=pl.DataFrame(rows, FRONTIER, orient="row"), decisions=decisions)


def with_robustness(portfolio: Portfolio, outcomes: Iterable[Outcome | None]) -> Portfolio:
    """A run whose costs leave no plan at all says nothing of any one project, and is not counted."""
    plans = [outcome.selected for outcome in outcomes if outcome]
    if not plans:
        return portfolio
    share = pl.when(pl.col("planned_cost").is_not_null()).then(pl.Series(np.mean(plans, axis=0)))
    return replace(portfolio, decisions=portfolio.decisions.with_columns(robustness=share), robustness_runs=len(plans))
