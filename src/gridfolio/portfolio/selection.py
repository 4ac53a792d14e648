"""Selection, step by step."""

import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from gridfolio.links.linkages import Linkages
from gridfolio.portfolio import tables
from gridfolio.portfolio.baseline import baseline_of, broken_rules, down_the_ranking
from gridfolio.portfolio.case import UNFUNDED, case_of
from gridfolio.portfolio.conflict import conflict_in
from gridfolio.portfolio.formulation import formulate
from gridfolio.portfolio.notes import notes_on
from gridfolio.portfolio.reasons import reasons_for
from gridfolio.portfolio.result import DECISIONS, Portfolio, Status
from gridfolio.portfolio.setting_aside import made_possible
from gridfolio.portfolio.solver.clock import Clock, stopping_on_interrupt
from gridfolio.portfolio.solver.program import Ints
from gridfolio.portfolio.solver.search import Search
from gridfolio.portfolio.windows import Windows
from gridfolio.portfolio.wording import described
from gridfolio.register import Register
from gridfolio.settings.portfolio import PortfolioSettings
from gridfolio.text import Text


def select(
    register: Register,
    ranking: pl.DataFrame,
    linkages: Linkages,
    settings: PortfolioSettings,
    *,
    progress: Callable[[Text], None] | None = None,
    stop: threading.Event | None = None,
    improved: Callable[[Portfolio], None] | None = None,
    reweigh: Callable[[np.random.Generator, float], pl.DataFrame] | None = None,
) -> Portfolio:
    clock = Clock(settings.time_limit, stop or threading.Event())
    with stopping_on_interrupt(clock.stop):
        case, verdict = made_possible(case_of(register, ranking, linkages, settings), clock)
        windows = Windows(case, np.ones(len(case.candidates), bool))
        if verdict.schedule is None:
            portfolio = _portfolio(windows, None, "infeasible" if verdict.impossible else "unknown", None)
            portfolio = replace(portfolio, conflict=conflict_in(case, clock) if verdict.impossible else None)
            return replace(portfolio, notes=notes_on(case, portfolio))
        formulation = formulate(windows)
        search = Search(formulation.program, clock, settings.gap).run(formulation.nearest_plan(verdict.schedule))
        search.tidy()
        portfolio = _portfolio(
            windows, formulation.schedule(search.plan), "optimal" if search.proven else "feasible", search.gap
        )
        ranked = down_the_ranking(case)
        portfolio = replace(
            portfolio,
            baseline=baseline_of(case, ranked),
            decisions=portfolio.decisions.with_columns(in_baseline=ranked != UNFUNDED),
        )
        return replace(portfolio, notes=notes_on(case, portfolio))


def _portfolio(windows: Windows, found: Ints | None, status: Status, gap: float | None) -> Portfolio:
    case = windows.case
    schedule = np.full(len(case.candidates), UNFUNDED) if found is None else found
    decisions = tables.decisions_table(case, schedule).hstack(reasons_for(windows, found))
    decisions = decisions.with_columns(in_baseline=False, entry_budget=None, robustness=None).cast(DECISIONS)
    budgets = tables.budgets_table(case, schedule)
    return Portfolio(
        status,
        case.candidates.basis,
        float(decisions.filter("selected")["value"].sum()),
        float(budgets["spend"].sum()),
        gap,
        decisions,
        budgets,
        tables.spending_table(case, schedule),
        tables.limits_table(case, schedule),
        tables.drivers_table(case, schedule),
        described(case, broken_rules(case, case.set_aside, schedule)),
    )
