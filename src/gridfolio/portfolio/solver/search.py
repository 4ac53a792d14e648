"""The search, from cheap to dear: greedy, the relaxation rounded, neighbourhoods, and branch and bound on it all.

Each step is limited by work done, never by time, so the same program gives the same plan unless the clock stops it.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from gridfolio.portfolio.solver.branching import Effort, Step, branch, scaled
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.incumbent import Incumbent
from gridfolio.portfolio.solver.neighbourhoods import around, between_slots, core, slot_groups
from gridfolio.portfolio.solver.program import IDLE, Ints, Mask
from gridfolio.portfolio.solver.relaxation import relax
from gridfolio.portfolio.solver.simplex import Relaxation, Simplex

BRIEFEST, BRIEF = Effort(20, brief=True), Effort(200, brief=True)
BRIEF_COLUMNS = 400
"""A program this small is tried whole at once."""
POOR_SKETCH = 0.03
"""The gap from which that is worth its time even in a sketch."""
DIVE_COLUMNS = 2000
COARSE_COLUMNS, COARSE_UNITS = 30_000, 15
NARROWEST, WIDEST = 30, 1600
"""Columns in a neighbourhood."""
PATIENCE = 8
"""Neighbourhoods in a row that may bring nothing."""


@dataclass(frozen=True)
class Search:
    best: Incumbent
    clock: Clock

    @property
    def done(self) -> bool:
        return self.best.proven or not self.clock.left

    def run(self, start: Ints | None = None, nodes: int | None = None) -> Incumbent:
        """The whole search. The last step gets this many ``nodes``, or with none all the time left."""
        self._construct(start)
        self._round()
        self._explore()
        if nodes != 0 or self.best.plan is None:
            self._branch(self.best.promising(), Effort(nodes or None), whole=True)
        return self.best

    def glance(self) -> Incumbent:
        """A greedy plan, if there is one."""
        self._construct(None)
        return self.best

    def probe(self) -> Incumbent:
        """Any plan that is soon found. It gives up on packing so tight that only a long search could decide it."""
        self._construct(None)
        self._round()
        if self.best.program.columns <= DIVE_COLUMNS:
            self._branch(self.best.promising(), BRIEF, whole=True)
        return self.best

    def sketch(self, start: Ints) -> Incumbent:
        """A good plan quickly, for one scenario among many."""
        self._round()
        if not self.best.proven:
            self._construct(start)
        promising = self.best.promising()
        if np.count_nonzero(promising) <= (BRIEF_COLUMNS if self.best.gap > POOR_SKETCH else NARROWEST):
            self._branch(promising, BRIEFEST, whole=True)
        # Or a small, excellent project would seem unsure only because it is the cheapest to drop.
        self.best.promote(tries=3)
        return self.best

    def _construct(self, start: Ints | None) -> None:
        """Place what is required, at its best or else at its earliest or latest, and add the rest greedily.

        This runs even when no time is left.
        """
        program = self.best.program
        self.best.tighten(float(program.most(program.value).sum()))
        idle = np.where(program.slot == IDLE, np.inf, 0)
        starts = (program.best(idle + score) for score in (program.value, -1.0 * program.slot, 1.0 * program.slot))
        for plan in itertools.chain([] if start is None else [start], starts):
            if self.best.offer(plan) or self.best.plan is not None:
                return
        if not program.units:
            self.best.tighten(-np.inf)

    def _round(self) -> None:
        best, program = self.best, self.best.program
        if self.done or not program.units:
            return
        best.relaxation = relax(program, self.clock, max(min(best.target, 0.01) / 20, 1e-6))
        if best.relaxation:
            best.tighten(best.relaxation.bound)
        if best.relaxation and not best.proven:
            shares = best.relaxation.shares
            best.offer(best.led_by(shares) if program.densely_linked else program.best(shares))
        if best.relaxation and not self.done:
            self._dive(core(program, best.relaxation, DIVE_COLUMNS))

    def _dive(self, allowed: Mask) -> None:
        program = self.best.program
        if self.done or program.densely_linked:
            return
        part, columns = program.restricted(allowed)
        if part.units and (found := Simplex(part).dive(self.clock)) is not None:
            self.best.offer(program.completed(allowed, columns[found]))

    def _explore(self) -> None:
        if self.done:
            return
        if np.count_nonzero(promising := self.best.promising()) <= BRIEF_COLUMNS:
            self._branch(promising, BRIEF, whole=True)
        elif self.best.relaxation:
            self._bound_by_largest(promising)
            self._improve(self.best.relaxation)

    def _bound_by_largest(self, allowed: Mask) -> None:
        """Keep only the largest units whole. They cause most of the relaxation's error, and so few solve quickly."""
        program = self.best.program
        part, columns = program.restricted(allowed)
        if not 0 < part.columns <= COARSE_COLUMNS or program.densely_linked:
            return
        whole = np.isin(part.unit, np.argsort(-part.most(part.size), kind="stable")[:COARSE_UNITS])
        offset = float(program.value[np.setdiff1d(np.flatnonzero(allowed), columns)].sum())
        for step in branch(scaled(part, integer=whole), None, self.clock, BRIEF, self.best.target / 5, offset):
            self.best.tighten(step.bound)
            if step.plan is not None:
                allowed[columns[whole & (part.indicator(step.plan) == 0)]] = False
                self._dive(allowed)

    def _improve(self, relaxation: Relaxation) -> None:
        """Solve one neighbourhood of the plan after another, each kind as wide as it can be and still be solved."""
        best, program = self.best, self.best.program
        random, groups = np.random.default_rng(0), slot_groups(program)
        widths, failures = [WIDEST // 2 if program.densely_linked else 100] * len(groups), 0
        for kind in itertools.cycle(range(len(groups))):
            gap, solved = best.gap, True
            while solved and not self.done:
                plan = program.best(relaxation.shares) if best.plan is None else best.plan
                eligible = best.promising() & between_slots(program, plan, groups[kind])
                solved = self._branch(around(program, relaxation, plan, eligible, widths[kind], random), BRIEF)
                if solved and widths[kind] >= min(int(eligible.sum()), WIDEST):
                    break
                widths[kind] = widths[kind] * 2 if solved else max(widths[kind] * 2 // 3, NARROWEST)
            failures = 0 if best.gap < 0.995 * gap else failures + 1
            if self.done or failures >= max(PATIENCE, len(groups)):
                return

    def _branch(self, allowed: Mask, effort: Effort, *, whole: bool = False) -> bool:
        """Search the allowed columns, and say if that finished. If they are the ``whole`` choice, its bound holds."""
        best, program = self.best, self.best.program
        if self.done:
            return False
        part, columns = program.restricted(allowed)
        settled = np.setdiff1d(np.flatnonzero(allowed), columns)
        if not part.units:
            if whole:
                best.offer(settled)
                best.tighten(-np.inf)
            return True
        offset = program.worth(settled)
        gap = best.target if whole else min(max(best.target / 4, best.gap / 100), best.gap / 4)
        while True:
            start = None if best.plan is None else np.flatnonzero(np.isin(columns, best.plan))
            step, worth = Step(None, np.inf, finished=False), -np.inf
            for step in branch(scaled(part), start, self.clock, effort, gap, offset):
                worth = -np.inf if step.plan is None else offset + part.worth(step.plan)
                if step.plan is not None and best.is_beaten_by(worth):
                    best.offer(program.completed(allowed, columns[step.plan]))
                best.tighten(step.bound if whole else np.inf)
                if best.proven:
                    return True
            if not (whole and step.finished) or step.plan is None:
                return step.finished
            if not (best.is_beaten_by(worth) and part.violated(step.plan).size):
                # HiGHS counts a column at 0.9999999 as taken, so its bound can be a hair above its own best.
                best.tighten(worth + gap * abs(worth) if gap < np.inf else np.inf)
                return True
            part = part.forbidding(step.plan)
