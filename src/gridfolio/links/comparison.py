"""Two projects side by side."""

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq, Levenshtein

from gridfolio.links.profiles import Profiles
from gridfolio.links.topology import WEBS
from gridfolio.neighbours import Pairs, shared

_LABELS = ("category", "driver", "region", "owner", "parent", "company", "prefecture", "county")
_KEYS = ("stem", "route", "numbers", "portion", "option", "site", "terminals", "name")
_VALUES = ("status", "work", "serves", "phase", "circuit", "lot", "voltage_kv", "top_voltage_kv", "cost", "day", "year")
_COUNTS = (
    "company_size",
    "area_size",
    "area_day_size",
    "area_voltage_size",
    "area_year_size",
    "day_rank",
    "day_webs",
    *WEBS,
    *(f"{web}_size" for web in WEBS),
    "day_size",
    "day_voltage_size",
    "day_work_size",
    "odd_day",
    "cost_size",
    "stem_size",
    "date_agreement",
)

IS_CHINESE = pl.col("name").str.contains(r"\p{Han}")
"""Chinese names follow a standard, so the same words say more in them."""


def a(column: str) -> pl.Expr:
    """A column of the pair's first project."""
    return pl.col(f"a_{column}")


def b(column: str) -> pl.Expr:
    """A column of the pair's second project."""
    return pl.col(f"b_{column}")


def same(column: str) -> pl.Expr:
    """Both state it, and alike."""
    return (a(column) == b(column)).fill_null(False)


def differ(column: str) -> pl.Expr:
    """Both state it, and not alike."""
    return (a(column) != b(column)).fill_null(False)


class Comparison:
    """Tables with a row for each pair: ``a_`` and ``b_`` columns of its projects, and measures of what they share."""

    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self._columns = profiles.table.select(
            pl.col(*_LABELS, *_KEYS).rank("dense"),
            *_VALUES,
            *_COUNTS,
            *(
                pl.col(name).list.unique().list.len().alias(f"{name}_count")
                for name in profiles.groups
                if name != "words"
            ),
            numbered=pl.col("numbers") != "",
            ending=pl.col("stem").str.tail(2).rank("dense"),
            chinese=IS_CHINESE,
            stem_length=pl.col("stem").str.len_chars(),
        )
        self._texts = profiles.table.select(
            "stem",
            pl.col("route").fill_null(""),
            "site",
            "stations",
            "ends",
            letters=pl.col("stem").str.split("").list.sort().list.join(""),
        )
        self._builders = profiles.table["work"].is_in(["station", "package", "traction", "delivery"]).to_numpy()

    def of(self, pairs: Pairs) -> pl.DataFrame:
        first, second = (self._texts[rows] for rows in pairs)
        stems, routes, letters = (
            [first[name].to_list(), second[name].to_list()] for name in ("stem", "route", "letters")
        )
        measures = {
            "name_cosine": shared(self._profiles.words, pairs),
            "distance_km": self._profiles.sites.distance_km(pairs),
            "stem_ratio": process.cpdist(*stems, scorer=fuzz.ratio) / 100,
            "route_ratio": process.cpdist(*routes, scorer=fuzz.ratio) / 100,
            "stem_edits": process.cpdist(*stems, scorer=Levenshtein.distance, score_cutoff=2),
            "letters_shared": process.cpdist(*letters, scorer=LCSseq.similarity),
            "a_site_named": second["stations"].list.contains(first["site"]).fill_null(False)
            & first["site"].is_not_null(),
            "b_site_named": first["stations"].list.contains(second["site"]).fill_null(False)
            & second["site"].is_not_null(),
        }
        at_end = [
            (lines["ends"].list.contains(works["site"]) & works["site"].is_not_null())
            for lines, works in ((first, second), (second, first))
        ]
        measures["site_at_end"] = (at_end[0] | at_end[1]).fill_null(False)
        for name, groups in self._profiles.groups.items():
            both = groups.members[pairs.first].multiply(groups.members[pairs.second])
            others = np.maximum(groups.members.sum(axis=0) - 1, 1)
            measures[f"{name}_shared"] = both.sum(axis=1)
            measures[f"{name}_rarity"] = both @ (1 / others)
            if name == "stations":
                measures["new_stations_shared"] = both @ np.sign(self._builders @ groups.members)
        sides = [
            self._columns[rows].select(pl.all().name.prefix(side))
            for side, rows in zip(("a_", "b_"), pairs, strict=True)
        ]
        return pl.concat([*sides, pl.DataFrame(measures)], how="horizontal")
