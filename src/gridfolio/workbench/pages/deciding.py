"""Making, undoing and listing decisions: reviews of links, and pins."""

from typing import Literal

import polars as pl
from pydantic import BaseModel, Field, Json
from starlette.responses import Response

from gridfolio.errors import InputError
from gridfolio.links import declared_linkages
from gridfolio.text import Text
from gridfolio.workbench.desk import Reading
from gridfolio.workbench.pages.explore import key_named
from gridfolio.workbench.paging import Paged, searched
from gridfolio.workbench.store.applying import VERDICTS, reviews_in, with_reviews
from gridfolio.workbench.store.decisions import Change, Subject, Verdict, after
from gridfolio.workbench.visit import Visit


class Changes(BaseModel):
    changes: Json[list[Change]] = Field(min_length=1)


class Action(BaseModel):
    action: int = Field(ge=0, lt=2**63)


class Pin(BaseModel):
    project: str
    verdict: Literal["in", "out"]


class Move(BaseModel):
    key: int
    project: str


def page(visit: Visit) -> Response:
    decisions = visit.reading().roster.described(visit.workspace.decisions.standing())
    found = searched(decisions, visit.fields.get("q", ""), "source_id", "source_name", "target_id", "target_name")
    return visit.page(
        "decisions.html",
        total=len(decisions),
        matched=Paged.of(found.filter("match"), visit),
        unmatched=Paged.of(found.filter(~pl.col("match")), visit, "unmatched", 10),
    )


def decide(visit: Visit) -> Response:
    changes = visit.form(Changes).changes
    return made(visit, changes, _said(changes[-1].verdict))


def pin(visit: Visit) -> Response:
    form = visit.form(Pin)
    key = key_named(visit, form.project)
    subject = Subject("pin", key, key)
    return made(
        visit, [Change(subject, visit.workspace.decisions.verdict(subject), form.verdict)], VERDICTS[form.verdict]
    )


def undo(visit: Visit) -> Response:
    changes = visit.workspace.decisions.reversal(visit.form(Action).action)
    _record(visit, changes)
    what = _said(changes[0].was if changes else None)
    return visit.done(Text(f"Undone: {what.en.lower()}", f"已撤销：{what.zh}"))


def _said(verdict: Verdict | None) -> Text:
    return VERDICTS[verdict] if verdict else Text("Withdrawn", "已撤回")


def move(visit: Visit) -> Response:
    """Hand the decisions on a project that is no longer found to the one that the user says it now is."""
    form = visit.form(Move)
    key, changes = key_named(visit, form.project), []
    standing = visit.workspace.decisions.standing()
    for kind, source, target, verdict, _ in standing.iter_rows():
        if form.key in (source, target):
            moved = Subject(kind, *(key if end == form.key else end for end in (source, target)))
            changes.append(Change(Subject(kind, source, target), verdict, None))
            # A decision that the project has by now is the later word.
            if not visit.workspace.decisions.verdict(moved):
                changes.append(Change(moved, None, verdict))
    return made(visit, changes, Text("Moved to that project", "已转至该项目"))


def forget_unmatched(visit: Visit) -> Response:
    unmatched = visit.reading().roster.described(visit.workspace.decisions.standing()).filter(~pl.col("match"))
    entries = unmatched.select("kind", "source", "target", "verdict").iter_rows()
    changes = [Change(Subject(*subject), verdict, None) for *subject, verdict in entries]
    return made(visit, changes, _said(None))


def made(visit: Visit, changes: list[Change], message: Text) -> Response:
    return visit.done(message, undo=_record(visit, changes) if changes else None)


def _record(visit: Visit, changes: list[Change]) -> int:
    reading = visit.reading()
    for (kind, source, target), _, verdict in changes:
        known = all(0 < end <= len(reading.roster.projects) for end in (source, target))
        if not known or (verdict and not (kind == "pin") == (source == target) == (verdict in ("in", "out"))):
            raise InputError(
                Text(
                    "A link needs two different projects, and a pin one.",
                    "关联须指定两个不同的项目，指定入选须指定一个项目。",
                )
            )
    if any(change.verdict == "confirmed" for change in changes):
        _refuse_contradictions(reading, after(visit.workspace.decisions.standing(), changes))
    return visit.workspace.decisions.make(changes)


def _refuse_contradictions(reading: Reading, decisions: pl.DataFrame) -> None:
    """Say so now, while the user has the pair in mind, and not when the next plan fails."""
    inputs = with_reviews(reading.inputs, reviews_in(reading.roster.described(decisions)))
    declared_linkages(inputs.register, inputs.known_links)
