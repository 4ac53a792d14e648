"""The whole job, through the API."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import gridfolio
from gridfolio.madeup import make_register

DECIDED = "name", "cost", "cluster", "tier", "score", "priority", "rank", "selected", "reason"
QUICK = {"portfolio": {"frontier": [], "robustness_runs": 0}}


@pytest.fixture(scope="module")
def table():
    return make_register(120, "zh").table


@pytest.fixture(scope="module")
def result(table):
    return gridfolio.plan(table, table["cost"].sum() / 2, settings=QUICK)


@pytest.mark.parametrize("dropped", [[], ["id", "requires", "parent"]])
@pytest.mark.parametrize("network", [{}, {"exact_up_to": 2}])
def test_the_order_of_rows_changes_nothing(table, dropped, network):
    plans = [
        gridfolio.plan(rows.drop(dropped), table["cost"].sum() / 2, settings=QUICK | {"network": network})
        for rows in (table, table.sample(fraction=1, shuffle=True, seed=1))
    ]
    assert_frame_equal(*(plan.projects.select(DECIDED).sort("rank") for plan in plans))


def test_projects_come_back_in_the_registers_order(table):
    backwards = table.reverse()
    assert gridfolio.find_links(backwards).projects["id"].to_list() == backwards["id"].to_list()


def test_a_pandas_table_gives_the_same_plan(table, result):
    again = gridfolio.plan(table.to_pandas(), table["cost"].sum() / 2, settings=QUICK)
    assert_frame_equal(again.projects.select(DECIDED), result.projects.select(DECIDED))


def test_replanning_redoes_only_what_changed_and_equals_a_fresh_plan(table, result):
    for changes, stages in [
        ({"portfolio": {"budget": result.portfolio.budget * 1.1}}, {"portfolio"}),
        ({"scoring": {"weights": {"urgency": 2}}}, {"scoring", "portfolio"}),
        ({"mode": "cross"}, {"scoring", "portfolio"}),
        ({"network": {"radius_km": 10}}, {"network", "clusters", "scoring", "portfolio"}),
    ]:
        again = gridfolio.replan(result, changes)
        assert set(again.seconds) == stages
        fresh = gridfolio.plan(table, settings=again.settings)
        assert_frame_equal(again.projects.select(DECIDED), fresh.projects.select(DECIDED))


def test_clusters_are_numbered_by_score_and_agree_with_their_projects(result):
    assert result.clusters["score"].is_sorted(descending=True)
    counted = result.projects.drop_nulls("cluster").group_by("cluster").len("projects").sort("cluster")
    assert counted.rows() == result.clusters.select("cluster", "projects").rows()


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize(
    ("columns", "selected"),
    [
        ({"name": ["only"], "cost": [5]}, [True]),
        ({"name": ["only"], "cost": [50]}, [False]),
        ({"name": ["alpha", "beta"], "cost": [4, 9]}, [False, True]),
        ({"name": ["alpha", "beta"]}, [False, False]),
        ({"name": ["?", "!"], "cost": [4, None]}, [True, False]),
        ({"name": ["alpha", "beta"], "cost": [4, 4], "status": ["built", "built"]}, [False, False]),
    ],
)
def test_bare_registers_give_sensible_plans(columns, selected, preset, tmp_path):
    settings = {"preset": preset, "scoring": {"cost_against_peers": False}}
    result = gridfolio.plan(pl.DataFrame(columns), 10, settings=settings)
    assert result.projects["selected"].to_list() == selected
    assert sorted(result.projects["rank"]) == list(range(1, len(selected) + 1))
    assert result.projects["reason"].null_count() == 0
    assert all(file.stat().st_size for file in gridfolio.save(result, tmp_path))


def test_a_column_named_like_a_result_is_carried_beside_it():
    table = pl.DataFrame({"name": ["alpha"], "rank": [7], "Crews": [2]})
    row = gridfolio.plan(table).tables()["projects"].row(0, named=True)
    assert (row["rank"], row["extra:rank"], row["Crews"]) == (1, 7, 2)


def test_bad_settings_are_all_named():
    with pytest.raises(gridfolio.InputError, match=r"(?s)network\.radius_km.*scorng"):
        gridfolio.plan(pl.DataFrame({"name": ["a"]}), settings={"network": {"radius_km": -1}, "scorng": {}})


@pytest.mark.parametrize(
    ("year", "sheet", "budget"),
    [
        (23, "MTEP23 Appendix A", 4e9),
        (22, "Projects MTEP22", None),
        (21, "Projects", None),
        (20, "MTEP20 A Projects", None),
    ],
)
def test_miso_plans_fund_baseline_reliability(real_data, year, sheet, budget):
    ranked = gridfolio.plan(real_data / "registers" / f"miso-mtep{year}.xlsx", sheet=sheet, settings=QUICK)
    budget = budget or ranked.projects["cost"].sum() / 2
    result = gridfolio.replan(ranked, {"portfolio": {"budget": budget}})
    baseline = result.projects.filter(pl.col("driver").str.starts_with("BRP"), pl.col("status") != "built")
    assert result.portfolio.spend <= budget
    assert baseline.filter("selected")["cost"].sum() >= 0.95 * baseline["cost"].sum()


def test_a_real_history_teaches_weights(real_data):
    added = dict.fromkeys(("voltage_kv", "capacity_mva", "length_km", "driver"), "high")
    settings = {"links": {"infer": False}, "scoring": {"directions": added}}
    forest = gridfolio.plan(real_data / "registers" / "eia-411-2016.xls", settings=settings).summary()["forests"]
    assert forest["project"]["auc"] >= 0.75


def test_the_best_ranked_real_projects_are_sure_of_their_funding(real_data):
    result = gridfolio.plan(real_data / "registers" / "miso-mtep23.xlsx", 4e9)
    assert result.projects.sort("rank").head(50)["robustness"].min() == 1
