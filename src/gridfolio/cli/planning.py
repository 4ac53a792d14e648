"""``plan``, ``clusters`` and ``links``: read, run the method, save, and say what came of it."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from gridfolio.cli.options import NO_PLAN, RESULTS, Budgeting, Method, Out, Reading
from gridfolio.cli.terminal import progress, show, show_problems
from gridfolio.text import Text

if TYPE_CHECKING:
    from gridfolio.inputs import Inputs
    from gridfolio.pipeline import Job
    from gridfolio.result import Result
    from gridfolio.settings import Settings


def plan(reading: Reading, budgeting: Budgeting, method: Method, out: Out = RESULTS) -> None:
    publish(compute("plan", reading, method, reading.chosen_settings(method, budgeting), out), out)


def clusters(reading: Reading, method: Method, out: Out = RESULTS) -> None:
    publish(compute("clusters", reading, method, reading.chosen_settings(method), out), out)


def links(reading: Reading, method: Method, out: Out = RESULTS) -> None:
    publish(compute("links", reading, method, reading.chosen_settings(method), out), out)


def compute(job: "Job", reading: Reading, method: Method, settings: "Settings", out: Path) -> "Result":
    """Run a job, showing its progress."""
    from gridfolio.pipeline import Watch, run

    with progress() as step:
        watch = Watch(step, language=settings.language)
        with watch.stage("register"):
            inputs, settings = gather(reading, method, settings, out)
        return run(job, inputs, settings, watch)


def gather(reading: Reading, method: Method, settings: "Settings", out: Path) -> tuple["Inputs", "Settings"]:
    """Read the inputs, with the decisions of a workspace and the reviews typed into the earlier workbook in ``out``."""
    from gridfolio.inputs import read_inputs
    from gridfolio.report import earlier_reviews

    inputs = read_inputs(reading.register, settings, method.strategy, method.links, method.model)
    if method.workspace:
        from gridfolio.workbench.store.applying import apply_workspace

        inputs, settings, unmatched = apply_workspace(method.workspace, inputs, settings, method.scenario)
        show_problems(unmatched, settings.language or inputs.register.language)
    return inputs.with_earlier_links(earlier_reviews(out, inputs.register)), settings


def publish(result: "Result", out: Path) -> None:
    """Save a result and show its outcome. Exits 3 if it has a budget and no plan."""
    from gridfolio.report import headlines, save

    language = result.language
    with progress() as step:
        step(Text("Writing the results", "保存结果")[language])
        written = save(result, out)
    for line in headlines(result):
        show(line[language], bold=True)
    show_problems(result.notes, language)
    if warnings := sum(problem.severity == "warning" for problem in result.register.problems):
        message = Text(
            f"Input warnings: {warnings:,}. The workbook and 'gridfolio check' list them.",
            f"输入数据有 {warnings:,} 处需要注意，详见工作簿或运行 gridfolio check。",
        )
        show(message[language])
    show(Text("Open: ", "请打开：")[language] + "  ".join(map(str, written)))
    if result.portfolio and not result.portfolio.has_plan:
        raise typer.Exit(NO_PLAN)
