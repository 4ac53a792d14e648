"""What selection adds to a default plan: until the first valid plan, until the last, and with frontier and robustness.

    python benchmarks/selection_speed.py [500 2000 100000]

The registers are the made-up ones of selection_schedules.py, without the limit on crews. Times are processor seconds.
"""

import sys
from dataclasses import replace
from pathlib import Path

from selection_schedules import made_up_problem, processor_seconds

from gridfolio.portfolio import select

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from portfolio.checker import Problem
from portfolio.problems import inputs


def timed(problem: Problem) -> str:
    given = inputs(problem, gap=0.001, frontier=None, robustness_runs=None)
    began, moments = processor_seconds(), []
    portfolio = select(*given, improved=lambda _: moments.append(processor_seconds() - began))
    return (
        f"first plan {moments[0]:.1f} s, last {moments[-1]:.1f} s, all {processor_seconds() - began:.1f} s;"
        f" gap {portfolio.gap:.3%}, {len(portfolio.frontier)} budgets, {portfolio.robustness_runs} varied plans"
    )


if __name__ == "__main__":
    for count in [int(word) for word in sys.argv[1:]] or (500, 2000, 100_000):
        problem = made_up_problem(count, seed=1)
        for project in problem.projects.values():
            project["priority"] = project.pop("benefit") / project["cost"]
        yearly = problem.settings["budget"]
        for name, budget in (("one budget", sum(yearly.values())), ("five years", yearly)):
            print(f"{count:7,} projects, {name}: {timed(replace(problem, settings={'budget': budget}))}", flush=True)
