"""The order of clusters, and the tiers, hubs and bridges inside them (CNMI-PGPC section 3.3)."""

import numpy as np
import polars as pl
from scipy import sparse

from gridfolio.clusters.quality import Partition
from gridfolio.neighbours.groups import Floats, Integers
from gridfolio.network import Edges

_EXACT_BETWEENNESS_SIZE = 300
_PIVOTS = 16
_HUB_DEGREE = 1.25


def describe(
    edges: Edges, inner: Edges, partition: Partition, fusion_weight: float
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tables of projects and of clusters that ``Clustering`` documents."""
    clusters = (
        pl.DataFrame(
            {
                "projects": partition.sizes,
                "modularity_contribution": partition.contributions(fusion_weight),
                "conductance": partition.conductances(fusion_weight),
            }
        )
        .with_row_index("label")
        .filter(pl.col("projects") > 1)
        .sort(-pl.col("modularity_contribution").round(12), pl.col("conductance").round(12), "label")
        .with_columns(cluster=pl.int_range(1, pl.len() + 1))
    )
    number = np.zeros(len(partition.sizes), np.int64)
    number[clusters["label"].to_numpy()] = clusters["cluster"].to_numpy()
    cluster = number[partition.labels]

    degree, betweenness = _centralities(inner, cluster)
    size, tier = pl.len().over("cluster"), pl.col("tier")
    projects = (
        pl.DataFrame({"cluster": cluster, "degree": degree.round(9), "betweenness": betweenness.round(9)})
        .with_columns(tier=pl.struct("degree", "betweenness").rank("dense", descending=True).over("cluster"))
        .with_columns(
            tier.cast(pl.Int64),
            hub=(tier == 1)
            & (3 * (tier == 1).sum().over("cluster") <= size)
            & (pl.col("degree") >= _HUB_DEGREE * pl.col("degree").mean().over("cluster")),
            bridge_to=pl.Series(_bridges(edges, cluster, fusion_weight)).replace(0, None),
        )
        .select(pl.when(pl.col("cluster") > 0).then(pl.all()).name.keep())
        .with_columns(pl.col("hub").fill_null(False))
    )
    compact = pl.col("cluster").is_in(projects.filter("hub")["cluster"].implode())
    return projects, clusters.select(
        "cluster",
        "projects",
        "modularity_contribution",
        "conductance",
        pattern=pl.when(compact).then(pl.lit("compact")).otherwise(pl.lit("decentralised")),
    )


def _centralities(inner: Edges, cluster: Integers) -> tuple[Floats, Floats]:
    """Each project's degree and betweenness centrality within its cluster, both from 0 to 1."""
    sizes = np.bincount(cluster)
    neighbours = inner.matrix(inner.count)
    degree = np.minimum(neighbours.sum(axis=1) / np.maximum(sizes[cluster] - 1, 1), 1)
    order = np.argsort(cluster, kind="stable")
    by_cluster = neighbours[order][:, order].sign()
    betweenness = np.zeros(len(cluster))
    for start, size in zip(np.cumsum(sizes)[:-1], sizes[1:], strict=True):
        block = slice(start, start + size)
        # No path runs through a pair, or through a cluster in which all are neighbours.
        if size > 2 and by_cluster.indptr[block.stop] - by_cluster.indptr[start] < size * (size - 1):
            betweenness[order[block]] = _betweenness(by_cluster[block, block])
    return degree, betweenness


def _betweenness(neighbours: sparse.csr_array) -> Floats:
    """Brandes's algorithm, from all sources at once. A large cluster uses evenly spaced sources."""
    size = neighbours.shape[0]
    exact = size <= _EXACT_BETWEENNESS_SIZE
    sources = np.arange(size) if exact else np.linspace(0, size - 1, _PIVOTS).astype(int)
    adjacency = neighbours.toarray() if exact else neighbours
    paths = np.zeros((size, len(sources)))
    paths[sources, np.arange(len(sources))] = 1
    levels = [paths > 0]
    while (reached := (adjacency @ (paths * levels[-1])) * (paths == 0)).any():
        paths += reached
        levels.append(reached > 0)
    dependency = np.zeros_like(paths)
    for further, nearer in zip(levels[:1:-1], levels[-2:0:-1], strict=True):
        dependency += (adjacency @ (further * (1 + dependency) / np.maximum(paths, 1))) * paths * nearer
    return np.asarray(dependency.sum(axis=1) * size / len(sources) / ((size - 1) * (size - 2)))


def _bridges(edges: Edges, cluster: Integers, fusion_weight: float) -> Integers:
    """Each cluster's bridge is its project most strongly tied to one other cluster. Returns that cluster, else 0."""
    one, other = (cluster[end] for end in edges.pairs)
    between = edges.where((one != other) & (one > 0) & (other > 0))
    ties = between.matrix(between.weights(fusion_weight)).tocoo()
    ties = sparse.coo_array(sparse.csr_array((ties.data, (ties.row, cluster[ties.col])), shape=ties.shape))
    strongest = (
        pl.DataFrame({"project": ties.row, "to": ties.col, "weight": ties.data.round(9), "from": cluster[ties.row]})
        .group_by("from")
        .agg(pl.col("project", "to").get(pl.col("weight").arg_max()))
    )
    bridge_to = np.zeros(len(cluster), np.int64)
    bridge_to[strongest["project"].to_numpy()] = strongest["to"].to_numpy()
    return bridge_to
