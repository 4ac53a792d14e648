"""Patterns that a planner would give as the reason for a link.

The model sees each as a feature. No `precedes` or `excludes` is applied without one, whatever its probability.
"""

import polars as pl

from gridfolio.links.comparison import a, b, differ, same

_BUILT_ONCE = ["package", "station", "outlet", "delivery", "traction", "line"]
"""Work that cannot be done twice at one place. A protection upgrade can, once for each new line."""
_NEW_CIRCUIT = ["line", "package", "delivery", "other"]
_NEW_LINES = ["line", "loop"]
_WHOLES = ["package", "delivery", "traction"]

_ELSEWHERE = differ("prefecture") | differ("county") | (pl.col("distance_km").fill_nan(0) > 150)
_ONE_GRID = ~_ELSEWHERE & ~differ("region") & ~differ("voltage_kv")
_SAME_JOB = a("route").eq_missing(b("route")) & _ONE_GRID & ~differ("owner")
_STAGE = {marker: (a(marker).fill_null(1), b(marker).fill_null(1)) for marker in ("phase", "circuit", "lot")}
_SAME_STAGE = pl.all_horizontal(first == second for first, second in _STAGE.values())
_SAME_OPTION = a("option").eq_missing(b("option"))
_SAME_SUBJECT = same("stem") | (same("route") & same("work") & (pl.col("stem_ratio") >= 0.6))
_ONCE = a("work").is_in(_BUILT_ONCE) & same("work") & same("route")
_SAME_PORTION = a("portion").eq_missing(b("portion"))
_ONE_ENTRY = _SAME_STAGE & _SAME_OPTION & _SAME_PORTION & same("numbers") & ~differ("parent") & ~differ("voltage_kv")
_SIMILAR_COST = ((a("cost") / b("cost")).log().abs() < 0.4).fill_null(True)
STANDARD_NAMES = a("chinese") & b("chinese")
"""Such names settle what a work is, however much its estimate has changed. Their last word says most."""
_ONLY_ADDS_WORDS = (pl.col("letters_shared") == pl.min_horizontal(a("stem_length"), b("stem_length"))) & (
    same("ending") | ~STANDARD_NAMES
)
"""A second entry adds words to a name, whereas a sister project changes some."""


def _part_of(whole: str, part: str) -> pl.Expr:
    """A whole project beside its own station, line or bay."""
    work, cost = pl.col(f"{part}_work"), pl.col(f"{part}_cost")
    station = work.is_in(["station", "loop"]) & pl.col(f"{part}_site_named")
    line = (work == "line") & (same("route") | pl.col(f"{whole}_site_named"))
    far_bay = (work == "bay") & pl.col(f"{whole}_site_named") & differ("site")
    cheaper = (cost <= pl.col(f"{whole}_cost")).fill_null(True)
    fits = (cheaper | (STANDARD_NAMES & (work == "station"))) & _SAME_STAGE & _ONE_GRID
    return pl.col(f"{whole}_work").is_in(_WHOLES) & (station | line | far_bay) & fits


def _outlet_of(build: str, outlet: str) -> pl.Expr:
    """The lower-voltage lines that carry a new station's power away."""
    lower = (pl.col(f"{outlet}_voltage_kv") < pl.col(f"{build}_voltage_kv")).fill_null(True)
    builds = pl.col(f"{build}_work").is_in(["package", "station"])
    return builds & (pl.col(f"{outlet}_work") == "outlet") & pl.col(f"{outlet}_site_named") & lower & ~_ELSEWHERE


def _line_into(station: str, line: str) -> pl.Expr:
    """A new station and a new line that enters it."""
    builds = (pl.col(f"{station}_work") == "station") & pl.col(f"{line}_work").is_in(_NEW_LINES)
    return builds & pl.col(f"{station}_site_named") & _ONE_GRID


def _end_of(line: str, terminal: str) -> pl.Expr:
    """A new line and the bay or protection at one of its ends."""
    works = pl.col(f"{line}_work").is_in(_NEW_LINES) & pl.col(f"{terminal}_work").is_in(["bay", "protection"])
    return works & pl.col("site_at_end") & ~_ELSEWHERE


def _order(marker: str) -> pl.Expr:
    """1 where the pair's first project is the earlier phase or circuit, and -1 where the second is."""
    first, second = _STAGE[marker]
    other_asset = a("numbered") & b("numbered") & differ("numbers")
    return pl.when(_SAME_JOB & _SAME_SUBJECT & _SAME_OPTION & ~other_asset).then((second - first).sign()).otherwise(0)


_SAME_ENTRY = same("stem") & ~differ("year") & ~differ("terminals")
REESTIMATED = (
    _SAME_JOB
    & _ONE_ENTRY
    & _SAME_ENTRY
    & ~a("work").is_in(["protection", "bay", "communication"])
    & ((a("cost") / b("cost")).log().abs() < 0.07).fill_null(False)
)
"""Upkeep entered twice at nearly one cost. Work at the end of a line is left out, since each new line repeats it."""

SIGNS = {
    "repeated": _SAME_JOB
    & _ONE_ENTRY
    & _SAME_SUBJECT
    & (
        (_SAME_ENTRY & same("cost"))
        | (_ONCE & _ONLY_ADDS_WORDS & _SIMILAR_COST)
        | (_ONCE & same("stem") & STANDARD_NAMES)
    ),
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
    "portions": differ("portion") & same("stem") & _SAME_STAGE & _SAME_OPTION & ~differ("voltage_kv"),
    "overlap": _part_of("a", "b") | _part_of("b", "a"),
    "line_in": _line_into("a", "b") | _line_into("b", "a"),
    "lines_in": a("work").is_in(_NEW_LINES)
    & b("work").is_in(_NEW_LINES)
    & (pl.col("new_stations_shared") > 0)
    & differ("route")
    & _ONE_GRID,
    "line_end": _end_of("a", "b") | _end_of("b", "a"),
    "outlet": _outlet_of("a", "b") | _outlet_of("b", "a"),
}
"""Symmetric, and true or false."""

ORDERS = {
    "phases": _order("phase"),
    # Circuits are built one after the other. Work on those that exist has no such order.
    "circuits": _order("circuit") * (a("work").is_in(_NEW_CIRCUIT) & b("work").is_in(_NEW_CIRCUIT)),
}
