"""Why two projects seem linked, in a planner's words."""

import polars as pl

from gridfolio.links.comparison import a, b, differ, same
from gridfolio.links.profiles import Profiles
from gridfolio.links.signs import ORDERS, REESTIMATED, SIGNS
from gridfolio.neighbours import Pairs
from gridfolio.text import Language, Text

_MOST_CLAUSES = 4
_FALLBACK = Text("their kind of work, timing and neighbours fit", "建设内容、时序及相邻项目相符")


def evidence(profiles: Profiles, pairs: Pairs, compared: pl.DataFrame) -> pl.DataFrame:
    """``evidence`` and ``evidence_zh`` for each pair, given its `Comparison` and its ``kind``."""
    columns = profiles.table.select("stations", "mentions", "codes", "in_service")
    first, second = (columns[rows] for rows in pairs)
    common = {
        name: first[name].list.set_intersection(second[name]).list.sort().list.head(2)
        for name in ("stations", "mentions", "codes")
    }
    table = compared.lazy().with_columns(**common, in_service=first["in_service"])
    return table.select(evidence=_sentence("en"), evidence_zh=_sentence("zh")).collect()


def _sentence(language: Language) -> pl.Expr:
    clauses = [
        pl.when(applies).then(pl.format(wording[language], *values) if values else pl.lit(wording[language]))
        for applies, wording, *values in _clauses(Text(" and ", "、")[language])
    ]
    sentence = pl.concat_list(clauses).list.drop_nulls().list.head(_MOST_CLAUSES).list.join(Text("; ", "；")[language])
    return sentence.replace("", _FALLBACK[language])


def _clauses(conjunction: str) -> list[tuple[pl.Expr, Text, *tuple[pl.Expr, ...]]]:
    """When each clause applies, its wording and its values. The most telling come first."""
    stations, mentions = (
        pl.col(name).list.eval(pl.element().str.to_titlecase()).list.join(conjunction)
        for name in ("stations", "mentions")
    )
    codes = pl.col("codes").list.join(conjunction).str.to_uppercase().str.replace(" AND ", conjunction)
    coexists, precedes, excludes = (pl.col("kind") == kind for kind in ("coexists", "precedes", "excludes"))
    low, high = (_number(ends(a("voltage_kv"), b("voltage_kv"))) for ends in (pl.min_horizontal, pl.max_horizontal))
    phases, circuits = (
        [pl.min_horizontal(_stages(marker)), pl.max_horizontal(_stages(marker))] for marker in ("phase", "circuit")
    )
    is_new, km = pl.col("new_stations_shared") > 0, pl.col("distance_km").fill_nan(None)
    return [
        (
            excludes & (SIGNS["repeated"] | REESTIMATED),
            Text("the same work at the same place, entered twice", "同一地点的同一工程，重复入库"),
        ),
        (excludes & SIGNS["mistyped"], Text("the names differ by one character", "名称仅一字之差")),
        (excludes & SIGNS["alternatives"], Text("two options for the same work", "同一工程的两个方案")),
        (excludes & SIGNS["overlap"], Text("a whole project and one of its own works", "整体项目与其单项工程")),
        (coexists & SIGNS["portions"], Text("two portions of one work", "同一工程的两个部分")),
        (
            precedes & (ORDERS["phases"] != 0),
            Text("phases {} and {} of one project", "同一项目的第 {} 期和第 {} 期"),
            *phases,
        ),
        (
            precedes & (ORDERS["circuits"] != 0),
            Text("circuits {} and {} of one route", "同一通道的第 {} 回和第 {} 回"),
            *circuits,
        ),
        ((stations != "") & ~is_new, Text("both name {} station", "均涉及{}站"), stations),
        (
            (stations != "") & is_new,
            Text("both name {}, where a station is to be built", "均涉及{}，该处有新建站"),
            stations,
        ),
        (
            coexists & SIGNS["outlet"] & differ("voltage_kv"),
            Text("the {} kV outlet of a {} kV build", "{} 千伏配套送出与 {} 千伏新建工程"),
            low,
            high,
        ),
        ((stations == "") & (mentions != ""), Text("both mention {}", "均提到“{}”"), mentions),
        (codes != "", Text("both cite {}", "均提到编号 {}"), codes),
        (coexists & SIGNS["line_in"], Text("a new station and a line into it", "新建变电站及其进线")),
        (
            coexists & pl.col("site_at_end") & ~SIGNS["line_in"],
            Text("one is work at an end of the other's line", "一项位于另一项线路的端点"),
        ),
        (excludes & same("cost"), Text("the same cost", "投资相同")),
        (
            same("day") & same("owner"),
            Text("one owner has both due on {}", "同一单位，均于 {} 投运"),
            pl.col("in_service"),
        ),
        (same("day") & ~same("owner"), Text("both are due on {}", "均于 {} 投运"), pl.col("in_service")),
        (same("stem"), Text("the names agree", "名称一致")),
        (~same("stem") & (pl.col("name_cosine") >= 0.5), Text("the names are alike", "名称相近")),
        ((stations == "") & (km < 30), Text("they are in the same area", "位于同一区域")),
        (
            differ("day") & same("owner") & same("year"),
            Text("one owner has both due in {}", "同一单位，均于 {} 年投运"),
            a("year"),
        ),
    ]


def _stages(marker: str) -> list[pl.Expr]:
    return [a(marker).fill_null(1), b(marker).fill_null(1)]


def _number(value: pl.Expr) -> pl.Expr:
    return value.cast(pl.String).str.strip_suffix(".0")
