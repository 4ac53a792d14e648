"""Nothing inferred may make a plan impossible: the weakest inferences are set aside until one exists."""

from dataclasses import replace

import numpy as np
import polars as pl

from gridfolio.portfolio.case import UNFUNDED, Case
from gridfolio.portfolio.feasibility import Verdict, any_plan, reach
from gridfolio.portfolio.formulation import formulate
from gridfolio.portfolio.rules import DEMANDS, INFERRED, components, of_kind, pairs
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.solver.draft import Draft
from gridfolio.portfolio.solver.program import IDLE, Ints
from gridfolio.portfolio.windows import Windows

MOST_TRIALS = 60
TRIAL_SECONDS = 3
"""For packing so tight that the solver can neither find a plan nor rule one out. The rules on trial then yield."""


def made_possible(case: Case, clock: Clock) -> tuple[Case, Verdict]:
    """The case less the inferences that cannot hold, with a schedule. Failing that, its declared rules alone."""
    declared = case.with_rules(case.rules.filter(~INFERRED))
    if len(declared.rules) == len(case.rules):
        return case, any_plan(case, clock)
    if (verdict := _trial(case, case.rules, clock)).schedule is not None:
        return case, verdict
    if (verdict := any_plan(declared, clock)).schedule is None:
        return declared, verdict

    kept = _consistent(case)
    suspects = _strongest_first(case, kept.filter(INFERRED))
    # When money is short, a mandatory class yields before a link: a station is no use without its lines.
    links = suspects.filter(~of_kind("mandatory", "under_way"))
    rules, schedule = _tolerated(case, declared.rules, links, verdict.schedule, clock)
    rules, schedule = _affordable(case, rules, suspects.filter(of_kind("mandatory")), schedule, clock)
    rules, schedule = _tolerated(case, rules, suspects.filter(of_kind("under_way")), schedule, clock)
    set_aside = pl.concat([case.set_aside, case.rules.join(rules, "number", "anti")]).sort("number")
    return replace(case, rules=rules.sort("number"), set_aside=set_aside), Verdict(schedule, impossible=False)


def _trial(case: Case, rules: pl.DataFrame, clock: Clock) -> Verdict:
    return any_plan(case.with_rules(rules), Clock(min(TRIAL_SECONDS, clock.left), clock.stop))


def _strongest_first(case: Case, rules: pl.DataFrame) -> pl.DataFrame:
    priority = pl.lit(pl.Series(case.candidates.priority)).gather(pl.col("project"))
    return rules.sort(-pl.col("confidence"), -priority, "number")


def _consistent(case: Case) -> pl.DataFrame:
    """The rules, less the weakest in each web of linked projects that could not be planned even if it were alone.

    Such webs take their inferences back one at a time, all of them at once.
    """
    web = components(
        len(case.candidates), *pairs(case.rules, "coexists", "precedes", "excludes", "cluster", *DEMANDS)[1:]
    )

    def failing(rules: pl.DataFrame, among: Ints) -> pl.Expr:
        windows = Windows(case.with_rules(rules), np.isin(web, among))
        return pl.col("web").is_in(web[windows.stuck[windows.unit] & windows.among].tolist()).fill_null(False)

    rules = case.rules.with_columns(web=pl.lit(pl.Series(web)).gather(pl.col("project")))
    doubted = INFERRED & failing(rules, web[reach(case)])
    suspects = _strongest_first(case, rules.filter(doubted)).with_columns(turn=pl.int_range(pl.len()).over("web"))
    kept = rules.filter(~doubted)
    for turn in range(min(MOST_TRIALS, len(suspects))):
        next_in_line = suspects.filter(turn=turn).drop("turn")
        if next_in_line.is_empty():
            break
        webs = next_in_line["web"]
        local = kept.filter(pl.col("web").is_in(webs.implode()) | pl.col("web").is_null())
        kept = pl.concat([kept, next_in_line.filter(~failing(pl.concat([local, next_in_line]), webs.to_numpy()))])
    return pl.concat([kept, suspects.filter(pl.col("turn") >= MOST_TRIALS).drop("turn")]).drop("web")


def _tolerated(
    case: Case, rules: pl.DataFrame, suspects: pl.DataFrame, schedule: Ints, clock: Clock
) -> tuple[pl.DataFrame, Ints]:
    """Add the suspects that a plan can keep, strongest first, halving each batch that fails."""
    reached = reach(case.with_rules(pl.concat([rules, suspects])))
    touches = (
        pl.Series(reached[suspects["project"]])
        | suspects["others"].list.eval(pl.lit(pl.Series(reached)).gather(pl.element())).list.any()
    )
    rules, batches = pl.concat([rules, suspects.filter(~touches)]), [suspects.filter(touches)]
    trials = 0
    while batches:
        batch = batches.pop()
        if batch.is_empty():
            continue
        trials += 1
        if (found := _trial(case, pl.concat([rules, batch]), clock).schedule) is not None:
            rules, schedule = pl.concat([rules, batch]), found
        elif len(batch) > 1 and trials < MOST_TRIALS:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
    return rules, schedule


def _affordable(
    case: Case, rules: pl.DataFrame, demands: pl.DataFrame, schedule: Ints, clock: Clock
) -> tuple[pl.DataFrame, Ints]:
    """Add the longest run of demands that a plan can keep, and then each later one that still fits."""
    kept, too_many = 0, len(demands) + 1
    while too_many - kept > 1:
        count = len(demands) if too_many > len(demands) else (kept + too_many) // 2
        if (found := _trial(case, pl.concat([rules, demands[:count]]), clock).schedule) is None:
            too_many = count
        else:
            kept, schedule = count, found
    rules, later = pl.concat([rules, demands[:kept]]), demands[kept:]
    if later.is_empty():
        return rules, schedule

    formulation = formulate(Windows(case.with_rules(rules), reach(case.with_rules(pl.concat([rules, later])))))
    program, windows = formulation.program, formulation.windows
    draft = Draft(program, formulation.nearest_plan(schedule), program.value, program.value)
    position = dict(zip(formulation.units.tolist(), range(program.units), strict=True))
    wanted = later.select(pl.concat_list("project", "others")).to_series().to_list()
    for projects in wanted:
        units = [position[unit] for unit in windows.unit[projects].tolist() if unit in position]
        columns = (column for unit in units for column in range(program.first[unit] + 1, program.first[unit + 1]))
        if (program.slot[draft.plan[units]] == IDLE).all():
            any(draft.add(column) for column in columns)
    if not program.violated(draft.plan).size:
        schedule = formulation.schedule(draft.plan)
    return pl.concat([rules, later.filter([(schedule[projects] != UNFUNDED).any() for projects in wanted])]), schedule
