"""Plans worked out on paper."""

from datetime import date

import pytest
from portfolio.problems import decided, plan_of, problem, solved

THREE_YEARS = {2027: 100, 2028: 100, 2029: 100}


def due(year):
    return date(year, 6, 30)


def test_value_is_priority_times_cost_and_beats_the_ranked_list():
    portfolio = solved(problem(100, A=(60, 0.9), B=(50, 0.8), C=(50, 0.7)))
    assert (set(plan_of(portfolio)), portfolio.basis, portfolio.value) == ({"B", "C"}, "priority", 75)
    assert (portfolio.baseline.value, portfolio.baseline.projects) == (54, 1)
    assert decided(portfolio, "in_baseline") == {"A": True, "B": False, "C": False}


def test_the_ranked_list_is_charged_with_the_links_that_it_breaks():
    links = [("A", "excludes", "B"), ("D", "precedes", "C")]
    portfolio = solved(problem(30, links, A=(10, 0.9), B=(10, 0.8), C=(10, 0.7), D=(10, 0.1)))
    assert portfolio.baseline.broken.select("kind", "target").rows() == [("excludes", "B"), ("precedes", "C")]


def test_benefit_and_priority_are_never_mixed():
    mostly = solved(problem(20, A={"cost": 10, "benefit": 3}, B={"cost": 10, "benefit": 5}, C=(10, 1.0)))
    assert (mostly.basis, mostly.value, decided(mostly, "value")["C"]) == ("benefit", 8, None)
    rarely = solved(problem(10, A={"cost": 10, "benefit": 300}, B=10, C=(10, 1.0)))
    assert (rarely.basis, set(plan_of(rarely))) == ("priority", {"C"})
    assert "Only 1 candidates state a benefit" in rarely.notes[0].message.en


def test_spare_money_funds_what_earns_nothing_but_not_what_is_worthless():
    projects = {"A": {"cost": 1, "benefit": 5}, "B": {"cost": 1, "benefit": 0}, "C": {"cost": 1}, "D": {"cost": 0}}
    assert decided(solved(problem(9, **projects)), "cause") == {
        "A": "worthwhile",
        "B": "no_value",
        "C": "worthwhile",
        "D": "free",
    }


def test_a_missing_cost_is_never_zero_even_for_a_mandatory_project():
    portfolio = solved(problem(10, A={"cost": None, "mandatory": True}, B={"cost": None}))
    assert (portfolio.status, portfolio.spend, plan_of(portfolio)) == ("optimal", 0, {})
    assert "not funded for lack of a cost: 'A'" in portfolio.notes[0].message.en


@pytest.mark.parametrize(
    ("budget", "costs", "count"),
    [(0.3, (0.1, 0.2), 2), (1e11, (1e11, 0.01), 1), (100000000000.01, (1e11, 0.01), 2), (0.29, (0.1, 0.2), 1)],
)
def test_a_budget_holds_to_the_cent(budget, costs, count):
    portfolio = solved(problem(budget, A=costs[0], B=costs[1]))
    assert len(plan_of(portfolio)) == count
    assert portfolio.spend <= budget


def test_a_committed_project_is_funded_for_what_remains():
    committed = {"cost": 1000.1, "status": "committed", "priority": 0}
    portfolio = solved(problem(250.125, A=committed | {"spent_to_date": 1000}, B=committed | {"percent_complete": 75}))
    assert decided(portfolio, "planned_cost") == {"A": 0.1, "B": 250.025}
    assert set(decided(portfolio, "cause").values()) == {"committed"}


def test_a_one_year_plan_starts_long_projects_and_reports_what_they_commit():
    station, line = {"cost": 90, "duration_years": 3}, {"cost": 40}
    portfolio = solved(problem({2027: 30}, [("Line", "coexists", "Station")], Line=line, Station=station))
    assert plan_of(portfolio) == {"Line": 2029, "Station": 2027}
    assert portfolio.value == pytest.approx(45 / 3 / 1.06**2)
    assert portfolio.commitments.rows() == [(2028, 30), (2029, 70)]
    assert plan_of(solved(problem({2027: 30}, Station=station), finish_in_horizon=True)) == {}


def test_value_falls_when_late_and_a_little_when_early():
    projects = {"A": {"cost": 100, "priority": 0.9}, "B": {"cost": 100, "priority": 0.5}}
    projects = {id: fields | {"in_service": due(2028)} for id, fields in projects.items()}
    early = solved(problem(THREE_YEARS, **projects))
    assert (plan_of(early), early.value) == ({"A": 2028, "B": 2027}, pytest.approx(90 + 49.5))
    late = solved(problem(THREE_YEARS | {2027: 0}, **projects))
    assert (plan_of(late), late.value) == ({"A": 2028, "B": 2029}, pytest.approx(90 + 40))
    assert "It finishes in 2029, after its need date of 2028." in decided(late, "reason")["B"]


