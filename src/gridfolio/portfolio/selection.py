"""Selection, step by step."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from gridfolio.links.linkages import Linkages
from gridfolio.portfolio import scenarios, tables
from gridfolio.portfolio.baseline import baseline_of, broken_rules, down_the_ranking
from gridfolio.portfolio.case import UNFUNDED, case_of, funded
from gridfolio.portfolio.conflict import conflict_in
from gridfolio.portfolio.notes import notes_on
from gridfolio.portfolio.reasons import reasons_for
from gridfolio.portfolio.result import DECISIONS, Conflict, Portfolio
from gridfolio.portfolio.solver.clock import Clock, stopping_on_interrupt
from gridfolio.portfolio.solver.program import Ints
from gridfolio.portfolio.solving import Solution, seconds_for, solve
from gridfolio.portfolio.wording import described
from gridfolio.register import Register
from gridfolio.settings.portfolio import PortfolioSettings
from gridfolio.text import Text

PROGRESS_SECONDS = 2


def select(
    register: Register,
    ranking: pl.DataFrame,
    linkages: Linkages,
    settings: PortfolioSettings,
    *,
    progress: Callable[[Text], None] | None = None,
    stop: threading.Event | None = None,
    improved: Callable[[Portfolio], None] | None = None,
    reweigh: scenarios.Reweigh | None = None,
) -> Portfolio:
    """The most valuable portfolio that the budgets, limits and links allow.

    ``ranking`` has ``id``, ``priority``, ``rank`` and ``cluster``. ``improved`` is given the first valid plan at once
    and then better ones, without baseline or frontier. Once ``stop`` is set, or on Ctrl-C, the best so far is returned.
    """
    stop = stop or threading.Event()
    with stopping_on_interrupt(stop):
        case = case_of(register, ranking, linkages, settings)
        clock = Clock(seconds_for(case), stop)
        solution = solve(case, clock, on_progress=_Follower(progress, improved))
        if solution.schedule is None:
            conflict = conflict_in(solution.case, clock) if solution.status == "infeasible" else None
            return _portfolio(solution, conflict)

        portfolio, ranked = _portfolio(solution), down_the_ranking(solution.case)
        decisions = portfolio.decisions.with_columns(in_baseline=ranked != UNFUNDED)
        portfolio = replace(portfolio, decisions=decisions, baseline=baseline_of(solution.case, ranked))

        scales = scenarios.default_scales(solution.size) if settings.frontier is None else settings.frontier
        runs = scenarios.default_runs(solution.size) if settings.robustness_runs is None else settings.robustness_runs
        if improved and (scales or runs):
            improved(portfolio)
        if progress and (scales or runs):
            progress(Text("Trying other budgets and costs", "试算其他预算和造价"))
        outcomes = scenarios.sketched((scenarios.with_budget_scaled(case, scale) for scale in scales), clock)
        portfolio = scenarios.with_frontier(portfolio, case, dict(zip(scales, outcomes, strict=False)))
        return scenarios.with_robustness(portfolio, scenarios.sketched(scenarios.varied(case, runs, reweigh), clock))


@dataclass
class _Follower:
    """Passes on the solver's news, seldom enough that doing so does not slow it."""

    progress: Callable[[Text], None] | None
    improved: Callable[[Portfolio], None] | None
    next_message: float = field(default_factory=lambda: time.monotonic() + PROGRESS_SECONDS)
    next_plan: float = 0
    shown: Ints | None = None

    def __call__(self, solution: Solution) -> None:
        now = time.monotonic()
        if self.progress and now >= self.next_message:
            self.next_message = now + PROGRESS_SECONDS
            self.progress(
                Text(
                    f"Within {solution.gap:.2%} of the best. Ctrl-C keeps this plan",
                    f"与最优值的差距不超过 {solution.gap:.2%}，按 Ctrl-C 可采用当前方案",
                )
            )
        if self.improved and now >= self.next_plan and not np.array_equal(solution.schedule, self.shown):  # type: ignore[arg-type]
            self.improved(_portfolio(solution))
            self.shown, self.next_plan = solution.schedule, now + 4 * (time.monotonic() - now)


def _portfolio(solution: Solution, conflict: Conflict | None = None) -> Portfolio:
    case = solution.case
    schedule = np.full(len(case.candidates), UNFUNDED) if solution.schedule is None else solution.schedule
    decisions = tables.decisions_table(case, schedule).hstack(reasons_for(solution.windows, solution.schedule))
    decisions = decisions.with_columns(in_baseline=False, entry_budget=None, robustness=None).cast(DECISIONS)
    budgets = tables.budgets_table(case, schedule)
    portfolio = Portfolio(
        solution.status,
        case.candidates.basis,
        float(case.earned(*funded(schedule)).sum()),
        float(budgets["spend"].sum()),
        solution.gap,
        decisions,
        budgets,
        tables.spending_table(case, schedule),
        tables.limits_table(case, schedule),
        tables.drivers_table(case, schedule),
        described(case, broken_rules(case, case.set_aside, schedule)),
        conflict,
    )
    return replace(portfolio, notes=notes_on(case, portfolio))
