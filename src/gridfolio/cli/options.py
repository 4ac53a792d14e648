"""Options that mean the same wherever they apply, in groups that a command takes whole."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from gridfolio.cli.terminal import help_text, show_problems
from gridfolio.errors import InputError, Problem
from gridfolio.text import Language, Text, system_language

if TYPE_CHECKING:
    from gridfolio.settings import Settings

BAD_INPUT, NO_PLAN = 2, 3


def option(en: str, zh: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help_text(en, zh), metavar=metavar)


def argument(en: str, zh: str, metavar: str) -> Any:
    return typer.Argument(help=help_text(en, zh), metavar=metavar)


Out = Annotated[Path, option("Where results go.", "结果的保存位置。", "DIR")]
Lang = Annotated[Language | None, option("The language of results.", "结果的语言。")]
Scheduler = Annotated[
    str | None, option("Run batches on this Dask cluster.", "在此 Dask 集群上运行批量任务。", "ADDRESS")
]
WorkspaceFolder = Annotated[
    Path | None, option("Use this workspace's reviews and pins.", "沿用该工作区的审核意见和指定。", "DIR")
]
Links = Annotated[
    Path | None, option("Known links, or a reviewed plan.xlsx.", "已知关联表，或审核过的 plan.xlsx。", "FILE")
]
RESULTS = Path("results")


@dataclass(frozen=True)
class Reading:
    register: Annotated[list[Path], argument("The register: one file or several.", "项目库文件，可多个。", "REGISTER")]
    sheet: Annotated[list[str] | None, option("A sheet to read. Repeatable.", "要读取的工作表，可重复。", "NAME")] = (
        None
    )
    column: Annotated[
        list[str] | None,
        option("Read a field from this column. Repeatable.", "指定字段所在的列，可重复。", "FIELD=HEADER"),
    ] = None
    cost_unit: Annotated[
        str | None,
        option("The cost's unit, if the file omits it: $M, 万元.", "投资的单位（文件未注明时），如 万元。", "UNIT"),
    ] = None
    stations: Annotated[str | None, option("A table of station coordinates.", "厂站坐标表。", "FILE")] = None
    geocoder: Annotated[
        Literal["offline", "baidu"] | None,
        option("'baidu' sends places and station names to Baidu Maps.", "baidu 会把地点和站名发送给百度地图。"),
    ] = None
    settings: Annotated[Path | None, option("A TOML file of settings.", "TOML 格式的设置文件。", "FILE")] = None
    lang: Lang = None

    def chosen_settings(self, *groups: "Method | Budgeting") -> "Settings":
        """The settings file's, overridden by these options and those of other groups."""
        from gridfolio.inputs import settings_from

        settings = settings_from(self.settings)
        columns = settings.reading.columns | _pairs(self.column, "--column", "cost=Estimate")
        reading = _given(
            sheets=self.sheet, columns=columns, cost_unit=self.cost_unit, stations=self.stations, geocoder=self.geocoder
        )
        settings = settings.changed(_given(language=self.lang, reading=reading))
        for group in groups:
            settings = settings.changed(group.changes(settings))
        return settings


@dataclass(frozen=True)
class Method:
    strategy: Annotated[Path | None, option("The glossary of strategic terms.", "战略词表。", "FILE")] = None
    links: Links = None
    model: Annotated[Path | None, option("A link model from 'train'.", "由 train 得到的关联模型。", "FILE")] = None
    no_infer: Annotated[
        bool,
        option("Use only declared links and mandatory projects.", "只用已声明的关联和必建项目。", None, "--no-infer"),
    ] = False
    mode: Annotated[
        Literal["within", "cross"] | None, option("Cluster within or across categories.", "按同类或跨类划分项目群。")
    ] = None
    preset: Annotated[
        Literal["default", "paper"] | None, option("'paper' follows the published method.", "paper 表示按论文方法。")
    ] = None
    workspace: WorkspaceFolder = None
    scenario: Annotated[
        str | None,
        option("Start from this scenario of the workspace.", "沿用工作区中该方案的预算、权重和指定。", "NAME"),
    ] = None

    def changes(self, settings: "Settings") -> dict[str, Any]:
        if self.scenario and not self.workspace:
            raise InputError(Text("--scenario needs --workspace.", "--scenario 须与 --workspace 一起使用。"))
        saved = {}
        if self.workspace and self.scenario:
            from gridfolio.workbench.store import Workspace

            saved = Workspace(self.workspace).scenarios.get(self.scenario).record.changes
        return saved | _given(mode=self.mode, preset=self.preset, links={"infer": False} if self.no_infer else None)


