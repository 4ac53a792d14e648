"""The strategy, geography and semantic layers (CNMI-PGPC eq. 1-3).

``effort`` multiplies the number of pairs drawn for each project. With 0, all are taken and the layer is exact.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from gridfolio.neighbours import Groups, Pairs, Sites, name_vectors, shared, telling_words
from gridfolio.neighbours.groups import Floats
from gridfolio.network.sampling import Sample
from gridfolio.settings.method import NetworkSettings

WEAKEST = 0.1
_ROUNDING = 1e-9
_HEAVIEST_PROJECTS = 300


@dataclass(frozen=True)
class Layer:
    strength: Callable[[Pairs], Floats]
    """The association of any pairs, before scaling. 0 where there is no edge."""
    sample: Sample
    """The layer's edges: all of them in an exact network."""
    extremes: Pairs | None = None
    """Where the strongest edge lies, if a sample could miss it."""

    @cached_property
    def span(self) -> tuple[float, float]:
        """The weakest and the strongest edge."""
        values = self.sample.strengths
        if self.extremes is not None:
            values = np.concatenate([values, self.strength(self.extremes)])
        values = values[values > 0]
        return (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)

    def scale(self, strengths: Floats) -> Floats:
        """Min-max scaling to [0.1, 1], so that the weakest edge survives."""
        low, high = self.span
        if high - low <= _ROUNDING * high:
            return (strengths > 0).astype(np.float64)
        share = np.clip((strengths - low) / (high - low), 0, 1)
        return np.where(strengths > 0, WEAKEST + (1 - WEAKEST) * share, 0)


def strategy_layer(terms: sparse.csr_array, term_weights: Floats, effort: int) -> Layer:
    """Eq. 1: ``W_i * W_j * Jaccard(T_i, T_j)``."""
    weight, count = terms @ term_weights, terms.sum(axis=1)

    def strength(pairs: Pairs) -> Floats:
        common = shared(terms, pairs)
        either = np.maximum(count[pairs.first] + count[pairs.second] - common, 1)
        return np.asarray(weight[pairs.first] * weight[pairs.second] * common / either)

    heaviest = np.sort(np.argsort(-weight, kind="stable")[:_HEAVIEST_PROJECTS])
    one, other = np.triu_indices(len(heaviest), 1)
    sample = Sample.draw(Groups.by_column(terms), strength, 32 * effort, "strategy")
    return Layer(strength, sample, Pairs(heaviest[one], heaviest[other]))


def geography_layer(projects: pl.DataFrame, settings: NetworkSettings, effort: int) -> Layer:
    """Eq. 2: ``exp(-d / scale)``, kept from ``geography_cut`` up."""
    sites = Sites.at(projects["latitude"].to_numpy(), projects["longitude"].to_numpy())
    cut = -np.log(settings.geography_cut)
    scale = settings.radius_km / cut if settings.distance_scale == "radius" else sites.largest_distance_km() or 1.0
    radius = scale * cut
    stations = _regional_stations(projects if settings.same_station else projects.clear(len(projects)))

    def strength(pairs: Pairs) -> Floats:
        distance = sites.distance_km(pairs)
        unless_far = np.flatnonzero(~(distance > radius))
        same_station = shared(stations.members, Pairs(pairs.first[unless_far], pairs.second[unless_far])) > 0
        distance[unless_far[same_station]] = 0
        return np.where(distance <= radius, np.exp(-distance / scale), 0)

    groups = sites.cells(4 * radius, grids=4) + stations
    if effort:
        # Most pairs of the wide cells are too far apart. Those of the narrow ones seldom are.
        groups += sites.cells(radius, grids=2)
    return Layer(strength, Sample.draw(groups, strength, 12 * effort, "geography"))


def _regional_stations(projects: pl.DataFrame) -> Groups:
    """A group for each station of each region, since station names repeat across a country."""
    region = projects.select(pl.coalesce("province", "region", pl.lit(""))).to_series()
    return Groups.by_value(projects["stations"]).crossed(Groups.by_value(region))


def semantic_layer(names: pl.Series, settings: NetworkSettings, effort: int) -> Layer:
    """Eq. 3: the cosine of the names' word vectors, kept from ``semantic_cut`` up."""
    vectors = name_vectors(names.to_list(), tfidf=settings.word_weights == "tfidf")

    def strength(pairs: Pairs) -> Floats:
        cosine = shared(vectors, pairs)
        return np.where(cosine >= settings.semantic_cut - _ROUNDING, cosine, 0)

    groups = telling_words(vectors, settings.semantic_cut)
    return Layer(strength, Sample.draw(groups, strength, 4 * effort, "semantics"))
