"""Figures of the portfolio: where the money goes, when, and what more would buy."""

from typing import Any

import numpy as np
import polars as pl

from gridfolio.report.figures.style import (
    AMBER,
    BLUE,
    GREY,
    INK,
    LIGHT_BLUE,
    Figure,
    MoneyAxis,
    axis,
    figure,
    literal,
    named_rows,
    rows_height,
    trace,
)
from gridfolio.report.labels import CODES, NOT_STATED, column, value_label
from gridfolio.result import Result
from gridfolio.text import Language, Text

GANTT_ROWS = 30
_GROUPS = 12
_COST = Text("Cost", "投资")
_BY_CONTINUING = ((True, LIGHT_BLUE), (False, BLUE))


def spending_by_year(result: Result, language: Language) -> Figure | None:
    """Each year's spending against its budget, and what the plan commits beyond the budgeted years."""
    plan, unit = result.portfolio, result.register.cost_unit
    if not (plan and plan.years and plan.spend):
        return None
    spending = plan.spending.join(plan.decisions.select("id", "continuing"), on="id")
    budgets = plan.budgets["budget"]
    money = MoneyAxis.reaching(max(budgets), unit)
    parts = [
        (pl.col("budgeted") & (pl.col("continuing") == continuing), CODES["continuing"][continuing], colour)
        for continuing, colour in _BY_CONTINUING
    ]
    traces = []
    for rows, name, colour in [*parts, (~pl.col("budgeted"), Text("Beyond the budgets", "以后年度"), GREY)]:
        years, amounts = spending.filter(rows).group_by("year").agg(pl.sum("amount")).sort("year")
        hover = [f"{name[language]}: {unit.format(amount)[language]}" for amount in amounts]
        if hover:
            bars = {"name": name[language], "marker": {"color": colour}, "width": 0.56}
            traces.append(trace("bar", years, amounts / money.divisor, hover, **bars))
    ends = np.add.outer(plan.years, [-0.38, 0.38, np.nan]).ravel()
    hover = [unit.format(budget)[language] for budget in budgets for _ in range(3)]
    line = {"mode": "lines", "name": column("budget", result).label[language], "line": {"color": INK, "width": 2}}
    traces.append(trace("scatter", ends, np.repeat(budgets.to_numpy(), 3) / money.divisor, hover, **line))
    return figure(traces, barmode="stack", xaxis=_year_axis(showgrid=False), yaxis=money.titled(_COST, language))


def _year_axis(**options: Any) -> dict[str, Any]:
    return axis(dtick=1, tickformat="d", **options)


def spending_by(result: Result, language: Language, field: str) -> Figure | None:
    """What was asked for and what is funded, by ``region``, ``category``, ``driver`` or ``owner``."""
    if not (result.portfolio and result.portfolio.has_plan):
        return None
    asked = pl.col("planned_cost")
    groups = (
        result.projects.filter(asked > 0)
        .group_by(name=pl.col(field).fill_null(NOT_STATED[language]))
        .agg(asked=asked.sum(), funded=asked.filter("selected").sum())
        .sort(-pl.col("asked"), "name")
    )
    if len(groups) < 2:
        return None
    if len(groups) > _GROUPS + 1:
        others = Text(f"{len(groups) - _GROUPS:,} others", f"其余 {len(groups) - _GROUPS:,} 类")[language]
        rest = groups[_GROUPS:].select(pl.lit(others).alias("name"), pl.sum("asked", "funded"))
        groups = pl.concat([groups[:_GROUPS], rest])
    names, all_asked, funded = groups
    unit = result.register.cost_unit
    money = MoneyAxis.reaching(max(all_asked), unit)
    hover = [
        f"{literal(name)}<br>{unit.format(part)[language]} / {unit.format(whole)[language]}"
        for name, whole, part in groups.iter_rows()
    ]
    traces = [
        trace("bar", amounts / money.divisor, range(len(groups)), hover, orientation="h", width=0.68)
        | {"name": CODES["selected"][selected][language], "marker": {"color": colour}}
        for amounts, selected, colour in ((funded, True, BLUE), (all_asked - funded, False, GREY))
    ]
    traces[-1] |= {"text": [f"{share:.0%}" for share in funded / all_asked], "textposition": "outside"}
    return figure(
        traces,
        rows_height(len(groups)),
        barmode="stack",
        xaxis=money.titled(_COST, language, range=[0, 1.14 * max(all_asked) / money.divisor], nticks=6),
        yaxis=named_rows(names.to_list(), 56 if field == "driver" else 30),
    )


