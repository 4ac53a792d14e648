"""A schedule as the tables of a portfolio."""

import math

import numpy as np
import polars as pl

from gridfolio.portfolio.case import UNFUNDED, Case, funded
from gridfolio.portfolio.limits import Limit
from gridfolio.portfolio.result import BUDGETS, DRIVERS, LIMITS, SPENDING
from gridfolio.portfolio.solver.program import ROUNDING, Ints

STARVED_SHARE = 0.25
"""A driver is starved below this part of the share that all projects get."""
STARVED_FROM = 3
"""Projects."""


def used(case: Case, limit: Limit, schedule: Ints) -> float:
    """Never shown above a bound that it passes only as 0.1 + 0.2 passes 0.3."""
    total = math.fsum(case.use(limit, *funded(schedule)).tolist())
    return limit.bound if abs(total - limit.bound) <= 2 * ROUNDING * abs(limit.bound) else total


def decisions_table(case: Case, schedule: Ints) -> pl.DataFrame:
    candidates, projects = case.candidates, np.arange(len(schedule))
    selected, starts = schedule != UNFUNDED, schedule.clip(0)
    cost = np.where(selected, candidates.cost, 0)
    spend = cost * case.share_budgeted(projects, starts)
    finish = np.where(selected & case.yearly, case.finish_year(projects, starts), np.nan)
    columns = {
        "id": candidates.table["id"],
        "value": np.where(selected, candidates.value * case.timing(projects, starts), candidates.value),
        "selected": selected,
        "start_year": finish - case.duration + 1,
        "finish_year": finish,
        "years_late": (finish - candidates.need_year).clip(0),
        "continuing": candidates.committed,
        "spent_before": candidates.table["spent_before"],
        "planned_cost": candidates.cost,
        "spend": spend,
        "later": cost - spend,
    }
    return pl.DataFrame(columns, nan_to_null=True)


def spending_table(case: Case, schedule: Ints) -> pl.DataFrame:
    projects, starts = funded(schedule)
    row, offset = np.nonzero(np.arange(case.duration.max()) < case.duration[projects, None])
    projects, period = projects[row], starts[row] + offset
    columns = {
        "id": case.candidates.table["id"].gather(projects),
        "year": case.first_year + period if case.yearly else [None] * len(row),
        "amount": case.candidates.cost[projects] * case.share_in(0, projects, -offset),
        "budgeted": period < case.periods,
    }
    return pl.DataFrame(columns, SPENDING)


def budgets_table(case: Case, schedule: Ints) -> pl.DataFrame:
    rows = [(budget.year, budget.bound, used(case, budget, schedule)) for budget in case.budgets]
    return pl.DataFrame(rows, BUDGETS, orient="row")


def limits_table(case: Case, schedule: Ints) -> pl.DataFrame:
    rows = [
        (limit.name.en, limit.name.zh, limit.year, limit.kind == "floor", limit.bound, used(case, limit, schedule))
        for limit in case.limits[case.periods :]
    ]
    return pl.DataFrame(rows, LIMITS, orient="row")


def drivers_table(case: Case, schedule: Ints) -> pl.DataFrame:
    candidates, selected = case.candidates, schedule != UNFUNDED
    driver = candidates.table["driver" if candidates.table["driver"].is_not_null().any() else "category"]
    projects = pl.DataFrame({"driver": driver, "cost": candidates.cost, "selected": selected})
    overall = candidates.cost[selected].sum() / (np.nansum(candidates.cost) or 1)
    share = (pl.col("funded_cost") / pl.col("cost")).fill_nan(pl.col("funded") / pl.col("projects"))
    return (
        projects.filter(candidates.fundable)
        .drop_nulls("driver")
        .group_by("driver")
        .agg(
            projects=pl.len(),
            funded=pl.sum("selected"),
            cost=pl.sum("cost"),
            funded_cost=(pl.col("cost") * pl.col("selected")).sum(),
        )
        .with_columns(share=share, starved=(share < STARVED_SHARE * overall) & (pl.col("projects") >= STARVED_FROM))
        .sort(-pl.col("cost"), "driver")
        .cast(DRIVERS)
    )
