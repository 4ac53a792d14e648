"""The integer program: each unit takes exactly one of its columns, and every row stays within its bound."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

IDLE = -1
"""The slot of the column that leaves a unit unfunded. A unit without one must be funded."""
ROUNDING = 2.0**-50
"""What binary fractions can add to a sum of decimal amounts: 0.1 + 0.2 must fit a budget of 0.3."""


@dataclass(frozen=True)
class Program:
    """Maximise ``value @ x`` subject to ``matrix @ x <= bounds``. A plan is the column chosen for each unit."""

    unit: Ints
    """Each column's unit, rising from 0 without gaps."""
    slot: Ints
    value: Floats
    preference: Floats
    """Decides between columns of equal value."""
    matrix: sparse.csc_array
    bounds: Floats
    shared: int
    """The first rows are resources that all units share. The others link a few units each."""

    @cached_property
    def first(self) -> Ints:
        """Where each unit's columns begin, and then where the last one's end."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.unit))])

    @property
    def units(self) -> int:
        return len(self.first) - 1

    @property
    def columns(self) -> int:
        return len(self.unit)

    @cached_property
    def by_row(self) -> sparse.csr_array:
        return self.matrix.tocsr()

    @cached_property
    def resources(self) -> sparse.csc_array:
        return self.by_row[: self.shared].tocsc()

    @cached_property
    def scales(self) -> Floats:
        """Each row's order of magnitude."""
        largest = np.abs(self.bounds)
        np.maximum.at(largest, self.matrix.indices, np.abs(self.matrix.data))
        return np.where(largest > 0, largest, 1.0)

    @cached_property
    def size(self) -> Floats:
        """The share of the resources that each column takes, summed over them."""
        return np.asarray(abs(self.resources).T @ (1 / self.scales[: self.shared]))

    @cached_property
    def component(self) -> Ints:
        """A label for each unit, equal for those that link rows connect."""
        links = self.by_row[self.shared :].tocoo()
        nodes = self.units + links.shape[0]
        graph = sparse.coo_array((np.ones(links.nnz), (self.unit[links.col], self.units + links.row)), (nodes, nodes))
        return np.asarray(connected_components(graph, directed=False)[1][: self.units], dtype=np.int64)

    @property
    def densely_linked(self) -> bool:
        """Whether links so outnumber the columns that each solve of the relaxation is slow."""
        return len(self.bounds) > max(self.columns, 2000)

    @cached_property
    def least_worth(self) -> float:
        """Safely below any plan's value. A bound under this proves that there is no plan."""
        return float(-self.most(-self.value).sum() - 1e-6 * self.most(np.abs(self.value)).sum() - 1e-9)

    @property
    def plainly_overdrawn(self) -> bool:
        """Whether even each unit's lightest column overdraws the resources taken together."""
        if not self.units:
            return False
        bounds = self.bounds[: self.shared]
        least = -self.most(-self.resources.sum(axis=0)).sum()
        return bool(least - bounds.sum() > 1e-9 * (np.abs(bounds).sum() + np.abs(self.resources.data).sum()))

    def most(self, scores: Floats) -> Floats:
        """The highest score among each unit's columns."""
        return np.maximum.reduceat(scores, self.first[:-1])

    def best(self, scores: Floats) -> Ints:
        """Each unit's first column with its highest score."""
        tops = np.flatnonzero(scores == self.most(scores)[self.unit])
        return tops[np.diff(self.unit[tops], prepend=-1) > 0]

    def indicator(self, plan: Ints) -> Floats:
        taken = np.zeros(self.columns)
        taken[plan] = 1
        return taken

    def worth(self, plan: Ints) -> float:
        return float(self.value[plan].sum())

    def load(self, plan: Ints) -> Floats:
        """Each row's total under a plan, with no error from the order of summing."""
        taken = self.indicator(plan)
        rows = self.by_row
        load = np.asarray(rows @ taken)
        for row in range(self.shared):
            span = slice(rows.indptr[row], rows.indptr[row + 1])
            load[row] = math.fsum(rows.data[span][taken[rows.indices[span]] > 0].tolist())
        return load

    def violated(self, plan: Ints) -> Ints:
        """The exact recheck: the rows that a plan breaks."""
        return np.flatnonzero(self.load(plan) - self.bounds > ROUNDING * np.abs(self.bounds))

    def restricted(self, allowed: Mask) -> tuple["Program", Ints]:
        """The program over the units that still have a choice among ``allowed`` columns, and those columns.

        Rows that can no longer be broken are left out.
        """
        choices = np.bincount(self.unit[allowed], minlength=self.units)[self.unit]
        columns = np.flatnonzero(allowed & (choices > 1))
        bounds = self.bounds - self.load(np.flatnonzero(allowed & (choices == 1))) + ROUNDING / 2 * np.abs(self.bounds)
        matrix = self.matrix[:, columns]
        bounds[self.shared :] = np.round(bounds[self.shared :])
        rows = np.flatnonzero(matrix.maximum(0).sum(axis=1) > bounds)
        program = Program(
            np.unique(self.unit[columns], return_inverse=True)[1],
            self.slot[columns],
            self.value[columns],
            self.preference[columns],
            matrix[rows],
            bounds[rows],
            int(np.count_nonzero(rows < self.shared)),
        )
        return program, columns

    def completed(self, allowed: Mask, chosen: Ints) -> Ints:
        """A plan of the chosen columns, with the one allowed column of every other unit."""
        return self.best(allowed + self.indicator(chosen))

    def forbidding(self, plan: Ints) -> "Program":
        """With a cover cut against a plan that overdraws a row within the solver's tolerance, and all like it."""
        row = int(self.violated(plan)[0])
        use = self.by_row[[row]].toarray()[0]
        least = -self.most(-use)
        extra = use[plan] - least
        order = np.argsort(-extra, kind="stable")[: np.count_nonzero(extra)]
        enough = least.sum() + np.cumsum(extra[order]) - self.bounds[row] > 1e-14 * self.scales[row]
        cover = order[: int(enough.argmax()) + 1] if enough.any() else order
        cut = (np.isin(self.unit, cover) & (use >= use[plan][self.unit])).astype(float)
        # An idle column must stay empty, so its unit's entries are stated relative to it.
        idle = np.bincount(self.unit, cut * (self.slot == IDLE))
        matrix = sparse.vstack([self.matrix, sparse.csr_array((cut - idle[self.unit])[None])], format="csc")
        return replace(self, matrix=matrix, bounds=np.append(self.bounds, len(cover) - 1 - idle.sum()))
