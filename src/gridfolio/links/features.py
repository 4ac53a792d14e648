"""The numbers that the model reads. Each is near the range -1 to 1, and 0 where the register is silent."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gridfolio.links.comparison import IS_CHINESE, a, b, differ, same
from gridfolio.links.profiles import Profiles
from gridfolio.links.signs import ORDERS, SIGNS, STANDARD_NAMES
from gridfolio.links.topology import WEBS
from gridfolio.names.work import SERVES, WORK

Matrix = NDArray[np.float32]

_SHARED = ("stations", "ends", "mentions", "station_words", "codes", "vicinity")
_DAYS_APART = (a("day") - b("day")).abs()
_COST_RATIO = (a("cost") / b("cost")).log()
_VOLTAGE_RATIO = (a("voltage_kv") / b("voltage_kv")).log()
_ONE_DATE = same("day") & same("company")
_ONE_AREA = same("company") & a("region").eq_missing(b("region"))


def _closeness(distance: pl.Expr, scale: float) -> pl.Expr:
    return (-distance / scale).exp()


PROJECT = {
    **{f"work_{work}": pl.col("work") == work for work in WORK.categories},
    **{f"serves_{served}": pl.col("serves") == served for served in SERVES.categories},
    "voltage": (pl.col("voltage_kv") / 138).log().clip(-2, 2),
    "below_station": pl.col("top_voltage_kv") > pl.col("voltage_kv"),
    "cost_rank": pl.col("cost_rank") - 0.5,
    "one_site": pl.col("site").is_not_null(),
    "has_ends": pl.col("ends").list.len() >= 2,
    "no_station": pl.col("route").is_null(),
    "many_stations": pl.col("stations").list.len() > 2,
    "has_code": pl.col("codes").list.len() > 0,
    "programme": pl.col("cells").str.contains(r"(?i)program|various|blanket|system.?wide|[0-9]{4}年|等[0-9]+[座条]"),
    "chinese": IS_CHINESE,
    "later_stage": pl.max_horizontal("phase", "circuit") > 1,
    "dated": pl.col("day").is_not_null(),
    "day_rarity": pl.when(pl.col("day").is_not_null()).then(pl.col("day_size") ** -0.5),
    "stem_rarity": pl.col("stem_size") ** -0.5,
    "day_web_rarity": pl.col("day_web_size") ** -0.5,
    "date_agreement": pl.col("date_agreement"),
}
"""The attributes of a node: the paper's engineering attributes and project properties."""

PAIR = {
    **{f"{name}_any": pl.col(f"{name}_shared") > 0 for name in _SHARED},
    **{f"{name}_rarity": pl.col(f"{name}_rarity").sqrt().clip(0, 2) for name in _SHARED},
    **{
        f"{name}_overlap": pl.col(f"{name}_shared") / pl.min_horizontal(a(f"{name}_count"), b(f"{name}_count"))
        for name in _SHARED
    },
    **{
        f"same_{name}": same(name)
        for name in ("owner", "region", "category", "driver", "work", "site", "route", "stem", "name")
    },
    **{f"other_{name}": differ(name) for name in ("owner", "region", "category", "driver", "status", "option")},
    **{
        f"other_{name}": differ(name)
        for name in ("phase", "circuit", "lot", "numbers", "voltage_kv", "day", "year", "terminals")
    },
    "other_codes": (a("codes_count") > 0) & (b("codes_count") > 0) & (pl.col("codes_shared") == 0),
    "other_locality": differ("prefecture") | differ("county"),
    "two_stations": pl.col("stations_shared") >= 2,
    "new_station": pl.col("new_stations_shared") > 0,
    "site_named": pl.col("a_site_named") | pl.col("b_site_named"),
    "site_at_end": pl.col("site_at_end"),
    "words_rarity": pl.col("words_rarity").sqrt().clip(0, 2),
    "name_cosine": pl.col("name_cosine"),
    "stem_ratio": pl.col("stem_ratio"),
    "stem_near": pl.col("stem_edits") <= 1,
    "stem_rarity": same("stem") * a("stem_size") ** -0.5,
    "route_ratio": (a("route").is_not_null() & b("route").is_not_null()) * pl.col("route_ratio") ** 2,
    "near": _closeness(pl.col("distance_km"), 30),
    "far": pl.col("distance_km").fill_nan(0) > 150,
    "same_voltage": same("voltage_kv"),
    "voltage_apart": _VOLTAGE_RATIO.abs().clip(0, 2),
    "same_day": same("day"),
    "day_rarity": _ONE_DATE * (a("day_size") - 1).clip(1) ** -0.5,
    "day_voltage_rarity": (_ONE_DATE & same("voltage_kv")) * (a("day_voltage_size") - 1).clip(1) ** -0.5,
    "day_work_rarity": (_ONE_DATE & same("work") & ~differ("category")) * (a("day_work_size") - 1).clip(1) ** -0.5,
    "same_odd_day": same("day") & a("odd_day"),
    "day_share": _ONE_DATE * a("day_size") / a("company_size"),
    "date_agreement": (a("date_agreement") + b("date_agreement"))
    * (same("day").cast(pl.Int8) - differ("day").cast(pl.Int8)),
    "within_weeks": _closeness(_DAYS_APART, 45),
    "within_years": _closeness(_DAYS_APART, 400),
    "company_rarity": same("company") * a("company_size") ** -0.5,
    "area_rarity": _ONE_AREA * a("area_size") ** -0.5,
    **{
        f"area_{name}_rarity": (_ONE_AREA & same(column)) * (a(f"area_{name}_size") - 1).clip(1) ** -0.5
        for name, column in (("day", "day"), ("year", "year"), ("voltage", "voltage_kv"))
    },
    "within_neighbouring_dates": same("company") * _closeness((a("day_rank") - b("day_rank")).abs(), 6),
    **{f"{web}_any": same(web) for web in WEBS},
    **{f"{web}_rarity": same(web) * (a(f"{web}_size") - 1).clip(1) ** -0.5 for web in WEBS},
    "day_webs_rarity": _ONE_DATE * a("day_webs") ** -0.5,
    "cost_rarity": same("cost") * (a("cost_size") - 1).clip(1) ** -0.5,
    "similar_cost": _closeness(_COST_RATIO.abs(), 0.1),
    "cost_apart": (_COST_RATIO.abs() / 3).clip(0, 2),
    **SIGNS,
    "standard_scheme": STANDARD_NAMES
    & pl.any_horizontal(SIGNS[sign] for sign in ("portions", "line_in", "lines_in", "line_end", "outlet")),
    **{name: order.abs() for name, order in ORDERS.items()},
}
"""Equal for a pair and its reverse."""

DIRECTION = {
    **ORDERS,
    "earlier": ((b("day") - a("day")) / 365).tanh(),
    "dearer": (_COST_RATIO / 3).tanh(),
    "higher": _VOLTAGE_RATIO.tanh(),
    "site_named": pl.col("a_site_named").cast(pl.Int8) - pl.col("b_site_named").cast(pl.Int8),
}
"""Opposite for a pair and its reverse."""


def project_features(profiles: Profiles) -> Matrix:
    return as_matrix(profiles.table, PROJECT)


def as_matrix(table: pl.DataFrame, features: dict[str, pl.Expr]) -> Matrix:
    columns = {name: value.cast(pl.Float32).fill_nan(0).fill_null(0) for name, value in features.items()}
    return table.lazy().select(**columns).collect().to_numpy(order="c")
