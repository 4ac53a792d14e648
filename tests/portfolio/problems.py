"""Made-up problems, and their translation for ``select``."""

import functools
import random
from datetime import date

import polars as pl
from portfolio.checker import Problem

from gridfolio.links.linkages import LINK_COLUMNS, MANDATORY_COLUMNS, PART_COLUMNS, Linkages
from gridfolio.portfolio import select
from gridfolio.register import Register, read_register
from gridfolio.settings.portfolio import PortfolioSettings

QUICK = {"gap": 0, "frontier": (), "robustness_runs": 0}


def problem(budget, links=(), settings=None, **projects):
    """Projects are given as a cost, a cost and a priority, or a dict of fields."""

    def fields(given):
        if not isinstance(given, dict):
            given = dict(zip(("cost", "priority"), given if isinstance(given, tuple) else (given,), strict=False))
        return {"priority": 0.5, **given}

    return Problem({id: fields(given) for id, given in projects.items()}, {"budget": budget, **(settings or {})}, links)


@functools.cache
def _schema():
    return {**read_register(pl.DataFrame({"name": ["A"], "cost": [1.0]})).projects.schema, "extra:crews": pl.Float64}


def inputs(problem, inferred_links=(), inferred_mandatory=None, **settings):
    """``inferred_links`` end with a probability, and ``inferred_mandatory`` maps ids to a confidence."""
    rows = [
        {"id": id, "name": id, "status": "candidate", "extra:crews": project.get("crews"), **project}
        for id, project in problem.projects.items()
    ]
    ranking = pl.DataFrame(rows, {"id": pl.String, "priority": pl.Float64, "cluster": pl.Int64})
    links = [
        {"source": one, "kind": kind, "target": target, "status": "declared", "probability": 1.0}
        | {"choice": number if isinstance(source, tuple) else None}
        for number, (source, kind, target) in enumerate(problem.links)
        for one in (source if isinstance(source, tuple) else [source])
    ]
    links += [
        {"source": source, "kind": kind, "target": target, "status": "applied", "probability": probability}
        for source, kind, target, probability in inferred_links
    ]
    mandatory = [(row["id"], True, 1.0, "marked so", "已标记") for row in rows if row.get("mandatory")]
    mandatory += [(id, False, sure, "its class", "所属类别") for id, sure in (inferred_mandatory or {}).items()]
    parts = [(row["id"], row["parent"]) for row in rows if row.get("parent") in problem.projects]
    return (
        Register(pl.DataFrame(rows, _schema())),
        ranking.with_columns(rank=pl.col("priority").rank("ordinal", descending=True)),
        Linkages(
            pl.DataFrame(links, LINK_COLUMNS),
            pl.DataFrame(mandatory, MANDATORY_COLUMNS, orient="row"),
            pl.DataFrame(parts, PART_COLUMNS, orient="row"),
        ),
        PortfolioSettings(**QUICK | problem.settings | settings),
    )


def solved(problem, *inferences, **settings):
    return select(*inputs(problem, *inferences, **settings))


def plan_of(portfolio):
    return dict(portfolio.decisions.filter("selected").select("id", "start_year").iter_rows())


def decided(portfolio, column):
    return dict(portfolio.decisions.select("id", column).iter_rows())


def random_problem(seed, count=None, demanding=1.0):
    """Uses every kind of rule, with costs from 0.01 to 1e11, and budgets that some projects fill to the cent."""
    draw = random.Random(seed)
    years = list(range(2027, 2027 + draw.choice([0, 1, 2, 3])))
    ids = [f"P{number:03}" for number in range(count or draw.randint(1, 5 if len(years) > 1 else 8))]
    low = draw.choice([-2, -2, 0, 5, 10])
    high = draw.choice([low + 1, min(low + 3, 11), 11])

    def sometimes(chance, value):
        return value if draw.random() < chance else None

    def project():
        cost = round(10 ** draw.uniform(low, high), 2)
        status = sometimes(0.08 * demanding, "committed") or sometimes(0.1, draw.choice(["built", "cancelled"]))
        return {
            "cost": draw.choices([cost, 0.0, None], [30, 2, 1])[0],
            "priority": round(draw.random(), 2),
            "benefit": round(cost * draw.uniform(-0.3, 2), 3),
            "status": status or draw.choice(["candidate", "stalled"]),
            # Work under way may not pause, an assumption that has tests of its own.
            "spent_to_date": sometimes(0.5 * (len(years) < 2), round(cost * draw.random(), 2)),
            "percent_complete": sometimes(0.5 * (len(years) < 2), 50.0),
            "mandatory": draw.random() < 0.1 * demanding,
            "duration_years": sometimes(0.5, draw.randint(1, 3)),
            "spending_profile": sometimes(0.15, draw.choice([[0.25, 0.75], [0.5, 0.0, 0.5], [0.1, 0.6, 0.3]])),
            "in_service": sometimes(0.5, date(draw.randint(2024, 2031), 6, 1)),
            "deadline": sometimes(0.1, date(draw.randint(2027, 2030), 12, 31)),
            "ready": sometimes(0.15, False),
            "region": draw.choice(["North", "South"]),
            "crews": sometimes(0.8, float(draw.randint(0, 6))),
            "cluster": sometimes(0.6, draw.randint(1, 1 + len(ids) // 4)),
        }

    projects = {id: project() for id in ids}
    costs = [project["cost"] or 0 for project in projects.values()]

    def money(share):
        return round(max(0, sum(cost for cost in costs if draw.random() < share) + draw.choice([0, 0, -0.01, 0.01])), 2)

    def by_year(amount):
        return {year: amount(1 / len(years)) for year in years} if years and draw.random() < 0.5 else amount(1)

    links = []
    for _ in range(draw.randint(0, len(ids) // 2 + 1) if len(ids) > 2 else 0):
        one, other, target = sorted(draw.sample(ids, 3))
        kind = draw.choice(["coexists", "precedes", "excludes", "either"])
        links.append(
            ((one, other), "precedes", target) if kind == "either" else (one, kind, draw.choice([other, target]))
        )
    region = {"column": "region", "value": projects[ids[0]]["region"]}
    rules = [
        sometimes(0.2 * demanding, region | {"floor": by_year(lambda part: money(0.15 * part))}),
        sometimes(0.2, region | {"cap": by_year(lambda part: money(0.4 * part))}),
    ]
    settings = {
        "budget": {year: money(0.8 / len(years)) for year in years} or money(0.6),
        "value": "priority",
        "wait_years": draw.choice([0, 1, 1, 2]),
        "finish_in_horizon": draw.random() < 0.2,
        "limits": sometimes(0.3, {"crews": by_year(lambda part: round(len(ids) * 2 * part))}) or {},
        "spending": [rule for rule in rules if rule],
        "pin_in": sometimes(0.15 * demanding, [draw.choice(ids)]) or [],
        "pin_out": sometimes(0.15, [draw.choice(ids)]) or [],
        "whole_clusters": draw.random() < 0.2 and all(kind != "excludes" for _, kind, _ in links),
    }
    made = Problem(projects, settings, links)
    if draw.random() < 0.5 and any(map(made.fundable, ids)):
        settings["value"] = "benefit"
    return made
