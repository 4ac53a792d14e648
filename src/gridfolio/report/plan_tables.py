"""The tables of a portfolio that people read. Each is empty where it has nothing to say."""

import polars as pl

from gridfolio.portfolio.result import Portfolio
from gridfolio.report.labels import Column, money_decimals
from gridfolio.report.tables import Table
from gridfolio.result import Result
from gridfolio.text import Text


def budgets(plan: Portfolio, result: Result) -> Table:
    """Each year's budget and spending, then what is committed beyond them."""
    if not (plan.years and plan.has_plan):
        return Table()
    rows = plan.budgets.with_columns(unspent=(pl.col("budget") - pl.col("spend")).clip(0))
    return Table.of(pl.concat([rows, plan.commitments.rename({"amount": "spend"})], how="diagonal"), result)


def limits(plan: Portfolio, result: Result) -> Table:
    return Table.of(plan.limits.drop("year"), result) if plan.has_plan else Table()


def drivers(plan: Portfolio, result: Result) -> Table:
    if not plan.has_plan:
        return Table()
    field = "driver" if result.register.projects["driver"].count() else "category"
    return Table.of(plan.drivers.drop("starved").rename({"driver": field, "cost": "asked"}), result)


def frontier(plan: Portfolio, result: Result) -> Table:
    points = plan.frontier.select("scale", "budget", "spend", "value", funded="projects")
    return Table.of(points, result) if points["value"].count() > 1 else Table()


def rules(table: pl.DataFrame, result: Result) -> Table:
    return Table.of(table.select("rule", "rule_zh"), result)


def extra_money(plan: Portfolio, result: Result) -> Table:
    """Rounded up, so that the amounts as shown are enough."""
    if not plan.conflict:
        return Table()
    steps = 10 ** money_decimals(result)
    enough = (pl.col("amount") * steps).round(9).ceil() / steps
    return Table.of(plan.conflict.extra.select("year", extra_money=enough), result)


def against_baseline(plan: Portfolio, result: Result) -> Table:
    """The plan beside the list made by going down the ranking."""
    if not (plan.has_plan and (baseline := plan.baseline) and plan.spend):
        return Table()
    rows = {
        "way": [
            text[result.language] for text in (Text("This plan", "本方案"), Text("Down the ranking", "按排名依次安排"))
        ],
        "funded": [int(plan.decisions["selected"].sum()), baseline.projects],
        "spend": [float(plan.spend), float(baseline.spend)],
        "value": [float(plan.value), float(baseline.value)],
        "broken": [0, len(baseline.broken)],
    }
    return Table.of(pl.DataFrame(rows), result, {"way": Column(Text("", ""))})
