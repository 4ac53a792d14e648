"""Why each project is funded or not. A reason states only what is true of the schedule beside it."""

import numpy as np
import polars as pl

from gridfolio.portfolio.case import UNFUNDED
from gridfolio.portfolio.circumstances import Circumstances
from gridfolio.portfolio.limits import Limit
from gridfolio.portfolio.solver.program import Ints
from gridfolio.portfolio.windows import Windows
from gridfolio.portfolio.wording import quoted
from gridfolio.text import Text

Reason = tuple[str, Text]
"""A cause, and its words without the full stop."""

_NO_PLAN: Reason = "no_plan", Text("Not funded: no plan meets all the demands", "未安排：没有满足全部要求的方案")


def reasons_for(windows: Windows, schedule: Ints | None) -> pl.DataFrame:
    """``cause``, ``reason`` and ``reason_zh`` for each project."""
    count = len(windows.unit)
    reasons = _Reasons(Circumstances(windows, np.full(count, UNFUNDED) if schedule is None else schedule))
    found = [
        reasons.out_of_the_running(project) or (_NO_PLAN if schedule is None else reasons.of(project))
        for project in range(count)
    ]
    return pl.DataFrame(
        {
            "cause": [cause for cause, _ in found],
            "reason": [f"{text.en}." for _, text in found],
            "reason_zh": [f"{text.zh}。" for _, text in found],
        }
    )


def _then(first: Text, second: Text) -> Text:
    return Text(f"{first}. {second}", f"{first.zh}。{second.zh}")


