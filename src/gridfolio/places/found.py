"""What every way of placing a project returns."""

import polars as pl

FOUND = pl.Schema(
    {
        "place": pl.String(),
        "province": pl.String(),
        "latitude": pl.Float64(),
        "longitude": pl.Float64(),
        "place_source": pl.String(),
        "place_precision": pl.String(),
        "rivals": pl.List(pl.String),
    }
)
"""``rivals`` lists the places that the typed one could be, where it is ambiguous or lies outside its region."""

PATH = " / "
"""What joins the parts of a place's path, largest first."""
