"""Five-year schedules with links and a yearly limit on crews, against one plain HiGHS model of each.

    python benchmarks/selection_schedules.py [--without-plain] [2000 10000 20000]

Both stop at a proven gap of 0.1%. Times are processor seconds, and the plain model's are capped at 150. Every plan of
Gridfolio's goes through the tests' independent checker.
"""

import os
import sys
import time
from datetime import date
from pathlib import Path

import highspy
import numpy as np
import polars as pl

import gridfolio

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from portfolio.checker import Problem

YEARS = list(range(2027, 2032))
GAP, CAP_SECONDS, SEEDS = 0.001, 150, (1, 2, 3)


def made_up_problem(count: int, seed: int) -> Problem:
    """Log-normal costs, half of which the budgets cover. Benefit is a score times cost, the hard, subset-sum-like case.

    A third of the projects link to one of the ten before them. One in 25 of the unlinked ones is mandatory.
    """
    random = np.random.default_rng(seed)
    ids = [f"P{number:06}" for number in range(count)]
    cost = np.round(random.lognormal(7, 1.3, count), 1)
    crews = np.ceil(cost**0.6 * random.lognormal(-2, 0.5, count))
    target = 10 + np.flatnonzero(random.random(count - 10) < 1 / 3)
    source = target - random.integers(1, 11, len(target))
    kinds = random.choice(["coexists", "precedes", "excludes"], len(target), p=[0.35, 0.45, 0.2]).tolist()
    table = pl.DataFrame(
        {
            "cost": cost,
            "benefit": np.round(cost * random.beta(4, 4, count), 2),
            "duration_years": random.choice([1, 2, 3], count, p=[0.5, 0.35, 0.15]),
            "in_service": [date(year, 6, 1) if year <= 2033 else None for year in random.integers(2027, 2037, count)],
            "mandatory": (random.random(count) < 0.04) & ~np.isin(np.arange(count), [source, target]),
            "crews": crews,
        }
    )
    settings = {
        "value": "benefit",
        "budget": {year: round(cost.sum() * 0.5 / len(YEARS)) for year in YEARS},
        "limits": {"crews": {year: round(crews.sum() * 0.42 / len(YEARS)) for year in YEARS}},
    }
    links = [(ids[one], kind, ids[other]) for one, kind, other in zip(source, kinds, target, strict=True)]
    return Problem(dict(zip(ids, table.to_dicts(), strict=True)), settings, links)


def ranked(problem: Problem) -> gridfolio.Result:
    """Every stage before selection."""
    table = pl.DataFrame([{"id": id, "name": id, **fields} for id, fields in problem.projects.items()])
    links = pl.DataFrame(problem.links, ["source", "kind", "target"], orient="row")
    return gridfolio.plan(table, settings={"links": {"infer": False}}, links=links)


def processor_seconds() -> float:
    return sum(os.times()[:4])


def with_gridfolio(problem: Problem) -> tuple[float, float, float]:
    earlier = ranked(problem)
    began = processor_seconds()
    changes = {"portfolio": problem.settings | {"gap": GAP, "frontier": (), "robustness_runs": 0}}
    portfolio = gridfolio.replan(earlier, changes).portfolio
    seconds = processor_seconds() - began
    plan = dict(portfolio.decisions.filter("selected").select("id", "start_year").iter_rows())
    assert problem.allows(plan)
    return seconds, problem.value(plan), portfolio.gap


def plain_model(problem: Problem) -> highspy.Highs:
    """A binary for each project and start year, and the textbook rows."""
    highs = highspy.Highs()
    highs.silent()
    partners, projects = problem.partners("coexists"), problem.projects
    column: dict[str, dict[int, int]] = {id: {} for id in projects}
    values = []
    for id in projects:
        for start in range(YEARS[0], YEARS[-1] + (3 if partners[id] else 1)):
            column[id][start] = len(values)
            values.append(problem.earned(id, start))
    everything = np.arange(len(values))
    highs.addVars(len(values), np.zeros(len(values)), np.ones(len(values)))
    highs.changeColsCost(len(values), everything, np.array(values))
    highs.changeColsIntegrality(len(values), everything, np.ones(len(values), np.uint8))
    highs.setMaximize()

    def row(lower: float, upper: float, plus: list[int], minus: list[int]) -> None:
        highs.addRow(lower, upper, len(plus + minus), plus + minus, [1] * len(plus) + [-1] * len(minus))

    def finishing(id: str, first: int, last: int) -> list[int]:
        return [index for start, index in column[id].items() if first <= problem.finish(id, start) <= last]

    for id, project in projects.items():
        row(int(project["mandatory"]), 1, list(column[id].values()), [])
    for source, kind, target in problem.links:
        if kind == "excludes":
            row(0, 1, [*column[source].values(), *column[target].values()], [])
        for year in range(YEARS[0], YEARS[-1] + 5):
            if kind == "coexists":
                row(0, 0, finishing(source, year, year), finishing(target, year, year))
            elif kind == "precedes" and year in column[target]:
                started = [index for start, index in column[target].items() if start <= year]
                row(-np.inf, 0, started, finishing(source, 0, year - 1))
    for field, bounds in (("cost", problem.settings["budget"]), ("crews", problem.settings["limits"]["crews"])):
        for year, bound in bounds.items():
            use = {
                index: project[field] / project["duration_years"]
                for id, project in projects.items()
                for start, index in column[id].items()
                if start <= year < start + project["duration_years"]
            }
            highs.addRow(-np.inf, bound, len(use), list(use), list(use.values()))
    return highs


def with_plain_highs(problem: Problem) -> tuple[float, float, float]:
    """The time to build the model is not counted."""
    highs = plain_model(problem)
    highs.setOptionValue("mip_rel_gap", GAP)
    began = time.process_time()
    highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(time.process_time() - began > CAP_SECONDS))
    highs.run()
    return min(time.process_time() - began, CAP_SECONDS), highs.getObjectiveValue(), highs.getInfo().mip_gap


if __name__ == "__main__":
    solvers = [with_gridfolio] if "--without-plain" in sys.argv else [with_gridfolio, with_plain_highs]
    times = []
    for count in [int(word) for word in sys.argv[1:] if word.isdigit()] or (2000, 10_000, 20_000):
        for seed in SEEDS:
            results = [solver(made_up_problem(count, seed)) for solver in solvers]
            times.append([seconds for seconds, _, _ in results])
            figures = (f"{seconds:6.1f} s, value {value:13,.0f}, gap {gap:.3%}" for seconds, value, gap in results)
            print(f"{count:7,} projects, seed {seed}: Gridfolio", " | plain HiGHS".join(figures), flush=True)
    ours, plain = np.array(times)[:, 0], np.array(times)[:, -1]
    print(f"Gridfolio: {ours.sum():.1f} s in all")
    if len(solvers) > 1:
        print(
            f"Plain HiGHS: {plain.sum():.1f} s. Ratio {ours.sum() / plain.sum():.3f}, at worst {max(ours / plain):.2f}"
        )