def test_an_overdue_project_is_not_penalised_for_the_past():
    overdue, fresh = {"cost": 10, "priority": 0.9, "in_service": due(2019)}, {"cost": 10, "priority": 0.8}
    portfolio = solved(problem({2027: 10}, A=overdue, B=fresh))
    assert (plan_of(portfolio), decided(portfolio, "years_late")["A"]) == ({"A": 2027}, 8)


def test_a_free_project_is_on_time():
    assert plan_of(solved(problem(THREE_YEARS, A={"cost": 0, "in_service": due(2028)}))) == {"A": 2028}


def test_work_under_way_goes_on_unless_there_is_no_money_for_it():
    going = {"cost": 150, "spent_to_date": 50, "status": "committed", "priority": 0.1}
    assert plan_of(solved(problem(THREE_YEARS, A=going, B=(100, 1.0)))) == {"A": 2027, "B": 2028}
    paused = solved(problem(THREE_YEARS | {2027: 50}, A=going))
    assert (plan_of(paused), paused.set_aside["kind"].to_list()) == ({"A": 2028}, ["under_way"])


def test_a_project_larger_than_every_yearly_budget_is_named():
    portfolio = solved(problem(THREE_YEARS, Giant=250, Slow={"cost": 250, "duration_years": 3}))
    assert decided(portfolio, "cause")["Giant"] == "too_large"
    assert "Larger than every yearly budget: 'Giant'. " in portfolio.notes[0].message.en


@pytest.mark.parametrize(("own_cost", "paid"), [(100, 100), (None, 70), (0, 70)])
def test_a_parent_is_paid_for_once(own_cost, paid):
    works = {"B": {"cost": None, "parent": "A"}, "C": {"cost": 30, "parent": "B"}, "D": {"cost": 40, "parent": "A"}}
    dropped = {"cost": 5, "parent": "A", "status": "cancelled"}
    portfolio = solved(problem(paid, A={"cost": own_cost}, **works, E=dropped))
    assert (set(plan_of(portfolio)), portfolio.spend, portfolio.value) == (set("ABCD"), paid, paid / 2)
    assert not plan_of(solved(problem(paid - 1, A={"cost": own_cost}, **works)))


def test_the_sub_works_of_a_built_parent_are_not_funded_again():
    assert not plan_of(solved(problem(99, A={"cost": 9, "status": "built"}, B={"cost": 5, "parent": "A"})))


def test_of_mandatory_duplicates_exactly_one_is_funded():
    links = [("A", "excludes", "B"), ("B", "excludes", "C"), ("A", "excludes", "C")]
    copies = {id: {"cost": 10, "mandatory": True, "priority": 0.1} for id in "ABC"}
    portfolio = solved(problem(30, links, **copies, D=(25, 1.0)))
    assert sorted(decided(portfolio, "cause").values()) == ["budget", "excluded", "excluded", "mandatory"]


def test_either_prerequisite_will_do():
    portfolio = solved(problem(25, [(("A", "B"), "precedes", "C")], A=(20, 0.2), B=(5, 0.1), C=(20, 0.9)))
    assert decided(portfolio, "reason")["B"] == "Needed by 'C'."
    assert decided(portfolio, "reason_zh")["B"] == "是“C”的前置项目。"


def test_floors_and_caps_take_shares_of_the_budget_and_any_spelling():
    projects = {id: {"cost": 25, "region": "North", "priority": 0.9} for id in "ABCD"}
    projects |= {id: {"cost": 25, "region": "South", "priority": 0.1} for id in "EF"}
    floor = solved(problem(100, **projects), spending=[{"column": "Region", "value": " SOUTH", "floor": "25%"}])
    assert (floor.value, floor.limits["used"].to_list()) == (70, [25])
    assert "floor" in decided(floor, "cause").values()
    caps = solved(problem(100, **projects), spending=[{"column": "region", "cap": "50%"}])
    assert (caps.value, caps.limits["limit"].to_list()) == (50, ["cap on region = North", "cap on region = South"])


def test_a_whole_cluster_takes_one_of_its_alternatives():
    projects = {
        id: {"cost": 10, "cluster": 1, "priority": priority}
        for id, priority in zip("ABC", (0.9, 0.1, 0.2), strict=True)
    }
    links = [("B", "excludes", "C")]
    assert set(plan_of(solved(problem(30, links, **projects), whole_clusters=True))) == {"A", "C"}
    assert not plan_of(solved(problem(15, links, **projects), whole_clusters=True))


def test_a_starved_driver_is_pointed_out():
    projects = {id: {"cost": 10, "driver": "Load", "priority": 0.9} for id in "ABC"}
    projects |= {id: {"cost": 10, "driver": "Age", "priority": 0.1} for id in "DEF"}
    portfolio = solved(problem(30, **projects))
    assert portfolio.drivers.select("driver", "share", "starved").rows() == [("Age", 0, True), ("Load", 1, False)]
    assert "Age (0%)" in portfolio.notes[0].message.en
