"""Demands that cannot be met, and settings that cannot be used."""

from datetime import date

import pytest
from portfolio.problems import decided, plan_of, problem, solved

from gridfolio.errors import InputError


def must(cost, **fields):
    return {"cost": cost, "mandatory": True, **fields}


def named(rules):
    return set(rules.select("kind", "source", "target").rows())


def test_the_conflict_leaves_out_what_is_innocent():
    portfolio = solved(problem(100, [("C", "precedes", "A")], A=must(50), B=must(1), C=60, D=5))
    assert (portfolio.status, portfolio.conflict.minimal) == ("infeasible", True)
    assert named(portfolio.conflict.rules) == {("budget", None, None), ("mandatory", "A", None), ("precedes", "C", "A")}
    assert portfolio.conflict.extra.rows() == [(None, 11)]
    assert set(decided(portfolio, "cause").values()) == {"no_plan"}


def test_the_extra_money_is_by_year_and_is_enough():
    projects = {"A": must(100, duration_years=3), "B": must(70, deadline=date(2027, 12, 31))}
    budgets = {2027: 80, 2028: 20}
    extra = dict(solved(problem(budgets, **projects)).conflict.extra.rows())
    assert extra == {2028: pytest.approx(100 / 3 - 20, abs=1e-5)}
    assert solved(problem(budgets | {2028: 20 + extra[2028]}, **projects)).has_plan


def test_where_no_money_helps_it_says_so():
    portfolio = solved(problem(100, [("A", "excludes", "B")], A=1, B=1), pin_in=["A", "B"])
    assert {kind for kind, *_ in named(portfolio.conflict.rules)} == {"pin_in", "excludes"}
    assert portfolio.conflict.extra.is_empty()
    assert "More money would not help" in portfolio.notes[1].message.en


def test_a_limit_is_named_in_a_conflict():
    portfolio = solved(problem(100, A=must(1, crews=3), B=must(1, crews=3)), limits={"crews": "5"})
    assert portfolio.conflict.rules["rule"][0] == "The limit on crews is 5."


def test_the_weakest_mandatory_class_yields_and_a_later_one_that_fits_stays():
    portfolio = solved(problem(100, A=60, B=60, C=(30, 0.1), D=(40, 0.9)), [], {"A": 0.99, "B": 0.9, "C": 0.8})
    assert set(plan_of(portfolio)) == {"A", "C"}
    assert named(portfolio.set_aside) == {("mandatory", "B", None)}
    assert "It seems mandatory" in decided(portfolio, "reason")["B"]


@pytest.mark.parametrize(("sure", "dropped"), [(0.99, "coexists"), (0.8, "mandatory")])
def test_of_a_class_and_a_link_the_weaker_yields(sure, dropped):
    portfolio = solved(problem(50, A=30, B=40), [("A", "coexists", "B", 0.92)], {"A": sure})
    assert portfolio.set_aside["kind"].to_list() == [dropped]


def test_the_users_word_beats_an_inference():
    links = [("A", "precedes", "B", 0.99), ("C", "excludes", "D", 0.95), ("A", "coexists", "E", 0.9)]
    projects = {"A": 1, "B": must(1), "C": must(1), "D": (1, 0.9), "E": 1, "F": 1}
    portfolio = solved(problem({2027: 10}, **projects), links, {"D": 0.99, "F": 0.99}, pin_out=["F"])
    assert set(plan_of(portfolio)) == {"A", "B", "C", "E"}
    assert named(portfolio.set_aside) == {("precedes", "A", "B"), ("mandatory", "F", None)}


def test_an_inferred_link_to_a_cancelled_project_bars_nothing():
    portfolio = solved(problem(9, A=1, B={"cost": 1, "status": "cancelled"}), [("A", "coexists", "B", 0.99)])
    assert (set(plan_of(portfolio)), len(portfolio.set_aside)) == ({"A"}, 1)


def test_mandatory_classes_are_rearranged_before_one_is_given_up():
    projects = {"A": 30, "B": 30, "C": 70, "D": 70, "E": 50}
    portfolio = solved(
        problem({2027: 100, 2028: 100}, **projects), [], dict(zip("ABCDE", (0.9, 0.8, 0.7, 0.6, 0.5), strict=True))
    )
    assert named(portfolio.set_aside) == {("mandatory", "E", None)}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"budget": -5}, "cannot be negative"),
        ({"budget": {2027: 1, 2029: 1}}, "no budget for 2028"),
        ({"budget": {2027: 1, 20280: 1}}, "at most 60 years"),
        ({"limits": {"crows": 1}}, "no column 'crows'"),
        ({"limits": {"crews": "many"}}, "many"),
        ({"limits": {"crews": {2027: 1}}}, "2027, which has no budget"),
        ({"spending": [{"column": "region", "value": "West", "cap": 1}]}, "It holds: North"),
        ({"pin_in": ["Alpah"]}, "The nearest is 'Alpha'"),
        ({"pin_out": ["twin"]}, "2 projects are named 'twin'"),
        ({"value": "benefit"}, "no candidate states a benefit"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    twin = {"cost": 1, "name": "Twin"}
    with pytest.raises(InputError, match=message):
        solved(problem(10, Alpha={"cost": 1, "region": "North", "crews": 1}, B=twin, C=twin), **settings)
