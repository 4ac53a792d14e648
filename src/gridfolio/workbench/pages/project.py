"""One project: its decision, its score, its links and its cluster."""

from typing import Any

import polars as pl
from pydantic import BaseModel, Field
from starlette.responses import Response

from gridfolio.errors import InputError
from gridfolio.register.schema import EXTRA, FIELDS
from gridfolio.report.labels import worded
from gridfolio.text import Text
from gridfolio.workbench.desk import Plan
from gridfolio.workbench.differences import Differences
from gridfolio.workbench.paging import Paged
from gridfolio.workbench.store.decisions import Subject, verdicts_on
from gridfolio.workbench.visit import Visit

_NEIGHBOURS = 8


class Chosen(BaseModel):
    key: int = Field(ge=0, lt=2**63)


def page(visit: Visit) -> Response:
    visit.catch_up()
    plan = visit.plan()
    row = _row(plan, visit)
    project = row.row(0, named=True)
    stated = [name for name in row.columns if (name in FIELDS or name.startswith(EXTRA)) and row[name].count()]
    cluster = pl.col("cluster") == (project["cluster"] or 0)
    return visit.page(
        "project.html",
        plan=plan,
        project=project,
        facts=worded(row.select(stated).drop("id", "name"), visit.language).row(0, named=True),
        pin=visit.workspace.decisions.verdict(Subject("pin", project["key"], project["key"])),
        indicators=_indicators(plan, project["id"]),
        links=Paged.of(_links(plan, project["id"], visit), visit, size=10),
        cluster=next(plan.result.clusters.filter(cluster).iter_rows(named=True), None),
        neighbours=plan.projects.filter(cluster).sort("rank").head(_NEIGHBOURS).to_dicts(),
    )


def _row(plan: Plan, visit: Visit) -> pl.DataFrame:
    row = plan.projects.filter(key=visit.form(Chosen).key)
    if row.is_empty():
        raise InputError(Text("This project is not in the current register.", "当前项目库中没有该项目。"))
    return row


def _indicators(plan: Plan, project: str) -> list[dict[str, Any]]:
    """What each indicator adds to the project's score, of the most that it could."""
    assert plan.result.evaluation
    card, at = plan.result.evaluation.of_projects, plan.result.register.projects["id"].index_of(project)
    assert at is not None
    parts = [
        {"label": one.label, "weight": weight, "scaled": card.scaled[at, one.name], "value": card.values[at, one.name]}
        for one in card.indicators
        if (weight := card.weights.get(one.name))
    ]
    return sorted(parts, key=lambda part: -part["weight"])


def _links(plan: Plan, project: str, visit: Visit) -> pl.DataFrame:
    """With the ``other`` project, and the ``verdict`` of any review, which the plan may not have yet."""
    outgoing = pl.col("source") == project
    links = (
        plan.result.links.filter(outgoing | (pl.col("target") == project), pl.col("status") != "unlikely")
        .with_columns(
            plan.roster.keys_of(pl.col("source", "target")).name.suffix("_key"),
            outgoing=outgoing,
            other=pl.when(outgoing).then("target").otherwise("source"),
        )
        .join(plan.projects.select("name", "key", "selected", other="id"), on="other")
        .sort(-pl.col("probability"), "other", "kind")
    )
    return verdicts_on(links, visit.workspace.decisions.standing())


def explanation(visit: Visit) -> Response:
    """What would change if the decision on the project went the other way. It takes another solve."""
    from gridfolio.scenarios import explain

    plan = visit.current_plan()
    answer = explain(plan.result, _row(plan, visit)["id"][0])
    changes = answer.changes.filter(pl.col("id") != answer.id).join(plan.roster.keys, on="id", maintain_order="left")
    html = visit.html("explanation.html", plan=plan, answer=answer, changed=Differences.of(changes, visit, _NEIGHBOURS))
    return visit.done(html=html)
