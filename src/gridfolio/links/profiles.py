"""What the model may know about each project: the register's fields and what its name says. Never its id."""

from dataclasses import dataclass
from typing import Self

import polars as pl
from scipy import sparse

from gridfolio.links.topology import with_vicinity, with_webs
from gridfolio.neighbours import Groups, Sites, name_vectors
from gridfolio.register import Register

_FIELDS = ("name", "category", "driver", "status", "region", "owner", "parent", "voltage_kv", "cost", "in_service")
_LABELS = ("category", "driver", "region", "owner", "parent")
_QUANTITY = (
    r"(?i)[0-9.,]+ ?-?(?:k?v|千伏|mva|mw|km|mi|兆瓦|万千瓦|期|回|nd c|rd c)"
    r"|(?:ph(?:ase)?|stage|circuit|ckt|option|alternative)\.? ?#?[0-9]"
)
"""Numbers that do not tell one asset from another, as those of a transformer or a feeder do."""


@dataclass(frozen=True)
class Profiles:
    table: pl.DataFrame
    """One row a project, in the order of their ids."""
    groups: dict[str, Groups]
    """Who shares a station, a line end, a mentioned name, a word of such a name, a code, a vicinity or any word."""
    words: sparse.csr_array
    sites: Sites

    @classmethod
    def of(cls, register: Register) -> Self:
        table = _table(register)
        lists = ("stations", "ends", "mentions", "station_words", "codes", "vicinity")
        words = name_vectors(table["name"].to_list())
        return cls(
            table=table,
            groups={column: Groups.by_value(table[column]) for column in lists} | {"words": Groups.by_column(words)},
            words=words,
            sites=Sites.at(table["latitude"].to_numpy(), table["longitude"].to_numpy()),
        )

    def __len__(self) -> int:
        return len(self.table)


def _table(register: Register) -> pl.DataFrame:
    cells = pl.concat_str("name", "from_station", "to_station", separator=" ; ", ignore_nulls=True)
    terminals = pl.concat_list("from_station", "to_station").list.drop_nulls().list.sort().list.join("|")
    projects = register.projects.select("id", *_FIELDS, "latitude", "longitude", cells=cells, terminals=terminals)
    table = projects.join(register.names.drop("voltage_kv"), "id").sort("id")
    table = table.with_columns(
        pl.col(_LABELS).str.to_lowercase().str.strip_chars(),
        pl.col("name").str.head(300),
        terminals=pl.when(pl.col("terminals") != "").then(pl.col("terminals").str.to_lowercase()),
        cost=pl.when(pl.col("cost") > 0).then("cost"),
        voltage_kv=pl.when(pl.col("voltage_kv") > 0).then("voltage_kv"),
        day=pl.col("in_service").cast(pl.Int32),
        year=pl.col("in_service").dt.year(),
        odd_day=pl.col("in_service").dt.day().is_between(2, 27),
        # The start of a word survives most misspellings and abbreviations.
        station_words=pl.col("mentions")
        .list.join(" ")
        .str.extract_all(r"[a-z0-9]{3,}")
        .list.eval(pl.element().str.head(6)),
        numbers=pl.col("cells")
        .str.normalize("NFKC")
        .str.replace_all(_QUANTITY, "")
        .str.extract_all("[0-9]+")
        .list.join(" "),
        route=pl.when(pl.col("stations").list.len() + pl.col("ends").list.len() > 0).then(
            pl.concat_list("stations", "ends").list.unique().list.sort().list.join("|")
        ),
        company=pl.coalesce("owner", "region", pl.lit("")),
    )
    return (
        with_webs(with_vicinity(table))
        .with_columns(
            company_size=pl.len().over("company"),
            area_size=pl.len().over("company", "region"),
            area_day_size=pl.len().over("company", "region", "day"),
            area_voltage_size=pl.len().over("company", "region", "voltage_kv"),
            area_year_size=pl.len().over("company", "region", "year"),
            day_rank=pl.col("day").rank().over("company"),
            day_size=pl.len().over("company", "day"),
            day_voltage_size=pl.len().over("company", "day", "voltage_kv"),
            day_work_size=pl.len().over("company", "day", "work", "category"),
            cost_size=pl.len().over("cost"),
            stem_size=pl.len().over("stem"),
            cost_rank=pl.col("cost").rank() / pl.col("cost").count(),
        )
        .join(_habits(table), "company", "left", maintain_order="left")
    )


def _habits(table: pl.DataFrame) -> pl.DataFrame:
    """How often a company's works at one station share their date, which tells how much an equal date means."""
    visits = table.select("company", "day", pl.col("stations").list.unique()).explode("stations").drop_nulls()
    companions = visits.filter(pl.len().over("company", "stations") > 1)
    companions = companions.select("company", agrees=pl.len().over("company", "stations", "day") > 1)
    overall = (companions["agrees"].sum() + 2) / (len(companions) + 4)
    return companions.group_by("company").agg(
        date_agreement=(pl.col("agrees").sum() + 8 * overall) / (pl.len() + 8) - 0.5
    )
