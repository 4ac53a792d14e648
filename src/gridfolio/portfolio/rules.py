"""Everything that a plan answers to, as rules that can be dropped one by one to find a conflict.

A rule binds a ``project`` to ``others``:

============================  ===================================================================
``coexists``, ``excludes``    the link's other end
``precedes``                  the sources, any one of which must finish before the project starts
``mandatory``, ``committed``  its mandatory duplicates, any one of which will do instead
``cluster``                   the rest of a cluster that is funded whole
``budget``, ``limit``         no project at all: ``limit`` is its position among the limits
============================  ===================================================================
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gridfolio.portfolio.solver.program import Floats, Ints, Mask

LINKS = ("coexists", "precedes", "excludes")
DEMANDS = ("pin_in", "committed", "mandatory")
BANS = ("pin_out", "cancelled", "no_cost")
KINDS = (*LINKS, *DEMANDS, *BANS, "deadline", "not_ready", "under_way", "horizon", "cluster", "budget", "limit")
NONE = -1
COLUMNS = pl.Schema(
    {
        "kind": pl.String(),
        "project": pl.Int64(),
        "others": pl.List(pl.Int64),
        "limit": pl.Int64(),
        "confidence": pl.Float64(),
    }
)


class Rule(NamedTuple):
    kind: str
    project: int
    others: list[int]
    limit: int
    confidence: float | None
    """None for what the user declared."""


@dataclass(frozen=True)
class _Book:
    kind: Ints
    project: Ints
    limit: Ints
    confidence: Floats
    first: Ints
    """Where each rule's entries begin in ``others``, and then where the last one's end."""
    others: Ints


@dataclass(frozen=True)
class Rules:
    """Some rules of one book, by number. Index them like an array, and add or subtract them like a set."""

    book: _Book
    numbers: Ints

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> "Rules":
        """From a table of ``COLUMNS``."""
        counts = table["others"].list.len().fill_null(0).to_numpy()
        book = _Book(
            table["kind"].cast(pl.Enum(KINDS)).to_physical().to_numpy(),
            table["project"].fill_null(NONE).to_numpy(),
            table["limit"].fill_null(NONE).to_numpy(),
            table["confidence"].to_numpy(),
            np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]),
            table["others"].filter(counts > 0).explode().to_numpy(),
        )
        return cls(book, np.arange(len(table)))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, which: slice | Ints | Mask) -> "Rules":
        return Rules(self.book, self.numbers[which])

    def __add__(self, more: "Rules") -> "Rules":
        return Rules(self.book, np.sort(np.concatenate([self.numbers, more.numbers])))

    def __sub__(self, some: "Rules") -> "Rules":
        return self[~np.isin(self.numbers, some.numbers)]

    def __iter__(self) -> Iterator[Rule]:
        book = self.book
        for number in self.numbers.tolist():
            others = book.others[book.first[number] : book.first[number + 1]].tolist()
            confidence = None if np.isnan(book.confidence[number]) else float(book.confidence[number])
            yield Rule(KINDS[book.kind[number]], int(book.project[number]), others, int(book.limit[number]), confidence)

    @property
    def project(self) -> Ints:
        return self.book.project[self.numbers]

    @property
    def limit(self) -> Ints:
        return self.book.limit[self.numbers]

    @property
    def confidence(self) -> Floats:
        return self.book.confidence[self.numbers]

    @property
    def inferred(self) -> "Rules":
        return self[~np.isnan(self.confidence)]

    def are(self, *kinds: str) -> Mask:
        return np.array([kind in kinds for kind in KINDS])[self.book.kind[self.numbers]]

    def of(self, *kinds: str) -> "Rules":
        return self[self.are(*kinds)]

    def pairs(self) -> tuple[Ints, Ints, Ints]:
        """For each of the ``others``: its rule's position among these rules, that rule's project, and itself."""
        first = self.book.first[self.numbers]
        counts = self.book.first[self.numbers + 1] - first
        rule = np.repeat(np.arange(len(counts)), counts)
        entry = np.arange(len(rule)) + (first + counts - np.cumsum(counts))[rule]
        return rule, self.project[rule], self.book.others[entry]

    def any_other(self, marked: Mask) -> Mask:
        """The rules with a marked entry among their ``pairs``."""
        return np.bincount(self.pairs()[0], marked, len(self)) > 0

    def touching(self, marked: Mask) -> Mask:
        """The rules that concern a marked project."""
        itself: Mask = marked[self.project] & (self.project != NONE)
        return itself | self.any_other(marked[self.pairs()[2]])

    def webs(self, projects: int) -> Ints:
        """A label for each project, equal for those that these rules connect."""
        _, one, other = self.pairs()
        graph = sparse.coo_array((np.ones(len(one)), (one, other)), (projects, projects))
        return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)
