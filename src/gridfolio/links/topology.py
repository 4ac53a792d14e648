"""The map of the grid that a register draws by naming its stations: who is next to whom, and who is connected."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse import csgraph

from gridfolio.neighbours import Groups

WEBS = {"web": ["company"], "year_web": ["company", "year"], "day_web": ["company", "day"]}
"""The projects among which each kind of web is spun."""

_MOST_STATIONS, _BUSIEST_STATION = 6, 12


def with_vicinity(table: pl.DataFrame) -> pl.DataFrame:
    """A project's vicinity is its stations and those one line away.

    A project with no place takes the middle of the placed ones in its vicinity.
    """
    visits = table.select(
        "id", "company", "latitude", "longitude", station=pl.col("stations").list.head(_MOST_STATIONS)
    )
    visits = visits.explode("station").drop_nulls("station")
    modest = visits.filter(pl.len().over("company", "station") <= _BUSIEST_STATION)
    lines = modest.join(modest.select("id", other="station"), "id").select("company", "station", "other").unique()
    around = visits.select("id", "company", "station").join(lines, ["company", "station"])
    position = pl.col("latitude", "longitude")
    sites = visits.group_by("company", other="station").agg(position.median())
    around = around.join(sites, ["company", "other"]).unique(["id", "other"])
    found = around.group_by("id").agg(position.median().name.prefix("near_"), vicinity=pl.col("other").sort())
    return table.join(found, "id", "left", maintain_order="left").with_columns(
        pl.col("vicinity").fill_null([]),
        latitude=pl.coalesce("latitude", "near_latitude"),
        longitude=pl.coalesce("longitude", "near_longitude"),
    )


def with_webs(table: pl.DataFrame) -> pl.DataFrame:
    """A web holds the projects that a chain of shared names connects, such as relay work at the ends of new lines."""
    names = table.with_row_index("row").with_columns(key=pl.concat_list("stations", "mentions", "codes"))
    names = names.select("row", "key", "company", "year", "day").explode("key").drop_nulls("key").unique()
    names = names.filter(pl.len().over("company", "key") <= _BUSIEST_STATION)
    for web, among in WEBS.items():
        rows, keys = names.select("row", pl.struct("key", *among).rank("dense")).to_numpy().T
        members = Groups.of(rows, keys, len(table)).members
        both_sides = sparse.block_array([[None, members], [members.T, None]])
        labels = csgraph.connected_components(both_sides, directed=False)[1][: len(table)]
        table = table.with_columns(pl.Series(web, labels), pl.Series(f"{web}_size", np.bincount(labels)[labels]))
    return table.with_columns(day_webs=pl.col("day_web").n_unique().over("company", "day"))
