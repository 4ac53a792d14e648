"""The shipped tables of places, all in WGS84. ``tools/build_gazetteer.py`` makes them; data/NOTICE credits them."""

from functools import cache
from importlib.resources import files
from typing import Literal

import polars as pl

FORMAT = 1
"""The version of the tables' layout, which is part of their file names."""

_SPELLED_OUT = {"ß": "ss", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "ı": "i", "'": "", "’": ""}
_ABBREVIATED = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}


@cache
def table(name: Literal["china", "regions", "towns"]) -> pl.DataFrame:
    return pl.read_parquet((files(__package__) / "data" / f"{name}.v{FORMAT}.parquet").read_bytes())


def chinese_division_names() -> pl.DataFrame:
    """Each division's ``name``, ``short`` name and ``level``, with its ``parent`` and ``province`` by short name."""
    china = table("china")
    short = dict(china.select("code", "short").iter_rows())
    return china.select("name", "short", "level", pl.col("parent", "province").replace_strict(short, default=None))


def place_key(name: pl.Expr) -> pl.Expr:
    """A name in Latin script as lower-case words, equal however its accents, "Saint" or hyphens are written."""
    text = name.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\p{M}", "").str.replace_many(_SPELLED_OUT)
    for word, short in _ABBREVIATED.items():
        text = text.str.replace_all(rf"\b{word}\b", short)
    return text.str.replace_all(r"[^\p{L}\p{N}]+", " ").str.strip_chars()
