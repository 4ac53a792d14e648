"""A register's places: its station table, and what placing leaves in doubt."""

from collections.abc import Sequence

import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.names import parse_names
from gridfolio.places import place_projects
from gridfolio.register.model import Source
from gridfolio.register.notation.spelling import quoted
from gridfolio.register.schema import FIELDS
from gridfolio.register.sheets.files import open_sheets
from gridfolio.register.tables.coordinates import in_wgs84
from gridfolio.register.tables.side_table import find_side_table
from gridfolio.register.tables.values import read_number
from gridfolio.settings.reading import ReadingSettings
from gridfolio.text import Text, listed

_COORDINATES = ("latitude", "longitude")
_STATION_HEADERS = {
    "station": [
        "station",
        "station name",
        "substation",
        "substation name",
        "name",
        "变电站名称",
        "变电站",
        "站名",
        "站点",
        "名称",
    ],
    **{name: [name, FIELDS[name].label.zh, *FIELDS[name].headers] for name in _COORDINATES},
}
_SAME_SITE_DEGREES = 0.05
_LISTED = 200


def with_places(
    projects: pl.DataFrame, sources: Sequence[Source], settings: ReadingSettings
) -> tuple[pl.DataFrame, list[Problem]]:
    """A place that is resolved becomes its whole path. What was typed stays in ``place_as_typed``."""
    stations, problems = _read_stations(settings.stations, settings) if settings.stations else (None, [])
    clues = projects.with_columns(pl.col("parent").replace(projects["id"], projects["name"]))
    found = place_projects(clues, stations, settings.geocoder_cache if settings.geocoder == "baidu" else None)
    understood = found["place_source"].is_not_null() & (found["place_precision"] != "province")
    projects = projects.with_columns(
        found.drop("place", "rivals"),
        place_as_typed=pl.col("place"),
    ).with_columns(
        place=pl.when(understood | (found["place_source"] == "place"))
        .then(pl.coalesce(found["place"], "place"))
        .otherwise(pl.coalesce("place", found["place"]))
    )
    headers = {(source.file, source.sheet): source.columns.get("place") for source in sources}
    doubts = projects.select("file", "sheet", "row", "place_as_typed", found["rivals"]).drop_nulls("rivals")
    for file, sheet, row, typed, rivals in doubts.head(_LISTED).iter_rows():
        problems.append(Problem(_doubt(quoted(typed), rivals), "warning", file, sheet, row, headers[file, sheet]))
    return projects, problems


def _doubt(typed: str, rivals: list[str]) -> Text:
    places = listed(rivals)
    if len(rivals) > 1:
        return Text(
            f"The place '{typed}' is ambiguous, and is not used: {places.en}. Add its province, state or city.",
            f"地点“{typed}”有歧义，未予采用：{places.zh}。请补上所属省、市。",
        )
    return Text(
        f"The place '{typed}' ({places.en}) lies outside the project's region, and is not used. Correct one of them.",
        f"地点“{typed}”（{places.zh}）不在该项目所属地区内，未予采用。请更正其中之一。",
    )


def _read_stations(path: str, settings: ReadingSettings) -> tuple[pl.DataFrame, list[Problem]]:
    """Each station's key and position. A name at two different sites places nothing."""
    opened = open_sheets(path)
    tables = (find_side_table(opened.sheet(name), _STATION_HEADERS, list(_STATION_HEADERS)) for name in opened.visible)
    if (table := next(filter(None, tables), None)) is None:
        message = Text(
            "A station table needs the columns station, latitude and longitude.", "站点表须有“站名”“纬度”“经度”三列。"
        )
        raise InputError(Problem(message, file=opened.file))
    stations = pl.DataFrame({name: read_number(table.columns[name], FIELDS[name], 1) for name in _COORDINATES})
    stations = in_wgs84(stations, [table.columns[name].heading for name in _COORDINATES], settings)
    cells = table.columns["station"]
    texts = cells.texts.to_frame("from_station").with_columns(name=pl.lit(""), description=None, to_station=None)
    stations = stations.with_columns(key=parse_names(texts)["stations"]).with_row_index().explode("key").drop_nulls()
    position = pl.col(_COORDINATES)
    apart = pl.any_horizontal((position.max() - position.min()).over("key") > _SAME_SITE_DEGREES)
    cells.report(
        pl.int_range(len(cells.texts), eager=True).is_in(stations.filter(apart)["index"].to_list()),
        lambda name: Text(
            f"'{name}' is listed at two sites, so it is not used.", f"“{name}”对应两个不同的位置，未予采用。"
        ),
    )
    return stations.filter(~apart).group_by("key").agg(position.sort().mean()), table.problems
