"""Each project's place, from the best evidence that there is."""

import numpy as np
import polars as pl

from gridfolio.places.china import place_in_china
from gridfolio.places.datums import distance_km
from gridfolio.places.found import PATH
from gridfolio.places.gazetteer import table
from gridfolio.places.world import place_in_world

_CLUES = (
    "name",
    "region",
    "place",
    "owner",
    "parent",
    "from_station",
    "to_station",
    "stations",
    "latitude",
    "longitude",
)
_GEOCODED_WITHIN_KM = {"county": 100, "prefecture": 250, "province": 100}
"""How far Baidu's point may lie from the seat found offline or, for a province, from the nearest seat in it."""


def place_projects(
    projects: pl.DataFrame, stations: pl.DataFrame | None = None, baidu_cache: str | None = None
) -> pl.DataFrame:
    """One row of ``found.FOUND`` for each project, in order.

    ``projects`` has name, region, place, owner, parent (a name), from_station, to_station, stations (keys), and
    latitude and longitude in WGS84. ``stations`` has key, latitude and longitude. With ``baidu_cache``, Baidu is asked.
    """
    projects = projects.select(_CLUES).with_row_index("position")
    is_chinese = pl.any_horizontal(pl.col("name", "place", "region").str.contains(r"\p{Han}")).fill_null(False)
    parts = [
        find(part.drop("position")).with_columns(part["position"])
        for find, part in (
            (place_in_china, projects.filter(is_chinese)),
            (place_in_world, projects.filter(~is_chinese)),
        )
        if len(part)
    ]
    found = pl.concat(parts).sort("position").drop("position")
    if stations is not None:
        found = _overridden(found, _at_stations(projects, stations), "station table")
    found = _overridden(found, projects, "coordinates")
    if baidu_cache is not None:
        found = _geocoded(found, projects.with_columns(chinese=is_chinese), baidu_cache)
    return found.with_columns(rivals=pl.when(pl.col("place_precision").ne_missing("site")).then("rivals"))


def _overridden(found: pl.DataFrame, points: pl.DataFrame, source: str) -> pl.DataFrame:
    given = points["latitude"].is_not_null() & points["longitude"].is_not_null()
    precision = points.get_column("precision", default=pl.Series(["site"] * len(points)))
    better = {"latitude": points["latitude"], "longitude": points["longitude"], "place_precision": precision}
    return found.with_columns(
        pl.when(given).then(value).otherwise(column).alias(column)
        for column, value in (better | {"place_source": pl.lit(source)}).items()
    )


def _at_stations(projects: pl.DataFrame, stations: pl.DataFrame) -> pl.DataFrame:
    """The middle of the user's stations that each project names."""
    named = projects.select("position", key="stations").explode("key").join(stations, on="key")
    middles = named.group_by("position").agg(pl.col("latitude", "longitude").sort().mean())
    return projects.select("position").join(middles, on="position", how="left", maintain_order="left")


def _geocoded(found: pl.DataFrame, projects: pl.DataFrame, cache: str) -> pl.DataFrame:
    """Ask Baidu for the typed place, else the first station, inside the division found offline."""
    from gridfolio.places.baidu import Baidu

    addresses = [
        _address(row["place"], typed, keys) if chinese and row["place_precision"] != "site" else None
        for row, (typed, keys, chinese) in zip(
            found.iter_rows(named=True), projects.select("place", "stations", "chinese").iter_rows(), strict=True
        )
    ]
    answers = Baidu.from_environment(cache).locate(filter(None, addresses))
    fineness = [None, "province", "prefecture", "county", "site"].index
    points = []
    for row, address in zip(found.iter_rows(named=True), addresses, strict=True):
        point = answers[address] if address else None
        finer = point and fineness(point.precision) > max(fineness("province"), fineness(row["place_precision"]))
        usable = point and finer and _is_near(point.latitude, point.longitude, row)
        points.append((point.latitude, point.longitude, point.precision) if point and usable else (None, None, None))
    schema = {"latitude": pl.Float64, "longitude": pl.Float64, "precision": pl.String}
    return _overridden(found, pl.DataFrame(points, schema=schema, orient="row"), "baidu")


def _address(path: str | None, typed: str | None, stations: list[str]) -> str | None:
    """A station with no province around it could be anywhere, so it is not asked for."""
    divisions = path.split(PATH) if path else []
    if typed and not any(division.startswith(typed) for division in divisions):
        return "".join(division for division in divisions if division[:2] not in typed) + typed
    return f"{''.join(divisions)}{stations[0]}变电站" if divisions and stations else None


def _is_near(north: float, east: float, offline: dict[str, object]) -> bool:
    """Baidu takes a division only as a hint, and may answer with a namesake elsewhere."""
    if offline["province"] is None:
        return True
    seats = pl.DataFrame({"latitude": [offline["latitude"]], "longitude": [offline["longitude"]]})
    if offline["latitude"] is None:
        china = table("china")
        seats = china.filter(pl.col("province").is_in(china.filter(name=offline["province"])["code"].implode()))
    nearest = np.nanmin(distance_km(north, east, seats["latitude"].to_numpy(), seats["longitude"].to_numpy()))
    return bool(nearest <= _GEOCODED_WITHIN_KM[str(offline["place_precision"])])
