import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridfolio
from gridfolio.clusters import find_clusters
from gridfolio.madeup import make_register
from gridfolio.neighbours import Pairs
from gridfolio.network import Edges, Network
from gridfolio.settings.method import ClusterSettings


def cluster(graph, coexisting=(), **choices):
    graph = nx.convert_node_labels_to_integers(graph)
    ends = np.sort(np.array(graph.edges, np.int32).reshape(-1, 2))
    weights = np.array([weight for *_, weight in graph.edges(data="weight", default=1)], float)
    edges = Edges(len(graph), Pairs(*ends.T), weights, 0 * weights, np.ones(len(weights)))
    bonds = Pairs(*np.array(coexisting, np.int32).reshape(-1, 2).T)
    return find_clusters(Network(edges, True, None, np.arange(len(graph))), bonds, ClusterSettings(**choices))


def communities(clustering):
    table = clustering.projects.with_row_index()
    clusters = table.drop_nulls("cluster").group_by("cluster").agg("index").sort("cluster")["index"].to_list()
    return clusters, [[index] for index in table.filter(pl.col("cluster").is_null())["index"]]


@pytest.mark.parametrize("mode", ["within", "cross"])
def test_quality_and_centrality_equal_networkx(mode):
    found = gridfolio.find_clusters(
        make_register(200, "zh").table, settings={"preset": "paper", "mode": mode}
    ).clustering
    edges = found.network.edges
    graph = nx.from_scipy_sparse_array(edges.matrix(edges.weights(found.fusion_weight)))
    clusters, standalone = communities(found)
    conductances = [nx.conductance(graph, members, weight="weight") for members in clusters]
    assert found.quality.modularity == pytest.approx(nx.community.modularity(graph, clusters + standalone))
    assert found.quality.conductance == pytest.approx(np.mean(conductances))
    assert found.quality.balance == pytest.approx(np.var([len(members) for members in clusters + standalone]))
    assert found.quality.loss == pytest.approx(found.search["loss"].min())
    assert found.search["fusion_weight"].to_list() == [step / 100 for step in range(20, 41, 2)]
    for members in clusters:
        for column, measure in (("degree", nx.degree_centrality), ("betweenness", nx.betweenness_centrality)):
            expected = measure(graph.subgraph(members))
            assert found.projects[members][column].to_list() == pytest.approx([expected[m] for m in members], abs=1e-8)


@pytest.mark.parametrize(
    ("name", "optimum"), [("karate", 0.4198), ("dolphins", 0.5285), ("polbooks", 0.5272), ("football", 0.6046)]
)
def test_published_optima(real_data, name, optimum):
    text = (real_data / "benchmarks" / "communities" / f"{name}.gml").read_text(encoding="utf-8")
    graph = nx.Graph(list(nx.parse_gml(text.replace("directed 0", "multigraph 1"), label="id").edges()))
    assert cluster(graph, max_cluster_size=0).quality.modularity == pytest.approx(optimum, abs=0.005)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 12), st.floats(0, 1))
def test_clusters_are_connected_bounded_and_keep_coexisting_projects(seed, most, density):
    graph = nx.gnp_random_graph(30, density**2, seed)
    bonds = [(0, 29), (5, 6)]
    clusters, _ = communities(cluster(graph, bonds, max_cluster_size=most))
    graph.add_edges_from(bonds)
    assert all(2 <= len(members) <= most and nx.is_connected(graph.subgraph(members)) for members in clusters)
    assert all(any(set(bond) <= set(members) for members in clusters) for bond in bonds)


def test_a_structureless_crowd_is_cut_evenly():
    assert cluster(nx.complete_graph(130)).clusters["projects"].sort().to_list() == [43, 43, 44]


def test_a_star_has_a_hub_a_clique_has_none_and_each_names_its_bridge():
    graph = nx.disjoint_union(nx.star_graph(5), nx.complete_graph(5))
    graph.add_edge(3, 8, weight=0.1)
    found = cluster(graph)
    star, clique = found.projects["cluster"][0], found.projects["cluster"][6]
    assert found.projects["tier"].to_list() == [1, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1]
    assert found.projects["hub"].arg_true().to_list() == [0]
    assert dict(found.clusters.select("cluster", "pattern").rows()) == {star: "compact", clique: "decentralised"}
    assert found.projects.with_row_index().drop_nulls("bridge_to").select("index", "bridge_to").rows() == [
        (3, clique),
        (8, star),
    ]


def test_no_edges_leave_every_project_standalone():
    found = cluster(nx.empty_graph(4))
    assert found.projects["cluster"].null_count() == 4
    assert found.quality.loss == 0
