"""The best valid plan so far, and a bound that no plan can beat."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from gridfolio.portfolio.solver.draft import Draft
from gridfolio.portfolio.solver.program import IDLE, Floats, Ints, Mask, Program
from gridfolio.portfolio.solver.simplex import Relaxation

PRECISION = 1e-9
"""A gap below this is rounding error."""
TIDYING_WORK = 2e7
"""Matrix cells that tidying may visit in a pass."""
MOST_PROMOTIONS = 30
PROMOTION_PRICE = 1e-4
"""The most that all promotions may cost, as a share of the plan's value."""
MOST_EXCHANGE_PASSES = 10


@dataclass
class Incumbent:
    """Every plan that it holds has passed the exact recheck. A bound of minus infinity proves that there is none."""

    program: Program
    target: float
    """The gap at which to stop. With infinity, any valid plan will do."""
    on_progress: Callable[["Incumbent"], None] = lambda _: None
    plan: Ints | None = field(default=None, init=False)
    value: float = field(default=-np.inf, init=False)
    bound: float = field(default=np.inf, init=False)
    relaxation: Relaxation | None = field(default=None, init=False)

    @property
    def gap(self) -> float:
        """Relative to the plan's value, or to the bound while that value is 0."""
        if self.plan is None:
            return np.inf
        gap = (self.bound - self.value) / (abs(self.value) or abs(self.bound) or 1)
        return gap if gap > PRECISION else 0.0

    @property
    def proven(self) -> bool:
        return self.bound == -np.inf or (self.plan is not None and self.gap <= self.target * (1 + PRECISION))

    def is_beaten_by(self, value: float) -> bool:
        """By more than the order of summing could explain."""
        return value - 1e-13 * abs(value) > self.value

    def offer(self, plan: Ints) -> bool:
        """Mend and fill a rough plan, and keep it if it is the best so far."""
        draft = self._draft(plan)
        if not draft.repair():
            return False
        if self.target < np.inf:
            draft.fill()
        better = self._accept(draft.plan, np.nextafter(self.value, np.inf))
        if better:
            self.on_progress(self)
        return better

    def led_by(self, shares: Floats) -> Ints:
        """A rough plan that fills slot after slot, first with the units that the relaxation has most nearly started.

        That order respects prerequisites, where rounding each unit alone would break many.
        """
        program = self.program
        started = np.cumsum(shares * (program.slot != IDLE))
        started -= np.append(0, started)[program.first[program.unit]]
        columns = np.flatnonzero(started > 1e-6)
        draft = self._draft(program.first[:-1])
        for column in columns[np.lexsort((-started[columns].round(6), program.slot[columns]))].tolist():
            if program.slot[draft.plan[program.unit[column]]] == IDLE and draft.fits(column):
                draft.attempt(column, must_gain=False)
        return draft.plan

    def tighten(self, bound: float) -> None:
        if self.plan is None and bound < self.program.least_worth:
            bound = -np.inf
        if max(bound, self.value) < self.bound:
            self.bound = max(bound, self.value)
            self.on_progress(self)

    def promising(self) -> Mask:
        """The plan's columns, and those that a better plan could take, judging by their reduced values."""
        program, relaxation = self.program, self.relaxation
        if relaxation is None or self.plan is None:
            return np.ones(program.columns, bool)
        regret = program.most(relaxation.reduced)[program.unit] - relaxation.reduced
        allowed = relaxation.bound - regret >= self.value - 1e-7 * abs(self.value)
        allowed[self.plan] = True
        return allowed

    def tidy(self) -> None:
        """Within the gap, make the plan one that people accept.

        Nothing that fits is left out, nothing is in a worse year than a swap would give it, and no good unit is out
        only so that poorer ones use up the last of the money.
        """
        program = self.program
        if self.plan is None or not program.units:
            return
        tries = int(TIDYING_WORK / (program.columns * (1 + program.shared) + 20 * len(program.bounds)))
        self.promote(min(tries // 20, MOST_PROMOTIONS), least=self.bound / (1 + self.target))
        draft = self._draft(self.plan)
        draft.fill()
        for _ in range(MOST_EXCHANGE_PASSES):
            if not (tries and draft.exchange(tries)):
                break
            draft.fill()
        self._accept(draft.plan, self.value - PRECISION * abs(self.value))

    def promote(self, tries: int, least: float = -np.inf) -> None:
        """Fund passed-over units in place of ones with a lower ratio, for a trifle of value but not below ``least``."""
        if (plan := self.plan) is None or not self.program.units:
            return
        program, draft = self.program, self._draft(plan)
        floor = min(self.value, max(least, self.value - PROMOTION_PRICE * abs(self.value)))
        wanted = program.best(draft.merit)
        wanted = wanted[(program.slot[plan] == IDLE) & (program.value[wanted] > 0) & (draft.merit[wanted] > 0)]
        # One that a link holds back was not passed over.
        change = (program.matrix[:, wanted] - program.matrix[:, plan[program.unit[wanted]]]).tocoo()
        wanted = np.delete(wanted, change.col[(change.row >= program.shared) & (change.data > draft.room[change.row])])
        for column in wanted[np.argsort(-draft.ratio[wanted], kind="stable")][:tries]:
            if program.slot[plan[program.unit[column]]] == IDLE:
                draft = self._draft(plan)
                draft.switch(column)
                better = (draft.ratio[draft.plan] >= draft.ratio[column]) & (program.slot[draft.plan] != IDLE)
                draft.held = set(np.flatnonzero(better).tolist())
                if draft.repair():
                    draft.fill()
                    plan = draft.plan if self._accept(draft.plan, floor) else plan

    def _draft(self, plan: Ints) -> Draft:
        program = self.program
        merit, dearness = program.value, program.size
        if self.relaxation and (prices := self.relaxation.prices[: program.shared]).any():
            price = program.resources.T @ prices
            merit = program.value - price
            # A resource that is free at the margin is still not unlimited.
            dearness = price.clip(0) + 1e-3 * program.size * np.abs(price).max() / (program.size.max() or 1)
        free = np.where(program.value > 0, np.inf, 0.0)
        return Draft(program, plan, merit, np.divide(program.value, dearness, out=free, where=dearness > 0))

    def _accept(self, plan: Ints, floor: float) -> bool:
        value = self.program.worth(plan)
        if value < floor or self.program.violated(plan).size:
            return False
        self.plan, self.value, self.bound = plan, value, max(self.bound, value)
        return True
