"""The map: projects as points by longitude and latitude, with a few place names and no borders."""

from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from gridfolio.report.figures.networks import cluster_colours, described
from gridfolio.report.figures.style import BLUE, INK, Figure, Trace, axis, figure, literal, trace
from gridfolio.report.labels import CODES, column
from gridfolio.result import Result
from gridfolio.text import Language

MAP_POINTS = 4000
_SPREAD = 0.03
"""How far, as a share of the map, the projects of one town lie from its centre at most."""
_TOWN_DEGREES = 0.25
_NAMES = 14
_GOLDEN_ANGLE = 2.4


def project_map(
    result: Result, language: Language, most: int = MAP_POINTS, ids: Collection[str] | None = None
) -> Figure | None:
    """The ``most`` costliest placed projects, of all or of ``ids``. Points carry their project's id."""
    placed = result.projects.drop_nulls(["latitude", "longitude"])
    if placed.select("latitude", "longitude").n_unique() < 2:
        return None
    extent = float(np.ptp(placed.select("latitude", "longitude").to_numpy(), axis=0).max())
    if ids is not None and (placed := placed.filter(pl.col("id").is_in(list(ids)))).is_empty():
        return None
    placed = _spread(placed.sort("cost", "id", descending=[True, False], nulls_last=True).head(most), extent)
    area = (pl.col("cost") / pl.col("cost").max()).fill_nan(None).clip(0).fill_null(0)
    crowding = min(1, (500 / len(placed)) ** 0.4)
    placed = placed.with_columns(size=(crowding * (5 + 13 * area.sqrt())).round(1))
    groups: list[tuple[pl.DataFrame, str, Any]] = [(placed, "", cluster_colours(placed["cluster"]))]
    if result.portfolio and result.portfolio.has_plan:
        groups = [
            (placed.filter(selected=selected), CODES["selected"][selected][language], colour)
            for selected, colour in ((False, "#aab4be"), (True, BLUE))
        ]
    traces = [
        trace("scatter", part["x"], part["y"], described(part, result, language), mode="markers", name=name)
        | {"marker": {"size": part["size"].to_list(), "color": colour, "line": {"width": 0.5, "color": "white"}}}
        | {"customdata": part["id"].to_list()}
        for part, name, colour in groups
        if len(part)
    ]
    stretch = 1 / max(float(np.cos(np.radians(np.median(placed["latitude"].to_numpy())))), 0.1)
    east, north = (column(name, result).label[language] for name in ("longitude", "latitude"))
    drawn = figure(
        [*traces, _place_names(placed, extent)],
        560,
        showlegend=len(groups) > 1,
        xaxis=axis(east, fixedrange=False),
        yaxis=axis(north, fixedrange=False, scaleanchor="x", scaleratio=stretch),
    )
    drawn["layout"]["legend"]["itemsizing"] = "constant"
    return drawn


def _spread(placed: pl.DataFrame, extent: float) -> pl.DataFrame:
    """Projects placed only to a town share one point, so their ``x`` and ``y`` spiral out from it."""
    turn = pl.int_range(pl.len()).over("latitude", "longitude")
    rough = (pl.col("place_precision") != "site").fill_null(False)
    radius, angle = (
        min(_SPREAD * extent, _TOWN_DEGREES) * (turn / turn.max().clip(12)).sqrt() * rough,
        _GOLDEN_ANGLE * turn,
    )
    return placed.with_columns(
        x=pl.col("longitude") + radius * angle.cos(), y=pl.col("latitude") + radius * angle.sin()
    )


def _place_names(placed: pl.DataFrame, extent: float) -> Trace:
    """The places with most money, each above its points, but for those that would run into one already named."""
    places = (
        placed.drop_nulls("place")
        .group_by("place")
        .agg(pl.median("x"), y=pl.max("y") + 0.012 * extent, cost=pl.sum("cost"), projects=pl.len())
        .sort("cost", "projects", "place", descending=True)
    )
    named: list[tuple[str, float, float]] = []
    for name, x, y in places.select("place", "x", "y").head(10 * _NAMES).iter_rows():
        if len(named) < _NAMES and all(abs(x - a) > 0.3 * extent or abs(y - b) > 0.05 * extent for _, a, b in named):
            named.append((name, x, y))
    names = [literal(name.split(" / ")[-1], 24) for name, _, _ in named]
    look = {"textposition": "top center", "textfont": {"size": 11, "color": INK, "shadow": "auto"}, "showlegend": False}
    return trace("scatter", [one[1] for one in named], [one[2] for one in named], mode="text", text=names) | look
