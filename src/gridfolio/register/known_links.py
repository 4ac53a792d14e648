"""Links that the user declared or reviewed."""

from pathlib import Path

import polars as pl

from gridfolio.register.model import Register


def read_links(source: str | Path | pl.DataFrame, register: Register) -> pl.DataFrame:
    """Source, target, kind and status, with names resolved to ids."""
    table = source if isinstance(source, pl.DataFrame) else pl.read_csv(source, infer_schema=False)
    ids = dict(register.projects.select("name", "id").iter_rows())
    return table.select(pl.col("source", "target").cast(pl.String).replace(ids), "kind", status=pl.lit("declared"))
