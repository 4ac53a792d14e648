"""Saving, restoring, comparing and downloading scenarios."""

from dataclasses import replace
from typing import Annotated, Literal
from uuid import UUID, uuid4

import polars as pl
from pydantic import BaseModel, StringConstraints
from starlette.responses import Response

from gridfolio.errors import InputError
from gridfolio.report import save as save_result
from gridfolio.report.page import page_html
from gridfolio.report.workbook import workbook_bytes
from gridfolio.result import Result
from gridfolio.text import Text
from gridfolio.workbench.desk import Plan
from gridfolio.workbench.differences import Differences
from gridfolio.workbench.store.applying import IS_PIN
from gridfolio.workbench.store.decisions import Change, Subject
from gridfolio.workbench.store.files import safe_name
from gridfolio.workbench.store.scenarios import KEYS, Record
from gridfolio.workbench.visit import Visit

_WHAT_IF = ("portfolio", "scoring")
_CURRENT = Text("Current plan", "当前方案")


class Naming(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=80)]


class Chosen(BaseModel):
    scenario: int


class Pair(BaseModel):
    """0 is the current plan."""

    first: int
    second: int


class Download(BaseModel):
    file: Literal["plan.xlsx", "report.html"]
    scenario: int | None = None


def page(visit: Visit) -> Response:
    visit.catch_up()
    return visit.page("scenarios.html", scenarios=visit.workspace.scenarios.all())


def save(visit: Visit) -> Response:
    name, plan, scenarios, batch = visit.form(Naming).name, visit.current_plan(), visit.workspace.scenarios, uuid4()
    record = _record_of(plan, batch)
    scenarios.refuse_taken(name)
    try:
        folder = scenarios.batches.opened(batch)
        save_result(_in_language(plan, visit), folder)
        plan.roster.keys.write_parquet(folder / KEYS)
        scenarios.add(name, record)
    except BaseException:
        scenarios.batches.discard(batch)
        raise
    return visit.done(Text(f"Saved as '{name}'", f"已保存为“{name}”"))


def _record_of(plan: Plan, batch: UUID) -> Record:
    portfolio, register = plan.result.portfolio, plan.result.register
    if not (portfolio and portfolio.has_plan and plan.order):
        raise InputError(
            Text("There is no funded plan yet. Set a budget that allows one.", "尚无可行方案，请先设置合适的预算。")
        )
    # Each amount and weight is recorded, also those that came from a settings file.
    changes = plan.result.settings.model_dump(mode="json", include=set(_WHAT_IF), exclude_unset=True)
    changes["portfolio"] = {key: value for key, value in changes["portfolio"].items() if not key.startswith("pin_")}
    return Record(
        batch=batch,
        registers=list(dict.fromkeys(source.file for source in register.sources if source.file)),
        cost_unit=register.cost_unit,
        changes=changes,
        pins=dict(plan.decisions.filter(IS_PIN).select("source", "verdict").iter_rows()),
        budget=portfolio.budget,
        spend=portfolio.spend,
        value=portfolio.value,
        basis=portfolio.basis,
        funded=int(portfolio.decisions["selected"].sum()),
        gap=portfolio.gap,
    )


def _in_language(plan: Plan, visit: Visit) -> Result:
    return replace(plan.result, settings=plan.result.settings.changed({"language": visit.language}))


def restore(visit: Visit) -> Response:
    """Go on from a scenario's budgets, limits, weights and pins, on the current register and reviews."""
    scenario, decisions = visit.workspace.scenarios.get(visit.form(Chosen).scenario), visit.workspace.decisions
    scenario.refuse_other_unit(visit.reading().inputs.register.cost_unit)
    now, then = dict(decisions.standing().filter(IS_PIN).select("source", "verdict").iter_rows()), scenario.record.pins
    differing = [key for key in now | then if now.get(key) != then.get(key)]
    decisions.make(Change(Subject("pin", key, key), now.get(key), then.get(key)) for key in differing)
    visit.workspace.change(
        lambda setup: setup.but(changes=setup.without(*_WHAT_IF).changes | scenario.record.changes, started=True)
    )
    return visit.done(Text(f"Loaded '{scenario.name}'", f"已载入“{scenario.name}”"), go=visit.url("/plan"))


def remove(visit: Visit) -> Response:
    visit.workspace.scenarios.remove(visit.workspace.scenarios.get(visit.form(Chosen).scenario))
    return visit.done(Text("Deleted", "已删除"))


def comparison(visit: Visit) -> Response:
    pair = visit.form(Pair)
    names, records, tables = zip(*(_side(visit, number) for number in (pair.first, pair.second)), strict=True)
    if records[0].cost_unit != records[1].cost_unit:
        raise InputError(Text("The costs of these two are in different units.", "两个方案的投资单位不同，无法对比。"))
    changed = Differences.between(tables[0], tables[1], visit, 15)
    return visit.page("comparison.html", names=names, records=records, changed=changed)


def _side(visit: Visit, number: int) -> tuple[str, Record, pl.DataFrame]:
    if number:
        scenario = visit.workspace.scenarios.get(number)
        return scenario.name, scenario.record, scenario.projects()
    plan = visit.current_plan()
    return _CURRENT[visit.language], _record_of(plan, uuid4()), plan.projects


def download(visit: Visit) -> Response:
    wanted = visit.form(Download)
    if wanted.scenario is None:
        result = _in_language(visit.current_plan(), visit)
        content = workbook_bytes(result) if wanted.file == "plan.xlsx" else page_html(result).encode()
        return visit.attachment(content, wanted.file)
    scenario = visit.workspace.scenarios.get(wanted.scenario)
    name = safe_name(f"{scenario.name.replace('/', '-')} - {wanted.file}")
    return visit.attachment((scenario.folder / wanted.file).read_bytes(), name)
