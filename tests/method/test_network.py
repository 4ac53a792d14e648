import dense_method
import numpy as np
import polars as pl
import pytest

from gridfolio.inputs import read_inputs
from gridfolio.madeup import make_register
from gridfolio.neighbours import Pairs
from gridfolio.network import Layers, fuse
from gridfolio.settings import Settings

PAPER = Settings(preset="paper")


def layers_of(table, settings, tmp_path, weights):
    glossary = tmp_path / "glossary.csv"
    pl.DataFrame({"term": list(weights), "weight": list(weights.values())}).write_csv(glossary)
    inputs = read_inputs(table, settings, glossary)
    return Layers(inputs.register.projects, inputs.terms, inputs.glossary.weights, settings.network)


def dense(network, fusion_weight=0.3):
    return network.edges.matrix(network.edges.weights(fusion_weight)).toarray()


def made_up(size, language, settings, tmp_path):
    register = make_register(size, language)
    weights = dict(zip(register.glossary.terms, register.glossary.weights, strict=True))
    layers = layers_of(register.table, settings, tmp_path, weights)
    projects = layers.projects
    texts = [f"{name} ; {about}".lower() for name, about in projects.select("name", "description").rows()]
    literal = (
        dense_method.strategy([{term for term in weights if term in text} for text in texts], weights),
        dense_method.geography(projects["latitude"].to_numpy(), projects["longitude"].to_numpy()),
        dense_method.semantics(projects["name"]),
    )
    return layers, literal


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_paper_preset_equals_the_literal_equations(language, tmp_path):
    layers, literal = made_up(150, language, PAPER, tmp_path)
    for layer, expected in zip((layers.strategy, layers.geography, layers.semantics), literal, strict=True):
        ours = np.zeros_like(expected)
        ours[layer.sample.pairs] = layer.sample.strengths
        assert expected.any()
        np.testing.assert_allclose(ours + ours.T, expected, atol=1e-9)
    m_st, m_g, m_se = map(dense_method.scaled, literal)
    for w_f in (0.2, 0.2498, 0.4):
        np.testing.assert_allclose(dense(fuse(layers, "cross"), w_f), dense_method.fused(m_st, m_g, w_f), atol=1e-7)
        within = dense_method.fused(m_st, m_g, w_f, m_se)
        np.testing.assert_allclose(dense(fuse(layers, "within"), w_f), within, atol=1e-7)


@pytest.mark.parametrize("preset", ["paper", "default"])
@pytest.mark.parametrize("mode", ["within", "cross"])
def test_a_sampled_network_is_an_unbiased_part_of_the_exact_one(preset, mode, tmp_path):
    exact_layers, _ = made_up(900, "zh", Settings(preset=preset), tmp_path)
    sampled_layers, _ = made_up(900, "zh", Settings(preset=preset, network={"exact_up_to": 2}), tmp_path)
    exact, sampled = dense(fuse(exact_layers, mode)), fuse(sampled_layers, mode)
    assert np.count_nonzero(dense(sampled)) < np.count_nonzero(exact)
    assert dense(sampled).sum() == pytest.approx(exact.sum(), rel=0.03)
    all_pairs = sampled.among(Pairs(*np.triu_indices(900, 1)))
    differs = ~np.isclose(all_pairs.matrix(all_pairs.weights(0.3)).toarray(), exact, atol=0.01)
    assert differs.sum() <= 0.002 * np.count_nonzero(exact)


def edges(rows, tmp_path, mode="cross", weights=None):
    table = pl.DataFrame(rows).with_columns(id=pl.int_range(pl.len()).cast(pl.String))
    matrix = dense(fuse(layers_of(table, Settings(), tmp_path, weights or {"unused": 1}), mode))
    return {(one, other): round(matrix[one, other], 6) for one, other in zip(*np.triu(matrix).nonzero(), strict=True)}


def test_one_misplaced_project_does_not_redraw_the_map(tmp_path):
    # 0.4 degrees of latitude are 44 km and 0.5 are 56 km, either side of the 50 km cut.
    rows = [
        {"name": name, "latitude": north, "longitude": 100.0} for name, north in [("a", 30), ("b", 30.4), ("c", 30.9)]
    ]
    far = {"name": "d", "latitude": -40.0, "longitude": -70.0}
    assert edges(rows, tmp_path) == edges([*rows, far], tmp_path) == {(0, 1): 0.3}


def test_one_station_is_distance_zero_unless_region_or_coordinates_disagree(tmp_path):
    def work(name, region, north=None):
        return {"name": name, "from_station": "Quillon", "region": region, "latitude": north, "longitude": north}

    rows = [work("a", "East", 10.0), work("b", "East"), work("c", "West"), work("d", "East", 20.0)]
    assert edges(rows, tmp_path) == {(0, 1): 0.3, (1, 3): 0.3}


def test_a_province_is_not_a_site(tmp_path):
    assert edges([{"name": "甲", "region": "四川省"}, {"name": "乙", "region": "四川省"}], tmp_path) == {}


def test_the_default_boundary_parts_categories_but_keeps_neighbours_with_unlike_names(tmp_path):
    site = {"latitude": 30.0, "longitude": 100.0}
    rows = [
        {"name": name, "category": kind, **site} for name, kind in [("a", "x"), ("b", "X"), ("c", "y"), ("d", None)]
    ]
    assert set(edges(rows, tmp_path, "within")) == {(0, 1), (0, 3), (1, 3), (2, 3)}


def test_an_isolated_project_keeps_its_likes_of_the_same_owner(tmp_path):
    rows = [{"name": "relay panel programme", "owner": owner} for owner in ("North", "North", "South")]
    assert edges(rows, tmp_path) == {(0, 1): 0.3}
