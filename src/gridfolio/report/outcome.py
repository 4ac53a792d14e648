"""The outcome in words and a few figures, as the terminal, the workbook and the report all open with it."""

from dataclasses import dataclass

import polars as pl

from gridfolio.errors import Problem
from gridfolio.report.labels import Kind, column, value_label
from gridfolio.report.links import OPEN, duplicates
from gridfolio.result import Result
from gridfolio.text import Text, listed

_PROBLEMS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class KeyFigure:
    label: Text
    value: float
    kind: Kind


def counted(count: int, noun: str) -> str:
    """An English noun after its number."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def title(result: Result) -> Text:
    if result.portfolio:
        return Text("Investment plan", "项目投资方案")
    if result.evaluation:
        return Text("Project ranking", "项目排序结果")
    return (
        Text("Project clusters", "项目群划分结果") if result.clustering else Text("Project links", "项目关联识别结果")
    )


def source_files(result: Result) -> Text:
    return listed(dict.fromkeys(source.file for source in result.register.sources if source.file), 3)


def headlines(result: Result) -> list[Text]:
    """The outcome in a few sentences, the decision first."""
    return [line for line in (decision(result), worth(result), clusters_found(result), links_found(result)) if line]


def decision(result: Result) -> Text:
    plan, money, projects = result.portfolio, result.register.cost_unit.format, result.register.projects
    if plan is None:
        cost = money(float(projects["cost"].sum()))
        costing = Text(f" costing {cost}", f"，总投资 {cost.zh}") if projects["cost"].count() else Text("", "")
        done = Text("Ranked", "已排序") if result.evaluation else Text("Read", "已读取")
        return Text(
            f"{done} {counted(len(projects), 'project')}{costing}.", f"{done.zh} {len(projects):,} 个项目{costing.zh}。"
        )
    budget, spend, funded = money(plan.budget), money(plan.spend), int(plan.decisions["selected"].sum())
    if plan.conflict:
        return Text(
            f"No plan meets every demand within a budget of {budget}.",
            f"在 {budget.zh}预算内，没有方案能满足全部要求。",
        )
    if not plan.has_plan:
        return Text("The search stopped before it found a plan.", "搜索已停止，尚未找到可行方案。")
    years = "–".join(map(str, dict.fromkeys(plan.years[:1] + plan.years[-1:])))
    period, candidates = Text(years and f" in {years}", years and f"{years} 年"), len(projects.filter(OPEN))
    return Text(
        f"{funded:,} of {counted(candidates, 'project')} funded{period}, for {spend} of a {budget} budget.",
        f"{period.zh}从 {candidates:,} 个项目中安排 {funded:,} 个，投资 {spend.zh}（预算 {budget.zh}）。",
    )


def worth(result: Result) -> Text | None:
    """The plan's value and how near the best it is proven to be."""
    plan = result.portfolio
    if not plan or plan.gap is None or not plan.value:
        return None
    label, value = value_label(result), result.register.cost_unit.format(plan.value)
    proof = Text("proven the best possible", "已证明为最优")
    if plan.gap > 1e-9:
        gap = f"{max(plan.gap, 1e-4):.2%}"
        proof = Text(f"proven within {gap} of the best possible", f"已证明与最优值相差不超过 {gap}")
    return Text(f"{label} is {value}, {proof}.", f"{label.zh}为 {value.zh}，{proof.zh}。")


def clusters_found(result: Result) -> Text | None:
    if not result.clustering:
        return None
    if not (count := len(result.clustering.clusters)):
        return Text("No projects are associated, so each stands alone.", "项目之间没有关联，均为独立项目。")
    alone, share = result.clustering.projects["cluster"].null_count(), f"{result.standalone_share:.1%}"
    return Text(
        f"{counted(count, 'cluster')}, and {counted(alone, 'standalone project')} ({share}).",
        f"共划分出 {count:,} 个项目群，独立项目 {alone:,} 个（占 {share}）。",
    )


def links_found(result: Result) -> Text | None:
    binding, mandatory, suggested = len(result.linkages.binding), len(result.linkages.mandatory), _suggested(result)
    counts = [
        (binding, Text(counted(binding, "binding link"), f"生效关联 {binding:,} 条")),
        (suggested, Text(f"{counted(suggested, 'link')} to review", f"待审核关联 {suggested:,} 条")),
        (mandatory, Text(counted(mandatory, "mandatory project"), f"必建项目 {mandatory:,} 个")),
    ]
    if (found := listed(text for count, text in counts if count)).en:
        return Text(f"{found}.", f"{found.zh}。")
    return None if result.clustering else Text("No links and no mandatory projects.", "没有发现关联或必建项目。")


