"""Figures of the association network: its layers and its clusters."""

from collections.abc import Collection
from typing import Literal, get_args

import numpy as np
import polars as pl

from gridfolio.clusters import Clustering
from gridfolio.neighbours import Pairs
from gridfolio.neighbours.groups import Floats
from gridfolio.report.figures.arrangement import arrange
from gridfolio.report.figures.style import (
    AMBER,
    BLUE,
    GREY,
    INK,
    LIGHT_BLUE,
    PALETTE,
    Figure,
    Trace,
    axis,
    figure,
    histograms,
    literal,
    trace,
)
from gridfolio.report.labels import CODES, column
from gridfolio.result import Result
from gridfolio.settings.method import Mode
from gridfolio.text import Language, Text

LayerName = Literal["strategy", "geography", "semantics"]
LAYERS: tuple[LayerName, ...] = get_args(LayerName)
NETWORK_POINTS = 1000
_EDGES, _LAYER_EDGES = 2500, 600
_LABELLED_CLUSTERS = 20


def clustering_of(result: Result, mode: Mode) -> Clustering | None:
    """A network's clusters. Those that order the projects are numbered as in the tables."""
    return result.clustering if mode == result.settings.mode else result.clusterings.get(mode)


def network(
    result: Result,
    language: Language,
    mode: Mode | None = None,
    most: int = NETWORK_POINTS,
    ids: Collection[str] | None = None,
) -> Figure | None:
    """A fused network, by default the one that orders the projects, whole or among ``ids``. Points carry their id."""
    clustering = clustering_of(result, mode or result.settings.mode)
    if not clustering or not len((edges := clustering.network.edges).base):
        return None
    points = arrange(clustering, most, ids is None or result.register.projects["id"].is_in(list(ids)))
    if points.is_empty():
        return None
    lines = _lines(points, edges.pairs, edges.base + clustering.fusion_weight * edges.slope, edges.size, _EDGES)
    projects = result.register.projects[points["at"]].with_columns(points["cluster"])
    dots = _dots(points, 9) | {"hovertext": described(projects, result, language), "hoverinfo": "text"}
    dots["customdata"] = projects["id"].to_list()
    tops = points.drop_nulls("cluster").group_by("cluster").agg(pl.mean("x"), pl.max("y") + 0.5).sort("cluster")
    numbers, x, y = tops.head(_LABELLED_CLUSTERS)
    labels = trace("scatter", x, y, mode="text", text=numbers.to_list(), textposition="top center")
    return _drawing([lines, dots, labels | {"textfont": {"size": 11, "color": INK}}], 520)


def layers(result: Result) -> dict[LayerName, Figure]:
    """Each layer that has edges, with the projects where ``network`` draws them."""
    if not (result.layers and result.clustering):
        return {}
    points = arrange(result.clustering, NETWORK_POINTS)
    samples = {name: getattr(result.layers, name).sample for name in LAYERS}
    size, dots = len(result.projects), _dots(points, 4)
    return {
        name: _drawing([_lines(points, sample.pairs, sample.strengths, size, _LAYER_EDGES), dots], 220)
        for name, sample in samples.items()
        if len(sample.strengths)
    }


def _lines(points: pl.DataFrame, pairs: Pairs, strengths: Floats, size: int, most: int) -> Trace:
    """The edges among the points. Where they are too many to draw, each project's strongest."""
    point_of = np.full(size, -1)
    point_of[points["at"].to_numpy()] = np.arange(len(points))
    edges = pl.DataFrame({"one": point_of[pairs.first], "other": point_of[pairs.second], "strength": strengths})
    turn = pl.int_range(pl.len())
    ends = (
        edges.filter(pl.min_horizontal("one", "other") >= 0)
        .sort("strength", descending=True, maintain_order=True)
        .sort(pl.min_horizontal(turn.over("one"), turn.over("other")), maintain_order=True)
        .head(most)
        .select("one", "other", gap=len(points))
        .to_numpy()
        .ravel()
    )
    x, y = (np.append(points[name].to_numpy(), np.nan)[ends] for name in "xy")
    return trace("scatter", x, y, mode="lines", line={"color": "rgba(93, 107, 121, 0.25)", "width": 0.6})


