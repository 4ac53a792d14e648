"""Fusing the layers: strategy leads, geography assists, semantics bound (CNMI-PGPC eq. 4 and 5)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from gridfolio.neighbours import Groups, Pairs, Sites
from gridfolio.neighbours.groups import Flags, Floats, Integers
from gridfolio.network.edges import Edges
from gridfolio.network.layers import Layer, geography_layer, semantic_layer, strategy_layer
from gridfolio.network.sampling import Sample
from gridfolio.settings.method import Mode, NetworkSettings

_SMALL_COMMUNITY = 64
_EFFORT_IN_ALL, _MOST_EFFORT = 24_000, 4


@dataclass(frozen=True)
class Network:
    edges: Edges
    exact: bool
    among: Callable[[Pairs], Edges]
    """The exact edges among any pairs, whether or not the network was sampled."""
    order: Integers
    """Each project's place in a row in which those of like edges stand together."""

    def inside(self, labels: Integers) -> Edges:
        """The edges inside communities. Those of small ones are exact even in a sampled network."""
        one, other = (labels[end] for end in self.edges.pairs)
        if self.exact:
            return self.edges.where(one == other)
        small = np.bincount(labels) <= _SMALL_COMMUNITY
        members = np.flatnonzero(small[labels])
        pairs = Groups.of(members, labels[members], len(labels)).draw(_SMALL_COMMUNITY, np.random.default_rng(0))
        return self.edges.where((one == other) & ~small[one]) + self.among(pairs)


