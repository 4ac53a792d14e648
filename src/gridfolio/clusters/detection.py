"""The search for the fusion weight ``w_f`` and its clusters (CNMI-PGPC section 3.2)."""

from dataclasses import asdict, dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse import csgraph

from gridfolio.clusters.louvain import KEPT_EDGES, connected, louvain, merged, quick_louvain
from gridfolio.clusters.quality import Partition, Quality
from gridfolio.clusters.splitting import split
from gridfolio.clusters.structure import describe
from gridfolio.neighbours import Pairs
from gridfolio.neighbours.groups import Floats, Integers
from gridfolio.network import Edges, Network
from gridfolio.settings.method import ClusterSettings

_NUMBERED = ("cluster", "bridge_to")
_STEP = 0.02
_MOST_RUNS, _FEWEST_RUNS = 33, 2
_EDGES_IN_ALL_RUNS = 750_000


@dataclass(frozen=True)
class Clustering:
    network: Network
    fusion_weight: float
    quality: Quality
    search: pl.DataFrame
    """``fusion_weight``, ``modularity``, ``conductance``, ``balance`` and ``loss`` at each weight tried."""
    projects: pl.DataFrame
    """A row for each project: ``cluster`` (null if standalone), ``tier``, ``degree``, ``betweenness``, ``hub`` and
    ``bridge_to``. Clusters are numbered from 1 by modularity contribution, then conductance."""
    clusters: pl.DataFrame
    """``cluster``, ``projects``, ``modularity_contribution``, ``conductance`` and ``pattern``."""

    def reordered(self, order: Integers) -> "Clustering":
        """The same clusters, renumbered from 1 in the order of these rows of ``clusters``."""
        numbers = pl.Series(np.append(0, np.argsort(order) + 1))
        projects = self.projects.with_columns(pl.lit(numbers).gather(pl.col(key)).alias(key) for key in _NUMBERED)
        clusters = self.clusters[order].with_columns(cluster=numbers[1:].sort())
        return replace(self, projects=projects, clusters=clusters)


def find_clusters(network: Network, coexisting: Pairs, settings: ClusterSettings) -> Clustering:
    """Cluster the network at the fusion weight of least loss. Coexisting projects move as one block."""
    edges = network.edges
    bonds = coexisting.where(np.full(len(coexisting.first), settings.keep_coexisting))
    blocks = _components(edges.size, bonds)
    low, high = settings.fusion_range
    weights = np.linspace(low, high, int(np.ceil(round((high - low) / _STEP, 6))) + 1).round(6)

    found = _partitions(network, blocks, weights)
    best = [max(found, key=lambda partition: partition.contributions(weight).sum()) for weight in weights]
    qualities = [partition.quality(weight, settings.balance) for partition, weight in zip(best, weights, strict=True)]
    chosen = int(np.argmin([round(quality.loss, 12) for quality in qualities]))
    weight, labels = float(weights[chosen]), best[chosen].labels

    if settings.max_cluster_size:
        labels = split(network, weight, labels, blocks, settings.max_cluster_size)
    inner = network.inside(labels)
    labels = _components(edges.size, Pairs.union(inner.pairs, bonds))
    partition = Partition.of(labels, edges, inner)

    search = pl.DataFrame(
        {"fusion_weight": float(tried), **asdict(quality), "loss": quality.loss}
        for tried, quality in zip(weights, qualities, strict=True)
    )
    projects, clusters = describe(edges, inner, partition, weight)
    return Clustering(network, weight, partition.quality(weight, settings.balance), search, projects, clusters)


def _components(size: int, pairs: Pairs) -> Integers:
    joined = sparse.csr_array((np.ones(len(pairs.first)), pairs), shape=(size, size))
    return np.asarray(csgraph.connected_components(joined, directed=False)[1])


def _partitions(network: Network, blocks: Integers, weights: Floats) -> list[Partition]:
    """The partitions from which each weight takes the best.

    Louvain also finds communities in the luck of a sample. Edges that it has not seen merge those again.
    """
    if network.exact:
        return [Partition.of(labels, network.edges) for labels in _louvain_runs(network.edges, blocks, weights)]
    fitting, judging = network.edges.held_out()
    unseen = judging.matrix(judging.weights(weights.mean()))
    runs = _louvain_runs(fitting, blocks, weights)
    return [Partition.of(louvain(merged(unseen, labels))[labels], judging) for labels in runs]


def _louvain_runs(edges: Edges, blocks: Integers, weights: Floats) -> list[Integers]:
    """Louvain's distinct partitions over the range of weights.

    First come seeded runs on the whole network: many on a small one, and two on a large one. Projects that all of
    them put together are then merged, and that much smaller network gets a run at every weight.
    """

    def at(weight: float) -> sparse.csr_array:
        return merged(edges.matrix(edges.weights(weight)), blocks)

    edges_in_a_run = min(len(edges.base), KEPT_EDGES * edges.size) + edges.size
    runs = int(np.clip(_EDGES_IN_ALL_RUNS // edges_in_a_run, _FEWEST_RUNS, _MOST_RUNS))
    spread = np.linspace(weights[0], weights[-1], runs)
    whole = [quick_louvain(at(weight), seed) for seed, weight in enumerate(spread)]
    ends = at(0), at(1)
    cores = connected(ends[0] + ends[1], np.unique(np.stack(whole), axis=1, return_inverse=True)[1])
    low, high = (merged(end, cores) for end in ends)
    refined = [louvain((1 - weight) * low + weight * high, seed)[cores] for seed, weight in enumerate(weights)]
    distinct = {labels.tobytes(): labels for labels in whole + refined}
    return [labels[blocks] for labels in distinct.values()]
