"""Splitting clusters that are too large to manage."""

import numpy as np

from gridfolio.clusters.louvain import louvain, merged
from gridfolio.neighbours.groups import Integers
from gridfolio.network import Network

# Where a sample holds less of a cluster's edges than this, Louvain would follow the luck of the draw.
_LEAST_SAMPLED_SHARE = 0.25


def split(network: Network, fusion_weight: float, labels: Integers, blocks: Integers, most: int) -> Integers:
    """Split each community of more than ``most`` projects along its own structure, but never one of the blocks.

    A community in which Louvain sees no structure is cut evenly, in the network's order of likeness. Such pieces
    may be disconnected.
    """
    edges = network.edges
    weights = merged(edges.matrix(edges.weights(fusion_weight)), blocks)
    one, other = (labels[end] for end in edges.pairs)
    drawn, existing = (np.bincount(one, (one == other) * count, labels.max() + 1) for count in (1, edges.count))
    traceable = drawn >= _LEAST_SAMPLED_SHARE * existing

    first = np.unique(blocks, return_index=True)[1]
    sizes, order, community = np.bincount(blocks), network.order[first], labels[first]
    pieces, count = community.astype(np.int64), labels.max() + 1
    waiting = _too_large(np.arange(len(first)), community, sizes, most)
    while waiting:
        members = waiting.pop()
        parts = louvain(weights[members][:, members]) if traceable[community[members[0]]] else np.zeros(1, int)
        if parts.max() in (0, len(members) - 1):
            parts = _even_pieces(order[members], sizes[members], most)
        pieces[members] = count + parts
        count += parts.max() + 1
        waiting += _too_large(members, parts, sizes, most)
    return np.unique(pieces, return_inverse=True)[1][blocks]


def _too_large(members: Integers, parts: Integers, sizes: Integers, most: int) -> list[Integers]:
    divisible = (np.bincount(parts, sizes[members]) > most) & (np.bincount(parts) > 1)
    return [members[parts == part] for part in np.flatnonzero(divisible)]


def _even_pieces(order: Integers, sizes: Integers, most: int) -> Integers:
    row, total = np.argsort(order), sizes.sum()
    pieces = np.empty(len(sizes), np.int64)
    pieces[row] = (np.cumsum(sizes[row]) - sizes[row] / 2) * np.ceil(total / most) // total
    return pieces
