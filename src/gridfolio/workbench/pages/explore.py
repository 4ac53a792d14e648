"""The project table, and the selection that it shares with the map and the network."""

from typing import Literal
from uuid import uuid4

import polars as pl
from pydantic import BaseModel, Field, Json
from starlette.responses import JSONResponse, Response

from gridfolio.errors import InputError
from gridfolio.text import Text
from gridfolio.workbench.desk import Plan
from gridfolio.workbench.paging import Paged, searched
from gridfolio.workbench.visit import Visit

_SEARCHED = ("id", "name", "description", "category", "driver", "region", "place", "owner")
_MOST_PICKS, _MOST_OFFERED = 100, 12
_LABEL = pl.format("{} [{}]", pl.col("title").str.replace_all(r"\s+", " "), "id")


class Selection(BaseModel):
    q: str = ""
    show: Literal["funded", "unfunded", "mandatory", "pinned"] | None = None
    cluster: int | None = Field(None, ge=0, lt=2**31)
    picked: str | None = None
    """Names the points that were picked in a chart, which are too many for an address."""

    def of(self, plan: Plan, visit: Visit) -> pl.DataFrame:
        pins = plan.decisions.filter(kind="pin")["source"]
        shown = {
            "funded": pl.col("selected"),
            "unfunded": ~pl.col("selected"),
            "mandatory": pl.col("mandatory"),
            "pinned": pl.col("key").is_in(pins.implode()),
        }
        projects = plan.projects.filter(shown[self.show]) if self.show else plan.projects
        if self.cluster:
            projects = projects.filter(cluster=self.cluster)
        if self.picked:
            projects = projects.filter(pl.col("key").is_in(visit.desk.picks.get(self.picked, [])))
        return searched(projects, self.q, *_SEARCHED)


class Sorting(BaseModel):
    sort: Literal["rank", "name", "category", "region", "cost", "priority", "cluster", "selected", "start_year"] = (
        "rank"
    )
    descending: bool = False


class Points(BaseModel):
    ids: Json[list[str]]


def page(visit: Visit) -> Response:
    visit.catch_up()
    plan, selection, sorting = visit.plan(), visit.form(Selection), visit.form(Sorting)
    projects = selection.of(plan, visit)
    columns = ["rank", "name", "category", "region", "cost", "priority", "cluster", "selected", "start_year"]
    columns = [name for name in columns if plan.projects[name].count()]
    brief = projects.select("key", "id", "mandatory", *columns, "reason", "reason_zh")
    if sorting.sort in columns:
        brief = brief.sort(sorting.sort, "rank", descending=[sorting.descending, False], nulls_last=True)
    return visit.page(
        "projects.html",
        plan=plan,
        selection=selection,
        sorting=sorting,
        columns=columns,
        table=Paged.of(brief, visit),
        cost=projects["cost"].sum(),
        cluster=next(plan.result.clusters.filter(cluster=selection.cluster or 0).iter_rows(named=True), None),
    )


def pick(visit: Visit) -> Response:
    ids, picks, name = visit.form(Points).ids, visit.desk.picks, uuid4().hex[:8]
    picks[name] = visit.plan().roster.keys.filter(pl.col("id").is_in(ids))["key"].to_list()
    for oldest in list(picks)[:-_MOST_PICKS]:
        picks.pop(oldest, None)
    return visit.done(go=visit.url("/projects", picked=name))


def named(visit: Visit) -> Response:
    """What to offer while the user types a project's name."""
    present = visit.reading().roster.projects.filter("present").select(label=_LABEL)
    return JSONResponse(searched(present, visit.fields.get("q", ""), "label")["label"].head(_MOST_OFFERED).to_list())


def key_named(visit: Visit, typed: str) -> int:
    """The project that the user picked from those offered, or whose id or name they typed."""
    present = visit.reading().roster.projects.filter("present")
    for column in (_LABEL, pl.col("id"), pl.col("title")):
        if len(found := present.filter(column == typed.strip())) == 1:
            return int(found["key"][0])
    raise InputError(
        Text(
            f"'{typed}' does not name one project. Type part of its name, and pick it from the list.",
            f"“{typed}”不能确定唯一的项目。请输入部分名称，再从列表中选择。",
        )
    )