class _Reasons:
    def __init__(self, facts: Circumstances) -> None:
        self.facts, self.case, self.candidates = facts, facts.case, facts.case.candidates
        self.rank, self.part_of = (self.candidates.table[column].to_list() for column in ("rank", "part_of"))
        mandatory = self.case.mandatory.select("id", "reason", "reason_zh").iter_rows()
        self.why_mandatory = {id: Text(en.rstrip("."), zh.rstrip("。")) for id, en, zh in mandatory}

    def out_of_the_running(self, project: int) -> Reason | None:
        if self.candidates.fundable[project]:
            return None
        if self.candidates.built[project]:
            return "built", Text("Already built", "已建成")
        if self.candidates.cancelled[project]:
            return "cancelled", Text("Cancelled", "已取消")
        return "no_cost", Text("Not fundable: it has no cost", "无法安排：缺少投资额")

    def of(self, project: int) -> Reason:
        if self.facts.selected[project]:
            cause, text = self._demanded(project) or self._drawn_in(project) or self._chosen(project)
            return cause, _then(text, self._lateness(project)) if self.facts.years_late[project] > 0 else text
        cause, text = self._barred(project) or self._dragged_out(project) or self._with_partners(project)
        if project in self.facts.no_longer_mandatory:
            aside = Text("It seems mandatory, but no plan could keep it so", "推断为必建项目，但无法保证安排")
            return cause, _then(text, aside)
        return cause, text

    def _demanded(self, project: int) -> Reason | None:
        match self.facts.demand.get(project):
            case "pin_in":
                return "pinned", Text("Pinned in", "已指定入选")
            case "committed":
                return "committed", Text("Committed: what remains of its cost is funded", "续建项目，安排剩余投资")
            case "mandatory":
                why = self.why_mandatory[self.candidates.ids[project]]
                return "mandatory", Text(f"Mandatory: {why}", f"必建项目：{why.zh}")
        return None

    def _drawn_in(self, project: int) -> Reason | None:
        facts = self.facts
        if (parent := self.part_of[project]) is not None and facts.selected[parent]:
            name = quoted(self.case, [parent])
            return "part", Text(f"Funded as part of {name}", f"作为{name.zh}的子项一并安排")
        if targets := facts.needed_by.get(project):
            names = quoted(self.case, targets)
            return "needed", Text(f"Needed by {names}", f"是{names.zh}的前置项目")
        if partners := self._partners(project):
            names = quoted(self.case, [one for one in partners if one in facts.demand] or partners)
            return "coexists", Text(f"Funded together with {names}", f"与{names.zh}同步安排")
        if project in facts.in_whole_cluster:
            return "cluster", Text("Funded with its whole cluster", "随所在项目群整体安排")
        if floor := facts.floor.get(project):
            return "floor", Text(f"Needed to reach the {floor.name}", f"为达到{floor.name.zh}而安排")
        return None

    def _chosen(self, project: int) -> Reason:
        if self.candidates.cost[project] == 0:
            return "free", Text("Funded: it costs nothing", "无需投资，予以安排")
        standing = self._standing(project)
        return "worthwhile", Text(f"Worth its cost at this budget ({standing})", f"在本预算下值得投资（{standing.zh}）")

    def _lateness(self, project: int) -> Text:
        due = int(self.candidates.need_year[project])
        finish = due + int(self.facts.years_late[project])
        text = Text(f"It finishes in {finish}, after its need date of {due}", f"{finish} 年完工，晚于需求年份 {due} 年")
        if self.facts.schedule[project] == self.facts.earliest[project]:
            return Text(f"{text}, and cannot be earlier", f"{text.zh}，且无法提前")
        return text

    def _barred(self, project: int) -> Reason | None:
        """What keeps out this very project, whatever the money."""
        if project in self.facts.pinned_out:
            return "pinned_out", Text("Pinned out", "已指定不入选")
        if rivals := self.facts.excluded_by.get(project):
            names = quoted(self.case, rivals)
            if self.candidates.built[rivals].all():
                return "excluded", Text(f"Excluded by {names}, already built", f"与已建成的{names.zh}互斥")
            return "excluded", Text(f"Excluded by {names}", f"与{names.zh}互斥")
        return None

    def _dragged_out(self, project: int) -> Reason | None:
        if (parent := self.part_of[project]) is not None and not self.facts.selected[parent]:
            name = quoted(self.case, [parent])
            return "part", Text(f"It follows its parent {name}, which is not funded", f"所属项目{name.zh}未安排")
        blocker = self.facts.blocker.get(self.facts.windows.unit[project])
        if blocker is not None and (why := self.out_of_the_running(blocker) or self._barred(blocker)):
            name = quoted(self.case, [blocker])
            return "coexists", Text(
                f"It goes with {name}, which is out ({why[1]})", f"须与{name.zh}同步建设，而后者未安排（{why[1].zh}）"
            )
        return None

    def _with_partners(self, project: int) -> Reason:
        cause, text = self._held_back(project) or self._outbid(project)
        if not (partners := self._partners(project)):
            return cause, text
        names, rest = quoted(self.case, partners), text.en[0].lower() + text.en[1:]
        return cause, Text(f"Taken together with {names}: {rest}", f"与{names.zh}合并考虑：{text.zh}")

    def _held_back(self, project: int) -> Reason | None:
        facts, unit = self.facts, self.facts.windows.unit[project]
        if not facts.has_time[project]:
            return "timing", Text(
                "No start in the budgeted years suits its readiness, its duration and the year it must finish by",
                "受开工条件、工期和完工期限所限，预算年度内没有可行的开工年份",
            )
        if facts.exceeds[project] >= 0:
            return "too_large", _too_large(self.case.limits_in_force[facts.exceeds[project]])
        if sources := facts.lacks.get(unit):
            names = quoted(self.case, sources)
            return "prerequisite", Text(f"Its prerequisite is not funded: {names}", f"前置项目{names.zh}未安排")
        sources = facts.waits_for.get(unit)
        if sources and not facts.worthless[project] and (not facts.is_open[project] or facts.short_of[project] < 0):
            names = quoted(self.case, sources)
            return "prerequisite", Text(
                f"It must wait for {names}, which leaves it no year with room",
                f"须等{names.zh}完工，此后各年均无法安排",
            )
        return None

    def _outbid(self, project: int) -> Reason:
        facts = self.facts
        if project in facts.in_whole_cluster:
            return "cluster", Text("Its cluster is funded whole or not at all", "所在项目群须整体安排，本次未能纳入")
        if facts.worthless[project]:
            return "no_value", Text("It brings no benefit", "没有正效益")
        limit = self.case.limits_in_force[facts.short_of[project]] if facts.short_of[project] >= 0 else None
        if limit and limit.kind != "budget":
            return "limit", Text(f"Too little is left under the {limit.name}", f"{limit.name.zh}的余量不足")
        standing = self._standing(project)
        text = Text(f"Not worth its cost at this budget ({standing})", f"在本预算下不及已安排的项目（{standing.zh}）")
        due, years = self.candidates.need_year[project], self.case.duration[project]
        if facts.years_late[project] > max(0, self.case.first_year - due):
            text = _then(text, Text("It would finish late, which lowers its value", "且无法按期完工，价值有所折减"))
        elif self.case.yearly and due - years + 1 >= self.case.first_year + self.case.periods:
            later = Text(f"It can start later and still be ready by {due:.0f}", f"以后开工仍可在 {due:.0f} 年投产")
            text = _then(text, later)
        return "budget", text

    def _standing(self, project: int) -> Text:
        if self.candidates.basis == "priority" or not self.candidates.cost[project]:
            return Text(f"rank {self.rank[project]}", f"排名第 {self.rank[project]}")
        ratio = self.candidates.benefit[project] / self.candidates.cost[project]
        if np.isnan(ratio):
            return Text("no benefit stated", "未填写效益")
        return Text(f"benefit {ratio:.3g} times cost", f"效益为投资的 {ratio:.3g} 倍")

    def _partners(self, project: int) -> list[int]:
        """Its own sub-works are no news, and a very large unit is named by its first projects."""
        return [one for one in self.facts.unit_of(project)[:100] if one != project and self.part_of[one] != project]


def _too_large(limit: Limit) -> Text:
    if limit.kind == "budget" and limit.year is not None:
        return Text(
            "It needs more in one year than any year open to it allows. If it takes longer, give its duration",
            "单年所需超过各可安排年度的额度；如工期更长，请填写工期",
        )
    return Text(f"It needs more than the whole {limit.name}", f"所需超过全部{limit.name.zh}")
