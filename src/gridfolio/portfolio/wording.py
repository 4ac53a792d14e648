"""Rules as sentences."""

import polars as pl

from gridfolio.portfolio.case import Case
from gridfolio.portfolio.result import RULES
from gridfolio.portfolio.rules import LINKS, NONE, Rule, Rules
from gridfolio.text import Text, listed


def quoted(case: Case, projects: list[int], most: int = 3) -> Text:
    names = case.candidates.names
    shown = [Text(f"'{names[project]}'", f"“{names[project]}”") for project in projects[:most]]
    return shown[0] if len(projects) == 1 else listed([*shown, *[Text("", "")] * (len(projects) - most)], most)


def described(case: Case, rules: Rules) -> pl.DataFrame:
    """Rules as a ``RULES`` table."""
    ids, rows = case.candidates.ids, []
    for rule in rules:
        ends = [None if rule.project == NONE else ids[rule.project], None]
        if rule.kind in LINKS:
            ends = [ids[rule.others[0]], ends[0]]
        sentence = _sentence(case, rule)
        rows.append((rule.kind, *ends, rule.confidence, sentence.en, sentence.zh))
    return pl.DataFrame(rows, RULES, orient="row")


def _sentence(case: Case, rule: Rule) -> Text:
    kind, project = rule.kind, rule.project
    if rule.limit != NONE:
        limit = case.limits[rule.limit]
        bound = limit.format(limit.bound, case.unit)
        return Text(f"The {limit.name} is {bound}.", f"{limit.name.zh}为 {bound.zh}。")
    if project == NONE:
        last = case.budgets[-1].year
        return Text(f"Every project must finish by {last}.", f"所有项目须在 {last} 年及以前完工。")
    name, others = quoted(case, [project]), quoted(case, rule.others)
    match kind:
        case "pin_in" | "committed" | "mandatory":
            return _demand(case, kind, project, rule.others)
        case "precedes":
            choice = Text("one of ", "之一") if len(rule.others) > 1 else Text("", "")
            return Text(f"{name} needs {choice}{others} first.", f"{name.zh}须以{others.zh}{choice.zh}为前置项目。")
        case "excludes" if case.candidates.built[rule.others[0]]:
            return Text(f"{name} is ruled out by {others}, which is built.", f"{name.zh}与已建成的{others.zh}互斥。")
        case "deadline":
            year, years = int(case.candidates.deadline[project]), case.duration[project]
            return Text(
                f"{name} must finish by {year}, after {years} year{'s' * (int(years) > 1)} of work.",
                f"{name.zh}工期 {years} 年，须在 {year} 年及以前完工。",
            )
    return {
        "coexists": Text(f"{name} and {others} go together.", f"{name.zh}与{others.zh}须同步建设。"),
        "excludes": Text(f"{name} and {others} exclude each other.", f"{name.zh}与{others.zh}互斥。"),
        "cluster": Text(f"{name} is funded whole with {others}.", f"{name.zh}须与{others.zh}整群安排。"),
        "pin_out": Text(f"{name} is pinned out.", f"{name.zh}已指定不入选。"),
        "cancelled": Text(f"{name} is cancelled.", f"{name.zh}已取消。"),
        "no_cost": Text(f"{name} has no cost, so it cannot be funded.", f"{name.zh}缺少投资额，无法安排。"),
        "under_way": Text(f"{name} is under way and goes on without a pause.", f"{name.zh}为续建项目，应连续施工。"),
        "not_ready": Text(
            f"{name} is not ready to start in {case.first_year}.", f"{name.zh}在 {case.first_year} 年不具备开工条件。"
        ),
    }[kind]


def _demand(case: Case, kind: str, project: int, duplicates: list[int]) -> Text:
    state = {
        "pin_in": Text("pinned in", "已指定入选"),
        "committed": Text("committed", "为续建项目"),
        "mandatory": Text("mandatory", "为必建项目"),
    }[kind]
    name = quoted(case, [project])
    en, zh = f"{name} is {state}", f"{name.zh}{state.zh}"
    if case.candidates.fundable[project]:
        cost = case.unit.format(case.candidates.cost[project])
        en, zh = f"{en} and needs {cost}", f"{zh}，需投资 {cost.zh}"
    if duplicates:
        others = quoted(case, duplicates)
        en, zh = f"{en}, unless its duplicate {others} is funded", f"{zh}（可由重复项目{others.zh}替代）"
    return Text(f"{en}.", f"{zh}。")
