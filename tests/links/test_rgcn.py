import jax.numpy as jnp
import numpy as np
import polars as pl
import pytest

from gridfolio.links.fitting import Edges
from gridfolio.links.graph import neighbourhoods
from gridfolio.links.model import TREE_DEPTH, shipped_model
from gridfolio.links.rgcn import RELATIONS, convolve, decode, initial_weights


@pytest.mark.parametrize("library", ["numpy", "jax"])
def test_the_layer_equals_equations_17_and_18_written_out(library):
    random = np.random.default_rng(0)
    nodes, width, out, count = 9, 4, 5, 3
    kinds = [relation for relation in RELATIONS if relation != "follows"]
    edges = [(*random.choice(nodes - 1, 2, replace=False).tolist(), str(random.choice(kinds))) for _ in range(40)]
    shapes = (nodes, width), (count, width, out), (len(RELATIONS), count), (width, out)
    h, bases, a, own = (random.normal(size=shape).astype(np.float32) for shape in shapes)

    neighbours = {(i, r): set() for i in range(nodes) for r in RELATIONS}
    for i, j, kind in edges:
        neighbours[i, kind].add(j)
        neighbours[j, "follows" if kind == "precedes" else kind].add(i)
    expected = np.zeros((nodes, out))
    for i in range(nodes):
        total = own.T @ h[i]
        for r, relation in enumerate(RELATIONS):
            w = sum(a[r, b] * bases[b] for b in range(count))
            for m in neighbours[i, relation]:
                total = total + w.T @ h[m] / len(neighbours[i, relation])
        expected[i] = np.maximum(total, 0)

    matrix = neighbourhoods(pl.DataFrame(edges, ["i", "j", "kind"], orient="row"), nodes)
    if library == "jax":
        entries = matrix.tocoo()
        matrix, h = Edges(entries.row, entries.col, entries.data), jnp.asarray(h)
    np.testing.assert_allclose(convolve(h, matrix, bases, a, own), expected, atol=1e-4)


def test_reversing_a_pair_swaps_only_the_direction():
    random, weights = np.random.default_rng(0), initial_weights(3, 7, 2, seed=0)
    first, second, pair, direction = (random.normal(size=(6, width)) for width in (len(weights["own0"]),) * 2 + (7, 2))
    forwards, backwards = (
        decode(weights, first, second, pair, direction),
        decode(weights, second, first, pair, -direction),
    )
    np.testing.assert_allclose(forwards, backwards[:, [0, 1, 2, 4, 3]], atol=1e-5)
    assert not np.allclose(forwards[:, 3], forwards[:, 4])


def test_trees_equal_a_walk_from_root_to_leaf():
    trees = shipped_model().trees
    inputs = np.random.default_rng(0).random((4, trees.features.max() + 1), np.float32)

    def walk(row, features, thresholds, leaves):
        node = 0
        for _ in range(TREE_DEPTH):
            node = 2 * node + (2 if row[features[node]] > thresholds[node] else 1)
        return leaves[node - len(features)]

    expected = [sum(walk(row, *tree) for tree in zip(*trees, strict=True)) for row in inputs]
    np.testing.assert_allclose(trees.logits(inputs), expected, atol=1e-4)
