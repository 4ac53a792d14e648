"""The command line: parse, call, show. Commands import what they need when they run, so that help is instant."""

import atexit
import gc
import io
import sys
from collections.abc import Callable

import typer

from gridfolio.cli import check, extract, planning, scenarios, serve, starting, train
from gridfolio.cli.options import command
from gridfolio.cli.terminal import help_text

app = typer.Typer(
    help=help_text(
        "Choose the best portfolio of power-grid projects within a budget.",
        "在预算内优选电网项目组合，并说明每项取舍的理由。",
    ),
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

_COMMANDS: list[tuple[Callable[..., None], str, str]] = [
    (starting.demo, "Write a made-up register and plan it.", "生成虚构的示例项目库并编制计划。"),
    (starting.template, "Write a blank register with every column explained.", "生成带字段说明的空白项目库。"),
    (check.check, "Show how a register is read, and what is wrong with it.", "查看项目库的读取情况和数据问题。"),
    (extract.extract, "Fill a register from feasibility studies.", "从可研报告和估算中提取项目库。"),
    (planning.clusters, "Find the clusters of projects that belong together.", "划分项目群。"),
    (planning.links, "Find linkages and mandatory projects.", "识别项目关联和必建项目。"),
    (
        planning.plan,
        "Link, cluster, rank and, given a budget, choose the best plan.",
        "识别关联、分群、排序，并在预算内优选。",
    ),
    (
        train.train,
        "Adapt the link model to your own declared and reviewed links.",
        "用已声明和已审核的关联训练关联模型。",
    ),
    (scenarios.explain, "Say why a project is funded or not, by solving again.", "重新求解，说明某项目取舍的原因。"),
    (scenarios.frontier, "Show what other budgets would buy.", "试算不同预算下的方案。"),
    (scenarios.compare, "Show what came in, left or moved between two plans.", "比较两个方案的调入、调出和年份变化。"),
    (serve.serve, "Open the workbench in the browser.", "在浏览器中打开工作台。"),
]
for function, en, zh in _COMMANDS:
    app.command(help=help_text(en, zh))(command(function))


def main() -> None:
    # Searching the libraries' objects for garbage, as they load and again at the end, takes a tenth of a small run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A GBK or Western console lacks some characters of some names.
            stream.reconfigure(errors="replace")
    app(prog_name="gridfolio")
