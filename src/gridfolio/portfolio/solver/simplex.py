"""The linear relaxation by the simplex method: a bound on any plan's value, prices, and a guide for rounding."""

from dataclasses import dataclass

import highspy
import numpy as np

from gridfolio.portfolio.solver.branching import power_of_two, scaled
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.engine import loaded
from gridfolio.portfolio.solver.program import IDLE, Floats, Ints, Mask, Program

WHOLE = 1 - 1e-6
SLOW_ENTRIES = 100_000
"""Pivots on a larger matrix are slow enough to ask before each whether to stop."""
MOST_STEPS = 300
MOST_WORK = 2e8
"""Pivots times entries."""


@dataclass(frozen=True)
class Relaxation:
    shares: Floats
    """How much of its unit each column takes."""
    prices: Floats
    """For each row."""
    reduced: Floats
    """Each column's value, less the price of what it uses."""
    bound: float


def priced(program: Program, prices: Floats, shares: Floats) -> Relaxation:
    """The Lagrangian bound, which holds for any prices, however inexact the solver that gave them."""
    prices = np.maximum(prices, 0)
    reduced = program.value - program.matrix.T @ prices
    return Relaxation(shares, prices, reduced, float(prices @ program.bounds + program.most(reduced).sum()))


class Simplex:
    """One program solved again and again, each time from the last basis."""

    def __init__(self, program: Program) -> None:
        self.program, self.scaled = program, scaled(program, integer=False)
        self.highs = loaded(self.scaled.model, {"presolve": "off"})

    def solve(self, value: Floats, clock: Clock) -> Relaxation | None:
        """None if time ran out first. With no solution, the bound is minus infinity."""
        problem, count = self.scaled, len(self.scaled.columns)
        factor = power_of_two(np.abs(value).max(), 2**16)
        self.highs.changeColsCost(count, np.arange(count), value[problem.columns] * factor)
        shares = self._shares(clock)
        if self.highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            return Relaxation(np.zeros(len(value)), np.zeros(len(problem.row_scales)), value, -np.inf)
        if shares is None:
            return None
        duals = np.asarray(self.highs.getSolution().row_dual)[: len(problem.row_scales)]
        return priced(self.program, duals * problem.row_scales / factor, shares)

    def dive(self, clock: Clock) -> Ints | None:
        """A rough plan: settle the largest split unit and all larger ones, let the rest adjust, and repeat.

        Rounding a large unit last would waste much, and rounding a small one wastes little.
        """
        program = self.program
        size, shares = program.most(program.size), self._shares(clock)
        if shares is None:
            return None
        unsettled, work = np.ones(program.units, bool), 0
        for _ in range(MOST_STEPS):
            split = np.flatnonzero(program.most(shares) < WHOLE)
            work += self.highs.getInfo().simplex_iteration_count * program.matrix.nnz
            if not split.size or work > MOST_WORK:
                break
            unit = split[size[split].argmax()]
            larger = unsettled & (size > size[unit])
            self._settle(np.flatnonzero(larger[program.unit]), shares > 0.5)
            unsettled &= ~larger
            columns = np.arange(program.first[unit], program.first[unit + 1])
            for column in columns[np.argsort(-shares[columns], kind="stable")]:
                self._settle(columns, np.arange(program.columns) == column)
                if (settled := self._shares(clock)) is not None:
                    shares = settled
                    break
            else:
                break
        return program.best(shares)

    def _settle(self, columns: Ints, taken: Mask) -> None:
        columns = columns[self.program.slot[columns] != IDLE]
        bounds = taken[columns].astype(float)
        self.highs.changeColsBounds(len(columns), np.searchsorted(self.scaled.columns, columns), bounds, bounds)

    def _shares(self, clock: Clock) -> Floats | None:
        self.highs.setOptionValue("time_limit", self.highs.getRunTime() + clock.left)
        self.highs.cbSimplexInterrupt.clear()  # type: ignore[no-untyped-call]
        if self.program.shared and self.program.matrix.nnz > SLOW_ENTRIES:
            self.highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(not clock.left))
        self.highs.run()
        if self.highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return self.scaled.shares(np.asarray(self.highs.getSolution().col_value))
