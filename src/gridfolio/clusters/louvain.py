"""Louvain community detection, made repeatable, connected and bounded in size."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from sknetwork.clustering import Louvain

from gridfolio.neighbours.groups import Integers

# A pass must gain this much modularity to earn another, which also ends any loop over floating-point ties.
_LEAST_GAIN = 1e-4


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


def connected(adjacency: sparse.csr_array, labels: Integers) -> Integers:
    """Split each community into its connected pieces, which never lowers modularity."""
    inside = adjacency.copy()
    inside.data[np.repeat(labels, np.diff(adjacency.indptr)) != labels[adjacency.indices]] = 0
    inside.eliminate_zeros()
    # The matrix is symmetric, so its strong components are its components, found without transposing it.
    return np.asarray(csgraph.connected_components(inside, connection="strong")[1])


def merged(adjacency: sparse.csr_array, labels: Integers) -> sparse.csr_array:
    """The network whose nodes are the communities, with their inner edges as loops."""
    nodes = np.arange(len(labels), dtype=np.int32)
    members = sparse.csr_array((np.ones(len(labels)), (nodes, labels.astype(np.int32))))
    return members.T.tocsr() @ (adjacency @ members)


def limited(adjacency: sparse.csr_array, labels: Integers, sizes: Integers, most: int) -> Integers:
    """Split each community of more than ``most`` projects along its own structure. A node holds ``sizes`` projects."""
    result = np.empty_like(labels)
    count = 0
    waiting = [(np.arange(len(labels)), adjacency, labels)]
    while waiting:
        nodes, network, parts = waiting.pop()
        result[nodes] = count + parts
        count += parts.max() + 1
        for part in np.flatnonzero((np.bincount(parts, sizes[nodes]) > most) & (np.bincount(parts) > 1)):
            members = np.flatnonzero(parts == part)
            inner = network[members][:, members]
            pieces = louvain(inner)
            if pieces.max() in (0, len(members) - 1):
                pieces = _even_pieces(inner, sizes[nodes[members]], most)
            waiting.append((nodes[members], inner, pieces))
    return np.unique(result, return_inverse=True)[1]


def _even_pieces(adjacency: sparse.csr_array, sizes: Integers, most: int) -> Integers:
    """Where Louvain sees no structure, walk along the strongest edges and cut the walk evenly."""
    strongest = csgraph.minimum_spanning_tree(-adjacency)
    walk = csgraph.depth_first_order(strongest, 0, directed=False, return_predecessors=False)
    total = sizes.sum()
    pieces = np.empty(len(sizes), np.int64)
    pieces[walk] = (np.cumsum(sizes[walk]) - sizes[walk] / 2) * np.ceil(total / most) // total
    return connected(adjacency, pieces)
