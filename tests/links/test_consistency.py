import itertools

import networkx as nx
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from gridfolio.links.consistency import LARGEST_GROUP, consistent

ENDS = {"i": pl.Int32, "j": pl.Int32, "kind": pl.String}


def applied(inferred, declared=(), projects=50):
    """Links are (i, j, kind, probability) if inferred, and (i, j, kind, status) if declared."""
    links = pl.DataFrame(inferred, ENDS | {"probability": pl.Float64}, orient="row")
    stated = pl.DataFrame(list(declared), ENDS | {"status": pl.String}, orient="row")
    stated = stated.with_columns(choice=pl.lit(None, pl.Int64))
    return consistent(links.with_columns(sure=pl.col("probability") > 0.9), stated, projects).filter("applied")


def groups(links):
    return list(nx.connected_components(nx.Graph(links.filter(kind="coexists").select("i", "j").rows())))


def test_a_chain_of_links_does_not_weld_a_region():
    assert max(map(len, groups(applied([(i, i + 1, "coexists", 0.95) for i in range(40)])))) == 2


def test_one_link_does_not_join_two_projects():
    cliques = [
        (i, j, "coexists", 0.99) for group in ((0, 1, 2), (3, 4, 5)) for i, j in itertools.combinations(group, 2)
    ]
    assert groups(applied([*cliques, (2, 3, "coexists", 0.95)])) == [{0, 1, 2}, {3, 4, 5}]


def test_groups_stop_at_their_limit():
    links = applied([(i, j, "coexists", 0.99) for i, j in itertools.combinations(range(45), 2)])
    assert max(map(len, groups(links))) == LARGEST_GROUP


def test_a_rejected_pair_is_not_joined_through_a_third():
    links = applied(
        [(0, 1, "coexists", 0.99), (1, 2, "coexists", 0.95), (0, 2, "coexists", 0.5)], [(0, 2, "coexists", "rejected")]
    )
    assert groups(links) == [{0, 1}]


def test_either_entry_of_a_first_phase_will_do():
    links = applied(
        [(0, 1, "excludes", 0.99), (0, 2, "precedes", 0.99), (1, 2, "precedes", 0.99), (3, 2, "precedes", 0.99)]
    )
    choices = dict(links.filter(kind="precedes").select("i", "choice").rows())
    assert choices[0] == choices[1] is not None
    assert choices[3] is None


def is_sound(links):
    together = nx.Graph([(i, j) for i, j, kind in links if kind == "coexists"])
    together.add_nodes_from(range(6))
    group = {node: min(members) for members in nx.connected_components(together) for node in members}
    order = nx.DiGraph([(group[i], group[j]) for i, j, kind in links if kind == "precedes"])
    return nx.is_directed_acyclic_graph(order) and all(
        group[i] != group[j] for i, j, kind in links if kind == "excludes"
    )


links = st.dictionaries(
    st.sampled_from(list(itertools.permutations(range(6), 2))),
    st.tuples(
        st.sampled_from(["coexists", "coexists", "precedes", "excludes"]), st.sampled_from([None, 0.6, 0.95, 0.99])
    ),
    max_size=14,
)


@given(links)
def test_what_is_applied_never_contradicts_itself_or_the_user(links):
    declared = []
    for pair, (kind, probability) in links.items():
        if probability is None and is_sound([*declared, (*pair, kind)]):
            declared.append((*pair, kind))
    inferred = [(*pair, kind, probability) for pair, (kind, probability) in links.items() if probability]
    found = applied(inferred, [(*link, "declared") for link in declared], 6)
    assert is_sound(declared + found.select("i", "j", "kind").rows())
