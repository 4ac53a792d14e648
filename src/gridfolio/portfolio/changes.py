"""What differs between two plans, and what would differ if one decision went the other way."""

import threading
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from gridfolio.links.linkages import Linkages
from gridfolio.portfolio.case import UNFUNDED, Case, case_of, funded
from gridfolio.portfolio.conflict import conflict_in
from gridfolio.portfolio.formulation import Formulation
from gridfolio.portfolio.naming import find_projects
from gridfolio.portfolio.notes import conflict_notes
from gridfolio.portfolio.result import Conflict, Portfolio
from gridfolio.portfolio.solver.clock import Clock, stopping_on_interrupt
from gridfolio.portfolio.solver.incumbent import Incumbent
from gridfolio.portfolio.solver.program import IDLE, Ints
from gridfolio.portfolio.solver.search import Search
from gridfolio.portfolio.solving import Solution, prepared, seconds_for
from gridfolio.portfolio.tables import decisions_table
from gridfolio.register import Register
from gridfolio.settings.portfolio import PortfolioSettings
from gridfolio.text import Text

COMPARED = ("id", "name", "selected", "start_year", "planned_cost", "value")
INERTIA = 10
"""In the second plan a project changes only for a gain of this many times the gap, as a share of its own value.
Otherwise the answer would be lost among changes that make no difference."""


@dataclass(frozen=True)
class Explanation:
    """Why one project is funded or not, and the plan in which it is the other way round."""

    id: str
    name: str
    selected: bool
    changes: pl.DataFrame
    """From the plan to that other plan, as ``changes_between`` gives them. Empty if there is no other plan."""
    value_lost: float | None
    conflict: Conflict | None
    """What forbids the other plan."""
    sentences: tuple[Text, ...]
    """The whole answer in words."""


