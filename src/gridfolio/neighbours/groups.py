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
        """Pair each project with about ``partners`` others of each of its groups, or with all where there are fewer.

        A large group is seated at random round a table, ``partners / 2`` times, and neighbours are paired. A pair
        can come more than once.
        """
        by_group = self.members.tocsc()
        sizes = np.diff(by_group.indptr)
        projects, group = by_group.indices, np.repeat(np.arange(len(sizes)), sizes)
        start, end = by_group.indptr[group], by_group.indptr[group + 1]
        seat, small = np.arange(len(group)), sizes[group] - 1 <= partners

        later = (end - seat - 1) * small
        entry = np.repeat(seat, later)
        ones, others = [entry], [entry + 1 + np.arange(len(entry)) - (np.cumsum(later) - later)[entry]]
        large, beside = seat[~small], np.where(seat + 1 < end, seat + 1, start)[~small]
        for _ in range(partners // 2 if len(large) else 0):
            seated = seat.copy()
            seated[large] = large[np.argsort(group[large] + random.random(len(large)))]
            ones.append(seated[large])
            others.append(seated[beside])
        one, other = projects[np.concatenate(ones)], projects[np.concatenate(others)]
        return Pairs(np.minimum(one, other), np.maximum(one, other))

    def miss_chance(self, pairs: Pairs, partners: int) -> Floats:
        """The chance that ``draw`` leaves each pair out."""
        others = self.members.sum(axis=0, dtype=np.float64) - 1
        missed = np.where(others > partners, (1 - 2 / np.maximum(others, 2)) ** (partners // 2), 0)
        return np.exp(shared(self.members, pairs, np.log(np.maximum(missed, np.finfo(np.float64).tiny))))
