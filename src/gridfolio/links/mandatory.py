"""Projects that must be funded whatever their score."""

import re

import polars as pl

from gridfolio.links.linkages import MANDATORY_COLUMNS
from gridfolio.register import Register
from gridfolio.settings.links import LinkSettings, MandatoryClass
from gridfolio.text import Text

_CLASSES: dict[MandatoryClass, Text] = {
    "delivery": Text("delivers a power plant's output", "电源送出工程"),
    "railway": Text("supplies an electric railway", "电气化铁路供电工程"),
    "uhv": Text("connects a UHV station to the grid", "特高压配套工程"),
    "collection": Text("collects new-energy generation", "新能源汇集工程"),
}
_CLASS_SERVING = {"plant": "delivery", "renewable": "delivery"}
_LARGE_PLANT_MW = 100
"""A plant of this size connects at 110 kV or above."""


def declared_mandatory(register: Register) -> pl.DataFrame:
    """The projects that the register marks as mandatory."""
    reason = Text("marked mandatory in the register", "项目库中标记为必建")
    return _table(register.projects.filter("mandatory"), True, pl.lit(1.0), pl.lit(reason.en), pl.lit(reason.zh))


def inferred_mandatory(register: Register, settings: LinkSettings) -> pl.DataFrame:
    """The mandatory classes and safety drivers, among projects whose `mandatory` the user left blank."""
    projects = (
        register.projects.filter(pl.col("mandatory").is_null(), ~pl.col("status").is_in(["built", "cancelled"]))
        .select("id", "driver", "voltage_kv")
        .join(register.names.select("id", "serves", "plant_mw"), "id", maintain_order="left")
        .with_columns(mandatory_class=pl.col("serves").cast(pl.String).replace(_CLASS_SERVING))
    )
    safety = _by_driver(projects, settings.safety_drivers)
    return pl.concat([safety, _by_class(projects.join(safety, "id", "anti", maintain_order="left"), settings)])


def _by_driver(projects: pl.DataFrame, phrases: tuple[str, ...]) -> pl.DataFrame:
    words = [re.sub(r"[\W_]+", " ", phrase.lower()).strip() for phrase in phrases]
    driver = pl.col("driver").str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\W_]+", " ")
    denied = driver.str.contains(r"\b(?:no|non|not)\b|[非无]")
    return _table(
        projects.filter(driver.str.contains_any(pl.lit(list(filter(None, words)), pl.List(pl.String))) & ~denied),
        False,
        pl.lit(0.95),
        pl.format("its driver, '{}', is safety-critical", "driver"),
        pl.format("建设动因“{}”事关安全", "driver"),
    )


def _by_class(projects: pl.DataFrame, settings: LinkSettings) -> pl.DataFrame:
    kind, kv = pl.col("mandatory_class"), pl.col("voltage_kv")
    surely_110_kv = kind.is_in(["railway", "uhv"]) | (pl.col("plant_mw") >= _LARGE_PLANT_MW)
    least_kv = kv.fill_null(pl.when(surely_110_kv).then(110).otherwise(0))
    level = kv.cast(pl.String).str.strip_suffix(".0")
    en = kind.replace({key: text.en for key, text in _CLASSES.items()})
    zh = kind.replace({key: text.zh for key, text in _CLASSES.items()})
    return _table(
        projects.filter(kind.is_in(list(settings.mandatory_classes)), least_kv >= settings.mandatory_from_kv),
        False,
        # The higher the voltage, the more of the grid depends on it.
        0.7 + 0.2 * least_kv.clip(0, 1000) / 1000,
        pl.concat_str(en, pl.format(" at {} kV", level), ignore_nulls=True),
        pl.concat_str(pl.format("{} 千伏", level), zh, ignore_nulls=True),
    )


def _table(projects: pl.DataFrame, declared: bool, confidence: pl.Expr, en: pl.Expr, zh: pl.Expr) -> pl.DataFrame:
    table = projects.with_columns(declared=pl.lit(declared), confidence=confidence, reason=en, reason_zh=zh)
    return table.select(pl.col(column).cast(dtype) for column, dtype in MANDATORY_COLUMNS.items())
