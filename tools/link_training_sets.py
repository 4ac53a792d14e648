"""The registers that the shipped link model learns from.

Real labels come from one publisher and cover coexistence only. So each real register is retold in the ways that
others keep theirs, and made-up registers teach Chinese names, phases, alternatives and overlaps.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from gridfolio.madeup import make_register
from gridfolio.text import Language

TRAINING_YEARS = ("miso20", "miso21", "miso22")
_PORTIONS = {
    "zh": [("（架空部分）", "（电缆部分）"), ("（东段）", "（西段）"), ("（山区段）", "（城区段）")],
    "en": [(" (overhead section)", " (underground section)"), (", north portion", ", south portion")],
}


@dataclass(frozen=True)
class Labelled:
    table: pl.DataFrame
    links: pl.DataFrame
    complete: bool
    """Made-up links are complete, whereas a publisher's groups say nothing about order."""


def published(folder: Path, name: str) -> pl.DataFrame:
    """A register with each row's `group`."""
    table = pl.read_csv(folder / f"{name}.csv", schema_overrides={"in_service": pl.Date, "voltage_kv": pl.Float64})
    return table.join(pl.read_csv(folder / f"{name}.truth.csv"), "id", maintain_order="left")


def group_links(table: pl.DataFrame) -> pl.DataFrame:
    pairs = table.select("group", source="id").join(table.select("group", target="id"), "group")
    return (
        pairs.filter(pl.col("source") < pl.col("target"))
        .select("source", "target", kind=pl.lit("coexists"))
        .sort(pl.all())
    )


def retold(table: pl.DataFrame, random: np.random.Generator, faithful: bool) -> Labelled:
    """The register with a few rows entered twice and, unless ``faithful``, with another publisher's habits."""
    if not faithful:
        table = _other_cells(_other_dates(_other_rows(table, random), random), random)
        chances = {"category": 0.6, "voltage_kv": 0.2, "cost": 0.15, "owner": 0.15, "region": 0.2}
        table = table.drop(field for field, chance in chances.items() if random.random() < chance)
    alone = table.filter(pl.len().over("group") == 1)
    originals = alone.filter(random.random(len(alone)) < 0.03)
    copies = _entered_again(originals, random)
    twice = pl.DataFrame({"source": originals["id"], "target": copies["id"]}).with_columns(kind=pl.lit("excludes"))
    return Labelled(pl.concat([table, copies]).drop("group"), pl.concat([group_links(table), twice]), complete=False)


def made_up(language: Language, seed: int, random: np.random.Generator) -> Labelled:
    """A made-up register with nothing declared. Many real lists hold little but names, and some are tiny."""
    register = make_register(int(random.choice([12, 40, 200, 450, 450, 900])), language, seed)
    fields = [
        "description",
        "category",
        "driver",
        "voltage_kv",
        "cost",
        "status",
        "region",
        "place",
        "owner",
        "in_service",
    ]
    kept = random.choice([0.1, 0.5, 0.9])
    fields = [field for field in fields if random.random() < (0.7 if field in ("region", "cost") else kept)]
    fields += ["from_station", "to_station"] if random.random() < kept / 2 else []
    table, links = _with_wholes(register.table, register.links, random)
    table, links = _with_portions(table, links, language, random)
    table = table.select("id", "name", *fields)
    if "cost" in table and random.random() < 0.4:
        # Estimates of different ages.
        table = table.with_columns(pl.col("cost") * pl.Series(random.lognormal(0, 0.5, len(table))))
    if "cost" in table and random.random() < 0.4:
        table = table.with_columns(cost=pl.when(pl.Series(random.random(len(table)) < 0.5)).then("cost"))
    if "in_service" in table:
        table = _other_dates(table, random)
    return Labelled(table, links, complete=True)


def _unlinked(links: pl.DataFrame) -> pl.Expr:
    return ~pl.col("id").is_in(pl.concat([links["source"], links["target"]]).implode())


