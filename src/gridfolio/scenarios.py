"""Questions about a finished plan: why this project, what another budget would buy, and what differs from another."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from gridfolio import portfolio as selection
from gridfolio.errors import InputError, Problem
from gridfolio.inputs import File
from gridfolio.portfolio import Explanation, Portfolio, scenarios
from gridfolio.portfolio.case import Case, case_of
from gridfolio.portfolio.changes import COMPARED
from gridfolio.result import FORMAT, Result
from gridfolio.text import Text
from gridfolio.workers import executor

if TYPE_CHECKING:
    from gridfolio.scoring import Evaluation

SCALES = tuple(step / 10 for step in range(5, 16))
ROWS_IN_FLIGHT = 1_000_000
"""Each job carries its own copy of the projects, so a large register has few jobs out at a time."""


@dataclass(frozen=True)
class Comparison:
    changes: pl.DataFrame
    """``id``, ``name``, ``change`` (in, out or moved), ``planned_cost``, and ``start`` and ``value``, each with
    ``_before`` and ``_after``."""
    totals: pl.DataFrame
    """``projects``, ``spend`` and ``value`` of the first plan, and in a second row of the other."""


def explain(result: Result, project: str) -> Explanation:
    """Why a project, named by id or name, is funded or not. The plan is solved again with that decision reversed."""
    evaluation, portfolio = _planned(result)
    settings = result.settings.portfolio
    try:
        return selection.explain(result.register, evaluation.ranking, result.linkages, settings, portfolio, project)
    except InputError as error:
        raise InputError(error.problems, result.language) from None


def frontier(
    result: Result,
    scales: Sequence[float] = SCALES,
    runs: int = 0,
    *,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> Result:
    """The result with its frontier at these multiples of the budget, and with robustness from this many ``runs``.

    Each scenario is solved to the plan's own gap, on this machine's cores or on the Dask cluster at ``scheduler``.
    """
    evaluation, portfolio = _planned(result)
    settings = result.settings.changed({"portfolio": {"frontier": tuple(scales), "robustness_runs": runs}})
    case = case_of(result.register, evaluation.ranking, result.linkages, settings.portfolio)
    others = sorted(set(scales) - {1})

    def cases() -> Iterator[Case]:
        yield from (scenarios.with_budget_scaled(case, scale) for scale in others)
        yield from scenarios.varied(case, runs, evaluation.reweighed)

    outcomes = []
    with executor(scheduler) as jobs:
        for outcome in _solved(jobs, cases(), max(4, ROWS_IN_FLIGHT // len(case.candidates))):
            outcomes.append(outcome)
            if progress:
                count = f"{len(outcomes)}/{len(others) + runs}"
                progress(Text(f"Scenarios solved: {count}", f"已求解方案：{count}")[result.language])
    portfolio = scenarios.with_frontier(portfolio, case, dict(zip(others, outcomes, strict=False)))
    return replace(result, settings=settings, portfolio=scenarios.with_robustness(portfolio, outcomes[len(others) :]))


def compare(before: Result | pl.DataFrame | File, after: Result | pl.DataFrame | File) -> Comparison:
    """What came in, left or moved. Each plan is a result, its table of projects, or the folder that it was saved in."""
    tables = [_projects(plan) for plan in (before, after)]
    totals = [table.filter("selected").select(pl.len().alias("projects"), pl.sum("spend", "value")) for table in tables]
    return Comparison(selection.changes_between(*tables), pl.concat(totals))


def saved_summary(folder: File) -> dict[str, object]:
    """The ``summary.json`` of saved results, or of the results that a file such as ``plan.xlsx`` belongs to."""
    try:
        summary = json.loads((_folder(folder) / "summary.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        summary = None
    if not isinstance(summary, dict) or summary.get("format") != FORMAT:
        raise _no_results(folder)
    return summary


def _folder(place: File) -> Path:
    return Path(place).parent if Path(place).is_file() else Path(place)


def _no_results(folder: File) -> InputError:
    message = Text(
        "No results that this version can read are here. Name a folder that 'gridfolio plan --out' wrote.",
        "此处没有本版本可读取的结果。请指定 gridfolio plan --out 生成的文件夹。",
    )
    return InputError(Problem(message, file=str(folder)))


def _projects(plan: Result | pl.DataFrame | File) -> pl.DataFrame:
    file = None
    if isinstance(plan, Result):
        plan = plan.projects
    elif not isinstance(plan, pl.DataFrame):
        file = str(plan)
        saved_summary(file)
        try:
            plan = pl.read_parquet(_folder(file) / "tables" / "projects.parquet", glob=False)
        except (OSError, pl.exceptions.PolarsError):
            raise _no_results(file) from None
    if not {*COMPARED, "spend"} <= set(plan.columns):
        message = Text("This result has no plan. Make it with --budget.", "该结果未做优选，请加 --budget 重新生成。")
        raise InputError(Problem(message, file=file))
    return plan


def _planned(result: Result) -> tuple["Evaluation", Portfolio]:
    if result.evaluation is None or result.portfolio is None:
        raise InputError(
            Text("This needs a budget. Give --budget.", "此功能需要预算，请提供 --budget。"), result.language
        )
    return result.evaluation, result.portfolio


def _solved(jobs: Executor, cases: Iterable[Case], in_flight: int) -> Iterator[scenarios.Outcome | None]:
    waiting: deque[Future[scenarios.Outcome | None]] = deque()
    for case in cases:
        waiting.append(jobs.submit(scenarios.solved_in_full, case))
        if len(waiting) >= in_flight:
            yield waiting.popleft().result()
    yield from (job.result() for job in waiting)
