"""Showing progress, text and problems on a terminal."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import typer

from gridfolio.errors import Problem
from gridfolio.text import Language, Text, system_language

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SEVERITIES = {
    "error": (Text("Error", "错误"), "red"),
    "warning": (Text("Warning", "注意"), "yellow"),
    "note": (Text("Note", "说明"), "cyan"),
}


def help_text(en: str, zh: str) -> str:
    return Text(en, zh)[system_language()]


def harmless(text: str) -> str:
    """Without the control characters by which a project's name could drive the terminal."""
    return _CONTROL.sub(" ", text)


def show(line: str = "", *, bold: bool = False) -> None:
    typer.secho(harmless(line), bold=bold or None)


def show_problems(problems: Iterable[Problem], language: Language) -> None:
    for problem in problems:
        label, colour = _SEVERITIES[problem.severity]
        heading = typer.style(label[language] + Text(": ", "：")[language], fg=colour)
        typer.echo(heading + harmless(problem.describe(language)), err=True)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A function that shows the current step: beside a spinner on a terminal, and as lines in a log."""
    if not sys.stderr.isatty():
        yield lambda step: typer.echo(harmless(step) + " ...", err=True)
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn("line"), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("")
        yield lambda step: display.update(task, description=harmless(step))