def _with_wholes(
    table: pl.DataFrame, links: pl.DataFrame, random: np.random.Generator
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Some projects listed whole beside their own sub-works, and some lines named as whole projects."""
    corridor = _unlinked(links) & pl.col("name").str.contains("线路(新建)?工程$") & pl.col("to_station").is_not_null()
    as_whole, lot = pl.col("name").str.replace("线路(新建)?工程$", "输变电工程"), pl.Series(random.random(len(table)))
    table = table.with_columns(
        name=pl.when(corridor & (lot < 0.2)).then(as_whole).otherwise("name"),
        parent=pl.when(corridor & (lot > 0.8)).then(as_whole).otherwise("parent"),
    )
    parts = table.drop_nulls("parent").with_columns(whole=pl.col("id").min().over("parent") + "w")
    wholes = parts.with_columns(
        pl.col("cost").sum().over("parent"), id="whole", name="parent", from_station=None, to_station=None
    )
    overlaps = parts.select(source="whole", target="id", kind=pl.lit("excludes"))
    wholes = wholes.unique("id", keep="first", maintain_order=True).drop("whole")
    return pl.concat([table, wholes], how="vertical_relaxed"), pl.concat([links, overlaps])


def _with_portions(
    table: pl.DataFrame, links: pl.DataFrame, language: Language, random: np.random.Generator
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Some lines listed in two portions."""
    lines = table.filter(_unlinked(links), pl.col("to_station").is_not_null(), random.random(len(table)) < 0.15)
    labels, share = random.choice(_PORTIONS[language], len(lines)), pl.Series(random.uniform(0.2, 0.8, len(lines)))
    portions = [
        lines.with_columns(pl.col("id") + end, pl.col("name") + pl.Series(label, dtype=str), pl.col("cost") * part)
        for end, label, part in zip("xy", labels.T, (share, 1 - share), strict=True)
    ]
    together = lines.select(source=pl.col("id") + "x", target=pl.col("id") + "y", kind=pl.lit("coexists"))
    return pl.concat([table.join(lines, "id", "anti", maintain_order="left"), *portions]), pl.concat([links, together])


def _other_rows(table: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """Some registers list whole projects, most of which stand alone; some list mostly parts; some are small."""
    groups = table["group"].rank("dense").to_numpy()
    lot = pl.Series(random.random(groups.max() + 1)[groups])
    style = random.choice(["all", "whole projects", "parts", "few owners"], p=[0.3, 0.2, 0.4, 0.1])
    if style == "whole projects":
        return table.filter(
            (pl.col("cost").fill_null(0).rank("ordinal", descending=True).over("group") == 1) | (lot < 0.05)
        )
    if style == "parts":
        return table.filter(lot < (pl.len().over("group") / random.uniform(2, 5)) ** 1.5)
    if style == "few owners":
        owners = table["owner"].rank("dense").to_numpy()
        return table.filter(random.random(owners.max() + 1)[owners] < 0.4)
    return table


def _other_dates(table: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    style, date = (
        random.choice(["as given", "years", "scattered", "none"], p=[0.35, 0.15, 0.38, 0.12]),
        pl.col("in_service"),
    )
    if style == "years":
        return table.with_columns(in_service=pl.date(date.dt.year(), 12, 31))
    if style == "scattered":
        moved = random.random(len(table)) < random.uniform(0.2, 0.9)
        days = pl.Series((moved * random.laplace(0, random.uniform(60, 300), len(table))).astype(int))
        return table.with_columns(in_service=date + pl.duration(days=days))
    return table.drop("in_service") if style == "none" else table


def _other_cells(table: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    style = random.choice(["as given", "one cell", "in the name", "none"], p=[0.35, 0.35, 0.2, 0.1])
    ends = pl.concat_str("from_station", "to_station", separator=" - ", ignore_nulls=True)
    if style == "one cell":
        return table.with_columns(from_station=pl.when(pl.Series(random.random(len(table)) < 0.85)).then(ends)).drop(
            "to_station"
        )
    if style == "in the name":
        table = table.with_columns(name=pl.concat_str(ends, "name", separator=": "))
    return table if style == "as given" else table.drop("from_station", "to_station")


def _entered_again(rows: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    name, how = pl.col("name"), pl.Series(random.integers(0, 6, len(rows)))
    retyped = (
        pl.when(how == 0)
        .then(name.str.replace_all("(?i) ?kv", " KV") + " project")
        .when(how == 1)
        .then(name.str.replace("([a-z])([a-z]) ", "$1 "))
        .when(how == 2)
        .then(name.str.replace_all(" to ", "-") + ".")
        .otherwise(name)
    )
    copies = rows.with_columns(id=pl.col("id") + "b", name=retyped)
    if "cost" not in rows:
        return copies
    revised = np.where(random.random(len(rows)) < 0.7, 1, random.uniform(0.85, 1.15, len(rows)))
    return copies.with_columns(cost=pl.col("cost") * pl.Series(revised))
