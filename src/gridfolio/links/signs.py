"""Patterns that a planner would give as the reason for a link.

The model sees each as a feature. No `precedes` or `excludes` is applied without one, whatever its probability.
"""

import polars as pl

from gridfolio.links.comparison import a, b, differ, same

_BUILT_ONCE = ["package", "station", "outlet", "delivery", "traction", "line"]
"""Work that cannot be done twice at one place. A protection upgrade can, once for each new line."""
_NEW_CIRCUIT = ["line", "package", "delivery", "other"]
_WHOLES = ["package", "delivery", "traction"]

_ELSEWHERE = differ("prefecture") | differ("county") | (pl.col("distance_km").fill_nan(0) > 150)
_SAME_PLACE = a("route").eq_missing(b("route")) & ~_ELSEWHERE & ~differ("region")
_SAME_JOB = _SAME_PLACE & ~differ("voltage_kv") & ~differ("owner")
_STAGE = {marker: (a(marker).fill_null(1), b(marker).fill_null(1)) for marker in ("phase", "circuit", "lot")}
_SAME_STAGE = pl.all_horizontal(first == second for first, second in _STAGE.values())
_SAME_OPTION = a("option").eq_missing(b("option"))
_SAME_SUBJECT = same("stem") | (same("route") & same("work") & (pl.col("stem_ratio") >= 0.6))
_ONCE = a("work").is_in(_BUILT_ONCE) & same("work") & same("route")
_ONE_ENTRY = _SAME_STAGE & _SAME_OPTION & same("numbers") & ~differ("parent") & ~differ("voltage_kv")
_SIMILAR_COST = ((a("cost") / b("cost")).log().abs() < 0.4).fill_null(True)


def _part_of(whole: str, part: str) -> pl.Expr:
    """A whole project beside its own station, line or bay."""
    work, cost = pl.col(f"{part}_work"), pl.col(f"{part}_cost")
    station = work.is_in(["station", "loop"]) & pl.col(f"{part}_site_named")
    line = (work == "line") & (same("route") | pl.col(f"{whole}_site_named"))
    far_bay = (work == "bay") & pl.col(f"{whole}_site_named") & differ("site")
    fits = (cost <= pl.col(f"{whole}_cost")).fill_null(True) & ~differ("voltage_kv") & _SAME_STAGE & ~_ELSEWHERE
    return pl.col(f"{whole}_work").is_in(_WHOLES) & (station | line | far_bay) & fits & ~differ("region")


def _outlet_of(build: str, outlet: str) -> pl.Expr:
    """The lower-voltage lines that carry a new station's power away."""
    lower = (pl.col(f"{outlet}_voltage_kv") < pl.col(f"{build}_voltage_kv")).fill_null(True)
    builds = pl.col(f"{build}_work").is_in(["package", "station"])
    return builds & (pl.col(f"{outlet}_work") == "outlet") & pl.col(f"{outlet}_site_named") & lower & ~_ELSEWHERE


def _order(marker: str) -> pl.Expr:
    """1 where the pair's first project is the earlier phase or circuit, and -1 where the second is."""
    first, second = _STAGE[marker]
    other_asset = a("numbered") & b("numbered") & differ("numbers")
    return pl.when(_SAME_JOB & _SAME_SUBJECT & _SAME_OPTION & ~other_asset).then((second - first).sign()).otherwise(0)


SIGNS = {
    "repeated": _SAME_JOB
    & _ONE_ENTRY
    & _SAME_SUBJECT
    & ((same("stem") & same("cost") & ~differ("year") & ~differ("terminals")) | (_ONCE & _SIMILAR_COST)),
    "mistyped": _ONE_ENTRY
    & ~_ELSEWHERE
    & (pl.col("stem_edits") == 1)
    & same("work")
    & ~differ("company")
    & (pl.col("route_ratio") >= 0.6)
    & _SIMILAR_COST,
    "alternatives": differ("option")
    & _SAME_JOB
    & _SAME_STAGE
    & (same("route") | (same("stem") & (a("stem_length") > 0))),
    "overlap": _part_of("a", "b") | _part_of("b", "a"),
    "outlet": _outlet_of("a", "b") | _outlet_of("b", "a"),
}
"""Symmetric, and true or false."""

ORDERS = {
    "phases": _order("phase"),
    # Circuits are built one after the other. Work on those that exist has no such order.
    "circuits": _order("circuit") * (a("work").is_in(_NEW_CIRCUIT) & b("work").is_in(_NEW_CIRCUIT)),
}
