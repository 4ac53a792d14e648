"""A selection problem, and the calendar of each project under each possible start."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from gridfolio.links.linkages import Linkages
from gridfolio.portfolio.candidates import Candidates, candidates_of
from gridfolio.portfolio.limits import Limit, limits_of
from gridfolio.portfolio.rulebook import rules_of
from gridfolio.portfolio.rules import Rules
from gridfolio.portfolio.solver.program import Floats, Ints
from gridfolio.register import CostUnit, Register
from gridfolio.settings.portfolio import PortfolioSettings

UNFUNDED = -1
"""In a schedule, which holds each project's start in years from the first budget."""


@dataclass(frozen=True)
class Case:
    """Under one budget there is one period, and every project takes all of it.

    Methods take ``projects`` and their ``starts`` as arrays that broadcast together.
    """

    candidates: Candidates
    limits: tuple[Limit, ...]
    rules: Rules
    set_aside: Rules
    mandatory: pl.DataFrame
    """Why each mandatory project is."""
    settings: PortfolioSettings
    unit: CostUnit

    @cached_property
    def budgets(self) -> tuple[Limit, ...]:
        return tuple(limit for limit in self.limits if limit.kind == "budget")

    @property
    def periods(self) -> int:
        return len(self.budgets)

    @property
    def yearly(self) -> bool:
        return self.budgets[0].year is not None

    @property
    def first_year(self) -> int:
        return self.budgets[0].year or 0

    @property
    def duration(self) -> Ints:
        return self.candidates.duration

    @cached_property
    def limits_in_force(self) -> list[Limit]:
        return [self.limits[index] for index in np.sort(self.rules.of("budget", "limit").limit)]

    def with_rules(self, rules: Rules) -> Self:
        return replace(self, rules=rules)

    def finish_year(self, projects: Ints, starts: Ints) -> Ints:
        return self.first_year + starts + self.duration[projects] - 1

    def share_in(self, period: int, projects: Ints, starts: Ints) -> Floats:
        year = period - starts
        working = (year >= 0) & (year < self.duration[projects])
        return np.where(working, self.candidates.shares[projects, year * working], 0.0)

    def share_budgeted(self, projects: Ints, starts: Ints) -> Floats:
        return self.candidates.shares_after[projects, np.clip(self.periods - starts, 0, self.duration[projects])]

    def timing(self, projects: Ints, starts: Ints) -> Floats:
        """The share of its value that a project earns: less if late, early or deferred, and for work left undone."""
        share = self.share_budgeted(projects, starts)
        if not self.yearly:
            return share
        settings, finish = self.settings, self.finish_year(projects, starts)
        # What is overdue is needed in the first year. Otherwise it would rank last, for years that no plan gives back.
        late = finish - np.maximum(self.candidates.need_year[projects], self.first_year)
        dated = (1 - np.where(late > 0, settings.late_loss, settings.early_loss)) ** np.abs(late)
        undated = (1 + settings.discount_rate) ** -(finish - self.first_year).astype(float)
        return np.asarray(share * np.where(np.isnan(late), undated, dated))

    def earned(self, projects: Ints, starts: Ints) -> Floats:
        return np.asarray(np.nan_to_num(self.candidates.value[projects]) * self.timing(projects, starts))

    def use(self, limit: Limit, projects: Ints, starts: Ints) -> Floats:
        """What these projects count toward a limit. A resource's total includes the years beyond the budgets."""
        amounts = np.nan_to_num((self.candidates.cost if limit.amounts is None else limit.amounts)[projects])
        if limit.projects is not None:
            amounts = amounts * np.isin(projects, limit.projects, kind="table")
        if limit.year is not None:
            return np.asarray(amounts * self.share_in(limit.year - self.first_year, projects, starts))
        whole = np.ones_like(starts) if limit.kind == "resource" else self.share_budgeted(projects, starts)
        return np.asarray(amounts * whole)


def case_of(register: Register, ranking: pl.DataFrame, linkages: Linkages, settings: PortfolioSettings) -> Case:
    limits = limits_of(register, settings)
    candidates = candidates_of(register.projects, ranking, linkages.parts, settings)
    rules, set_aside = rules_of(candidates, linkages, limits, settings)
    return Case(candidates, limits, rules, set_aside, linkages.mandatory, settings, register.cost_unit)


def funded(schedule: Ints) -> tuple[Ints, Ints]:
    """The funded projects and their starts."""
    projects = np.flatnonzero(schedule != UNFUNDED)
    return projects, schedule[projects]
