import networkx as nx
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from gridfolio.madeup import make_register, write_register
from gridfolio.register import read_glossary, read_register

LANGUAGES = ["en", "zh"]


@pytest.fixture(scope="module")
def chinese():
    return make_register(3000, "zh")


@settings(max_examples=25)
@given(st.integers(1, 300), st.sampled_from(LANGUAGES), st.integers(0, 10**6))
def test_any_register_has_its_size_and_consistent_links(projects, language, seed):
    made_up = make_register(projects, language, seed)
    table = made_up.table
    assert table.height == table["id"].n_unique() == projects
    assert table["cost"].min() > 0
    assert not table["name"].str.contains(r"[{}]").any()
    pairs = {
        kind: made_up.links.filter(kind=kind).select("source", "target").rows()
        for kind in ("coexists", "precedes", "excludes")
    }
    assert {end for rows in pairs.values() for pair in rows for end in pair} <= set(table["id"])
    assert nx.is_directed_acyclic_graph(nx.DiGraph(pairs["precedes"]))
    groups = list(nx.connected_components(nx.Graph(pairs["coexists"])))
    assert not any(set(pair) <= group for pair in pairs["excludes"] for group in groups)
    assert all(table.filter(pl.col("id").is_in(group))["status"].n_unique() == 1 for group in groups)


def test_a_seed_gives_one_register_and_another_seed_another():
    first = make_register(200, "zh", 4)
    assert_frame_equal(first.table, make_register(200, "zh", 4).table)
    assert len(set(first.table["name"]) & set(make_register(200, "zh", 5).table["name"])) < 5


def test_unit_costs_are_in_the_industrys_ranges(chinese):
    def named(pattern, kv):
        return chinese.table.filter(pl.col("name").str.contains(pattern), voltage_kv=kv)

    stations, lines = named("变电站新建工程", 220), named("—..220千伏线路工程$", 220)
    assert min(stations.height, lines.height) > 10
    assert (10 * stations["cost"] / stations["capacity_mva"]).is_between(185, 415).all()
    assert (lines["cost"] / lines["length_km"]).is_between(80, 340).all()
    assert named("输变电工程", 110)["cost"].is_between(6000, 13000).all()


def test_history_favours_low_costs_and_low_maintenance(chinese):
    table = chinese.table.with_columns(overrun=pl.col("cost") / pl.col("reference_cost"))
    built, stalled = table.filter(status="built"), table.filter(status="stalled")
    assert built["overrun"].mean() < stalled["overrun"].mean() - 0.05
    assert built["maintenance_rate"].mean() < stalled["maintenance_rate"].mean() - 0.003


def test_most_links_are_left_to_be_inferred(chinese):
    declared = chinese.table["parent"].count() + chinese.table["requires"].count()
    assert set(chinese.links["kind"]) == {"coexists", "precedes", "excludes"}
    assert 0 < declared < chinese.links.height / 3
    assert set(chinese.table["requires"].drop_nulls()) <= set(chinese.table["name"])


@pytest.mark.parametrize(("language", "unit"), [("en", "$M"), ("zh", "万元")])
def test_the_written_files_read_back_unchanged(tmp_path, language, unit):
    made_up = make_register(200, language)
    register_file, glossary_file = write_register(made_up, tmp_path / "新 folder")
    register = read_register(register_file)
    columns = [column for column in made_up.table.columns if column != "place"]
    assert_frame_equal(register.projects.select(columns), made_up.table.select(columns), check_dtypes=False)
    assert (register.language, register.cost_unit.label[language]) == (language, unit)
    assert set(register.projects["place_precision"]) == {"county"}
    assert read_glossary(glossary_file, language) == made_up.glossary
