"""A portfolio as tidy tables. All money is in the register's cost unit, and ``year`` is null under one budget."""

from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from gridfolio.errors import Problem

Status = Literal["optimal", "feasible", "infeasible", "unknown"]

DECISIONS = pl.Schema(
    {
        "id": pl.String,
        "value": pl.Float64,
        "selected": pl.Boolean,
        "start_year": pl.Int64,
        "finish_year": pl.Int64,
        "years_late": pl.Int64,
        "continuing": pl.Boolean,
        "spent_before": pl.Float64,
        "planned_cost": pl.Float64,
        "spend": pl.Float64,
        "later": pl.Float64,
        "cause": pl.String,
        "reason": pl.String,
        "reason_zh": pl.String,
        "in_baseline": pl.Boolean,
        "entry_budget": pl.Float64,
        "robustness": pl.Float64,
    }
)
SPENDING = pl.Schema({"id": pl.String, "year": pl.Int64, "amount": pl.Float64, "budgeted": pl.Boolean})
BUDGETS = pl.Schema({"year": pl.Int64, "budget": pl.Float64, "spend": pl.Float64})
YEARLY_AMOUNTS = pl.Schema({"year": pl.Int64, "amount": pl.Float64})
LIMITS = pl.Schema(
    {
        "limit": pl.String,
        "limit_zh": pl.String,
        "year": pl.Int64,
        "is_floor": pl.Boolean,
        "bound": pl.Float64,
        "used": pl.Float64,
    }
)
DRIVERS = pl.Schema(
    {
        "driver": pl.String,
        "projects": pl.Int64,
        "funded": pl.Int64,
        "cost": pl.Float64,
        "funded_cost": pl.Float64,
        "share": pl.Float64,
        "starved": pl.Boolean,
    }
)
RULES = pl.Schema(
    {
        "kind": pl.String,
        "source": pl.String,
        "target": pl.String,
        "confidence": pl.Float64,
        "rule": pl.String,
        "rule_zh": pl.String,
    }
)
"""Rules that a plan answers to, each with a whole sentence in ``rule``.

``kind`` is a link's kind, or mandatory, committed, under_way, pin_in, pin_out, deadline, not_ready, horizon, cluster,
budget or limit. ``source`` is the project concerned, if any, and ``target`` a link's other end. ``confidence`` is null
for what the user declared.
"""
FRONTIER = pl.Schema(
    {
        "scale": pl.Float64,
        "budget": pl.Float64,
        "value": pl.Float64,
        "spend": pl.Float64,
        "projects": pl.Int64,
        "gap": pl.Float64,
    }
)


@dataclass(frozen=True)
class Conflict:
    """Why no plan can meet what the user declared."""

    rules: pl.DataFrame
    """``RULES`` that cannot all hold."""
    minimal: bool
    """Whether it is proven that the others can hold without any one of them."""
    extra: pl.DataFrame
    """``YEARLY_AMOUNTS``: the least extra money that gives a plan. Empty where no money would."""


@dataclass(frozen=True)
class Baseline:
    """The list made by going down the ranking, mandatory projects first, until the money runs out."""

    value: float
    spend: float
    projects: int
    broken: pl.DataFrame
    """``RULES`` that this list breaks: links, limits and mandatory projects."""


@dataclass(frozen=True)
class Portfolio:
    """What is funded, when and why."""

    status: Status
    """``optimal``: proven within the gap asked for. ``feasible``: valid, but stopped before that. ``infeasible``: see
    ``conflict``. ``unknown``: stopped with neither a plan nor a proof that there is none. The last two fund nothing."""
    basis: Literal["benefit", "priority"]
    """What value means: the ``benefit`` column, or priority-weighted spend, which is never shown as a benefit."""
    value: float
    spend: float
    """Within the budgeted years."""
    gap: float | None
    """The best possible plan is worth at most ``value + gap * abs(value)``. Null without a plan."""
    decisions: pl.DataFrame
    """``DECISIONS``, one row for each project of the register, in its order.

    - ``value``: what a funded project earns as scheduled, and an unfunded one's full value. Null if it has none.
    - ``start_year``, ``finish_year``, ``years_late``: null unless funded under yearly budgets.
    - ``continuing``: committed before this plan. ``spent_before``: paid before this plan.
    - ``planned_cost``: what funding it takes, funded or not: the cost less ``spent_before``, and 0 for a row whose
      parent or sub-works carry the cost. Null for the built, the cancelled and those with no cost.
    - ``spend``, ``later``: a funded project's planned cost within the budgeted years and beyond them, else 0.
    - ``cause``: the reason as a code. Funded: pinned, committed, mandatory, part, coexists, needed, cluster, floor,
      free, worthwhile. Unfunded: built, cancelled, no_cost, pinned_out, excluded, part, coexists, prerequisite,
      cluster, too_large, timing, limit, no_value, budget, no_plan.
    - ``in_baseline``: on the baseline's list.
    - ``entry_budget``: the frontier's least total budget from which it stays funded. Null if there is none.
    - ``robustness``: the share of the varied plans that fund it. Null where none were made.
    """
    budgets: pl.DataFrame
    """``BUDGETS``: one row for each budgeted year, or a single row."""
    spending: pl.DataFrame = field(default_factory=SPENDING.to_frame)
    """``SPENDING``: a row for each funded project and year of work. ``budgeted`` is false beyond the last budget."""
    limits: pl.DataFrame = field(default_factory=LIMITS.to_frame)
    """``LIMITS``: each limit, floor and cap beside what the plan uses. ``year`` is null for a total."""
    drivers: pl.DataFrame = field(default_factory=DRIVERS.to_frame)
    """``DRIVERS``: fundable candidates by driver (else category), costliest first. ``share`` is of their cost."""
    set_aside: pl.DataFrame = field(default_factory=RULES.to_frame)
    """``RULES`` that were inferred, and dropped because no plan could keep them."""
    conflict: Conflict | None = None
    baseline: Baseline | None = None
    frontier: pl.DataFrame = field(default_factory=FRONTIER.to_frame)
    """``FRONTIER``: plans with every budget multiplied by ``scale``, rising. This plan is the row at 1, ``budget`` is
    the total over the years, and the other columns are null where no plan meets the user's demands."""
    robustness_runs: int = 0
    """How many varied plans ``robustness`` rests on."""
    notes: tuple[Problem, ...] = ()
    """What needs attention, worst first, in whole sentences."""

    @property
    def has_plan(self) -> bool:
        return self.status in ("optimal", "feasible")

    @property
    def years(self) -> tuple[int, ...]:
        """The budgeted years. Empty under one budget."""
        return tuple(self.budgets["year"].drop_nulls())

    @property
    def budget(self) -> float:
        """The total over the budgeted years."""
        return float(self.budgets["budget"].sum())

    @property
    def commitments(self) -> pl.DataFrame:
        """``YEARLY_AMOUNTS`` that the plan commits beyond the last budgeted year."""
        return self.spending.filter(~pl.col("budgeted")).group_by("year").agg(pl.col("amount").sum()).sort("year")
