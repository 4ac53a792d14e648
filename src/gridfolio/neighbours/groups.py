"""Overlapping groups of projects, and pairs drawn from them with a known chance.

Two projects can be related only if they share something: a glossary term, a cell of the map, a station or a word.
Those who share one thing form a group. Small groups yield all their pairs, and large ones a bounded sample.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]

_PAIRS_AT_ONCE = 200_000


class Pairs(NamedTuple):
    """Unordered pairs of row numbers, with ``first < second``."""

    first: Integers
    second: Integers

    def where(self, keep: Flags) -> "Pairs":
        return Pairs(self.first[keep], self.second[keep])

    @classmethod
    def union(cls, *several: "Pairs") -> "Pairs":
        """Each pair once, in order."""
        keys = np.concatenate([pairs.first.astype(np.int64) << 32 | pairs.second for pairs in several])
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return cls((keys >> 32).astype(np.int32), keys.astype(np.int32))


def shared(vectors: sparse.csr_array, pairs: Pairs, weights: Floats | None = None) -> Floats:
    """The dot product of each pair's rows, with each column counted ``weights`` times."""
    weights = np.ones(vectors.shape[1]) if weights is None else weights
    products = np.zeros(len(pairs.first))
    filled = np.diff(vectors.indptr) > 0
    possible = np.flatnonzero(filled[pairs.first] & filled[pairs.second])
    for start in range(0, len(possible), _PAIRS_AT_ONCE):
        part = possible[start : start + _PAIRS_AT_ONCE]
        products[part] = vectors[pairs.first[part]].multiply(vectors[pairs.second[part]]) @ weights
    return products


@dataclass(frozen=True)
class Groups:
    members: sparse.csr_array
    """Projects by groups, 1 where a project belongs."""

    @classmethod
    def of(cls, projects: Integers, keys: Integers, size: int) -> Self:
        """From one (project, key) entry for each membership. A group of one has no pairs, and is left out."""
        _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        keep = sizes[group] > 1
        entries = np.ones(keep.sum(), np.float32), (projects[keep].astype(np.int32), group[keep].astype(np.int32))
        return cls(sparse.csr_array(entries, shape=(size, len(sizes))).sign())

    @classmethod
    def by_column(cls, matrix: sparse.csr_array) -> Self:
        """A group for each column: the rows that have a value in it."""
        projects, columns = matrix.nonzero()
        return cls.of(projects, columns, matrix.shape[0])

    @classmethod
    def by_value(cls, values: pl.Series) -> Self:
        """A group for each value of a column, which may hold lists."""
        entries = pl.DataFrame({"value": values}).with_row_index("project")
        if values.dtype == pl.List:
            entries = entries.explode("value")
        entries = entries.drop_nulls()
        return cls.of(entries["project"].to_numpy(), entries["value"].rank("dense").to_numpy(), len(values))

    def __add__(self, other: "Groups") -> "Groups":
        return Groups(sparse.hstack([self.members, other.members], format="csr"))

    def crossed(self, other: "Groups") -> "Groups":
        """A group for each overlap of one of these groups with one of the others."""
        projects, mine = self.members.nonzero()
        entries, theirs = other.members[projects].nonzero()
        keys = mine[entries].astype(np.int64) * other.members.shape[1] + theirs
        return Groups.of(projects[entries], keys, self.members.shape[0])

    def holding(self, projects: Flags) -> "Groups":
        """The groups that hold any of these projects."""
        return Groups(self.members[:, np.flatnonzero(projects @ self.members)])

    def draw(self, partners: int, random: np.random.Generator) -> Pairs:
        """Pair each project with ``partners`` (an even number) others of each of its groups, or all where fewer.

        A large group is seated at random round a table, and each project takes those a few fixed numbers of seats
        away on either side. The numbers are scattered, because a ring of next neighbours would look like clusters.
        """
        projects, groups = self.members.nonzero()
        order = np.lexsort((random.random(len(groups)), groups))
        seated, groups = projects[order], groups[order]
        sizes = np.bincount(groups)
        size, start = sizes[groups], (np.cumsum(sizes) - sizes)[groups]
        seat, large = np.arange(len(groups)) - start, size - 1 > partners
        taken = np.where(large, partners // 2, size - 1 - seat)
        entry = np.repeat(np.arange(len(groups)), taken)
        turn = np.arange(len(entry)) - (np.cumsum(taken) - taken)[entry]
        away = turn + 1
        if large.any():
            # One number from each of equal stretches of half the table, so that no pair comes twice.
            bounds = np.outer((sizes[sizes - 1 > partners] - 1) // 2, np.arange(partners // 2 + 1)) // (partners // 2)
            scattered = random.integers(bounds[:, :-1], bounds[:, 1:]) + 1
            away[large[entry]] = np.repeat(scattered, sizes[sizes - 1 > partners], axis=0).ravel()
        one, other = seated[entry], seated[start[entry] + (seat[entry] + away) % size[entry]]
        return Pairs(np.minimum(one, other), np.maximum(one, other))

    def miss_chance(self, pairs: Pairs, partners: int) -> Floats:
        """The chance that ``draw`` leaves each pair out."""
        others = np.maximum(self.members.sum(axis=0, dtype=np.float64) - 1, 1)
        missed = np.maximum(1 - partners / others, np.finfo(np.float64).tiny)
        return np.exp(shared(self.members, pairs, np.log(missed)))
