"""Edges drawn from groups of projects, each with the chance that it had of being drawn."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from gridfolio.neighbours import Groups, Pairs
from gridfolio.neighbours.groups import Flags, Floats


@dataclass(frozen=True)
class Sample:
    groups: Groups
    partners: int
    """How many others a project was paired with in each of its groups. 0 means all."""
    pairs: Pairs
    strengths: Floats

    @classmethod
    def draw(cls, groups: Groups, strength: Callable[[Pairs], Floats], partners: int, seed: str) -> Self:
        """Draw pairs and keep those of some strength. Samples with different seeds are independent."""
        random = np.random.default_rng(zlib.crc32(seed.encode()))
        pairs = Pairs.union(groups.draw(partners or groups.members.shape[0], random))
        strengths = strength(pairs)
        return cls(groups, partners, pairs.where(strengths > 0), strengths[strengths > 0])

    def again(self, within: Groups, strength: Callable[[Pairs], Floats], partners: int, seed: str) -> Self:
        """A second sample, of the pairs that also share one of these groups."""
        return self.draw(self.groups.crossed(within), strength, partners, seed)

    def miss_chance(self, pairs: Pairs, kept: Flags) -> Floats:
        """The chance that this sample lacks each pair. ``kept`` marks the pairs that it would keep if drawn."""
        chance = np.ones(len(kept))
        chance[kept] = self.groups.miss_chance(pairs.where(kept), self.partners) if self.partners else 0
        return chance

    def stands_for(self) -> Floats:
        """How many edges each drawn edge stands for (Horvitz-Thompson)."""
        return 1 / (1 - self.miss_chance(self.pairs, self.strengths > 0))
