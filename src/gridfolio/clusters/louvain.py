"""Louvain community detection, made repeatable, connected and bounded in size."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from sknetwork.clustering import Louvain

from gridfolio.neighbours.groups import Integers

# A pass must gain this much modularity to earn another, which also ends any loop over floating-point ties.
_LEAST_GAIN = 1e-4
KEPT_EDGES = 24
_POLISHES = 4


def louvain(adjacency: sparse.csr_array, seed: int = 0) -> Integers:
    """One run, over the nodes in a seeded order. Every community is connected."""
    if adjacency.nnz == 0:
        return np.arange(adjacency.shape[0])
    order = np.random.default_rng(seed).permutation(adjacency.shape[0])
    position = np.argsort(order).astype(adjacency.indices.dtype)
    rows = adjacency[order]
    shuffled = sparse.csr_matrix((rows.data, position[rows.indices], rows.indptr), shape=rows.shape)
    detector = Louvain(
        modularity="newman",
        tol_optimization=_LEAST_GAIN,
        tol_aggregation=_LEAST_GAIN,
        sort_clusters=False,
        return_probs=False,
        return_aggregate=False,
    )
    return connected(adjacency, detector.fit_predict(shuffled)[position])


def quick_louvain(adjacency: sparse.csr_array, seed: int = 0) -> Integers:
    """On a dense network, run on a thinned copy, and then let each node move again in view of all its edges.

    An edge is kept with a chance in proportion to its share of the weaker end's degree, and divided by that chance.
    """
    if adjacency.nnz <= 2 * KEPT_EDGES * adjacency.shape[0]:
        return louvain(adjacency, seed)
    degree, upper = adjacency.sum(axis=1), sparse.triu(adjacency, format="coo")
    chance = np.minimum(1, KEPT_EDGES * upper.data / np.minimum(degree[upper.row], degree[upper.col]))
    kept = np.random.default_rng(seed).random(len(chance)) < chance
    thinned = sparse.csr_array(((upper.data / chance)[kept], (upper.row[kept], upper.col[kept])), adjacency.shape)
    labels = louvain(thinned + sparse.triu(thinned, 1).T, seed)
    return connected(adjacency, _polished(adjacency, labels))


def _polished(adjacency: sparse.csr_array, labels: Integers) -> Integers:
    """Louvain's local move, made by all nodes at once, for as long as it raises the modularity."""
    degree, loops = adjacency.sum(axis=1), adjacency.diagonal()
    best, best_modularity = labels, -np.inf
    for _ in range(_POLISHES):
        ties = (adjacency @ _members(labels)).tocoo()
        own = ties.col == labels[ties.row]
        volume = np.bincount(labels, degree) / degree.sum()
        modularity = ties.data[own].sum() / degree.sum() - (volume**2).sum()
        if modularity <= best_modularity:
            break
        best, best_modularity, node_degree = labels, modularity, degree[ties.row]
        gain = ties.data - own * loops[ties.row] - node_degree * (volume[ties.col] - own * node_degree / degree.sum())
        highest = np.full(len(labels), -np.inf)
        np.maximum.at(highest, ties.row, gain)
        winners = gain == highest[ties.row]
        labels = labels.copy()
        labels[ties.row[winners]] = ties.col[winners]
    return best


def connected(adjacency: sparse.csr_array, labels: Integers) -> Integers:
    """Split each community into its connected pieces, which never lowers modularity."""
    inside = adjacency.copy()
    inside.data[np.repeat(labels, np.diff(adjacency.indptr)) != labels[adjacency.indices]] = 0
    inside.eliminate_zeros()
    # The matrix is symmetric, so its strong components are its components, found without transposing it.
    return np.asarray(csgraph.connected_components(inside, connection="strong")[1])


def merged(adjacency: sparse.csr_array, labels: Integers) -> sparse.csr_array:
    """The network whose nodes are the communities, with their inner edges as loops."""
    if np.array_equal(labels, np.arange(len(labels))):
        return adjacency
    members = _members(labels)
    return members.T.tocsr() @ (adjacency @ members)


def _members(labels: Integers) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(labels)), labels.astype(np.int32), np.arange(len(labels) + 1, dtype=np.int32)))
