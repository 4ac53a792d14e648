"""How good a partition is (CNMI-PGPC eq. 6-9)."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from gridfolio.neighbours.groups import Floats, Integers
from gridfolio.network import Edges

BALANCE_WEIGHT = 0.1


@dataclass(frozen=True)
class Quality:
    modularity: float
    conductance: float
    balance: float

    @property
    def loss(self) -> float:
        """Eq. 9."""
        return -self.modularity + self.conductance + BALANCE_WEIGHT * self.balance


@dataclass(frozen=True)
class Partition:
    """Communities with their summed edges. The sums are linear in ``w_f``, so quality at any weight is cheap."""

    labels: Integers
    sizes: Integers
    inside: Floats
    """For each community, the base and the slope of the weight of its inner edges."""
    volume: Floats
    """Likewise, of the sum of its projects' weighted degrees."""

    @classmethod
    def of(cls, labels: Integers, edges: Edges, inner: Edges | None = None) -> Self:
        """``inner`` gives the edges inside communities, where they are known better than from a sample."""
        sizes = np.bincount(labels)
        inner = inner or edges
        one, other = (labels[end] for end in inner.pairs)
        holder = np.where(one == other, one, len(sizes))
        inside = np.array([np.bincount(holder, part, len(sizes) + 1)[:-1] for part in inner.parts], np.float64)
        volume = np.array([np.bincount(labels, degrees, len(sizes)) for degrees in edges.degrees], np.float64)
        return cls(labels, sizes, inside, volume)

    def contributions(self, fusion_weight: float) -> Floats:
        """Each community's term of the modularity (eq. 6)."""
        inside, volume = self._at(fusion_weight)
        total = volume.sum() or 1.0
        return np.asarray(2 * inside / total - (volume / total) ** 2)

    def conductances(self, fusion_weight: float) -> Floats:
        """Each community's term of the conductance (eq. 7): 0 where no edge leaves it."""
        inside, volume = self._at(fusion_weight)
        cut, smaller = volume - 2 * inside, np.minimum(volume, volume.sum() - volume)
        return np.asarray(np.divide(cut, smaller, out=np.zeros(len(cut)), where=cut > 1e-9 * volume))

    def quality(self, fusion_weight: float, balance: Literal["relative", "variance"]) -> Quality:
        """Modularity counts standalone projects as communities of one. Conductance is the mean over clusters."""
        clusters = self.sizes > 1
        modularity = float(self.contributions(fusion_weight).sum())
        if not clusters.any():
            return Quality(modularity, 0.0, 0.0)
        sizes = self.sizes if balance == "variance" else self.sizes[clusters] / self.sizes[clusters].mean()
        return Quality(modularity, float(self.conductances(fusion_weight)[clusters].mean()), float(sizes.var()))

    def _at(self, fusion_weight: float) -> tuple[Floats, Floats]:
        inside, volume = (base + fusion_weight * slope for base, slope in (self.inside, self.volume))
        # A sample's estimate of the volume can fall short of the exact inner edges.
        return inside, np.maximum(volume, 2 * inside)
