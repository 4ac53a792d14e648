"""The solver on problems too large for brute force: its bounds, its manners and how it stops."""

import random
import signal
import threading
import time

import numpy as np
import pytest
from portfolio.problems import inputs, plan_of, problem, solved
from scipy.optimize import linprog

from gridfolio.portfolio import select
from gridfolio.portfolio.case import case_of
from gridfolio.portfolio.formulation import formulate
from gridfolio.portfolio.solver import branching, relaxation
from gridfolio.portfolio.solver.clock import Clock
from gridfolio.portfolio.windows import Windows


def schedule(count, seed=0, years=3):
    draw = random.Random(seed)
    ids = [f"P{number:04}" for number in range(count)]
    projects = {
        id: {
            "cost": round(draw.lognormvariate(5, 1.2), 2),
            "priority": draw.random(),
            "duration_years": draw.randint(1, 2),
            "crews": draw.randint(1, 9),
            "mandatory": number % 30 == 2,
        }
        for number, id in enumerate(ids)
    }
    links = [
        (one, draw.choice(["coexists", "precedes", "excludes"]), other)
        for one, other in zip(ids[::3], ids[1::3], strict=False)
    ]
    money = round(sum(project["cost"] for project in projects.values()) / 2)
    budget = {2027 + year: money // years for year in range(years)} or money
    return problem(budget, links, {"limits": {"crews": 2 * count}} if years else {}, **projects)


def test_the_decomposed_relaxation_matches_scipys(monkeypatch):
    program = formulate(Windows.of_all(case_of(*inputs(schedule(600))))).program
    one_each = np.eye(program.units)[:, program.unit]
    exact = -linprog(-program.value, program.matrix, program.bounds, one_each, np.ones(program.units)).fun
    monkeypatch.setattr(relaxation, "DIRECT_COLUMNS", 500)
    found = relaxation.relax(program, Clock(60), 1e-5)
    assert exact * (1 - 1e-9) <= found.bound <= exact * (1 + 2e-5)
    assert found.shares @ program.value == pytest.approx(exact, rel=2e-5)


def test_a_large_schedule_is_valid_proven_and_repeatable():
    large = schedule(3000)
    first, second = (solved(large, gap=0.001) for _ in range(2))
    assert large.allows(plan_of(first))
    assert (first.status, first.gap <= 0.001) == ("optimal", True)
    assert first.decisions.equals(second.decisions)


def test_a_dense_web_of_prerequisites_is_scheduled_in_order():
    draw = random.Random(1)
    projects = {f"P{number:03}": {"cost": 1, "benefit": draw.uniform(-1, number / 30)} for number in range(200)}
    ids = list(projects)
    links = [(source, "precedes", id) for at, id in enumerate(ids[20:]) for source in draw.sample(ids[at : at + 20], 5)]
    web = problem(dict.fromkeys(range(2027, 2031), 50), links, {"wait_years": 0, "value": "benefit"}, **projects)
    portfolio = solved(web, gap=0.1)
    assert web.allows(plan_of(portfolio))
    assert portfolio.status == "optimal"


def test_the_optimum_of_a_knapsack_matches_dynamic_programming():
    draw = random.Random(2)
    items = [(cost, cost + 10) for cost in (draw.randint(20, 100) for _ in range(60))]
    best = np.zeros(1001)
    for cost, benefit in items:
        best[cost:] = np.maximum(best[cost:], best[:-cost] + benefit)
    projects = {f"P{number:02}": {"cost": cost, "benefit": benefit} for number, (cost, benefit) in enumerate(items)}
    assert solved(problem(1000, **projects)).value == best[-1]


@pytest.mark.parametrize("seed", range(5))
def test_within_the_gap_nothing_is_left_out_for_no_reason(seed):
    draw = random.Random(seed)
    projects = {f"P{number:03}": (round(draw.lognormvariate(5, 2), 2), draw.random()) for number in range(150)}
    budget = round(sum(cost for cost, _ in projects.values()) / 2)
    portfolio = solved(problem(budget, **projects), gap=0.001)
    plan, idle = plan_of(portfolio), budget - portfolio.spend
    for cost, priority in (projects[id] for id in projects.keys() - plan.keys()):
        assert cost > idle
        for funded_cost, funded_priority in map(projects.get, plan):
            could_replace = cost <= idle + funded_cost and priority > funded_priority
            assert not (could_replace and priority * cost > funded_priority * funded_cost)


def test_with_no_time_at_all_there_is_a_greedy_plan_and_a_true_gap():
    hard = schedule(300)
    hurried, good = solved(hard, time_limit=1e-9), solved(hard, gap=0.01)
    assert hurried.status == "feasible"
    assert hard.allows(plan_of(hurried))
    assert 0.8 * good.value < hurried.value
    assert hurried.value * (1 + hurried.gap) >= good.value


def test_ctrl_c_returns_the_best_plan_so_far():
    hard, seen = schedule(300), []

    def interrupt(portfolio):
        seen.append(portfolio)
        if len(seen) == 1:
            signal.raise_signal(signal.SIGINT)

    portfolio = select(*inputs(hard, frontier=None), improved=interrupt)
    assert (portfolio.status, portfolio.frontier.is_empty()) == ("feasible", True)
    assert all(hard.allows(plan_of(plan)) for plan in (*seen, portfolio))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_solver_that_ignores_its_limit_is_stopped_from_outside(monkeypatch, tmp_path):
    deaf = tmp_path / "deaf.py"
    deaf.write_text("import time\ntime.sleep(600)\n", encoding="utf-8")
    monkeypatch.setattr(branching.engine, "__file__", str(deaf))
    program = formulate(Windows.of_all(case_of(*inputs(schedule(3000))))).program
    began = time.monotonic()
    assert list(branching.branch(branching.scaled(program), None, Clock(0.3), branching.Effort(None), gap=0)) == []
    assert time.monotonic() - began < 60


def test_the_solvers_own_process_streams_plans_until_it_is_told_to_stop():
    program = formulate(Windows.of_all(case_of(*inputs(schedule(300))))).program
    stop, plans = threading.Event(), []
    for step in branching.branch(branching.scaled(program), None, Clock(100, stop), branching.Effort(None), gap=0):
        if step.plan is not None:
            plans.append(step.plan)
            stop.set()
    assert len(plans) == 1
    assert not program.violated(plans[0]).size
