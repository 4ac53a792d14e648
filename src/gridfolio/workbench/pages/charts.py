"""The report's figures, as the browser fetches them."""

from collections.abc import Callable
from functools import partial

from starlette.responses import JSONResponse, Response

from gridfolio.report import figures
from gridfolio.report.figures import Figure
from gridfolio.report.figures.networks import NETWORK_POINTS
from gridfolio.report.figures.style import GREY
from gridfolio.workbench.desk import Plan
from gridfolio.workbench.pages.explore import Selection
from gridfolio.workbench.visit import Visit

_OF_PROJECTS: dict[str, Callable[..., Figure | None]] = {"map": figures.project_map, "network": figures.network}
_OF_PLAN: dict[str, Callable[..., Figure | None]] = {
    "years": figures.spending_by_year,
    "frontier": figures.frontier,
    "gantt": figures.gantt,
    **{field: partial(figures.spending_by, field=field) for field in ("region", "category", "driver")},
}


def chart(visit: Visit) -> Response:
    """Null where there is nothing to draw."""
    name, plan = visit.fields.get("name", ""), visit.desk.plan
    if plan is None:
        drawn = None
    elif name in _OF_PROJECTS:
        drawn = _with_selection(_OF_PROJECTS[name], plan, visit)
    else:
        drawn = _OF_PLAN[name](plan.result, visit.language) if name in _OF_PLAN else None
    return JSONResponse(drawn and drawn | {"config": figures.CONFIG})


def _with_selection(draw: Callable[..., Figure | None], plan: Plan, visit: Visit) -> Figure | None:
    """The selected projects stand out among the others or, where not all can be drawn, are drawn alone."""
    ids = visit.form(Selection).of(plan, visit)["id"]
    if len(ids) == len(plan.projects):
        return draw(plan.result, visit.language)
    if len(plan.projects) > NETWORK_POINTS and (alone := draw(plan.result, visit.language, ids=ids.to_list())):
        return alone
    drawn, selected = draw(plan.result, visit.language), set(ids)
    for trace in drawn["data"] if drawn else ():
        if "customdata" in trace:
            trace["selectedpoints"] = [at for at, one in enumerate(trace["customdata"]) if one in selected]
            trace["unselected"] = {"marker": {"color": GREY, "opacity": 0.25}}
            trace["selected"] = {"marker": {"opacity": 1}}
    return drawn
