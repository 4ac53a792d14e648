"""Is anything late that could have been on time at no loss? MTEP23 under five yearly budgets of $1.8 bn.

    python benchmarks/selection_lateness.py

A late project is tried in every year that is on time, alone and with any one other project moved or dropped. Two
equal projects that would only trade places do not count.
"""

import os
import sys
from pathlib import Path

import gridfolio

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from portfolio.checker import Problem

DATA = Path(os.environ.get("GRIDFOLIO_DATA", Path(__file__).parents[2] / "shared" / "data"))
BUDGET = 1.8e9


def could_be_on_time(problem: Problem, plan: dict[str, int], id: str) -> bool:
    cost = {id: project["cost"] for id, project in problem.projects.items()}
    for year in range(problem.years[0], problem.projects[id]["in_service"].year + 1):
        moved = plan | {id: year}
        room = {each: BUDGET - sum(cost[id] for id in moved if moved[id] == each) for each in problem.years}
        gain = problem.earned(id, year) - problem.earned(id, plan[id])
        trials = [moved]
        for other in (other for other in plan if plan[other] == year and cost[other] >= -room[year]):
            loss = problem.earned(other, year)
            years = [each for each in problem.years if each != year and cost[other] <= room[each]]
            trials += [moved | {other: each} for each in years if gain > loss - problem.earned(other, each)]
            trials += [{kept: moved[kept] for kept in moved if kept != other}] if gain >= loss else []
        if any(map(problem.allows, trials)):
            return True
    return False


if __name__ == "__main__":
    ranked = gridfolio.plan(DATA / "registers" / "miso-mtep23.xlsx", sheet="MTEP23 Appendix A")
    for first in (2023, 2024, 2025, 2026):
        budgets = dict.fromkeys(range(first, first + 5), BUDGET)
        result = gridfolio.replan(ranked, {"portfolio": {"budget": budgets, "frontier": (), "robustness_runs": 0}})
        rows = result.projects.select("id", "cost", "priority", "in_service", "mandatory").to_dicts()
        links = result.linkages.binding.select("source", "kind", "target").rows()
        problem = Problem({row["id"]: row for row in rows}, {"budget": budgets}, links)
        plan = dict(result.projects.filter("selected").select("id", "start_year").iter_rows())
        late = [row["id"] for row in rows if row["id"] in plan and plan[row["id"]] > row["in_service"].year]
        overdue = sum(problem.projects[id]["in_service"].year < first for id in late)
        print(
            f"{first}-{first + 4}: {len(plan)} of {len(rows)} funded, gap {result.portfolio.gap:.3%},"
            f" valid: {problem.allows(plan)}. {len(late)} late, {overdue} of them due before {first}."
            f" On time at no loss: {sum(could_be_on_time(problem, plan, id) for id in late)}",
            flush=True,
        )