@dataclass(frozen=True)
class Budgeting:
    budget: Annotated[
        list[str] | None,
        option(
            "An amount such as 4e9, 3bn or 5亿; or YEAR=AMOUNT, repeated. A bare number is in the cost column's unit.",
            "预算，如 50000 或 5亿；或重复给出 年份=金额。不带单位的数字按投资列的单位计。",
            "[YEAR=]AMOUNT",
        ),
    ] = None
    finish_in_horizon: Annotated[
        bool,
        option(
            "Fund only what finishes in the budgeted years.",
            "只安排预算期内能完工的项目。",
            None,
            "--finish-in-horizon",
        ),
    ] = False
    limit: Annotated[
        list[str] | None,
        option("Cap the total of a numeric column. Repeatable.", "某数值列的总量上限，可重复。", "COLUMN=MAX"),
    ] = None
    pin_in: Annotated[list[str] | None, option("Fund this project. Repeatable.", "指定入选，可重复。", "PROJECT")] = (
        None
    )
    pin_out: Annotated[list[str] | None, option("Leave it out. Repeatable.", "指定不入选，可重复。", "PROJECT")] = None
    gap: Annotated[
        float | None,
        option("Stop within this share of the best. Default 0.001.", "与最优值的允许差距，默认 0.001。", "G"),
    ] = None
    time_limit: Annotated[float | None, option("Seconds for the solver.", "求解时限（秒）。", "S")] = None

    def changes(self, settings: "Settings") -> dict[str, Any]:
        now = settings.portfolio
        if self != Budgeting() and not self.budget and now.budget is None:
            raise InputError(
                Text("Limits, pins and solver options need a --budget.", "限额、指定项目和求解选项须与 --budget 同用。")
            )
        portfolio = _given(
            budget=self._amounts(),
            finish_in_horizon=self.finish_in_horizon or None,
            limits=now.limits | _pairs(self.limit, "--limit", "crews=40"),
            pin_in=[*now.pin_in, *(self.pin_in or ())],
            pin_out=[*now.pin_out, *(self.pin_out or ())],
            gap=self.gap,
            time_limit=self.time_limit,
        )
        return {"portfolio": portfolio}

    def _amounts(self) -> str | dict[str, str] | None:
        if self.budget and len(self.budget) == 1 and "=" not in self.budget[0]:
            return self.budget[0]
        return _pairs(self.budget, "--budget", "2027=5e8") or None


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _pairs(typed: list[str] | None, name: str, example: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    problems = []
    for text in typed or ():
        key, _, value = (part.strip() for part in text.replace("＝", "=").partition("="))
        if not (key and value):
            problems.append(
                Text(f"{name} {text}: write it like {example}.", f"{name} {text}：应写成 {example} 的形式。")
            )
        elif pairs.setdefault(key, value) != value:
            problems.append(Text(f"{name} gives '{key}' twice.", f"{name} 重复给出了“{key}”。"))
    if problems:
        raise InputError(map(Problem, problems))
    return pairs


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Spread a command's option groups into the flat options that Typer reads, and turn bad input into exit 2."""
    parameters = inspect.signature(function).parameters.values()
    groups: dict[str, Any] = {one.name: one.annotation for one in parameters if is_dataclass(one.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [
        member.replace(kind=member.KEYWORD_ONLY)
        for one in parameters
        for member in (members[one.name].values() if one.name in groups else [one])
    ]

    @functools.wraps(function)
    def with_groups(**values: Any) -> None:
        language = values.get("lang")
        grouped = {name: group(**{key: values.pop(key) for key in members[name]}) for name, group in groups.items()}
        try:
            function(**grouped, **values)
        except InputError as error:
            show_problems(error.problems, language or error.language or system_language())
            raise typer.Exit(BAD_INPUT) from None

    with_groups.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    with_groups.__annotations__ = {one.name: one.annotation for one in flat}
    return with_groups
