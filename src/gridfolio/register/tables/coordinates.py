"""Coordinates that a user gives, in whichever datum."""

import re
from collections.abc import Iterable

import polars as pl

from gridfolio.places.datums import Datum, to_wgs84
from gridfolio.register.notation.spelling import plain
from gridfolio.register.tables.layout import Heading
from gridfolio.settings.reading import ReadingSettings

# CGCS2000 differs from WGS84 by centimetres.
_DATUMS: dict[Datum, str] = {"bd09": "bd09|百度", "gcj02": "gcj|高德|火星|腾讯|国测局", "wgs84": "wgs|cgcs|gps"}


def in_wgs84(table: pl.DataFrame, headings: Iterable[Heading], settings: ReadingSettings) -> pl.DataFrame:
    """Coordinates converted from the datum that their headers name. Half a pair is none, and so is 0, 0."""
    words = plain("".join(heading.above + heading.text for heading in headings))
    datum = next((datum for datum, names in _DATUMS.items() if re.search(names, words)), settings.datum)
    north, east = to_wgs84(table["latitude"].to_numpy(), table["longitude"].to_numpy(), datum)
    pair = pl.col("latitude", "longitude")
    given = pl.all_horizontal(pair.is_not_nan()) & pl.any_horizontal(pair != 0)
    return table.with_columns(latitude=north, longitude=east).with_columns(pl.when(given).then(pair))
