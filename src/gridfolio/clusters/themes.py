"""What a cluster's projects have in common, in the register's own words."""

from collections.abc import Sequence

import polars as pl
from scipy import sparse


def themes(projects: pl.DataFrame, cluster: pl.Series, terms: sparse.csr_array, glossary: Sequence[str]) -> pl.Series:
    """For each cluster by number: the place, station, glossary terms and kind of work that half its projects share."""
    path = pl.when(pl.col("place_precision") != "province").then(pl.col("place").str.split(" / "))
    members = projects.with_columns(cluster, place=path.list.last(), area=path.list.get(1, null_on_oob=True))
    members = members.with_columns(size=pl.len().over("cluster"))
    project, term = terms.nonzero()
    named = members.select("cluster", "size")[project].with_columns(pl.Series("term", glossary, pl.String).gather(term))
    stations = members.select("cluster", "size", "stations").explode("stations")
    table = members.select(pl.col("cluster").drop_nulls().unique().sort())
    for rows, column, most in [
        *((members, column, 1) for column in ("place", "owner", "area", "region", "driver", "category")),
        (stations, "stations", 1),
        (named, "term", 2),
    ]:
        table = table.join(_commonest(rows, column, most), on="cluster", how="left", maintain_order="left")
    station = pl.col("stations").str.to_titlecase()
    parts = pl.coalesce("place", "owner", "area", "region"), station, pl.coalesce("term", "driver", "category")
    return table.select(theme=pl.concat_str(*parts, separator=" · ", ignore_nulls=True)).to_series()


def _commonest(rows: pl.DataFrame, column: str, most: int) -> pl.DataFrame:
    return (
        rows.drop_nulls(["cluster", column])
        .group_by("cluster", "size", column)
        .len()
        .filter(2 * pl.col("len") >= pl.col("size"), pl.col("len") > 1)
        .sort("len", column, descending=[True, False])
        .group_by("cluster")
        .agg(pl.col(column).head(most).str.join(" · "))
    )
