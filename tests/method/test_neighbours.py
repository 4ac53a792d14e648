from itertools import combinations

import dense_method
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from gridfolio.neighbours import Groups, Pairs, Sites, name_vectors, telling_words, words

NAMES = st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=6).map(" ".join), min_size=2, max_size=15)
SITES = st.lists(st.tuples(st.floats(-90, 90), st.floats(-180, 180)), min_size=2, max_size=25).map(np.array)


def every_pair(groups):
    return set(zip(*groups.draw(10**6, np.random.default_rng(0)), strict=True))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Oak-Elm 34.5 kV Rebuild", ["oak", "elm", "34.5kv", "rebuild"]),
        ("２２０千伏线路工程", ["220kv", "线路", "工程"]),
        ("220kV线路工程", ["220kv", "线路", "工程"]),
        ("50 kVA", ["50", "kva"]),
        ("—", []),
    ],
)
def test_words(name, expected):
    assert words(name) == expected


@given(NAMES.filter(any))
def test_tfidf_cosines_equal_scikit_learns(names):
    ours, theirs = name_vectors(names), TfidfVectorizer(analyzer=str.split).fit_transform(names)
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-12)


@given(NAMES, st.floats(0.1, 1))
def test_similar_names_share_a_telling_word(names, cut):
    vectors = name_vectors(names)
    similar = np.triu((vectors @ vectors.T).toarray() >= cut, 1)
    assert set(zip(*similar.nonzero(), strict=True)) <= every_pair(telling_words(vectors, cut))


@given(SITES, st.floats(1, 9000))
def test_near_sites_share_a_cell(sites, radius):
    near = np.triu(dense_method.distances_km(*sites.T) <= radius, 1)
    assert set(zip(*near.nonzero(), strict=True)) <= every_pair(Sites.at(*sites.T).cells(4 * radius, grids=4))


@given(SITES)
def test_largest_distance_equals_brute_force(sites):
    expected = dense_method.distances_km(*sites.T).max()
    assert Sites.at(*sites.T).largest_distance_km() == pytest.approx(expected, abs=0.01)


def test_pairs_are_drawn_as_often_as_their_stated_chance():
    groups = Groups.by_value(pl.Series([["a"]] * 6 + [["a", "b"]] * 5 + [["b"]] * 3 + [["c"], ["c"], [], None]))
    pairs = Pairs(*np.array(list(combinations(range(18), 2))).T)
    random, seen = np.random.default_rng(1), np.zeros((18, 18))
    for _ in range(2000):
        seen[Pairs.union(groups.draw(4, random))] += 1 / 2000
    np.testing.assert_allclose(seen[pairs], 1 - groups.miss_chance(pairs, 4), atol=0.04)
