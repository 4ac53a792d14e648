"""The years in which each unit may start. A unit is a group of coexisting projects, which finish together."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from gridfolio.portfolio.case import Case
from gridfolio.portfolio.rules import BANS, DEMANDS
from gridfolio.portfolio.solver.program import ROUNDING, Floats, Ints, Mask

MOST_PASSES = 100
"""Narrowing only saves the solver work, so a longer chain of prerequisites is left to it."""


@dataclass(frozen=True)
class Needs:
    """Prerequisites between units, one entry for each source. A ``group`` is met by any one of its sources."""

    group: Ints
    source: Ints
    lag: Ints
    """The source's slot must be at least this much earlier than the target's."""
    targets: Ints
    """For each group."""


@dataclass(frozen=True)
class Windows:
    """A unit's slot is the start of its longest project. Tables have a row for each unit and a column for each slot."""

    case: Case
    among: Mask
    """The projects that may be funded at all."""
    elastic: int = 0
    """How many of the first limits may be exceeded."""

    @classmethod
    def of_all(cls, case: Case) -> Self:
        return cls(case, np.ones(len(case.candidates), bool))

    @cached_property
    def unit(self) -> Ints:
        return self.case.rules.of("coexists").webs(len(self.among))

    @cached_property
    def units(self) -> int:
        return int(self.unit.max()) + 1

    @cached_property
    def delay(self) -> Ints:
        """How long after its unit each project starts."""
        longest = np.zeros(self.units, np.int64)
        np.maximum.at(longest, self.unit, self.case.duration)
        return longest[self.unit] - self.case.duration

    def starts(self, projects: Ints) -> tuple[Ints, Ints]:
        """The projects as a column, and their starts under each slot."""
        return projects[:, None], self.delay[projects, None] + np.arange(self.case.periods)

    def total(self, projects: Ints, amounts: Floats | Mask) -> Floats:
        """Amounts by project and slot, summed by unit."""
        cells = self.unit[projects, None] * self.case.periods + np.arange(self.case.periods)
        totals = np.bincount(cells.ravel(), amounts.ravel(), self.units * self.case.periods)
        return np.asarray(totals, float).reshape(self.units, -1)

    @cached_property
    def uses(self) -> sparse.csr_array:
        """A row for each limit, signed so that it is an upper bound, and a column for each unit and slot."""
        cells, entries = [np.empty(0, np.int64)], [np.empty(0)]
        for limit in self.case.limits_in_force:
            projects = np.flatnonzero(self.among) if limit.projects is None else limit.projects
            use = limit.sign * self.total(projects, self.case.use(limit, *self.starts(projects))).ravel()
            cells.append(np.flatnonzero(use))
            entries.append(use[cells[-1]])
        rows = np.concatenate(entries), np.concatenate(cells), np.cumsum([len(row) for row in cells])
        return sparse.csr_array(rows, (len(cells) - 1, self.units * self.case.periods))

    @cached_property
    def bounds(self) -> Floats:
        return np.array([limit.sign * limit.bound for limit in self.case.limits_in_force], float)

    @cached_property
    def too_large(self) -> Ints:
        """The first limit that a unit would exceed on its own, else -1."""
        uses = self.uses.tocoo()
        can_be_offset = np.isin(uses.row, uses.row[uses.data < 0]) | (uses.row < self.elastic)
        over = ~can_be_offset & (uses.data - self.bounds[uses.row] > ROUNDING * np.abs(self.bounds[uses.row]))
        first = np.full(uses.shape[1], -1)
        first[uses.col[over][::-1]] = uses.row[over][::-1]
        return first.reshape(self.units, -1)

    @cached_property
    def timely(self) -> Mask:
        """Slots that readiness, deadlines and the horizon allow."""
        case, rules = self.case, self.case.rules
        last = np.full(len(self.among), np.inf)
        dated = rules.of("deadline").project
        last[dated] = case.candidates.deadline[dated]
        going = rules.of("under_way").project
        unpaused = case.finish_year(going, self.delay[going])
        last[going] = np.minimum(last[going], np.fmax(unpaused, case.candidates.need_year[going]))
        if rules.of("horizon"):
            last = np.minimum(last, case.first_year + case.periods - 1)
        first = np.isin(np.arange(len(last)), rules.of("not_ready").project).astype(int)
        projects, starts = self.starts(np.flatnonzero(self.among))
        barred = (starts < first[projects]) | (case.finish_year(projects, starts) > last[projects])
        return np.asarray(self.total(projects[:, 0], barred) == 0)

    @cached_property
    def rivals(self) -> tuple[Ints, Ints]:
        """Pairs of units that exclude each other."""
        _, one, other = self.case.rules.of("excludes").pairs()
        unbuilt = ~self.case.candidates.built[other]
        return self.unit[one[unbuilt]], self.unit[other[unbuilt]]

    @cached_property
    def banned(self) -> Mask:
        built = self.case.candidates.built
        _, project, other = self.case.rules.of("excludes").pairs()
        banned = built | ~self.among
        banned[self.case.rules.of(*BANS).project] = True
        banned[project[built[other] | (self.unit[project] == self.unit[other])]] = True
        return np.bincount(self.unit, banned) > 0

    @cached_property
    def demands(self) -> sparse.csr_array:
        """For each demand, the units of which one must be funded."""
        demands = self.case.rules.of(*DEMANDS)
        rule, _, other = demands.pairs()
        places = np.append(np.arange(len(demands)), rule), self.unit[np.append(demands.project, other)]
        return sparse.csr_array((np.ones(len(places[0]), bool), places), (len(demands), self.units)).astype(float)

    @cached_property
    def needs(self) -> Needs:
        case = self.case
        number, target, source = case.rules.of("precedes").pairs()
        ready = self.delay[source] + case.duration[source] - 1 + case.settings.wait_years
        lag = (ready - self.delay[target]) * case.yearly
        entries = np.column_stack([number, self.unit[target], self.unit[source], lag])
        if case.rules.of("cluster"):
            entries = np.vstack([entries, self._cluster_needs(len(case.rules))])
        _, first, group = np.unique(entries[:, 0], return_index=True, return_inverse=True)
        return Needs(group, entries[:, 2], entries[:, 3], entries[first, 1])

    def _cluster_needs(self, number: int) -> Ints:
        """In a whole cluster one unit and each other need one another, in any year. Of rivals, any one will do."""
        entries: list[tuple[int, int, int, int]] = []
        rivals = sparse.coo_array((np.ones(len(self.rivals[0])), self.rivals), (self.units, self.units))
        rivals = sparse.csr_array(rivals + rivals.T)
        for cluster in self.case.rules.of("cluster"):
            members = set(self.unit[[cluster.project, *cluster.others]].tolist())
            stand_ins = {u: members & set(rivals.indices[rivals.indptr[u] : rivals.indptr[u + 1]]) for u in members}
            anchors = [unit for unit in sorted(members) if not stand_ins[unit]][:1] or sorted(members)
            for anchor in anchors:
                for unit in sorted(members - {anchor}):
                    entries += [(number, anchor, one, -self.case.periods) for one in sorted({unit, *stand_ins[unit]})]
                    if not stand_ins[anchor]:
                        entries.append((number + 1, unit, anchor, -self.case.periods))
                    number += 2
        return np.array(entries, np.int64).reshape(-1, 4)

    @cached_property
    def narrowed(self) -> tuple[Mask, Mask]:
        """The slots left open, and the units that must be funded, once links have passed on what they imply."""
        needs, (one, other), slots = self.needs, self.rivals, np.arange(self.case.periods)
        target = needs.targets[needs.group]
        open_ = self.timely & (self.too_large < 0) & ~self.banned[:, None]
        required = np.zeros(self.units, bool)
        for _ in range(MOST_PASSES):
            before = open_.sum() - required.sum()
            alive = open_.any(axis=1)
            earliest = np.where(alive, open_.argmax(axis=1), np.inf)
            latest = np.where(alive, len(slots) - 1 - open_[:, ::-1].argmax(axis=1), -1)
            ready = np.where((needs.source == target) & (needs.lag > 0), np.inf, earliest[needs.source] + needs.lag)
            met = np.full(len(needs.targets), np.inf)
            np.minimum.at(met, needs.group, ready)
            np.maximum.at(earliest, needs.targets, met)

            required |= alive & (self.demands.T @ (self.demands @ alive == 1) > 0)
            possible = ready <= latest[target]
            only = possible & required[target] & (np.bincount(needs.group, possible)[needs.group] == 1)
            required[needs.source[only]] = True
            np.minimum.at(latest, needs.source[only], latest[target[only]] - needs.lag[only])
            latest[other[required[one]]] = latest[one[required[other]]] = -1
            open_ &= (slots >= earliest[:, None]) & (slots <= latest[:, None])
            if open_.sum() - required.sum() == before:
                break
        return open_, required

    @property
    def stuck(self) -> Mask:
        """Units that a demand needs in vain. If there is one, there is no plan."""
        open_, required = self.narrowed
        alive = open_.any(axis=1)
        return np.asarray(~alive & (required | (self.demands.T @ (self.demands @ alive == 0) > 0)))
