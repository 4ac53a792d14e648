"""``explain``, ``frontier`` and ``compare``: questions about a plan."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gridfolio.cli.options import NO_PLAN, RESULTS, Budgeting, Lang, Method, Out, Reading, Scheduler, argument, option
from gridfolio.cli.planning import compute, publish
from gridfolio.cli.terminal import harmless, progress, show, show_problems
from gridfolio.text import Language, Text, system_language

if TYPE_CHECKING:
    import polars as pl

    from gridfolio.result import Result

CHANGES = {"in": Text("in", "调入"), "out": Text("out", "调出"), "moved": Text("moved", "调整年份")}
CHANGE_HEADERS = (
    Text("Change", "变化"),
    Text("Id", "编号"),
    Text("Name", "名称"),
    Text("Cost", "投资"),
    Text("Start", "开工"),
)
PROJECTS, SPEND, VALUE = Text("Projects", "项目数"), Text("Spend", "投资"), Text("Value", "价值")
Top = Annotated[int, option("How many changes of each kind to list.", "每类变化列出的项目数。", "N")]


def explain(
    reading: Reading,
    project: Annotated[str, argument("The project's id or name.", "项目编号或名称。", "PROJECT")],
    budgeting: Budgeting,
    method: Method,
    out: Annotated[Path, option("The results whose reviews apply.", "沿用此处结果中的审核意见。", "DIR")] = RESULTS,
    top: Top = 20,
) -> None:
    from gridfolio import scenarios

    result = _plan_alone(reading, budgeting, method, out)
    language = result.language
    with progress() as step:
        step(Text("Solving again", "重新求解")[language])
        answer = scenarios.explain(result, project)
    for sentence in answer.sentences:
        show(sentence[language])
    _show_changes(answer.changes.filter(answer.changes["id"] != answer.id), top, language)
    if result.portfolio and not result.portfolio.has_plan:
        show_problems(result.portfolio.notes, language)
        raise typer.Exit(NO_PLAN)


def frontier(
    reading: Reading,
    budgeting: Budgeting,
    method: Method,
    scale: Annotated[
        list[float] | None,
        option("A multiple of the budget. Repeatable. Default 0.5 to 1.5.", "预算倍数，可重复。默认 0.5 至 1.5。", "X"),
    ] = None,
    runs: Annotated[
        int | None, option("Plans with varied costs and weights. Default 20.", "造价和权重扰动的次数，默认 20。", "N")
    ] = None,
    scheduler: Scheduler = None,
    out: Out = RESULTS,
) -> None:
    from gridfolio import scenarios
    from gridfolio.portfolio.scenarios import ROBUSTNESS_RUNS

    asked = reading.chosen_settings(method, budgeting).portfolio
    runs = next(count for count in (runs, asked.robustness_runs, ROBUSTNESS_RUNS) if count is not None)
    result = _plan_alone(reading, budgeting, method, out)
    with progress() as step:
        scales = scale or asked.frontier or scenarios.SCALES
        result = scenarios.frontier(result, scales, runs, scheduler=scheduler, progress=step)
    assert result.portfolio
    points = result.portfolio.frontier.select("scale", "budget", "projects", "spend", "value")
    headers = Text("Scale", "倍数"), Text("Budget", "预算"), PROJECTS, SPEND, VALUE
    _show_table(headers, ((f"{scale:.0%}", *rest) for scale, *rest in points.iter_rows()), result.language)
    publish(result, out)


def compare(
    before: Annotated[Path, argument("One plan's results.", "原方案的结果文件夹。", "BEFORE")],
    after: Annotated[Path, argument("Another's.", "新方案的结果文件夹。", "AFTER")],
    top: Top = 20,
    lang: Lang = None,
) -> None:
    from gridfolio import scenarios
    from gridfolio.portfolio.changes import counted

    language, comparison = lang or system_language(), scenarios.compare(before, after)
    rows = ((str(folder), *totals) for folder, totals in zip((before, after), comparison.totals.rows(), strict=True))
    _show_table((Text("Plan", "方案"), PROJECTS, SPEND, VALUE), rows, language)
    first, second = map(scenarios.saved_summary, (before, after))
    if any(first.get(key) != second.get(key) for key in ("basis", "cost_unit")):
        caution = Text(
            "The plans differ in their unit of money or their kind of value, so their totals do not compare.",
            "两个方案的金额单位或价值口径不同，合计数不可直接比较。",
        )
        show(caution[language])
    show(counted(comparison.changes)[language], bold=True)
    _show_changes(comparison.changes, top, language)


def _plan_alone(reading: Reading, budgeting: Budgeting, method: Method, out: Path) -> "Result":
    settings = reading.chosen_settings(method, budgeting)
    return compute(
        "plan", reading, method, settings.changed({"portfolio": {"frontier": (), "robustness_runs": 0}}), out
    )


def _show_changes(changes: "pl.DataFrame", top: int, language: Language) -> None:
    shown = changes.group_by("change", maintain_order=True).head(max(top, 0))
    rows = [
        (CHANGES[change][language], project, name, cost, " > ".join(str(year) for year in years if year))
        for change, project, name, cost, *years in shown.select(
            "change", "id", "name", "planned_cost", "start_before", "start_after"
        ).iter_rows()
    ]
    if rows:
        columns = len(CHANGE_HEADERS) if any(row[-1] for row in rows) else -1
        _show_table(CHANGE_HEADERS[:columns], (row[:columns] for row in rows), language)
    if rest := len(changes) - len(shown):
        show(
            Text(f"{rest:,} smaller ones are not listed. See --top.", f"另有 {rest:,} 个较小项目未列出，见 --top。")[
                language
            ]
        )


def _show_table(headers: Sequence[Text], rows: Iterable[Sequence[object]], language: Language) -> None:
    from rich.console import Console
    from rich.table import Table

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
        return "-" if value is None else harmless(str(value))

    table = Table(box=None, pad_edge=False)
    rows = list(rows)
    for place, header in enumerate(headers):
        is_text = any(isinstance(row[place], str) for row in rows)
        table.add_column(header[language], justify="left" if is_text else "right", overflow="fold", no_wrap=not is_text)
    for row in rows:
        table.add_row(*map(cell, row))
    Console(markup=False, emoji=False, highlight=False).print(table)
