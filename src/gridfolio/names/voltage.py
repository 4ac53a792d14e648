"""The voltage that a name gives its project."""

import polars as pl

_LEVEL = r"[0-9]+(?:\.[0-9]+)?"
VOLTAGE = rf"±?{_LEVEL}(?: ?[/、] ?{_LEVEL}){{0,3}}[ -]?(?:[kK][vV]|千伏)"
_STATION_VOLTAGE = rf"{VOLTAGE}[^线路送输配主间0-9]{{0,8}}(?:站|变)"
_BRACKETS = r"\([^()]*\)"


def without_power_ratings(text: pl.Expr) -> pl.Expr:
    """Spell voltages one way, and mask the kVA and kvar ratings that look like them."""
    return (
        text.str.replace_all(rf"{_LEVEL} ?万?(?:[kK][vV][aA][rR]?(?-u:\b)|千伏安)", " ")
        .str.replace_all(r"(?-u:\b)(69|1[0-9]{2}|2[23]0|345|400|500|765)[-:]([0-9.]{2,4} ?[kK][vV])", "$1/$2")
        .str.replace_all(r"([0-9]+)万伏", "${1}0kV")
        .str.replace_all(r"(?-u:\b)(?:380|400) ?(?:V(?-u:\b)|伏)", "0.4kV")
    )


def own_voltage(name: pl.Expr) -> pl.Expr:
    """The voltage of the work itself. In "220kV变电站110kV送出" the first only describes a station."""
    outside = name.str.replace_all(_BRACKETS, "")
    return pl.coalesce(_highest(outside.str.replace_all(_STATION_VOLTAGE, " ")), _highest(outside), _highest(name))


def highest_voltage(name: pl.Expr) -> pl.Expr:
    """The highest voltage named, which for an outlet is its station's."""
    return _highest(name)


def _highest(text: pl.Expr) -> pl.Expr:
    levels = text.str.extract_all(VOLTAGE).list.join(" ").str.extract_all(_LEVEL).cast(pl.List(pl.Float64))
    return levels.list.filter(pl.element().is_between(0.1, 1200)).list.max()
