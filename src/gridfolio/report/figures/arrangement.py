"""Where a network's projects are drawn: each cluster is a disc with its hub in the middle, near those tied to it."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gridfolio.clusters import Clustering
from gridfolio.neighbours.groups import Floats, Integers

Points = NDArray[np.complex128]

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_MARGIN = 1.1
_ASPECT = 1.7
_GRID_ROWS = 90
_LARGEST_DISC = 0.2
"""The share of the drawn projects that one cluster may take, where not all are drawn."""


def arrange(clustering: Clustering, most: int, wanted: pl.Series | bool = True) -> pl.DataFrame:
    """``at`` (the row in the register), ``cluster``, ``hub``, ``x`` and ``y`` of up to ``most`` ``wanted`` projects.

    The first clusters are drawn first, so the work does not grow with the register. Standalone projects lie below.
    """
    projects = clustering.projects.with_row_index("at").filter(wanted).sort("cluster", "tier", "at", nulls_last=True)
    projects = projects.with_columns(place=pl.int_range(pl.len()).over("cluster"))
    if len(projects) > most:
        projects = projects.filter(pl.col("place") < _LARGEST_DISC * most).head(most)
    members = projects.drop_nulls("cluster")
    disc, place = members["cluster"].rle_id().to_numpy(), members["place"].to_numpy()
    sizes = np.bincount(disc)
    centres = _packed(np.sqrt(sizes) + _MARGIN, _ties(clustering, members["at"].to_numpy(), disc))
    spiral = np.sqrt(place + 0.5 * (place > 0)) * np.exp(1j * _GOLDEN_ANGLE * place)
    middles = (np.bincount(disc, spiral.real) + 1j * np.bincount(disc, spiral.imag)) / sizes
    points = centres[disc] + spiral - middles[disc]
    points = np.concatenate([points, _rows_below(points, len(projects) - len(members))])
    return projects.select("at", "cluster", "hub", x=points.real.round(2), y=points.imag.round(2))


def _ties(clustering: Clustering, rows: Integers, disc: Integers) -> Floats:
    """The weight of the edges between each two discs."""
    edges, count = clustering.network.edges, len(np.unique(disc))
    disc_of = np.full(edges.size, -1)
    disc_of[rows] = disc
    edges = edges.where((disc_of[edges.pairs.first] >= 0) & (disc_of[edges.pairs.second] >= 0))
    ties = np.zeros((count, count))
    np.add.at(ties, (disc_of[edges.pairs.first], disc_of[edges.pairs.second]), edges.weights(clustering.fusion_weight))
    return ties + ties.T


def _packed(radii: Floats, ties: Floats) -> Points:
    """Each disc in turn takes the free spot nearest to the discs that it is tied to, the most strongly tied first."""
    half = np.linspace(-1, 1, _GRID_ROWS) * 1.1 * np.sqrt((radii**2).sum() * np.pi / 2 / _ASPECT)
    spots = np.add.outer(np.linspace(half[0], half[-1], int(_GRID_ROWS * _ASPECT)) * _ASPECT, 1j * half).ravel()
    from_middle = np.hypot(spots.real / _ASPECT, spots.imag * _ASPECT)
    clearance, centres = np.full(len(spots), np.inf), np.zeros(len(radii), complex)
    placed = np.zeros(len(radii), bool)
    for _ in radii:
        disc = int(np.argmax(np.where(placed, -1, radii + radii.max() * (ties[placed].sum(axis=0) > 0))))
        free = np.flatnonzero(clearance >= min(radii[disc], clearance.max()))
        pull, distance = ties[disc] * placed, from_middle[free]
        if pull.any():
            distance = distance + 1.5 * np.abs(spots[free] - pull @ centres / pull.sum())
        centres[disc], placed[disc] = spots[free[np.argmin(distance)]], True
        clearance = np.minimum(clearance, np.abs(spots - centres[disc]) - radii[disc])
    return centres


def _rows_below(points: Points, count: int) -> Points:
    left, right, bottom = points.real.min(initial=0), points.real.max(initial=0), points.imag.min(initial=0)
    across = int(max((right - left) / 2, np.sqrt(count * _ASPECT), 1))
    row, place = np.divmod(np.arange(count), across)
    return np.asarray((left + right) / 2 + 2 * place - min(across, count) + 1 + 1j * (bottom - 4 - 2 * row))