def _suggested(result: Result) -> int:
    return int((result.links["status"] == "suggested").sum())


def waste_avoided(result: Result) -> Text | None:
    if (twice := duplicates(result)).is_empty():
        return None
    cost = result.register.cost_unit.format(float(twice["cost"].sum()))
    return Text(
        f"Paying for duplicates, overlaps and alternatives as well would have wasted {cost} on "
        f"{counted(len(twice), 'project')}.",
        f"有 {len(twice):,} 个项目与其他项目重复、重叠或互为备选，若一并安排将多投入 {cost.zh}。",
    )


def key_figures(result: Result) -> list[KeyFigure]:
    """The figures behind the headlines, exactly. One that does not apply is left out."""
    projects, plan, clustering = result.projects, result.portfolio, result.clustering
    open_costs = projects.filter(OPEN)["planned_cost" if plan else "cost"]
    figures: list[tuple[Text | str, float | None, Kind]] = [
        (Text("Projects in the register", "项目库项目数"), len(projects), "count"),
        (Text("Their total cost", "项目库总投资"), _total(projects["cost"]), "money"),
        (Text("Neither built nor cancelled", "待安排项目数"), len(open_costs), "count"),
        ("asked", _total(open_costs) if plan else None, "money"),
        ("budget", plan.budget if plan else None, "money"),
    ]
    if plan and plan.has_plan:
        figures += [
            (Text("Projects funded", "安排项目数"), int(projects["selected"].sum()), "count"),
            ("spend", plan.spend, "money"),
            ("unspent", max(plan.budget - plan.spend, 0), "money"),
            (Text("Committed in later years", "以后年度投资"), _total(projects["later"]) or None, "money"),
            ("value", plan.value, "money"),
        ]
    if clustering:
        figures += [
            ("clusters", len(clustering.clusters), "count"),
            ("standalone_share", result.standalone_share, "fine_share"),
            ("modularity", clustering.quality.modularity if len(clustering.clusters) else None, "score"),
        ]
    figures += [
        (Text("Mandatory projects", "必建项目数"), len(result.linkages.mandatory), "count"),
        (Text("Binding links", "生效关联数"), len(result.linkages.binding), "count"),
        (Text("Cost of duplicates", "重复项目投资"), _total(duplicates(result)["cost"]), "money"),
    ]
    return [
        KeyFigure(column(label, result).label if isinstance(label, str) else label, value, kind)
        for label, value, kind in figures
        if value is not None
    ]


def _total(amounts: pl.Series) -> float | None:
    return float(amounts.sum()) if amounts.count() else None


def scoring_notes(result: Result) -> list[Problem]:
    """What the ranking rests on, and where its weights come from."""
    others = {*(result.portfolio.notes if result.portfolio else ()), *result.linkages.problems}
    return [note for note in result.notes if note not in others]


def attention(result: Result) -> list[Problem]:
    """What a reader must know before relying on the result, worst first."""
    left_out = {*result.linkages.problems[_PROBLEMS_SHOWN:]}
    left_out |= {note for note in scoring_notes(result) if note.severity == "note"}
    notes = [note for note in result.notes if note not in left_out]
    if result.evaluation and not result.portfolio:
        message = Text(
            "No budget was given, so nothing is funded yet. Add --budget to choose a portfolio.",
            "未给出预算，因此只排序、未安排项目。加上 --budget 即可优选项目组合。",
        )
        notes.append(Problem(message, "note"))
    if suggested := _suggested(result):
        message = Text(
            f"The workbook has {counted(suggested, 'suggested link')} to review. None binds the plan until confirmed.",
            f"有 {suggested:,} 条建议关联待审核，在工作簿中确认后才会生效。",
        )
        notes.append(Problem(message, "note"))
    inputs = (*result.register.problems, *result.linkages.problems[_PROBLEMS_SHOWN:])
    if warnings := sum(problem.severity == "warning" for problem in inputs):
        message = Text(
            f"The register has {counted(warnings, 'warning')}, listed with the workbook's input problems.",
            f"项目库有 {warnings:,} 处需要注意，详见工作簿的“输入问题”表。",
        )
        notes.append(Problem(message, "warning"))
    return sorted(notes, key=lambda note: ("error", "warning", "note").index(note.severity))
