import itertools

import networkx as nx
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridfolio.errors import InputError
from gridfolio.links import declared_linkages, find_linkages
from gridfolio.register import read_register
from gridfolio.settings.links import LinkSettings


def register(ids="ABCD", **columns):
    return read_register(pl.DataFrame({"id": list(ids), "name": [f"Work {key}" for key in ids]} | columns))


def known(*links):
    rows = [(*link, "declared")[:4] for link in links]
    return pl.DataFrame(rows, dict.fromkeys(["source", "target", "kind", "status"], pl.String), orient="row")


def needs(linkages):
    """For each target, its needs, each as the sources that would meet it."""
    rows = linkages.binding.filter(kind="precedes").with_row_index()
    groups = rows.group_by("target", pl.coalesce("choice", -1 - pl.col("index").cast(pl.Int64))).agg(
        pl.col("source").sort()
    )
    return {(target, "".join(sources)) for target, sources in groups.select("target", "source").iter_rows()}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("A", ["A"]),
        ("work  a", ["A"]),
        ("A; Work B", ["A", "B"]),
        ("A，B", ["A", "B"]),
        ("A and B", ["A", "B"]),
        ("A or Work B", ["AB"]),
        ("A或B；C", ["AB", "C"]),
        ("A, B, or C", ["ABC"]),
        ("none", []),
    ],
)
def test_requires(typed, expected):
    linkages = declared_linkages(register(requires=[None, None, None, typed]))
    assert needs(linkages) == {("D", sources) for sources in expected}
    assert not linkages.problems
    assert set(linkages.links.select("probability", "status").rows()) <= {(1.0, "declared")}


def test_a_name_may_hold_the_words_that_separate_names():
    names = ["Alder, Birch and Cedar works", "Cable or line study", "C", "D"]
    linkages = declared_linkages(register(name=names, requires=[None, None, names[0], f"{names[1]}; {names[0]}"]))
    assert needs(linkages) == {("C", "A"), ("D", "A"), ("D", "B")}


def test_an_id_is_found_without_its_leading_zeros():
    assert needs(declared_linkages(register(["007", "008"], requires=[None, "7"]))) == {("008", "007")}


def test_an_unknown_prerequisite_is_reported_at_its_cell():
    linkages = declared_linkages(register(requires=[None, "A; Harbour link", None, None]))
    (problem,) = linkages.problems
    assert needs(linkages) == {("B", "A")}
    assert (problem.severity, problem.column) == ("warning", "requires")
    assert "Harbour link" in problem.message.en


def test_options_in_descriptions_mean_those_of_the_same_zone():
    descriptions = [
        "A new line.",
        "Uprate it (Pre-requisite: Option 1) Note: costs are early.",
        "The port is a pre-requisite for this.",
        "Prerequisites: Option 1, North zone Option 2.",
    ]
    options = register(
        name=["Option 1", "Option 2"] * 2, description=descriptions, zone=["North", "North", "South", "South"]
    )
    linkages = declared_linkages(options)
    assert needs(linkages) == {("B", "A"), ("D", "C"), ("D", "B")}
    assert not linkages.problems


def test_rows_under_one_parent_coexist():
    linkages = declared_linkages(register(parent=["Harbour", "harbour ", "Harbour", "Airport"]))
    assert linkages.links.select("source", "target", "kind").rows() == [
        (*pair, "coexists") for pair in ("AB", "AC", "BC")
    ]
    assert linkages.parts.is_empty()


@pytest.mark.parametrize("parents", [[None, "A", "Work A", None], ["A", "A", "A", "D"]])
def test_a_parent_that_is_a_row_has_parts(parents):
    assert declared_linkages(register(parent=parents)).parts.rows() == [("B", "A"), ("C", "A")]


@pytest.mark.parametrize(("cost", "parts"), [(5.0, [("B", "A"), ("C", "A")]), (9.0, [])])
def test_a_member_with_its_parents_name_is_the_parent_only_if_it_is_their_total(cost, parts):
    assert declared_linkages(register("ABC", parent=["Work A"] * 3, cost=[cost, 2.0, 3.0])).parts.rows() == parts


def test_a_parent_number_that_happens_to_be_an_id_is_a_label():
    assert declared_linkages(register("1234", parent=["70", "70", "2", "80"])).parts.is_empty()


def test_a_large_family_is_bound_by_few_links():
    links = declared_linkages(register([f"P{number}" for number in range(500)], parent=["Rural programme"] * 500)).links
    graph = nx.Graph(links.select("source", "target").rows())
    assert (len(links), len(graph), nx.is_connected(graph)) == (499, 500, True)


def test_a_review_overrides_the_register():
    reviews = known(("A", "B", "precedes", "rejected"), ("A", "D", "precedes", "confirmed"))
    linkages = declared_linkages(register(requires=[None, "A", None, "A or C"]), reviews)
    assert needs(linkages) == {("D", "AC")}
    assert linkages.links.filter(target="B").select("status", "probability").rows() == [("rejected", 0.0)]


@pytest.mark.parametrize(
    ("columns", "links", "named"),
    [
        ({"requires": ["C", "A", "B", None]}, [], "ABC"),
        ({"requires": ["A", None, None, None]}, [], "A"),
        ({"requires": ["B or C", "A", "A", None]}, [], "ABC"),
        ({"parent": ["B", "A", None, None]}, [], "AB"),
        ({}, [("A", "B", "coexists"), ("C", "B", "coexists"), ("C", "A", "excludes")], "ABC"),
        ({}, [("A", "B", "excludes", "confirmed"), ("B", "A", "excludes", "rejected")], "AB"),
    ],
)
def test_contradictions_are_refused_by_name(columns, links, named):
    with pytest.raises(InputError) as raised:
        declared_linkages(register(**columns), known(*links))
    for language in ("en", "zh"):
        message = raised.value.problems[0].describe(language)
        assert "".join(key for key in "ABCD" if f"Work {key}" in message) == named


def test_a_circle_with_a_way_out_is_allowed():
    assert len(needs(declared_linkages(register(requires=["B or C", "A", None, None])))) == 2


@pytest.mark.parametrize("kind", ["coexists", "excludes"])
def test_links_that_only_keep_a_project_out_get_a_warning(kind):
    (problem,) = declared_linkages(register(), known(("A", "B", "precedes"), ("A", "B", kind))).problems
    assert problem.severity == "warning"


FIVE = register("ABCDE")
pairs = st.sampled_from(list(itertools.permutations("ABCDE", 2)))


@settings(max_examples=30)
@given(st.lists(st.tuples(pairs, st.sampled_from(["coexists", "precedes", "excludes"])), max_size=7))
def test_refusals_agree_with_networkx(links):
    edges = {kind: [pair for pair, its in links if its == kind] for kind in ("coexists", "precedes", "excludes")}
    together = nx.Graph(edges["coexists"])
    together.add_nodes_from("ABCDE")
    sound = nx.is_directed_acyclic_graph(nx.DiGraph(edges["precedes"]))
    sound &= not any(nx.has_path(together, *pair) for pair in edges["excludes"])
    try:
        declared_linkages(FIVE, known(*((*pair, kind) for pair, kind in links)))
    except InputError:
        assert not sound
    else:
        assert sound


def test_without_inference_only_the_users_word_counts():
    names = ["青枫风电场220千伏送出工程", "青枫风电场220kV送出工程", "C", "D"]
    linkages = find_linkages(register(name=names, mandatory=[None, None, True, False]), None, LinkSettings(infer=False))
    assert linkages.links.is_empty()
    assert linkages.mandatory.select("id", "declared").rows() == [("C", True)]
