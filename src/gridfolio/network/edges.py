"""The edges of a fused network, at every fusion weight at once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from gridfolio.neighbours import Pairs
from gridfolio.neighbours.groups import Flags, Floats

_HELD_OUT = 0.2


@dataclass(frozen=True)
class Edges:
    """An edge weighs ``base + w_f * slope``, and stands for ``count`` edges: 1 unless it was sampled."""

    size: int
    pairs: Pairs
    base: Floats
    slope: Floats
    count: Floats

    @cached_property
    def parts(self) -> tuple[Floats, Floats]:
        """The base and the slope of all that each edge stands for."""
        return self.base * self.count, self.slope * self.count

    @cached_property
    def degrees(self) -> list[Floats]:
        """The base and the slope of each project's weighted degree."""
        ends = np.concatenate(self.pairs)
        return [np.bincount(ends, np.tile(part, 2), self.size).astype(np.float64, copy=False) for part in self.parts]

    def weights(self, fusion_weight: float) -> Floats:
        return (self.base + fusion_weight * self.slope) * self.count

    def matrix(self, values: Floats) -> sparse.csr_array:
        """The symmetric matrix with one value on each edge."""
        upper = sparse.csr_array((values, self.pairs), shape=(self.size, self.size))
        return upper + upper.T

    def where(self, keep: Flags) -> "Edges":
        return Edges(self.size, self.pairs.where(keep), self.base[keep], self.slope[keep], self.count[keep])

    def held_out(self) -> tuple["Edges", "Edges"]:
        """Two independent samples of the network: a larger to fit to, and a smaller to judge by.

        Edges that stand for few others carry little luck, and are in both.
        """
        lucky = self.count * _HELD_OUT > 1
        held = np.random.default_rng(0).random(len(lucky)) < _HELD_OUT
        fitting, judging = (
            replace(self, count=self.count / np.where(lucky, share, 1)).where(mine | ~lucky)
            for mine, share in ((~held, 1 - _HELD_OUT), (held, _HELD_OUT))
        )
        return fitting, judging

    def __add__(self, other: "Edges") -> "Edges":
        pairs = Pairs(np.append(self.pairs.first, other.pairs.first), np.append(self.pairs.second, other.pairs.second))
        base, slope = np.append(self.base, other.base), np.append(self.slope, other.slope)
        return Edges(self.size, pairs, base, slope, np.append(self.count, other.count))
