"""The sheet that planners submit: the funded projects by owner, voltage and new or continuing, with their sums."""

import polars as pl

from gridfolio.portfolio.result import Portfolio
from gridfolio.report.labels import CODES, NOT_STATED, Column
from gridfolio.report.tables import Table
from gridfolio.result import Result
from gridfolio.text import Text

_PROJECT = 3
"""The depth of a project's row. The total is at 0, an owner's sum at 1, and a voltage's new or continuing at 2."""


def submission(plan: Portfolio, result: Result) -> tuple[Table, dict[int, int]]:
    """The table, and the depth of each row that is a sum. A project's total is what it has spent and will spend."""
    language = result.language
    funded = result.projects.filter("selected").with_columns(pl.col("spent_before", "planned_cost").fill_null(0))
    owner = "owner" if funded["owner"].count() else "region"
    own = {f"in {year}": Column(Text(str(year), f"{year} 年"), "money") for year in plan.years}
    for name, year in zip(own, plan.years, strict=True):
        spent = plan.spending.filter(year=year).select("id", pl.col("amount").alias(name))
        funded = funded.join(spent, on="id", how="left")
    amounts = ["cost", "spent_before", *([*own, "later"] if plan.years else ["spend"])]
    funded = funded.with_columns(cost=pl.col("spent_before") + pl.col("planned_cost")).with_columns(
        pl.col(amounts).fill_null(0)
    )

    def sums(depth: int, name: pl.Expr, *keys: str) -> pl.DataFrame:
        totals = funded.sort("id").group_by(*keys, depth=pl.lit(depth)).agg(pl.sum(*amounts), projects=pl.len())
        return totals.with_columns(name=pl.format(Text("{} ({})", "{}（{} 项）")[language], name, "projects"))

    stage = pl.col("continuing").replace_strict({key: word[language] for key, word in CODES["continuing"].items()})
    voltage = pl.col("voltage_kv").cast(pl.String).str.strip_suffix(".0") + Text(" kV", " 千伏")[language]
    subtotal = Text(" subtotal", "小计")[language]
    parts = [
        sums(0, pl.lit(Text("Total", "合计")[language])),
        sums(2, pl.concat_str(voltage, stage, separator=" · ", ignore_nulls=True), owner, "voltage_kv", "continuing"),
        funded.with_columns(depth=_PROJECT),
    ]
    if funded[owner].count():
        parts.append(sums(1, pl.col(owner).fill_null(NOT_STATED[language]) + subtotal, owner))
    depth = pl.col("depth")
    order = depth > 0, owner, depth > 1, -pl.col("voltage_kv"), ~pl.col("continuing"), depth, "rank"
    rows = pl.concat(parts, how="diagonal_relaxed").sort(order, nulls_last=True)
    details = pl.col("id", owner, "voltage_kv", "continuing", "start_year", "finish_year")
    table = rows.select("name", pl.when(depth == _PROJECT).then(details), *amounts)
    depths = rows.with_row_index().filter(depth < _PROJECT).select("index", "depth")
    return Table.of(table, result, own), dict(depths.iter_rows())
