"""A register as the R-GCN reads it: attributes, relations and the pairs to score."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from gridfolio.links.comparison import Comparison
from gridfolio.links.features import DIRECTION, PAIR, Matrix, as_matrix
from gridfolio.links.rgcn import RELATIONS
from gridfolio.neighbours import Pairs

PAIRS_AT_ONCE = 100_000

_READ_RELATIONS = {
    "same_station": ("stations_any", 0.5),
    "near": ("near", 0.5),
    "similar_name": ("name_cosine", 0.5),
    "same_date": ("day_rarity", 0.3),
}
"""Each is a pair feature above a threshold."""


@dataclass(frozen=True)
class Described:
    """Pairs with their features, in half precision to spare memory."""

    pairs: Pairs
    pair: NDArray[np.float16]
    direction: NDArray[np.float16]

    @classmethod
    def of(cls, pairs: Pairs, comparison: Comparison) -> Self:
        pair, direction = (np.empty((len(pairs.first), len(features)), np.float16) for features in (PAIR, DIRECTION))
        for start in range(0, len(pair), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            table = comparison.of(Pairs(pairs.first[part], pairs.second[part]))
            pair[part], direction[part] = as_matrix(table, PAIR), as_matrix(table, DIRECTION)
        return cls(pairs, pair, direction)

    def where(self, keep: NDArray[np.bool_]) -> Self:
        return replace(self, pairs=self.pairs.where(keep), pair=self.pair[keep], direction=self.direction[keep])

    def among(self, pairs: Pairs) -> NDArray[np.bool_]:
        mine, theirs = (pl.Series(ends.first.astype(np.int64) << 32 | ends.second) for ends in (self.pairs, pairs))
        return mine.is_in(theirs.implode()).to_numpy()

    def followed_by(self, other: "Described") -> "Described":
        """These pairs and then the other's, without any further features that those have."""
        return Described(
            Pairs(*np.hstack([self.pairs, other.pairs])),
            np.vstack([self.pair, other.pair[:, : self.pair.shape[1]]]),
            np.vstack([self.direction, other.direction]),
        )


@dataclass(frozen=True)
class Graph:
    attributes: Matrix
    neighbourhoods: sparse.csr_array
    described: Described


def read_relations(described: Described) -> pl.DataFrame:
    """The relations that the register itself shows, as rows of ``i``, ``j`` and ``kind``."""
    found = [
        (described.pairs.where(described.pair[:, list(PAIR).index(feature)] > least), relation)
        for relation, (feature, least) in _READ_RELATIONS.items()
    ]
    return pl.concat(as_edges(pairs, relation) for pairs, relation in found)


def as_edges(pairs: Pairs, kind: str) -> pl.DataFrame:
    edges = pl.DataFrame({"i": pairs.first, "j": pairs.second}, {"i": pl.Int32, "j": pl.Int32})
    return edges.with_columns(kind=pl.lit(kind))


def neighbourhoods(edges: pl.DataFrame, projects: int) -> sparse.csr_array:
    """The `rgcn.Neighbourhoods` of these edges. Each carries messages both ways, `precedes` as two relations."""
    number = {relation: index for index, relation in enumerate(RELATIONS)}
    forwards = edges["kind"].replace_strict(number, return_dtype=pl.Int64).to_numpy()
    backwards = np.where(forwards == number["precedes"], number["follows"], forwards)
    i, j = edges["i"].to_numpy(), edges["j"].to_numpy()
    rows = np.concatenate([i * len(RELATIONS) + forwards, j * len(RELATIONS) + backwards])
    entries = np.ones(len(rows), np.float32), (rows, np.concatenate([j, i]))
    matrix = sparse.csr_array(entries, shape=(projects * len(RELATIONS), projects))
    counts = np.diff(matrix.indptr)
    matrix.data = (1 / np.repeat(counts, counts)).astype(np.float32)
    return matrix
