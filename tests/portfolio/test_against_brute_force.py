import random
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from portfolio.problems import decided, plan_of, random_problem, solved

seeds = st.integers(0, 10**9)


def assert_valid(problem, portfolio):
    plan = plan_of(portfolio)
    assert list(problem.faults(plan)) == []
    assert portfolio.value == pytest.approx(problem.value(plan), rel=1e-12, abs=1e-9)
    assert portfolio.spend == pytest.approx(float(problem.spend(plan)), rel=1e-12)
    assert (portfolio.budgets["spend"] <= portfolio.budgets["budget"]).all()
    assert portfolio.spending["amount"].sum() == pytest.approx(float(sum(map(problem.cost, plan))), rel=1e-12)


def assert_true_reasons(problem, portfolio):
    plan = plan_of(portfolio)
    group = {id: members for members in problem.groups for id in members}
    for id, cause in decided(portfolio, "cause").items():
        without = {other: start for other, start in plan.items() if other != id}
        if cause == "needed":
            assert "precedes" in {fault[0] for fault in problem.faults(without)}
        elif cause == "floor":
            assert "floor" in {fault[0] for fault in problem.faults(without)}
        elif cause == "excluded":
            assert any(
                rival in plan or problem.status(rival) == "built" or rival in group[id] for rival in problem.rivals[id]
            )
        elif cause == "prerequisite":
            assert any(kind == "precedes" and target in group[id] for _, kind, target in problem.links)
        elif cause in ("timing", "too_large"):
            assert not any(id in other and problem.allows(other) for other in problem.every_plan())
        elif cause in ("budget", "limit") and len(group[id]) == 1:
            assert not any(problem.allows(plan | {id: start}) for start in problem.years or [None])


@given(seeds)
@example(530)
@settings(max_examples=100)
def test_the_plan_is_the_best_of_all_plans(seed):
    problem = random_problem(seed)
    portfolio, best = solved(problem), problem.best_value()
    if best is None:
        assert portfolio.status == "infeasible"
        assert not plan_of(portfolio)
        assert_least_extra_money(problem, portfolio.conflict)
        return
    assert portfolio.status == "optimal"
    assert_valid(problem, portfolio)
    assert portfolio.value == pytest.approx(best, rel=2e-9, abs=1e-9)
    assert_true_reasons(problem, portfolio)


def assert_least_extra_money(problem, conflict):
    budgets = problem.settings["budget"] if problem.years else {None: problem.settings["budget"]}
    needs = [
        sum(max(0, float(problem.spend(plan, year)) - budget) for year, budget in budgets.items())
        for plan in problem.every_plan()
        if all(fault[0] == "budget" for fault in problem.faults(plan))
    ]
    assert conflict.minimal
    assert conflict.extra.is_empty() == (not needs)
    if needs:
        largest = max(project["cost"] or 0 for project in problem.projects.values())
        assert conflict.extra["amount"].sum() == pytest.approx(min(needs), rel=2e-4, abs=1e-7 * largest)


@given(seeds)
@settings(max_examples=25)
def test_inferences_never_make_a_plan_impossible(seed):
    problem, draw = random_problem(seed, count=5, demanding=0.5), random.Random(seed)
    ids = [id for id, project in problem.projects.items() if not project["mandatory"]]
    mandatory = {id: draw.uniform(0.5, 1) for id in ids if draw.random() < 0.4}
    kinds = ["coexists", "precedes"]
    ends = [sorted(draw.sample(sorted(problem.projects), 2)) for _ in range(3)]
    links = [(one, draw.choice(kinds), other, draw.uniform(0.9, 1)) for one, other in ends]
    portfolio = solved(problem, links, mandatory)
    plan = plan_of(portfolio)
    assert portfolio.has_plan == (problem.best_value() is not None)
    if portfolio.has_plan:
        dropped = set(portfolio.set_aside.select("kind", "source", "target").rows())
        kept = [
            (one, kind, other)
            for one, kind, other, _ in links
            if not {(kind, one, other), (kind, other, one)} & dropped
        ]
        assert list(replace(problem, links=problem.links + kept).faults(plan)) == []
        for id in filter(problem.fundable, mandatory):
            stood_in = any(rival in plan or problem.status(rival) == "built" for rival in problem.rivals[id])
            assert id in plan or stood_in or ("mandatory", id, None) in dropped or problem.status(id) == "committed"


@given(seeds)
@settings(max_examples=8)
def test_larger_plans_pass_the_checker_at_a_wide_gap(seed):
    problem = random_problem(seed, count=60, demanding=0.1)
    portfolio = solved(problem, gap=0.05, time_limit=1)
    if portfolio.has_plan:
        assert_valid(problem, portfolio)
    else:
        assert not problem.allows({})
