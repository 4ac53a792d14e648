"""The rules of a plan, checked literally and in exact fractions. It shares no code with the model.

A problem is plain data, and a plan maps each funded project's id to its start year (None under one budget).
"""

import itertools
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property


def exact(number):
    return Fraction(str(number))


@dataclass
class Problem:
    projects: dict
    """By id: a dict of fields, with ``priority``, ``cluster`` and any other column."""
    settings: dict
    links: list = field(default_factory=list)
    """(source, kind, target), where the source of ``precedes`` may be a tuple of alternatives."""

    @cached_property
    def years(self):
        return sorted(self.settings["budget"]) if isinstance(self.settings["budget"], dict) else []

    def status(self, id):
        return self.projects[id].get("status", "candidate")

    def fundable(self, id):
        return self.status(id) not in ("built", "cancelled") and self.projects[id].get("cost") is not None

    def cost(self, id):
        project = self.projects[id]
        cost = exact(project["cost"])
        if self.status(id) != "committed":
            return cost
        if project.get("spent_to_date") is not None:
            return max(cost - exact(project["spent_to_date"]), 0)
        return cost * (1 - exact(project.get("percent_complete") or 0) / 100)

    def profile(self, id):
        project = self.projects[id]
        years = project.get("duration_years") or 1
        return [exact(share) for share in project.get("spending_profile") or []] or [Fraction(1, years)] * years

    def finish(self, id, start):
        return start + len(self.profile(id)) - 1 if self.years else None

    def share(self, id, start, years):
        if not self.years:
            return 1
        return sum(share for year, share in enumerate(self.profile(id), start) if year in years)

    def value(self, plan):
        return sum(self.earned(id, start) for id, start in plan.items())

    def earned(self, id, start):
        project = self.projects[id]
        by_benefit = self.settings.get("value") == "benefit"
        value = (project.get("benefit") or 0) if by_benefit else project["priority"] * float(self.cost(id))
        if not self.years:
            return value
        finish, value = self.finish(id, start), value * float(self.share(id, start, self.years))
        if project.get("in_service") is None:
            return value / 1.06 ** (finish - self.years[0])
        need = max(project["in_service"].year, self.years[0])
        return value * (0.8 ** (finish - need) if finish > need else 0.99 ** (need - finish))

    def partners(self, kind):
        found = {id: [] for id in self.projects}
        for one, other in ((one, other) for one, its_kind, other in self.links if its_kind == kind):
            found[one].append(other)
            found[other].append(one)
        return found

    @cached_property
    def rivals(self):
        return self.partners("excludes")

    @cached_property
    def groups(self):
        """Projects that coexist. A built one no longer ties its partners to each other."""
        partners, seen, groups = self.partners("coexists"), set(), []
        for id in self.projects:
            group, waiting = [], [id]
            while waiting:
                if (next_id := waiting.pop()) not in seen and self.status(next_id) != "built":
                    seen.add(next_id)
                    group.append(next_id)
                    waiting += partners[next_id]
            groups += [group] if group else []
        return groups

    def faults(self, plan):
        """Every rule that a plan breaks."""
        yield from self._project_faults(plan)
        yield from self._link_faults(plan)
        yield from self._limit_faults(plan)

    def _project_faults(self, plan):
        def standing(id):
            return 2 if self.status(id) == "committed" else int(bool(self.projects[id].get("mandatory")))

        for id, project in self.projects.items():
            if id not in plan:
                duplicates = [rival for rival in self.rivals[id] if standing(rival) >= standing(id)]
                stood_in = any(rival in plan or self.status(rival) == "built" for rival in duplicates)
                if standing(id) and self.fundable(id) and not stood_in:
                    yield "mandatory", id
                if id in self.settings.get("pin_in", ()) and self.status(id) != "built":
                    yield "pin_in", id
                continue
            if not self.fundable(id) or id in self.settings.get("pin_out", ()):
                yield "barred", id
            if self.years:
                finish = self.finish(id, plan[id])
                if project.get("ready") is False and plan[id] == self.years[0]:
                    yield "not_ready", id
                if project.get("deadline") and finish > project["deadline"].year:
                    yield "deadline", id
                if self.settings.get("finish_in_horizon") and finish > self.years[-1]:
                    yield "horizon", id

    def _link_faults(self, plan):
        for group in self.groups:
            if any(id in plan for id in group):
                if len({self.finish(id, plan[id]) if id in plan else "out" for id in group}) > 1:
                    yield "coexists", group
                elif self.years and min(plan[id] for id in group) not in self.years:
                    yield "start", group
        for source, kind, target in self.links:
            if kind == "excludes":
                present = [id in plan or self.status(id) == "built" for id in (source, target)]
                if all(present) and (source in plan or target in plan):
                    yield "excludes", source, target
            elif kind == "precedes" and target in plan:
                sources = source if isinstance(source, tuple) else (source,)
                if not any(self._done_before(plan, id, target) for id in sources):
                    yield "precedes", source, target
        if self.settings.get("whole_clusters"):
            able = [id for id in self.projects if self.fundable(id) and id not in self.settings.get("pin_out", ())]
            for cluster in {self.projects[id].get("cluster") for id in able} - {None}:
                members = [id for id in able if self.projects[id].get("cluster") == cluster]
                if len({id in plan for id in members}) > 1:
                    yield "cluster", cluster

    def _done_before(self, plan, source, target):
        if source not in plan:
            return self.status(source) == "built"
        wait = self.settings.get("wait_years", 1)
        return not self.years or self.finish(source, plan[source]) + wait <= plan[target]

    def spend(self, plan, year=None):
        years = self.years if year is None else [year]
        return sum(self.cost(id) * self.share(id, plan[id], years) for id in plan if self.fundable(id))

    def _limit_faults(self, plan):
        def each(amounts):
            return amounts.items() if isinstance(amounts, dict) else [] if amounts is None else [(None, amounts)]

        for year, budget in each(self.settings["budget"]):
            if self.spend(plan, year) > exact(budget):
                yield "budget", year
        for column, amounts in self.settings.get("limits", {}).items():
            for year, most in each(amounts):
                shares = {id: 1 if year is None else self.share(id, plan[id], [year]) for id in plan}
                if sum(exact(self.projects[id].get(column) or 0) * shares[id] for id in plan) > exact(most):
                    yield "limit", column, year
        for rule in self.settings.get("spending", ()):
            part = {id: start for id, start in plan.items() if self.projects[id].get(rule["column"]) == rule["value"]}
            for year, floor in each(rule.get("floor")):
                if self.spend(part, year) < exact(floor):
                    yield "floor", year
            for year, cap in each(rule.get("cap")):
                if self.spend(part, year) > exact(cap):
                    yield "cap", year

    def allows(self, plan):
        return next(self.faults(plan), None) is None

    def every_plan(self):
        """By brute force. Plans that part coexisting projects are not even tried."""

        def ways(group):
            if not all(map(self.fundable, group)):
                return [{}]
            lengths = {id: len(self.profile(id)) for id in group}
            starts = [{id: year + max(lengths.values()) - lengths[id] for id in group} for year in self.years]
            return [{}, *(starts or [dict.fromkeys(group)])]

        for parts in itertools.product(*map(ways, self.groups)):
            yield {id: start for part in parts for id, start in part.items()}

    def best_value(self):
        """None where no plan keeps every rule."""
        return max((self.value(plan) for plan in self.every_plan() if self.allows(plan)), default=None)
