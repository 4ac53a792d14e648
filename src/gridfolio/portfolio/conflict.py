"""When the user's own demands cannot be met: which of them conflict, and what money would mend it."""

import math
from decimal import Decimal

import numpy as np
import polars as pl

from gridfolio.portfolio.case import Case, funded
from gridfolio.portfolio.feasibility import any_plan, reach
from gridfolio.portfolio.formulation import formulate
from gridfolio.portfolio.result import YEARLY_AMOUNTS, Conflict
from gridfolio.portfolio.rules import DEMANDS, NONE, Rules
from gridfolio.portfolio.solver.branching import least_excess
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.program import ROUNDING
from gridfolio.portfolio.solver.search import Search
from gridfolio.portfolio.windows import Windows
from gridfolio.portfolio.wording import described

SECONDS = 10
"""For each of the two searches."""


def conflict_in(case: Case, clock: Clock) -> Conflict:
    rules, minimal = _minimal_conflict(case, Clock(SECONDS, clock.stop))
    extra = _extra_money(case, Clock(SECONDS, clock.stop))
    return Conflict(described(case, rules), minimal, extra)


def _minimal_conflict(case: Case, clock: Clock) -> tuple[Rules, bool]:
    """QuickXplain (Junker, 2004). Costly projects are tried first, which keeps the conflict short."""
    minimal = True

    def needed(base: Rules, rules: Rules, base_grew: bool) -> Rules:
        nonlocal minimal
        if not clock.left:
            minimal = False
            return rules
        if base_grew:
            verdict = any_plan(case.with_rules(base), clock, Search.probe)
            if verdict.impossible:
                return rules[:0]
            minimal &= verdict.schedule is not None
        if len(rules) == 1:
            return rules
        first, second = rules[: len(rules) // 2], rules[len(rules) // 2 :]
        second = needed(base + first, second, True)
        return needed(base + second, first, bool(second)) + second

    def ordered(rules: Rules) -> Rules:
        cost = np.nan_to_num(case.candidates.cost)[rules.project] * rules.are(*DEMANDS)
        return rules[np.lexsort((-cost, rules.are(*DEMANDS), rules.project != NONE))]

    suspects = ordered(case.rules[case.rules.touching(reach(case)) | (case.rules.project == NONE)])
    return ordered(needed(suspects[:0], suspects, False)), minimal


def _extra_money(case: Case, clock: Clock) -> pl.DataFrame:
    unlimited = case.with_rules(case.rules - case.rules.of("budget"))
    schedule = any_plan(unlimited, clock, Search.run).schedule
    if schedule is None:
        return YEARLY_AMOUNTS.to_frame()
    formulation = formulate(Windows(case, reach(case), elastic=case.periods))
    start = formulation.nearest_plan(schedule)
    schedule = formulation.schedule(least_excess(formulation.program, case.periods, start, clock))
    rows = []
    for budget in case.budgets:
        spend = math.fsum(case.use(budget, *funded(schedule)))
        if spend - budget.bound > ROUNDING * budget.bound:
            excess = Decimal(f"{spend:.15g}") - Decimal(repr(budget.bound))
            rows.append((budget.year, math.ceil(excess * 10**6) / 10**6))
    return pl.DataFrame(rows, YEARLY_AMOUNTS, orient="row")