@dataclass(frozen=True)
class Layers:
    """A register's three layers, each computed when it is first needed."""

    projects: pl.DataFrame
    terms: sparse.csr_array
    """Projects by glossary terms, 1 where a project names the term."""
    term_weights: tuple[float, ...]
    settings: NetworkSettings

    @property
    def exact(self) -> bool:
        return len(self.projects) <= self.settings.exact_up_to

    @property
    def effort(self) -> int:
        return 0 if self.exact else int(np.clip(_EFFORT_IN_ALL // len(self.projects), 1, _MOST_EFFORT))

    @cached_property
    def strategy(self) -> Layer:
        return strategy_layer(self.terms, np.array(self.term_weights, float), self.effort)

    @cached_property
    def geography(self) -> Layer:
        return geography_layer(self.projects, self.settings, self.effort)

    @cached_property
    def semantics(self) -> Layer:
        return semantic_layer(self.projects["name"], self.settings, self.effort)


def fuse(layers: Layers, mode: Mode) -> Network:
    """The within-category (eq. 4) or cross-category (eq. 5) network."""
    fusion = _Fusion(layers, mode)
    edges, order = fusion.drawn_edges(), _likeness_order(layers, mode)
    if not layers.settings.rescue_isolated:
        return Network(edges, layers.exact, fusion.edges_among, order)
    rescue = _Rescue(fusion, isolated=np.bincount(np.concatenate(edges.pairs), minlength=edges.size) == 0)

    def among(pairs: Pairs) -> Edges:
        return fusion.edges_among(pairs) + rescue.edges_among(pairs)

    return Network(edges + rescue.drawn_edges(), layers.exact, among, order)


def _likeness_order(layers: Layers, mode: Mode) -> Integers:
    """By what decides a project's edges: its category, its weightiest term, its site, its station and its name."""
    project, term = layers.terms.nonzero()
    weightiest = np.zeros(len(layers.projects), np.int64)
    np.maximum.at(weightiest, project, np.argsort(np.argsort(layers.term_weights, kind="stable"))[term] + 1)
    site = Sites.at(layers.projects["latitude"].to_numpy(), layers.projects["longitude"].to_numpy()).along_a_curve()
    keys = [pl.Series(weightiest), pl.Series(site), pl.col("stations").list.first(), pl.col("name"), pl.col("id")]
    if mode == "within":
        keys.insert(0, _folded(layers.projects["category"]))
    return layers.projects.select(pl.arg_sort_by(keys).arg_sort()).to_series().to_numpy()


@dataclass(frozen=True)
class _Fusion:
    layers: Layers
    mode: Mode

    def drawn_edges(self) -> Edges:
        strategic, near = [self.layers.strategy.sample], [self.layers.geography.sample]
        if self.mode == "within" and (effort := self.layers.effort):
            # The boundary keeps few of a large group's pairs, so draw more where they are likely to pass it.
            alike = self.layers.semantics.sample.groups
            bound = alike if self.layers.settings.boundary == "names" else self._categories
            strategic.append(strategic[0].again(alike, self.layers.strategy.strength, 8 * effort, "strategy within"))
            near.append(near[0].again(bound, self.layers.geography.strength, 6 * effort, "geography within"))
        pairs, strategy, geography = self._bounded(Pairs.union(*(sample.pairs for sample in strategic + near)))
        missed = np.ones(len(strategy))
        for samples, strengths in ((strategic, strategy), (near, geography)):
            for sample in samples:
                missed *= sample.miss_chance(pairs, strengths > 0)
        return self._fused(pairs, strategy, geography, 1 / (1 - missed))

    def edges_among(self, pairs: Pairs) -> Edges:
        pairs, strategy, geography = self._bounded(pairs)
        return self._fused(pairs, strategy, geography, np.ones(len(strategy)))

    def _fused(self, pairs: Pairs, strategy: Floats, geography: Floats, count: Floats) -> Edges:
        """``M_st`` where both layers have the edge, else ``(1 - w_f) * M_st`` or ``w_f * M_g``."""
        strategy, geography = self.layers.strategy.scale(strategy), self.layers.geography.scale(geography)
        slope = np.where((strategy > 0) & (geography > 0), 0, geography - strategy)
        return Edges(len(self.layers.projects), pairs, strategy, slope, count)

    def _bounded(self, pairs: Pairs) -> tuple[Pairs, Floats, Floats]:
        """The pairs that have an edge inside the boundary, with their strategic and geographic strengths."""
        pairs = pairs.where(self.categories_agree(pairs))
        strategy, geography = self.layers.strategy.strength(pairs), self.layers.geography.strength(pairs)
        keep = (strategy > 0) | (geography > 0)
        if self.mode == "within":
            by_name = keep.copy() if self.layers.settings.boundary == "names" else keep & (geography == 0)
            keep[by_name] = self.layers.semantics.strength(pairs.where(by_name)) > 0
        return pairs.where(keep), strategy[keep], geography[keep]

    def categories_agree(self, pairs: Pairs) -> Flags:
        """False where the boundary parts two projects because their stated categories differ."""
        if self.mode == "cross" or self.layers.settings.boundary == "names":
            return np.ones(len(pairs.first), bool)
        category = _codes(self.layers.projects["category"])
        one, other = category[pairs.first], category[pairs.second]
        return np.asarray((one == other) | (one == 0) | (other == 0))

    @property
    def _categories(self) -> Groups:
        return Groups.by_value(_folded(self.layers.projects["category"]))


@dataclass(frozen=True)
class _Rescue:
    """A project left with no edge keeps its semantic edges, times ``w_f``, to its owner's (else region's) projects."""

    fusion: _Fusion
    isolated: Flags

    def drawn_edges(self) -> Edges:
        layers = self.fusion.layers
        owner, region = (_folded(layers.projects[column]) for column in ("owner", "region"))
        peers = Groups.by_value(owner)
        if owner.has_nulls():
            peers += Groups.by_value(region.fill_null(""))
        groups = layers.semantics.sample.groups.crossed(peers).holding(self.isolated)
        sample = Sample.draw(groups, self._strength, 8 * layers.effort, "rescue")
        return self._edges(sample.pairs, sample.strengths, sample.stands_for())

    def edges_among(self, pairs: Pairs) -> Edges:
        strengths = self._strength(pairs)
        return self._edges(pairs, strengths, np.ones(len(strengths))).where(strengths > 0)

    def _strength(self, pairs: Pairs) -> Floats:
        owner, region = (_codes(self.fusion.layers.projects[column]) for column in ("owner", "region"))
        one, other = pairs
        owned = (owner[one] > 0) & (owner[other] > 0)
        peers = np.where(owned, owner[one] == owner[other], region[one] == region[other])
        keep = (self.isolated[one] | self.isolated[other]) & peers & self.fusion.categories_agree(pairs)
        strengths = np.zeros(len(keep))
        strengths[keep] = self.fusion.layers.semantics.strength(pairs.where(keep))
        return strengths

    def _edges(self, pairs: Pairs, strengths: Floats, count: Floats) -> Edges:
        slope = self.fusion.layers.semantics.scale(strengths)
        return Edges(len(self.isolated), pairs, np.zeros(len(slope)), slope, count)


def _folded(values: pl.Series) -> pl.Series:
    return values.str.to_lowercase()


def _codes(values: pl.Series) -> Integers:
    """A number for each value, and 0 for none."""
    return _folded(values).rank("dense").fill_null(0).to_numpy()
