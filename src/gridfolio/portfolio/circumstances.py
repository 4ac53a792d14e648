"""The facts about a schedule that its reasons rest on, found for all projects at once."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gridfolio.portfolio.case import UNFUNDED, Case, funded
from gridfolio.portfolio.limits import Limit
from gridfolio.portfolio.rules import DEMANDS
from gridfolio.portfolio.solver.program import ROUNDING, Floats, Ints, Mask
from gridfolio.portfolio.windows import Windows


def _lists(keys: Ints, values: Ints) -> dict[int, list[int]]:
    lists = defaultdict(list)
    for key, value in zip(keys.tolist(), values.tolist(), strict=True):
        lists[key].append(value)
    return dict(lists)


@dataclass(frozen=True)
class Circumstances:
    """Everything is by project. What holds for a unit holds for each of its projects."""

    windows: Windows
    schedule: Ints

    @property
    def case(self) -> Case:
        return self.windows.case

    @cached_property
    def selected(self) -> Mask:
        return np.asarray(self.schedule != UNFUNDED)

    @cached_property
    def demand(self) -> dict[int, str]:
        """The kind of the strongest demand for a project."""
        return {rule.project: rule.kind for rule in self.case.rules.of(*DEMANDS)[::-1]}

    @cached_property
    def pinned_out(self) -> set[int]:
        return set(self.case.rules.of("pin_out").project.tolist())

    @cached_property
    def no_longer_mandatory(self) -> set[int]:
        return set(self.case.set_aside.of("mandatory").project.tolist())

    @cached_property
    def in_whole_cluster(self) -> set[int]:
        return set(np.concatenate(self.case.rules.of("cluster").pairs()[1:]).tolist())

    @cached_property
    def _members(self) -> dict[int, list[int]]:
        unit = self.windows.unit
        projects = np.flatnonzero(np.bincount(unit)[unit] > 1)
        return _lists(unit[projects], projects)

    def unit_of(self, project: int) -> list[int]:
        """The project and those that coexist with it."""
        return self._members.get(self.windows.unit[project], [project])

    @cached_property
    def excluded_by(self) -> dict[int, list[int]]:
        """Its rivals that are funded or built, or that it could not be funded without."""
        _, one, other = self.case.rules.of("excludes").pairs()
        project, rival, unit = np.append(one, other), np.append(other, one), self.windows.unit
        present = (self.selected | self.case.candidates.built)[rival] | (unit[project] == unit[rival])
        return _lists(project[present], rival[present])

    @cached_property
    def blocker(self) -> dict[int, int]:
        """By unit: a project that is out for a reason of its own."""
        out = [*np.flatnonzero(~self.case.candidates.fundable).tolist(), *sorted(self.pinned_out), *self.excluded_by]
        return dict(zip(self.windows.unit[out].tolist(), out, strict=True))

    @cached_property
    def _prerequisites(self) -> tuple[Ints, Ints, Ints]:
        """Each target, a source of it, and how many of the sources that would do instead are funded."""
        rule, target, source = self.case.rules.of("precedes").pairs()
        return target, source, np.bincount(rule, self.selected[source])[rule].astype(np.int64)

    @cached_property
    def needed_by(self) -> dict[int, list[int]]:
        target, source, present = self._prerequisites
        alone = self.selected[target] & self.selected[source] & (present == 1)
        return _lists(source[alone], target[alone])

    @cached_property
    def lacks(self) -> dict[int, list[int]]:
        """By unit: its unmet prerequisites."""
        (target, source, present), unit = self._prerequisites, self.windows.unit
        unmet = (present == 0) & ((unit[target] != unit[source]) | self.case.yearly)
        return _lists(unit[target[unmet]], source[unmet])

    @cached_property
    def waits_for(self) -> dict[int, list[int]]:
        """By unit: its funded prerequisites, under yearly budgets."""
        target, source, _ = self._prerequisites
        present = self.selected[source] & self.case.yearly
        return _lists(self.windows.unit[target[present]], source[present])

    @cached_property
    def has_time(self) -> Mask:
        return np.asarray(self.windows.timely[self.windows.unit].any(axis=1))

    @cached_property
    def is_open(self) -> Mask:
        return np.asarray(self.windows.narrowed[0][self.windows.unit].any(axis=1))

    @cached_property
    def earliest(self) -> Ints:
        """The first start that any plan could give it."""
        return np.asarray(self.windows.narrowed[0].argmax(axis=1)[self.windows.unit] + self.windows.delay)

    @cached_property
    def years_late(self) -> Floats:
        """As scheduled, or if unfunded at its earliest. NaN without a need date or without years."""
        starts = np.where(self.selected, self.schedule, self.earliest)
        late = self.case.finish_year(np.arange(len(starts)), starts) - self.case.candidates.need_year
        return np.asarray(late if self.case.yearly else late * np.nan)

    @cached_property
    def exceeds(self) -> Ints:
        """A limit that it exceeds on its own, if it exceeds one in every year open to it. Else -1."""
        over, timely = self.windows.too_large, self.windows.timely
        return np.where(((over >= 0) | ~timely).all(axis=1), (over * timely).max(axis=1), -1)[self.windows.unit]

    @cached_property
    def worthless(self) -> Mask:
        unit, candidates = self.windows.unit, self.case.candidates
        return np.asarray((np.bincount(unit, candidates.value) <= 0)[unit] & (candidates.basis == "benefit"))

    @cached_property
    def room(self) -> Floats:
        """What is left under each limit."""
        projects, starts = funded(self.schedule)
        used = [limit.sign * self.case.use(limit, projects, starts).sum() for limit in self.case.limits_in_force]
        return np.asarray(self.windows.bounds - used + ROUNDING * np.abs(self.windows.bounds))

    @cached_property
    def short_of(self) -> Ints:
        """A limit with no room for it at its earliest start, other than a budget if there is such a one. Else -1."""
        windows = self.windows
        uses = windows.uses[:, windows.unit * self.case.periods + self.earliest - windows.delay].tocoo()
        short, over = np.full(len(windows.unit), -1), uses.data > self.room[uses.row]
        np.maximum.at(short, uses.col[over], uses.row[over])
        return short

    @cached_property
    def floor(self) -> dict[int, Limit]:
        """A floor that would be missed without it."""
        projects, starts = funded(self.schedule)
        return {
            project: limit
            for limit, room in zip(self.case.limits_in_force, self.room, strict=True)
            if limit.kind == "floor"
            for project in projects[self.case.use(limit, projects, starts) > room].tolist()
        }