def changes_between(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """The projects whose ``change`` is ``in``, ``out`` or ``moved``, costliest first.

    Both tables have the ``COMPARED`` columns. A project that one of them lacks is not funded there.
    """
    old, new = (table.filter("selected").select(*COMPARED, funded=True) for table in (before, after))
    change = (
        pl.when(pl.col("funded").is_null())
        .then(pl.lit("in"))
        .when(pl.col("funded_after").is_null())
        .then(pl.lit("out"))
        .when(pl.col("start_year") != pl.col("start_year_after"))
        .then(pl.lit("moved"))
    )
    return (
        old.join(new, on="id", how="full", coalesce=True, suffix="_after")
        .select(
            "id",
            name=pl.coalesce("name_after", "name"),
            change=change,
            planned_cost=pl.coalesce("planned_cost_after", "planned_cost"),
            start_before="start_year",
            start_after="start_year_after",
            value_before=pl.col("value").fill_null(0),
            value_after=pl.col("value_after").fill_null(0),
        )
        .drop_nulls("change")
        .sort("change", -pl.col("planned_cost"), "id")
    )


def explain(
    register: Register,
    ranking: pl.DataFrame,
    linkages: Linkages,
    settings: PortfolioSettings,
    portfolio: Portfolio,
    project: str,
) -> Explanation:
    """Solve again with a project, named by id or name, pinned the other way."""
    projects = register.projects
    index = int(find_projects(projects, (project,))[0])
    before = portfolio.decisions.with_columns(name=projects["name"])
    row = before.row(index, named=True)
    answer = Explanation(
        row["id"], row["name"], row["selected"], changes_between(before, before), None, None, _why(row)
    )
    if row["planned_cost"] is None or not portfolio.has_plan:
        return answer

    pins = {name: set(find_projects(projects, getattr(settings, name))) - {index} for name in ("pin_in", "pin_out")}
    pins["pin_out" if row["selected"] else "pin_in"].add(index)
    flipped = settings.model_copy(update={name: tuple(projects["id"].gather(sorted(pins[name]))) for name in pins})
    case = case_of(register, ranking, linkages, flipped)
    clock = Clock(seconds_for(case), threading.Event())
    with stopping_on_interrupt(clock.stop):
        if isinstance(ready := prepared(case, clock), Solution):
            conflict = conflict_in(ready.case, clock) if ready.status == "infeasible" else None
            why_not = (
                conflict_notes(case, conflict) if conflict else [Text("No such plan was found.", "未找到这样的方案。")]
            )
            return replace(answer, conflict=conflict, sentences=(*answer.sentences, _suppose(row), *why_not))
        starts = (before["start_year"].fill_null(case.first_year) - case.first_year).to_numpy()
        schedule = _closest(*ready, np.where(before["selected"], starts, UNFUNDED), clock)
    after = decisions_table(case, schedule).cast({"start_year": pl.Int64}).with_columns(name=projects["name"])
    changes, lost = changes_between(before, after), portfolio.value - float(case.earned(*funded(schedule)).sum())
    sentences = *answer.sentences, _suppose(row), _outcome(case, changes.filter(pl.col("id") != row["id"]), lost)
    return replace(answer, changes=changes, value_lost=lost, sentences=sentences)


def _closest(formulation: Formulation, valid: Ints, schedule: Ints, clock: Clock) -> Ints:
    program, gap = formulation.program, formulation.windows.case.settings.gap
    start = formulation.nearest_plan(schedule)
    # Stated relative to staying unfunded, since an idle column has no value.
    stays = program.indicator(start) - (program.slot[start] == IDLE)[program.unit] * (program.slot != IDLE)
    inertia = min(INERTIA * gap, 0.05) * program.most(np.abs(program.value))[program.unit] * (program.slot != IDLE)
    best = Incumbent(replace(program, value=program.value + inertia * stays), gap / 10)
    if not best.offer(start):
        best.offer(valid)
    Search(best, clock).run(best.plan, nodes=0 if gap else None)
    return formulation.schedule(valid if best.plan is None else best.plan)


def _why(row: dict[str, object]) -> tuple[Text, Text]:
    state = Text("is funded", "已安排") if row["selected"] else Text("is not funded", "未安排")
    if row["start_year"] is not None:
        start, finish = row["start_year"], row["finish_year"]
        state = Text(
            f"is funded, to start in {start} and finish in {finish}", f"已安排，{start} 年开工，{finish} 年完工"
        )
    name, project = row["name"], row["id"]
    heading = Text(f"'{name}' ({project}) {state}.", f"“{name}”（{project}）{state.zh}。")
    return heading, Text(str(row["reason"]), str(row["reason_zh"]))


def _suppose(row: dict[str, object]) -> Text:
    return (
        Text("If it were left out:", "如不安排该项目：")
        if row["selected"]
        else Text("If it were funded:", "如安排该项目：")
    )


def counted(changes: pl.DataFrame) -> Text:
    came, left, moved = ((changes["change"] == change).sum() for change in ("in", "out", "moved"))
    return Text(
        f"{came:,} in, {left:,} out, {moved:,} moved", f"调入 {came:,} 个，调出 {left:,} 个，调整年份 {moved:,} 个"
    )


def _outcome(case: Case, others: pl.DataFrame, lost: float) -> Text:
    counts, amount = counted(others), case.unit.format(abs(lost))
    value = (
        Text("Benefit", "效益")
        if case.candidates.basis == "benefit"
        else Text("Priority-weighted spend", "优先级加权投资")
    )
    effect = Text(f"{value} would fall by {amount}.", f"{value.zh}将减少 {amount.zh}。")
    if lost <= 0:
        effect = Text(f"{value} would rise by {amount}.", f"{value.zh}将增加 {amount.zh}。")
    if abs(lost) <= 1e-9 * np.nansum(np.abs(case.candidates.value)):
        effect = Text("No value would be lost.", "总价值不变。")
    return Text(f"Of the other projects, {counts}. {effect}", f"其他项目{counts.zh}。{effect.zh}")
