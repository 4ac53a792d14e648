"""The search, from cheap to dear: greedy, the relaxation rounded, neighbourhoods, and branch and bound on it all.

Each step is limited by work done, never by time, so the same program gives the same plan unless the clock stops it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from gridfolio.portfolio.solver.branching import branch, scaled
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.draft import Draft
from gridfolio.portfolio.solver.neighbourhoods import neighbourhoods
from gridfolio.portfolio.solver.program import IDLE, Floats, Ints, Mask, Program
from gridfolio.portfolio.solver.relaxation import Relaxation, relax

PRECISION = 1e-9
"""A gap below this is rounding error."""
BRIEF_COLUMNS = 400
BRIEF_NODES = 200
PATIENCE = 8
TIDYING_WORK = 2e7


@dataclass
class Search:
    """Holds the best valid plan so far, and a bound that no plan can beat: minus infinity if there is none."""

    program: Program
    clock: Clock
    target: float
    """The gap at which to stop. With infinity, any valid plan will do."""
    on_progress: Callable[["Search"], None] = lambda _: None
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
        return self.bound == -np.inf or (self.plan is not None and self.gap <= self.target)

    @property
    def done(self) -> bool:
        return self.proven or not self.clock.left

    def run(self, start: Ints | None = None, *, thorough: bool = True) -> "Search":
        """Unless ``thorough``, stop after rounding the relaxation, provided that there is a plan by then."""
        program = self.program
        if not program.units:
            self.plan = None if program.violated(program.unit).size else program.unit
            self.value = self.bound = -np.inf if self.plan is None else 0.0
            return self
        self.bound = float(program.most(program.value).sum())
        self._construct(start)
        if not self.done:
            self._round()
        if not self.done and (thorough or self.plan is None):
            self._explore()
        if not self.done and (thorough or self.plan is None):
            self._prove()
        return self

    def tidy(self) -> None:
        """Spend what slack the gap leaves on a plan that people accept: no good project out to squeeze in a poor one."""
        program = self.program
        if self.plan is None or not program.units:
            return
        tries = int(TIDYING_WORK / (program.columns * (1 + program.shared)))
        draft = self._draft(self.plan)
        wanted = program.best(draft.merit)
        worth = (program.slot[self.plan] == IDLE) & (program.value[wanted] > 0) & (draft.merit[wanted] > 0)
        passed_over = wanted[worth][np.argsort(-draft.ratio[wanted[worth]], kind="stable")]
        floor = min(self.value, self.bound / (1 + self.target)) if self.bound > 0 else self.value
        for column in passed_over[: min(tries // 20, 30) if self.relaxation else 0]:
            if program.slot[self.plan[program.unit[column]]] == IDLE and self.clock.left:
                draft = self._draft(self.plan)
                draft.held = set(np.flatnonzero(draft.ratio[self.plan] >= draft.ratio[column]).tolist())
                draft.switch(column)
                draft.held.add(int(program.unit[column]))
                if draft.repair():
                    draft.fill()
                    self._accept(draft.plan, floor)
        draft = self._draft(self.plan)
        draft.fill()
        for _ in range(10):
            if not self.clock.left or not draft.exchange(tries):
                break
            draft.fill()
        self._accept(draft.plan, self.value - PRECISION * abs(self.value))

    def _draft(self, plan: Ints) -> Draft:
        program = self.program
        merit, dearness = program.value, program.size
        if self.relaxation:
            price = program.resources.T @ self.relaxation.prices[: program.shared]
            merit = program.value - price
            dearness = np.maximum(price, 0) + 1e-3 * program.size * price.max() / (program.size.max() or 1)
            dearness = dearness if price.max() > 0 else program.size
        free = np.where(program.value > 0, np.inf, 0.0)
        return Draft(program, plan, merit, np.divide(program.value, dearness, out=free, where=dearness > 0))

    def _accept(self, plan: Ints, floor: float) -> bool:
        value = self.program.worth(plan)
        if value < floor or self.program.violated(plan).size:
            return False
        self.plan, self.value = plan, value
        return True

    def _offer(self, plan: Ints) -> bool:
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

    def _construct(self, start: Ints | None) -> None:
        """Place what is required, at its best or else at its earliest, and add the rest greedily."""
        program = self.program
        idle = np.where(program.slot == IDLE, np.inf, 0)
        starts = [program.best(idle + program.value), program.best(idle - program.slot), program.first[1:] - 1]
        starts[2] = np.where(program.slot[starts[0]] == IDLE, starts[0], starts[2])
        any(self._offer(plan) for plan in ([] if start is None else [start]) + starts)

    def _round(self) -> None:
        program = self.program
        self.relaxation = relax(program, self.clock, max(min(self.target, 1e-3) / 20, 1e-6))
        if self.relaxation:
            shares = self.relaxation.shares
            self._tighten(self.relaxation.bound)
            for lean in (0.0, 0.98, -0.98):
                if not self.proven:
                    self._offer(program.best(shares + lean * (program.slot == IDLE) * (shares > 1e-6)))

    def _tighten(self, bound: float) -> None:
        program = self.program
        worst = -program.most(-program.value).sum()
        if self.plan is None and bound < worst - 1e-6 * program.most(np.abs(program.value)).sum() - 1e-9:
            bound = -np.inf
        if max(bound, self.value) < self.bound:
            self.bound = max(bound, self.value)
            self.on_progress(self)

    def _promising(self) -> Mask:
        """The columns that a better plan could take, by their reduced values."""
        program, relaxation = self.program, self.relaxation
        if relaxation is None or self.plan is None:
            return np.ones(program.columns, bool)
        regret = program.most(relaxation.reduced)[program.unit] - relaxation.reduced
        allowed = relaxation.bound - regret >= self.value - 1e-7 * abs(self.value)
        allowed[self.plan] = True
        return allowed

    def _explore(self) -> None:
        program, promising = self.program, self._promising()
        if np.count_nonzero(promising) <= BRIEF_COLUMNS:
            self._branch(promising, BRIEF_NODES, whole=True)
        elif self.relaxation:
            rounded = program.best(self.relaxation.shares)
            failures = 0
            for around in neighbourhoods(program, self.relaxation):
                gap = self.gap
                self._branch(around(rounded if self.plan is None else self.plan, self._promising()), BRIEF_NODES)
                failures = 0 if self.gap < 0.99 * gap else failures + 1
                if self.done or failures >= PATIENCE:
                    return

    def _prove(self) -> None:
        self._branch(self._promising(), None, whole=True)

    def _branch(self, allowed: Mask, nodes: int | None, *, whole: bool = False) -> None:
        """Search among the allowed columns. If they are the ``whole`` of the promising ones, the bound holds for all."""
        part, columns = self.program.restricted(allowed)
        plan = self.program.best(allowed.astype(float))
        free = np.unique(self.program.unit[columns])
        offset = self.program.worth(np.delete(plan, free))
        gap = min(self.target, 1e9) if whole else min(self.target, self.gap, 1e9) / 4
        if not part.units:
            self._offer(plan)
            if whole:
                self._tighten(-np.inf if self.program.violated(plan).size else offset)
        while part.units and not self.done:
            start = None if self.plan is None else np.searchsorted(columns, self.plan[free])
            overdrawn = None
            for found, bound, finished in branch(scaled(part), start, self.clock, gap=gap, offset=offset, nodes=nodes):
                if found is not None:
                    plan[free] = columns[found]
                    self._offer(plan)
                    overdrawn = found if finished and part.violated(found).size else None
                if whole:
                    self._tighten(bound)
                if self.proven:
                    return
            if overdrawn is None or not whole:
                return
            part = _cut_off(part, overdrawn)


def _cut_off(program: Program, plan: Ints) -> Program:
    """Forbid a plan that passed within the solver's tolerance, with all others that overdraw the row the same way."""
    row = int(program.violated(plan)[0])
    use: Floats = program.by_row[[row]].toarray()[0]
    least = -program.most(-use)
    extra = use[plan] - least
    order = np.argsort(-extra, kind="stable")[: np.count_nonzero(extra)]
    enough = least.sum() + np.cumsum(extra[order]) - program.bounds[row] > 1e-14 * program.scales[row]
    cover = order[: int(enough.argmax()) + 1] if enough.any() else order
    cut = (np.isin(program.unit, cover) & (use >= use[plan][program.unit])).astype(float)
    # An idle column must stay empty, so its unit's entries are stated relative to it.
    idle = np.bincount(program.unit, cut * (program.slot == IDLE))
    matrix = sparse.vstack([program.matrix, sparse.csr_array((cut - idle[program.unit])[None])], format="csc")
    return replace(program, matrix=matrix, bounds=np.append(program.bounds, len(cover) - 1 - idle.sum()))
