"""The frontier, robustness, ``explain`` and ``compare``, through the API and the commands."""

import polars as pl
import psutil
import pytest
from portfolio.problems import decided, inputs, problem, solved
from typer.testing import CliRunner

import gridfolio
from gridfolio.cli import app
from gridfolio.portfolio import explain, select

REGISTER = pl.DataFrame(
    {
        "id": list("ABCD"),
        "name": ["Alder [bold]station", "Birch line", "Cedar bay", "Dogwood tap"],
        "cost": [60, 50, 50, 10],
        "benefit": [90, 70, 60, 1],
    }
)
SETTINGS = {"links": {"infer": False}, "portfolio": {"frontier": (), "robustness_runs": 0}}


@pytest.fixture(scope="module")
def result():
    return gridfolio.plan(REGISTER, 100, settings=SETTINGS)


def test_the_frontier_and_the_budget_from_which_each_project_stays_in():
    portfolio = solved(problem(100, A=(70, 0.9), B=(50, 0.8), C=(50, 0.7), D=999), frontier=(1.7, 0.7, 1.2))
    assert portfolio.frontier.select("budget", "value").rows() == [(70, 63), (100, 75), (120, 103), (170, 138)]
    assert decided(portfolio, "entry_budget") == {"A": 120, "B": 100, "C": 170, "D": None}


def test_the_frontier_has_no_value_where_the_demands_do_not_fit():
    portfolio = solved(problem({2027: 10}, A={"cost": 8, "mandatory": True}), frontier=(0.5,))
    assert portfolio.frontier["value"].to_list() == [None, 4]


def test_robustness_tells_a_sure_project_from_a_marginal_one():
    marginal = problem(110, Sure=(10, 1.0), Marginal=(100, 0.5), Hopeless=(500, 0.1), Unpriced={"cost": None})
    robustness = decided(solved(marginal, robustness_runs=20), "robustness")
    assert (robustness["Hopeless"], robustness["Unpriced"]) == (0, None)
    assert robustness["Sure"] > 0.5
    assert 0.3 < robustness["Marginal"] < 1


def test_robustness_follows_varied_weights():
    def reweigh(random, spread):
        return pl.DataFrame({"id": ["B", "A"], "priority": [0.9, 0.1]})

    portfolio = select(*inputs(problem(10, A=(10, 0.9), B=(10, 0.1)), robustness_runs=3, cost_range=0), reweigh=reweigh)
    assert decided(portfolio, "robustness") == {"A": 0, "B": 1}


def test_explain_says_what_would_have_to_leave(result):
    answer = gridfolio.explain(result, "alder [BOLD]station")
    assert (answer.id, answer.selected, answer.value_lost) == ("A", False, 130 - 91)
    assert answer.changes.select("id", "change").rows() == [("A", "in"), ("D", "in"), ("B", "out"), ("C", "out")]


def test_explain_says_what_forbids_the_other_decision():
    given = inputs(problem(10, [("A", "precedes", "B")], A=1, B={"cost": 1, "mandatory": True}))
    answer = explain(*given, select(*given), "A")
    assert (answer.value_lost, set(answer.conflict.rules["kind"])) == (None, {"pin_out", "precedes", "mandatory"})


def test_explain_lifts_the_projects_own_pin():
    given = inputs(problem(10, A=(10, 0.9), B=(10, 0.5)), pin_out=["A"])
    assert explain(*given, select(*given), "A").value_lost == -4


def test_compare_finds_what_came_in_left_or_moved(result):
    before = gridfolio.replan(result, {"portfolio": {"budget": {2027: 50, 2028: 50}}})
    after = gridfolio.replan(result, {"portfolio": {"budget": {2027: 60, 2028: 50}}})
    comparison = gridfolio.compare(before, after.projects)
    assert comparison.changes.select("id", "change", "start_before", "start_after").rows() == [
        ("A", "in", None, 2027),
        ("B", "moved", 2027, 2028),
        ("C", "out", 2028, None),
    ]
    assert comparison.totals["spend"].to_list() == [100, 110]


def test_a_dask_cluster_that_loses_a_worker_gives_the_local_results(result):
    from distributed import LocalCluster

    local = gridfolio.frontier(result, (0.5, 0.6, 1.1, 1.6), runs=12).portfolio
    assert local.frontier["value"].to_list() == [70, 90, 130, 160, 220]
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, silence_logs=50) as cluster:
        doomed = [psutil.Process(cluster.workers[0].pid)]

        def kill_one(_):
            while doomed:
                doomed.pop().kill()

        spread = gridfolio.frontier(
            result, (0.5, 0.6, 1.1, 1.6), 12, scheduler=cluster.scheduler_address, progress=kill_one
        )
    assert spread.portfolio.frontier.equals(local.frontier)
    assert spread.portfolio.decisions.equals(local.decisions)


def test_the_commands(tmp_path):
    def run(*words):
        return CliRunner().invoke(app, [str(word) for word in words])

    register, small, large = tmp_path / "register.csv", tmp_path / "small", tmp_path / "大 [1]"
    REGISTER.write_csv(register)
    common = register, "--no-infer", "--budget"
    assert run("plan", *common, 100, "--out", small).exit_code == 0
    assert "220" in run("frontier", *common, 110, "--scale", 1.5, "--runs", 0, "--out", large).stdout
    compared = run("compare", small, large, "--lang", "en").stdout
    assert "1 in, 1 out, 0 moved" in compared
    assert "Alder [bold]station" in compared
    explained = run("explain", register, "A", *common[1:], 100, "--lang", "zh", "--out", small).stdout
    assert "效益将减少 39" in explained
    assert run("explain", register, "Z", *common[1:], 100, "--out", small).exit_code == 2
    assert run("explain", register, "A", "--no-infer", "--out", small).exit_code == 2
    assert run("compare", small, tmp_path).exit_code == 2
