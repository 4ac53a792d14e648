"""The province, prefecture and county that prefix a Chinese name, and that line names leave out."""

from collections.abc import Mapping
from functools import cache

import polars as pl

from gridfolio.places import chinese_division_names

_LONGEST_DIVISION = 8
_SHORTEST_STATION = 2
_PLANT = "电厂"


def without_localities(names: pl.DataFrame) -> pl.DataFrame:
    """Strip the prefix from every station and from ``stem``, and keep it as ``prefecture`` and ``county``."""
    keys = pl.concat([names["site"], *(names[column].explode() for column in ("stations", "ends", "mentions"))])
    keys = keys.drop_nulls().unique()
    stations = pl.Series([_station(key) for key in keys], dtype=pl.String)
    station = pl.element().replace_strict(keys, stations, default=None, return_dtype=pl.String)
    site = pl.col("site").replace_strict(keys, stations, default=None, return_dtype=pl.String)
    # A line may end in a province, but no work stands at one.
    provinces = _provinces() if len(names) else []
    stems = [_split(stem, 0) for stem in names["stem"]]
    return names.with_columns(
        pl.col("ends").list.eval(station.drop_nulls()),
        pl.col("stations", "mentions").list.eval(station.filter(~station.is_in(provinces))),
        site=pl.when(~site.is_in(provinces)).then(site),
        stem=pl.Series([stem for _, stem in stems], dtype=pl.String).str.replace_all(
            _railway_province(provinces), "$1"
        ),
        prefecture=pl.Series([prefix.get("prefecture") for prefix, _ in stems], dtype=pl.String),
        county=pl.Series([prefix.get("county") for prefix, _ in stems], dtype=pl.String),
    )


def _railway_province(provinces: list[str]) -> str:
    """A railway's name goes before the province, as in 太焦高铁山西长治."""
    return f"(铁路?)(?:{'|'.join(sorted(provinces, key=len, reverse=True))})"


def _station(key: str) -> str | None:
    return None if key == _PLANT else _split(key, _SHORTEST_STATION + len(_PLANT) * key.endswith(_PLANT))[1]


def _split(text: str, keep: int) -> tuple[dict[str, str], str]:
    """The prefix's divisions by level, and what follows it: at least ``keep`` characters."""
    divisions, prefix = _divisions(), dict[str, str]()
    while text[:2] in _openings():
        sizes = range(min(_LONGEST_DIVISION, len(text) - keep), 1, -1)
        size = next((size for size in sizes if text[:size] in divisions), 0)
        # Without its division, a name such as 临汾西500千伏 or 古县220千伏 would say nothing.
        if not size or (not keep and not text[size : size + _SHORTEST_STATION].isalpha()):
            break
        prefix.setdefault(*divisions[text[:size]])
        text = text[size:]
    return prefix, text


@cache
def _divisions() -> Mapping[str, tuple[str, str]]:
    """The level and short name for every spelling of a division. A prefecture comes before a county of its name."""
    divisions = chinese_division_names().sort(pl.col("level") != "county", maintain_order=True)
    rows = divisions.select("name", "short", "level").rows()
    return {spelling: (level, short) for name, short, level in rows for spelling in (name, short) if spelling}


@cache
def _openings() -> frozenset[str]:
    return frozenset(spelling[:2] for spelling in _divisions())


def _provinces() -> list[str]:
    return [spelling for spelling, (level, _) in _divisions().items() if level == "province"]
