"""The commands' jobs as functions."""

from typing import TypedDict, Unpack

from gridfolio.inputs import File, LinksLike, RegisterLike, SettingsLike, read_inputs, settings_from
from gridfolio.pipeline import Job, Watch, run
from gridfolio.result import Result
from gridfolio.settings import Settings
from gridfolio.settings.portfolio import Amounts


class Options(TypedDict, total=False):
    sheet: str
    """The register's sheet, where the workbook has several that could be."""
    strategy: File
    """A glossary file. By default, the built-in glossary of the register's language."""
    links: LinksLike
    """Known links: a table or file of ``source``, ``target`` and ``kind``, or a reviewed ``plan.xlsx``."""
    model: File
    """A link model from ``gridfolio train``. By default, the shipped one."""
    watch: Watch


def plan(
    register: RegisterLike, budget: Amounts | None = None, *, settings: SettingsLike = None, **options: Unpack[Options]
) -> Result:
    """Link, cluster, score and rank a register's projects and, given a budget, choose the best portfolio.

    ``register`` is a path, several paths, or a Polars or pandas table. ``budget`` is one amount, such as ``4e9`` or
    ``"5亿"``, or one for each year. Bad input raises ``InputError``. Demands that no plan can meet give a result
    whose ``portfolio.has_plan`` is false.
    """
    chosen = settings_from(settings)
    return _run(
        "plan", register, chosen if budget is None else chosen.changed({"portfolio": {"budget": budget}}), options
    )


def find_clusters(register: RegisterLike, *, settings: SettingsLike = None, **options: Unpack[Options]) -> Result:
    """Build the association network of ``settings.mode`` and its clusters, with declared links only."""
    return _run("clusters", register, settings_from(settings), options)


def find_links(register: RegisterLike, *, settings: SettingsLike = None, **options: Unpack[Options]) -> Result:
    """Find the linkages and the mandatory projects."""
    return _run("links", register, settings_from(settings), options)


def _run(job: Job, register: RegisterLike, settings: Settings, options: Options) -> Result:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if sheet := options.get("sheet"):
        settings = settings.changed({"reading": {"sheets": [sheet]}})
    watch = options.get("watch") or Watch()
    watch.language = settings.language
    with watch.stage("register"):
        inputs = read_inputs(register, settings, options.get("strategy"), options.get("links"), options.get("model"))
    return run(job, inputs, settings, watch)
