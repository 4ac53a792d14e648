"""Why each project is funded or not. A reason states only what is true of the schedule beside it."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import polars as pl

from gridfolio.portfolio.case import UNFUNDED, funded
from gridfolio.portfolio.limits import Limit
from gridfolio.portfolio.rules import DEMANDS
from gridfolio.portfolio.solver.program import ROUNDING, Floats, Ints
from gridfolio.portfolio.windows import Windows
from gridfolio.portfolio.wording import quoted
from gridfolio.text import Text

Reason = tuple[str, Text]
"""A cause and its words."""


def reasons_for(windows: Windows, schedule: Ints | None) -> pl.DataFrame:
    """``cause``, ``reason`` and ``reason_zh`` for each project."""
    reasons = _Reasons(windows, np.full(len(windows.unit), UNFUNDED) if schedule is None else schedule)
    no_plan = "no_plan", Text("Not funded: no plan meets all the demands.", "未安排：没有满足全部要求的方案。")
    found = [
        reasons.out_of_the_running(project) or (no_plan if schedule is None else reasons.of(project))
        for project in range(len(windows.unit))
    ]
    columns = [cause for cause, _ in found], [text.en for _, text in found], [text.zh for _, text in found]
    return pl.DataFrame(columns, {"cause": pl.String, "reason": pl.String, "reason_zh": pl.String}, orient="col")


class _Reasons:
    def __init__(self, windows: Windows, schedule: Ints) -> None:
        self.windows, self.case, self.schedule = windows, windows.case, schedule
        self.candidates, rules = self.case.candidates, self.case.rules
        self.selected: list[bool] = (schedule != UNFUNDED).tolist()
        self.unit: list[int] = windows.unit.tolist()
        self.rank: list[int | None] = self.candidates.table["rank"].to_list()
        self.part_of: list[int | None] = self.candidates.table["part_of"].to_list()
        self.members: dict[int, list[int]] = defaultdict(list)
        for project, unit in enumerate(self.unit):
            self.members[unit].append(project)
        self.pinned_out = set(rules.of("pin_out").project.tolist())
        self.demand = {rule.project: rule.kind for rule in rules.of(*DEMANDS)[::-1]}
        self.why_mandatory = {row[0]: Text(*row[1:]) for row in self.case.mandatory["id", "reason", "reason_zh"].rows()}
        _, first, rest = rules.of("cluster").pairs()
        self.in_cluster = {*first.tolist(), *rest.tolist()}

        self.excluded_by: dict[int, list[int]] = defaultdict(list)
        _, one, other = rules.of("excludes").pairs()
        for project, rival in zip([*one.tolist(), *other.tolist()], [*other.tolist(), *one.tolist()], strict=True):
            if self.selected[rival] or self.candidates.built[rival] or self.unit[rival] == self.unit[project]:
                self.excluded_by[project].append(rival)
        self.needed_by: dict[int, list[int]] = defaultdict(list)
        self.lacks: dict[int, list[int]] = {}
        self.sources: dict[int, list[int]] = defaultdict(list)
        for _, target, sources, *_ in rules.of("precedes"):
            present = [source for source in sources if self.selected[source]]
            self.sources[target] += present
            if not present:
                self.lacks.setdefault(target, sources)
            elif len(present) == 1 and self.selected[target]:
                self.needed_by[present[0]].append(target)

    def of(self, project: int) -> Reason:
        if not self.selected[project]:
            return self._barred(project) or self._held_back(project) or self._outbid(project)
        cause, text = self._demanded(project) or self._chosen(project)
        late = self.schedule[project] + self._late_if_started_first[project]
        if late > 0:
            due = int(self.candidates.need_year[project])
            first = self.schedule[project] == self.windows.delay[project] + self._earliest[self.unit[project]]
            why = Text(", as early as it can be", "，已是最早可行的安排") if first else Text("", "")
            text = Text(
                f"{text} It finishes in {due + late:.0f}, after its need date of {due}{why}.",
                f"{text.zh}{due + late:.0f} 年完工，晚于需求年份 {due} 年{why.zh}。",
            )
        return cause, text

    def out_of_the_running(self, project: int) -> Reason | None:
        if self.candidates.fundable[project]:
            return None
        if self.candidates.built[project]:
            return "built", Text("Already built.", "已建成。")
        if self.candidates.cancelled[project]:
            return "cancelled", Text("Cancelled.", "已取消。")
        return "no_cost", Text("Not fundable: it has no cost. Enter one.", "无法安排：缺少投资额，请补填。")

    def _demanded(self, project: int) -> Reason | None:
        match self.demand.get(project):
            case "pin_in":
                return "pinned", Text("Pinned in.", "已指定安排。")
            case "committed":
                return "committed", Text("Committed: what remains of its cost is funded.", "续建项目，安排剩余投资。")
            case "mandatory":
                why = self.why_mandatory[self.candidates.ids[project]]
                return "mandatory", Text(f"Mandatory: {why.en.rstrip('.')}.", f"必建项目：{why.zh.rstrip('。')}。")
        return None

    def _chosen(self, project: int) -> Reason:
        if (parent := self.part_of[project]) is not None:
            name = quoted(self.case, [parent])
            return "part", Text(f"Funded as part of {name}.", f"作为{name.zh}的子项一并安排。")
        if targets := self.needed_by.get(project):
            names = quoted(self.case, targets)
            return "needed", Text(f"Needed by {names}.", f"是{names.zh}的前置项目。")
        partners = self._partners(project)
        if demanded := [partner for partner in partners if partner in self.demand or partner in self.needed_by]:
            partners = demanded
        if partners:
            names = quoted(self.case, partners)
            return "coexists", Text(f"Funded together with {names}.", f"与{names.zh}同步安排。")
        if project in self.in_cluster:
            return "cluster", Text("Funded with its whole cluster.", "随所在项目群整体安排。")
        if floor := self._floors.get(project):
            return "floor", Text(f"Needed to reach the {floor.name}.", f"为达到{floor.name.zh}而安排。")
        if self.candidates.cost[project] == 0:
            return "free", Text("Funded: it costs nothing.", "无需投资，予以安排。")
        standing = self._standing(project)
        return "worthwhile", Text(
            f"Worth its cost at this budget ({standing}).", f"在本预算下值得投资（{standing.zh}）。"
        )

    def _barred(self, project: int) -> Reason | None:
        """What keeps out this very project, whatever the money."""
        if project in self.pinned_out:
            return "pinned_out", Text("Pinned out.", "已指定不安排。")
        if rivals := self.excluded_by.get(project):
            names = quoted(self.case, rivals)
            if self.candidates.built[rivals].all():
                return "excluded", Text(f"Excluded by {names}, already built.", f"与已建成的{names.zh}互斥。")
            return "excluded", Text(f"Excluded by {names}.", f"与{names.zh}互斥。")
        return None

    def _held_back(self, project: int) -> Reason | None:
        """What keeps out its unit."""
        unit, case = self.unit[project], self.case
        if (blocker := self._blockers.get(unit)) is not None:
            name, (_, why) = quoted(case, [blocker]), self.out_of_the_running(blocker) or self._barred(blocker) or _NONE
            return "coexists", Text(
                f"It goes with {name}, which is out. {why}", f"须与{name.zh}同步建设，而该项目未安排：{why.zh}"
            )
        if not self._has_time[unit]:
            return "timing", self._with_partners(
                project,
                Text(
                    "No start in the budgeted years suits its readiness, duration and the year it must finish by",
                    "受开工条件、工期和完工期限所限，预算年度内没有可行的开工年份",
                ),
            )
        if (index := self._exceeded[unit]) >= 0:
            return "too_large", self._with_partners(project, self._too_large(self.case.limits_in_force[index]))
        if waiting := self._waiting.get(unit):
            names = quoted(case, self.lacks[project if project in self.lacks else waiting])
            text = Text(f"It needs {names} first, which is not funded", f"其前置项目{names.zh}未安排")
            return "prerequisite", self._with_partners(project, text, project not in self.lacks)
        if not self._open[unit]:
            if sources := [source for member in self.members[unit] for source in self.sources.get(member, [])]:
                names = quoted(case, sources)
                text = Text(
                    f"It cannot follow {names} within the years allowed", f"无法在允许的年份内接续{names.zh}开工"
                )
                return "prerequisite", self._with_partners(project, text)
        return None

    def _too_large(self, limit: Limit) -> Text:
        if limit.kind == "budget" and limit.year is not None:
            return Text(
                "It needs more in one year than the budget of any year open to it. If it takes longer, give its duration",
                "单年所需投资超过各可安排年度的预算；如工期更长，请填写工期",
            )
        return Text(f"It needs more than the whole {limit.name}", f"所需超过全部{limit.name.zh}")

    def _outbid(self, project: int) -> Reason:
        unit = self.unit[project]
        if project in self.in_cluster:
            return "cluster", Text("Its cluster is funded whole or not at all.", "所在项目群须整体安排，本次未能纳入。")
        if self._worthless[unit]:
            return "no_value", self._with_partners(project, Text("It brings no benefit", "没有正效益"))
        if (index := self._short_of[unit]) >= 0 and (limit := self.case.limits_in_force[index]).kind != "budget":
            text = Text(f"Too little is left under the {limit.name}", f"{limit.name.zh}的余量不足")
            return "limit", self._with_partners(project, text)
        standing = self._standing(project)
        text = Text(f"Not worth its cost at this budget ({standing})", f"在本预算下不及已安排的项目（{standing.zh}）")
        return "budget", self._with_partners(project, text)

    def _standing(self, project: int) -> Text:
        if self.candidates.basis == "priority" or not self.candidates.cost[project]:
            return Text(f"rank {self.rank[project]}", f"排名第 {self.rank[project]}")
        ratio = self.candidates.benefit[project] / self.candidates.cost[project]
        if np.isnan(ratio):
            return Text("no benefit stated", "未填写效益")
        return Text(f"benefit {ratio:.3g} times cost", f"效益为投资的 {ratio:.3g} 倍")

    def _partners(self, project: int) -> list[int]:
        return [member for member in self.members[self.unit[project]][:61] if member != project]

    def _with_partners(self, project: int, text: Text, relevant: bool = True) -> Text:
        if not relevant or not (partners := self._partners(project)):
            return Text(f"{text}.", f"{text.zh}。")
        names = quoted(self.case, partners)
        return Text(
            f"Taken together with {names}: {text.en[0].lower()}{text.en[1:]}.", f"与{names.zh}合并考虑：{text.zh}。"
        )

    @cached_property
    def _blockers(self) -> dict[int, int]:
        out = [*np.flatnonzero(~self.candidates.fundable).tolist(), *sorted(self.pinned_out), *self.excluded_by]
        return {self.unit[project]: project for project in out}

    @cached_property
    def _waiting(self) -> dict[int, int]:
        return {self.unit[project]: project for project in self.lacks}

    @cached_property
    def _has_time(self) -> list[bool]:
        return list(self.windows.timely.any(axis=1).tolist())

    @cached_property
    def _open(self) -> list[bool]:
        return list(self.windows.narrowed[0].any(axis=1).tolist())

    @cached_property
    def _earliest(self) -> Ints:
        return np.asarray(self.windows.narrowed[0].argmax(axis=1))

    @cached_property
    def _late_if_started_first(self) -> Floats:
        projects = np.arange(len(self.unit))
        return (self.case.finish_year(projects, projects * 0) - self.candidates.need_year) * (
            self.case.yearly or np.nan
        )

    @cached_property
    def _exceeded(self) -> list[int]:
        """A limit that a unit exceeds on its own, where it exceeds one in every slot that it could take."""
        over, timely = self.windows.too_large, self.windows.timely
        return list(np.where(((over >= 0) | ~timely).all(axis=1), (over * timely).max(axis=1), -1).tolist())

    @cached_property
    def _worthless(self) -> list[bool]:
        return list((np.bincount(self.windows.unit, self.candidates.value) <= 0).tolist())

    @cached_property
    def _room(self) -> Floats:
        projects, starts = funded(self.schedule)
        used = [limit.sign * self.case.use(limit, projects, starts).sum() for limit in self.case.limits_in_force]
        return np.asarray(self.windows.bounds - used + ROUNDING * np.abs(self.windows.bounds))

    @cached_property
    def _short_of(self) -> list[int]:
        """The last limit with no room for a unit in its first open slot: one other than a budget, if there is one."""
        uses = self.windows.uses[:, np.arange(self.windows.units) * self.case.periods + self._earliest].tocoo()
        short = np.full(self.windows.units, -1)
        over = uses.data > self._room[uses.row]
        np.maximum.at(short, uses.col[over], uses.row[over])
        return list(short.tolist())

    @cached_property
    def _floors(self) -> dict[int, Limit]:
        projects, starts = funded(self.schedule)
        return {
            project: limit
            for limit, room in zip(self.case.limits_in_force, self._room, strict=True)
            if limit.kind == "floor"
            for project in projects[self.case.use(limit, projects, starts) > room].tolist()
        }


_NONE: Reason = "", Text("", "")
