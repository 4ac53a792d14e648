from datetime import date

import numpy as np
import polars as pl
import pytest

import gridfolio
from gridfolio.scoring.need import needs


def planned(columns, **scoring):
    size = len(next(iter(columns.values())))
    table = pl.DataFrame(
        {"id": [f"{row:04}" for row in range(size)], "name": [f"p{row}" for row in range(size)]} | columns
    )
    return gridfolio.plan(table, settings={"scoring": scoring, "links": {"infer": False}})


def test_scores_worked_out_on_paper():
    result = planned(
        {
            "driver": ["Safety", "Age and condition", "Load growth"],
            "in_service": [date(2030, 1, 1), date(2028, 1, 1), None],
        }
    )
    # Need weighs 2/3 and urgency 1/3. Two dates take the percentiles 1/4 and 3/4, and the missing one 1/2.
    expected = [2 / 3 * 1 + 1 / 3 * 0.25, 2 / 3 * 0.5 + 1 / 3 * 0.75, 2 / 3 * 0.75 + 1 / 3 * 0.5]
    assert result.projects["score"].to_list() == pytest.approx(expected)
    assert result.projects["rank"].to_list() == [1, 3, 2]


def test_size_never_scores_by_default():
    assert planned({"cost": [1.0, 10, 100, 1e4, 1e5, 1e6]}).projects["score"].to_list() == [0.5] * 6


def test_unit_costs_are_judged_against_peers_of_the_same_voltage():
    result = planned(
        {"voltage_kv": [110] * 5 + [500] * 5, "cost": [1, 2, 3, 4, 5, 10, 20, 30, 40, 50], "length_km": [1] * 10}
    )
    scores = result.projects["score"].to_list()
    assert scores[:5] == scores[5:] == pytest.approx([0.9, 0.7, 0.5, 0.3, 0.1])


@pytest.mark.parametrize(
    ("driver", "name", "need"),
    [
        ("BRP", "x", 1),
        ("GIP", "x", 0.75),
        ("Other / Reliability", "x", 0.75),
        ("Other / Age and Condition", "x", 0.5),
        ("Other / Other Local Needs", "solar tie", 0.25),
        ("消除设备安全隐患", "x", 1),
        ("解决设备重载、过载", "x", 0.75),
        ("电源接入", "x", 0.75),
        (None, "某风电场110千伏送出工程", 0.75),
        (None, "网络安全培训", 0.25),
        ("Storage", "x", 0.25),
    ],
)
def test_need(driver, name, need):
    row = pl.DataFrame([(driver, None, name)], dict.fromkeys(["driver", "category", "name"], pl.String), orient="row")
    assert needs(row, {}).tolist() == [need]


def test_users_edit_need_weights_and_directions_and_add_columns():
    columns = {"driver": ["Age", "Flooding", "BRP"], "Outage hours": [5, 1, 9]}
    by_need = planned(columns, need={"condition": 0.9, "flooding": 0.95, "baseline": 0.1})
    assert by_need.projects["score"].to_list() == [0.9, 0.95, 0.1]
    by_own = planned(columns, weights={"need": 0, "outage hours": 2}, directions={"outage hours": "low"})
    assert by_own.projects["rank"].to_list() == [2, 1, 3]


def test_unknown_indicators_are_all_named():
    with pytest.raises(gridfolio.InputError, match=r"(?s)'urgncy'.*'urgency'.*'name'"):
        planned({"cost": [1]}, weights={"urgncy": 1, "name": 1})


def history(outcome):
    random = np.random.default_rng(0)
    names = "equipment_papers", "equipment_patents", "equipment_funding", "maintenance_rate"
    columns = {name: random.random(300) for name in names}
    return columns | {"status": np.where(outcome(columns, random), "built", "stalled").tolist()}


def test_the_forest_finds_planted_drivers():
    card = planned(
        history(lambda c, random: c["equipment_papers"] - c["maintenance_rate"] + random.normal(0, 0.1, 300) > 0)
    ).evaluation.of_projects
    assert set(sorted(card.weights, key=card.weights.get)[-2:]) == {"equipment_papers", "maintenance_rate"}
    assert card.forest.auc > 0.9 and card.forest.accuracy > card.forest.majority_rate
    assert sum(card.weights.values()) == pytest.approx(1)


def test_shuffled_labels_fall_back_to_the_defaults_and_say_so():
    result = planned(history(lambda c, random: random.permutation(c["equipment_papers"] > 0.5)))
    expected = {"equipment_funding": 2 / 3, "maintenance_rate": 1 / 3, "equipment_papers": 0, "equipment_patents": 0}
    assert result.evaluation.of_projects.weights == pytest.approx(expected)
    assert any("does not beat chance" in note.describe() for note in result.notes)


def test_history_against_a_direction_does_not_raise_its_weight():
    result = planned(history(lambda c, random: c["maintenance_rate"] + 0.5 * c["equipment_papers"] > 0.75))
    assert result.evaluation.of_projects.weights["maintenance_rate"] == pytest.approx(1 / 3)
    assert any("against the direction of: Maintenance rate" in note.describe() for note in result.notes)


def test_one_class_of_history_teaches_nothing():
    result = planned(history(lambda c, random: np.ones(300, bool)))
    assert result.evaluation.of_projects.forest is None
    assert any("too small" in note.describe() for note in result.notes)


def test_priority_and_layout_put_clusters_first():
    result = planned(
        {
            "driver": ["Safety", "Other", "Safety", "Load", "Age"],
            "latitude": [None, 10.0, 10.0, 20.0, 20.0],
            "longitude": [None, 10.0, 10.0, 20.0, 20.0],
        },
        need={"condition": 0.6},
    )
    assert result.projects["cluster"].to_list() == [None, 2, 2, 1, 1]
    assert result.clusters["score"].to_list() == pytest.approx([0.675, 0.625])
    assert result.projects["layout"].to_list() == [5, 4, 3, 1, 2]
    own, surroundings = np.array([1, 0.25, 1, 0.75, 0.6]), np.array([1, 0.625, 0.625, 0.675, 0.675])
    assert result.projects["priority"].to_list() == pytest.approx(0.7 * own + 0.3 * surroundings)
