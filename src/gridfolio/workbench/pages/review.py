"""Reviewing the inferred links, a pair at a time."""

from pathlib import Path
from typing import Any, Literal

import polars as pl
from pydantic import BaseModel
from starlette.responses import Response

from gridfolio.errors import InputError, Problem
from gridfolio.report.labels import worded
from gridfolio.text import Text
from gridfolio.workbench.pages.deciding import made
from gridfolio.workbench.pages.explore import key_named
from gridfolio.workbench.paging import Paged
from gridfolio.workbench.store.applying import IS_PIN, reviews_in, with_reviews
from gridfolio.workbench.store.decisions import Change, Subject, verdicts_on
from gridfolio.workbench.visit import Visit
from gridfolio.workbench.worker import Task

_COMPARED = (
    "cost",
    "voltage_kv",
    "category",
    "driver",
    "owner",
    "region",
    "place",
    "in_service",
    "status",
    "description",
)
_NEXT = 5


class NewLink(BaseModel):
    source: str
    kind: Literal["coexists", "precedes", "excludes"]
    target: str


def page(visit: Visit) -> Response:
    """Reviews come faster than plans, so the plan catches up only when asked, or when another page needs it."""
    plan, decisions = visit.plan(), visit.workspace.decisions
    reviews = decisions.standing().filter(~IS_PIN)
    if len(plan.decisions.filter(~IS_PIN).join(reviews, on=Subject._fields, how="anti")):
        # A review that the plan rests on was withdrawn, and only a new plan offers that link again.
        visit.catch_up()
    queue = verdicts_on(plan.to_review, reviews).filter(pl.col("verdict").is_null())
    turn = Paged.of(queue, visit, "pair", 1)
    context: dict[str, Any] = {}
    for link in turn.rows:
        source, target = link["source_key"], link["target_key"]
        pair = pl.concat(plan.projects.filter(key=key).select(_COMPARED) for key in (source, target))
        offered = Subject(link["kind"], source, target)
        kinds = [Subject("coexists", source, target), Subject("precedes", source, target)]
        kinds += [Subject("precedes", target, source), Subject("excludes", source, target)]
        context = {
            "facts": [column for column in worded(pair, visit.language) if column.count()],
            "accept": [Change(offered, None, "confirmed")],
            "reject": [Change(offered, None, "rejected")],
            "retypings": [
                kind != offered
                and [Change(offered, None, "rejected"), Change(kind, decisions.verdict(kind), "confirmed")]
                for kind in kinds
            ],
            "upcoming": queue.slice(turn.page, _NEXT).to_dicts(),
        }
    return visit.page("review.html", plan=plan, turn=turn, reviewed=len(reviews), **context)


def add(visit: Visit) -> Response:
    link = visit.form(NewLink)
    subject = Subject(link.kind, key_named(visit, link.source), key_named(visit, link.target))
    if visit.workspace.decisions.verdict(subject):
        raise InputError(
            Text(
                "This link has a review already. To change it, withdraw that under Decisions.",
                "该关联已有审核意见。如需更改，请先在“决定记录”中撤回。",
            )
        )
    return made(visit, [Change(subject, None, "confirmed")], Text("Link added", "已添加关联"))


def train(visit: Visit) -> Response:
    """Adapt the link model to the register's declared links and the reviews, and infer with it from then on."""
    reading = visit.reading()
    inputs = with_reviews(reading.inputs, reviews_in(reading.roster.described(visit.workspace.decisions.standing())))

    def chore(task: Task, out: Path) -> list[Problem]:
        task.tell(Text("Training", "训练模型")[visit.language])
        from gridfolio.links import training

        trained = training.train(inputs.register, inputs.known_links, reading.settings.links)
        trained.model.save(out / "link-model.npz")
        return [Problem(line, "note") for line in trained.lines()]

    visit.desk.make("model", chore, visit.language)
    return visit.done()