def gantt(result: Result, language: Language, most: int = GANTT_ROWS) -> Figure | None:
    """The years of work of the ``most`` costliest funded projects, with the year in which each is needed."""
    if not (result.portfolio and result.portfolio.years):
        return None
    costliest = result.projects.filter("selected", pl.col("planned_cost") > 0).sort(-pl.col("planned_cost"), "id")
    rows = costliest.head(most).sort("start_year", "finish_year", maintain_order=True).with_row_index("at")
    if rows.is_empty():
        return None
    traces = []
    for continuing, colour in _BY_CONTINUING:
        part = rows.filter(continuing=continuing)
        costs = [result.register.cost_unit.format(cost)[language] for cost in part["planned_cost"]]
        hover = [f"{literal(name)}<br>{cost}" for name, cost in zip(part["name"], costs, strict=True)]
        if hover:
            traces.append(
                trace("bar", part["finish_year"] - part["start_year"] + 0.96, part["at"], hover, orientation="h")
                | {"base": (part["start_year"] - 0.48).to_list(), "width": 0.72, "marker": {"color": colour}}
                | {"name": CODES["continuing"][continuing][language], "customdata": part["id"].to_list()}
                | {"text": costs, "textposition": "inside", "insidetextanchor": "start", "textangle": 0}
            )
    first, last = result.portfolio.years[0], max(*rows["finish_year"], result.portfolio.years[-1])
    needed = rows.select("at", year=pl.col("in_service").dt.year()).filter(pl.col("year").is_between(first, last))
    if len(needed):
        marker = {"symbol": "diamond", "size": 9, "color": AMBER, "line": {"color": "white", "width": 1}}
        name = Text("Year of need", "需求年份")[language]
        traces.append(trace("scatter", needed["year"] + 0.42, needed["at"], mode="markers", marker=marker, name=name))
    years = _year_axis(range=[first - 0.5, last + 0.5], showgrid=False)
    years["minor"] = {"tick0": first - 0.5, "dtick": 1, "showgrid": True, "gridcolor": GREY}
    names = named_rows(rows["name"].to_list(), 56)
    return figure(traces, rows_height(len(rows)), barmode="overlay", showlegend=True, xaxis=years, yaxis=names)


def frontier(result: Result, language: Language) -> Figure | None:
    """The best value at each budget, with this plan and the list made by going down the ranking."""
    plan, unit = result.portfolio, result.register.cost_unit
    if not plan or len(points := plan.frontier.drop_nulls("value")) < 2 or not points["value"].sum():
        return None
    across, up = (MoneyAxis.reaching(max(points[name]), unit) for name in ("budget", "value"))
    hover = [
        f"{unit.format(budget)[language]} ({scale:.0%})<br>{value_label(result)[language]}: "
        f"{unit.format(value)[language]}<br>{column('projects', result).label[language]}: {projects:,}"
        for scale, budget, value, projects in points.select("scale", "budget", "value", "projects").iter_rows()
    ]
    traces = [
        trace("scatter", points["budget"] / across.divisor, points["value"] / up.divisor, hover, mode="lines+markers")
        | {"name": Text("Best plan at each budget", "各预算下的最优方案")[language], "line": {"color": LIGHT_BLUE}}
    ]
    marks = [(Text("This plan", "本方案"), plan.value, BLUE, "circle")] if plan.has_plan else []
    if plan.baseline:
        marks.append((Text("Down the ranking", "按排名依次安排"), plan.baseline.value, AMBER, "x-thin-open"))
    for name, value, colour, symbol in marks:
        hover = [f"{name[language]}: {unit.format(value)[language]}"]
        traces.append(
            trace("scatter", [plan.budget / across.divisor], [value / up.divisor], hover, mode="markers")
            | {
                "name": name[language],
                "marker": {"size": 12, "color": colour, "symbol": symbol, "line": {"width": 2 * (colour == AMBER)}},
            }
        )
    budget = across.titled(column("budget", result).label, language, rangemode="normal")
    return figure(traces, xaxis=budget, yaxis=up.titled(value_label(result), language, rangemode="normal"))


def robustness(result: Result, language: Language) -> Figure | None:
    """How many projects are funded in what share of the plans made with varied costs and weights."""
    if not (result.portfolio and result.portfolio.robustness_runs):
        return None
    projects = result.projects.drop_nulls(["robustness", "planned_cost"])
    bands = [Text("Never", "从未")[language], "1–49%", "50–79%", "80–99%", Text("Always", "始终")[language]]
    traces = []
    for selected, colour in ((True, BLUE), (False, GREY)):
        shares = projects.filter(selected=selected)["robustness"].to_numpy()
        counts = np.bincount(np.digitize(shares, [1e-9, 0.5, 0.8, 1 - 1e-9]), minlength=len(bands))
        name = CODES["selected"][selected][language]
        hover = [f"{name}: {count:,}" for count in counts]
        traces.append(trace("bar", bands, counts, hover, name=name, marker={"color": colour}))
    how_often = axis(Text("Funded in the varied plans", "在扰动方案中入选的频率")[language], type="category")
    return figure(traces, barmode="stack", xaxis=how_often, yaxis=axis(column("projects", result).label[language]))
