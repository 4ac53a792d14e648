"""The method, step by step: linkages, networks, clusters, scores, and the portfolio.

Each stage imports its libraries when it runs, so that a command pays only for the stages that it needs.
"""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import polars as pl

from gridfolio.errors import InputError
from gridfolio.inputs import Inputs
from gridfolio.result import Result
from gridfolio.settings import Settings
from gridfolio.settings.method import Mode
from gridfolio.text import Language, Text, system_language

Job = Literal["links", "clusters", "plan"]

_STAGES = {
    "register": Text("Reading the register", "读取项目库"),
    "links": Text("Finding linkages", "识别项目关联"),
    "network": Text("Building the {} network", "构建{}关联网络"),
    "clusters": Text("Finding {} clusters", "划分{}项目群"),
    "scoring": Text("Scoring", "评价打分"),
    "portfolio": Text("Choosing the portfolio", "优选项目组合"),
}
_MODES = {"within": Text("within-category", "同类"), "cross": Text("cross-category", "跨类")}


@dataclass
class Watch:
    """How a caller follows a run."""

    progress: Callable[[str], None] | None = None
    """Told of each step, in the result's language. To cancel the run, raise an exception in it."""
    stop: threading.Event | None = None
    """Once set, the solver returns the best plan that it has."""
    improved: Callable[[Result], None] | None = None
    """Given each better valid plan as the solver finds it."""
    language: Language | None = None
    seconds: dict[str, float] = field(default_factory=dict)

    def tell(self, message: Text) -> None:
        if self.progress:
            self.progress(message[self.language or system_language()])

    @contextmanager
    def stage(self, name: str, mode: Mode = "within") -> Iterator[None]:
        self.tell(Text(_STAGES[name].en.format(_MODES[mode].en), _STAGES[name].zh.format(_MODES[mode].zh)))
        start = time.perf_counter()
        try:
            yield
        except InputError as error:
            error.language = self.language or error.language
            raise
        self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - start


def run(job: Job, inputs: Inputs, settings: Settings, watch: Watch, earlier: Result | None = None) -> Result:
    """Run the stages that a job needs. Any that ``earlier`` ran on the same inputs and settings is kept."""
    watch.language = settings.language or inputs.register.language
    if job == "clusters":
        settings = settings.changed({"links": {"infer": False}})
    if earlier and not (earlier.register is inputs.register and earlier.inputs.glossary == inputs.glossary):
        earlier = None

    result = _link(inputs, settings, watch, earlier)
    if job == "links":
        return result
    result = _cluster(result, ("within", "cross") if job == "plan" else (settings.mode,), watch, earlier)
    if job == "clusters":
        return result
    result = _score(result, watch, earlier)
    return result if settings.portfolio.budget is None else _select(result, watch)


def replan(earlier: Result, changes: Mapping[str, Any], watch: Watch | None = None) -> Result:
    """Plan again with changed settings, such as ``{"portfolio": {"budget": 5e8}}``. Only what they touch is redone."""
    return run("plan", earlier.inputs, earlier.settings.changed(changes), watch or Watch(), earlier)


def _link(inputs: Inputs, settings: Settings, watch: Watch, earlier: Result | None) -> Result:
    from gridfolio.links import find_linkages

    if earlier and earlier.inputs is inputs and earlier.settings.links == settings.links:
        return Result(inputs, settings, earlier.linkages, seconds=watch.seconds)
    with watch.stage("links"):
        linkages = find_linkages(inputs.register, inputs.known_links, settings.links, inputs.model)
    return Result(inputs, settings, linkages, seconds=watch.seconds)


def _cluster(result: Result, modes: tuple[Mode, ...], watch: Watch, earlier: Result | None) -> Result:
    from gridfolio.clusters import find_clusters
    from gridfolio.neighbours import Pairs
    from gridfolio.network import Layers, fuse

    inputs, settings = result.inputs, result.settings
    layers = Layers(inputs.register.projects, inputs.terms, inputs.glossary.weights, settings.network)
    clusterings = {}
    if earlier and earlier.layers and earlier.settings.network == settings.network:
        layers = earlier.layers
        if earlier.settings.clusters == settings.clusters and _coexisting(earlier).equals(_coexisting(result)):
            clusterings = dict(earlier.clusterings)
    coexisting = Pairs(*_coexisting(result).to_numpy().T)
    for mode in modes:
        if mode not in clusterings:
            with watch.stage("network", mode):
                network = fuse(layers, mode)
            with watch.stage("clusters", mode):
                clusterings[mode] = find_clusters(network, coexisting, settings.clusters)
    return replace(result, layers=layers, clusterings=clusterings)


def _coexisting(result: Result) -> pl.DataFrame:
    """The rows of each pair of projects that coexistence binds."""
    ids = result.register.projects["id"]
    bonds = result.linkages.binding.filter(kind="coexists")
    return pl.DataFrame({end: ids.search_sorted(bonds[end]) for end in ("source", "target")}).sort(pl.all())


def _score(result: Result, watch: Watch, earlier: Result | None) -> Result:
    from gridfolio.scoring import evaluate

    inputs, settings = result.inputs, result.settings
    clustering = result.clusterings[settings.mode]
    same_clusters = earlier and earlier.clusterings.get(earlier.settings.mode) is clustering
    if earlier and earlier.evaluation and same_clusters and earlier.settings.scoring == settings.scoring:
        return replace(result, evaluation=earlier.evaluation)
    with watch.stage("scoring"):
        evaluation = evaluate(inputs.register, inputs.terms, inputs.glossary, clustering, settings.scoring)
    return replace(result, evaluation=evaluation)


def _select(result: Result, watch: Watch) -> Result:
    from gridfolio.portfolio import select

    assert result.evaluation
    improved = watch.improved
    with watch.stage("portfolio"):
        portfolio = select(
            result.register,
            result.evaluation.ranking,
            result.linkages,
            result.settings.portfolio,
            progress=watch.tell,
            stop=watch.stop,
            improved=(lambda portfolio: improved(replace(result, portfolio=portfolio))) if improved else None,
            reweigh=result.evaluation.reweighed,
        )
    return replace(result, portfolio=portfolio)