def _dots(points: pl.DataFrame, size: float) -> Trace:
    size *= min(1, (300 / len(points)) ** 0.3)
    marker = {
        "color": cluster_colours(points["cluster"]),
        "size": [round(size * (1.5 if hub else 1), 1) for hub in points["hub"]],
        "opacity": 1,
        "line": {"width": 0.5, "color": "white"},
    }
    return trace("scatter", points["x"], points["y"], mode="markers", marker=marker)


def cluster_colours(clusters: pl.Series) -> list[str]:
    return [GREY if cluster is None else PALETTE[(cluster - 1) % len(PALETTE)] for cluster in clusters]


def _drawing(traces: list[Trace], height: int) -> Figure:
    hidden = {"visible": False}
    return figure(traces, height, showlegend=False, xaxis=hidden, yaxis=hidden | {"scaleanchor": "x"})


def described(projects: pl.DataFrame, result: Result, language: Language) -> list[str]:
    word, unit = column("cluster", result).label[language], result.register.cost_unit
    return [
        "<br>".join(
            filter(None, [literal(name), cost and unit.format(cost)[language], cluster and f"{word} {cluster}"])
        )
        for name, cost, cluster in projects.select("name", "cost", "cluster").iter_rows()
    ]


def layer_scaling(result: Result, language: Language) -> Figure | None:
    """The strengths of each layer's edges, before and after scaling."""
    found = {name: getattr(result.layers, name) for name in LAYERS} if result.layers else {}
    found = {name: layer for name, layer in found.items() if len(layer.sample.strengths)}
    panels = [
        (CODES["layer"][name][language] + stage[language], layer.scale(raw) if scaled else raw, colour)
        for stage, scaled, colour in (
            (Text(", as measured", "（原始值）"), False, LIGHT_BLUE),
            (Text(", scaled", "（归一化后）"), True, BLUE),
        )
        for name, layer in found.items()
        for raw in [layer.sample.strengths]
    ]
    return histograms(panels, len(found)) if panels else None


def fusion_search(result: Result, language: Language) -> Figure | None:
    """The loss (eq. 9) at each fusion weight tried, and the weight chosen."""
    traces = []
    for (mode, clustering), colour in zip(result.clusterings.items(), (BLUE, AMBER), strict=False):
        if len(clustering.clusters):
            weights, losses = clustering.search.select("fusion_weight", "loss")
            hover = [f"{weight:.2f}: {loss:,.4f}" for weight, loss in zip(weights, losses, strict=True)]
            sizes = [13 if weight == clustering.fusion_weight else 5 for weight in weights]
            traces.append(
                trace("scatter", weights, losses, hover, mode="lines+markers", name=CODES["mode"][mode][language])
                | {"line": {"color": colour}, "marker": {"size": sizes, "opacity": 1}}
            )
    across, up = (axis(column(name, result).label[language]) for name in ("fusion_weight", "loss"))
    return figure(traces, showlegend=True, xaxis=across, yaxis=up) if traces else None


def cluster_quality(result: Result, language: Language) -> Figure | None:
    """Each of the first clusters by its share of the modularity and its conductance, sized by its projects."""
    if len(clusters := result.clusters.head(NETWORK_POINTS)) < 2:
        return None
    word = column("cluster", result).label[language]
    hover = [f"{word} {number}<br>{literal(theme or '')}" for number, theme in clusters[["cluster", "theme"]].rows()]
    sizes = (4 + 22 * (clusters["projects"] / max(clusters["projects"])).sqrt()).round(1).to_list()
    marker = {"size": sizes, "color": cluster_colours(clusters["cluster"])}
    names = "modularity_contribution", "conductance"
    across, up = (axis(column(name, result).label[language]) for name in names)
    dots = trace("scatter", clusters[names[0]], clusters[names[1]], hover, mode="markers", marker=marker)
    return figure([dots], xaxis=across, yaxis=up)
