"""The plan, and the budgets, limits and weights that move it."""

import math
from collections.abc import Iterable
from datetime import date
from typing import Any, Literal

import polars as pl
from pydantic import BaseModel, Field
from starlette.responses import Response

from gridfolio.errors import InputError
from gridfolio.register import CostUnit
from gridfolio.register.schema import EXTRA, FIELDS
from gridfolio.report import labels
from gridfolio.report.links import OPEN
from gridfolio.settings.portfolio import Amounts
from gridfolio.text import Text
from gridfolio.workbench.desk import Plan
from gridfolio.workbench.differences import Differences
from gridfolio.workbench.store.applying import IS_PIN
from gridfolio.workbench.visit import Visit

_GROUPINGS = ("region", "category", "driver", "owner")
_NOT_RESOURCES = ("cost", "voltage_kv", "latitude", "longitude", "percent_complete", "maintenance_rate")


class Budget(BaseModel):
    period: Literal["once", "yearly"] = "once"
    budget: str | None = None
    scale: float = Field(1, gt=0, le=10)
    finish_in_horizon: bool = False
    whole_clusters: bool = False


def page(visit: Visit) -> Response:
    visit.catch_up()
    plan, before = visit.plan(), visit.desk.before
    result, decisions = plan.result, plan.roster.described(visit.workspace.decisions.standing())
    assert result.evaluation
    numeric = [column.name for column in result.register.projects if column.dtype == pl.Float64]
    open_cost = plan.projects.filter(OPEN)["cost"]
    return visit.page(
        "plan.html",
        plan=plan,
        asked=visit.desk.settings(visit.workspace.setup()),
        open_cost=open_cost.sum() if open_cost.count() else None,
        next_year=date.today().year + 1,
        resources=_choices(plan, (name for name in numeric if name not in _NOT_RESOURCES)),
        groupings=_choices(plan, _GROUPINGS),
        weights=result.evaluation.weights.filter(pl.col("source") != "absent").to_dicts(),
        pins=decisions.filter("match", IS_PIN).to_dicts(),
        unmatched=len(decisions.filter(~pl.col("match"))),
        changed=Differences.between(before.projects, plan.projects, visit, 6) if before and plan.is_funded else None,
        before=before,
    )


def _choices(plan: Plan, names: Iterable[str]) -> dict[str, labels.Column]:
    """The columns that hold anything, by a name that settings take and that messages can show."""
    return {
        name if name.removeprefix(EXTRA) in FIELDS else name.removeprefix(EXTRA): labels.column(name, plan.result)
        for name in names
        if plan.projects[name].count()
    }


def change_budget(visit: Visit) -> Response:
    form, unit = visit.form(Budget), visit.reading().inputs.register.cost_unit
    budget: Amounts | None = form.budget and _scaled(form.budget, form.scale, unit)
    if form.period == "yearly":
        budget = _by_year(
            [(year, _scaled(amount, form.scale, unit)) for year, amount in visit.rows("year", "amount") if amount]
        )
    if not budget:
        raise InputError(Text("Type a budget first.", "请先填写预算。"))
    return _change(
        visit,
        "portfolio",
        budget=budget,
        finish_in_horizon=form.finish_in_horizon,
        whole_clusters=form.whole_clusters,
        limits=_limits(visit),
        spending=_spending_rules(visit),
    )


def _scaled(typed: str, scale: float, unit: CostUnit) -> str:
    amount = unit.amount(typed)
    return typed.strip() if scale == 1 else f"{float(f'{amount * scale:.6g}'):,.15g}"


def _by_year(amounts: list[tuple[str, str]]) -> dict[int, float | str]:
    years = [year for year, _ in amounts]
    for year in years:
        if not (year.isdecimal() and len(year) == 4) or years.count(year) > 1:
            raise InputError(
                Text(
                    f"Give each year once, in four digits. Found: '{year}'.", f"年份应为四位数字且不能重复：“{year}”。"
                )
            )
    return {int(year): amount for year, amount in sorted(amounts)}


def _amounts(rows: list[tuple[str, str]]) -> Amounts | None:
    """One amount with no year, or one for each year."""
    rows = [(year, amount) for year, amount in rows if amount]
    return rows[0][1] if len(rows) == 1 and not rows[0][0] else _by_year(rows) or None


def _limits(visit: Visit) -> dict[str, Amounts]:
    rows = visit.rows("limit_column", "limit_year", "limit_most")
    limits = {column: _amounts([(year, most) for other, year, most in rows if other == column]) for column, *_ in rows}
    return {column: most for column, most in limits.items() if most}


def _spending_rules(visit: Visit) -> list[dict[str, Any]]:
    rows = visit.rows("rule_column", "rule_value", "rule_year", "rule_floor", "rule_cap")
    return [
        {"column": column, "value": value or None, "floor": _amounts([(year, floor)]), "cap": _amounts([(year, cap)])}
        for column, value, year, floor, cap in rows
        if floor or cap
    ]


def change_weights(visit: Visit) -> Response:
    """The form holds every weight in per cent. With ``reset`` they are the defaults, or learned, again."""
    if "reset" in visit.fields:
        visit.workspace.change(lambda setup: setup.without("scoring"))
        return visit.done()
    weights = {name: _per_cent(typed) for name, typed in visit.rows("indicator", "weight") if name}
    return _change(visit, "scoring", weights=weights)


def _per_cent(typed: str) -> float:
    try:
        if 0 <= (weight := float(typed or 0)) < math.inf:
            return weight / 100
    except ValueError:
        pass
    raise InputError(
        Text(f"A weight is a number from 0 up. Found: '{typed}'.", f"权重应为不小于 0 的数字：“{typed}”。")
    )


def _change(visit: Visit, section: str, **values: Any) -> Response:
    visit.desk.settings(visit.workspace.setup().with_section(section, values))
    visit.workspace.change(lambda setup: setup.with_section(section, values))
    visit.catch_up()
    return visit.done()


def reset(visit: Visit) -> Response:
    """A way out where the budgets, limits or weights name what a new register lacks."""
    visit.workspace.change(lambda setup: setup.without("portfolio", "scoring"))
    return visit.done()
