"""Scoring in two passes. The second looks again at the likely pairs, knowing what the first found around them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from gridfolio.links.candidates import candidate_pairs
from gridfolio.links.comparison import Comparison
from gridfolio.links.context import Context
from gridfolio.links.features import Matrix, project_features
from gridfolio.links.graph import Described, Graph, as_edges, neighbourhoods, read_relations
from gridfolio.links.model import LinkModel
from gridfolio.links.profiles import Profiles
from gridfolio.links.rgcn import OUTCOMES, Weights, decode, encode
from gridfolio.neighbours import Pairs

_WORTH_A_SECOND_LOOK = 0.008
_TREES_SHARE = 2 / 3
_ROWS_IN_CACHE = 512
_COEXISTS = OUTCOMES.index("coexists")


@dataclass(frozen=True)
class Reading:
    """All that scoring needs of a register, whatever links are known."""

    profiles: Profiles
    comparison: Comparison
    attributes: Matrix
    candidates: Described
    relations: pl.DataFrame

    @classmethod
    def of(cls, profiles: Profiles) -> Self:
        comparison = Comparison(profiles)
        candidates = Described.of(candidate_pairs(profiles), comparison)
        return cls(profiles, comparison, project_features(profiles), candidates, read_relations(candidates))

    def first_graph(self, known: pl.DataFrame) -> Graph:
        """Messages pass over the register's relations and the ``known`` links, which are rows of i, j and kind."""
        edges = pl.concat([self.relations, known.select("i", "j", "kind")])
        return Graph(self.attributes, neighbourhoods(edges, len(self.profiles)), self.candidates)

    def context(self, known: pl.DataFrame, pairs: Pairs, probabilities: Matrix) -> Context:
        together = Pairs(*known.filter(kind="coexists").select("i", "j").to_numpy().T)
        return Context(pairs, probabilities[:, _COEXISTS], together, self.profiles.table)

    def second_graph(self, known: pl.DataFrame, first_pass: Matrix) -> Graph:
        """Messages pass over probable links too, and each pair's features end with its `Context`."""
        pairs, coexists = self.candidates.pairs, first_pass[:, _COEXISTS]
        context = self.context(known, pairs, first_pass)
        likely = pairs.where(1 - first_pass[:, 0] >= _WORTH_A_SECOND_LOOK)
        described = Described.of(Pairs.union(likely, context.two_steps_apart()), self.comparison)
        features = np.hstack([described.pair, context.features(described.pairs)], dtype=np.float16)
        edges = pl.concat(
            [self.relations, known.select("i", "j", "kind"), as_edges(pairs.where(coexists > 0.5), "coexists")]
        )
        return Graph(
            self.attributes,
            neighbourhoods(edges, len(self.profiles)),
            Described(described.pairs, features, described.direction),
        )


def score(model: LinkModel, reading: Reading, known: pl.DataFrame) -> tuple[Pairs, Matrix]:
    """The pairs considered, and for each the probability of every outcome."""
    graph, logits = shipped_logits(model, reading, known)
    pairs, probabilities = graph.described.pairs, as_probabilities(logits + network_logits(model.adaptation, graph))
    # Coexistence is transitive, so half of a pair's probability comes from its projects' partners.
    own, around = probabilities[:, _COEXISTS], reading.context(known, pairs, probabilities).between_partners(pairs)
    moved = np.minimum((around - own) / 2, probabilities[:, 0])
    probabilities[:, _COEXISTS] += moved
    probabilities[:, 0] -= moved
    return pairs, probabilities


def shipped_logits(model: LinkModel, reading: Reading, known: pl.DataFrame) -> tuple[Graph, Matrix]:
    """Every pair that either pass scored, with the logits of the later one."""
    first = reading.first_graph(known)
    logits = network_logits(model.first, first)
    second = reading.second_graph(known, as_probabilities(logits))
    once = ~first.described.among(second.described.pairs)
    both = replace(first, described=first.described.where(once).followed_by(second.described))
    return both, np.vstack([logits[once], second_logits(model, second)])


def second_logits(model: LinkModel, graph: Graph) -> Matrix:
    """The networks' logits, blended with the trees' for coexistence."""
    logits = network_logits(model.second, graph)
    trees = [model.trees.logits(tree_inputs(graph, part)) for part in _parts(len(logits))]
    logits[:, _COEXISTS] = (1 - _TREES_SHARE) * logits[:, _COEXISTS] + _TREES_SHARE * np.concatenate(
        [np.zeros(0), *trees]
    )
    return logits


def network_logits(networks: Sequence[Weights], graph: Graph) -> Matrix:
    """A row for each pair of the graph and a column for each outcome: the mean over the networks."""
    described = graph.described
    logits = np.zeros((len(described.pair), len(OUTCOMES)), np.float32)
    if not networks:
        return logits
    # On a busy machine, threads that wait for each other make these small products many times slower.
    with threadpool_limits(1, "blas"):
        embeddings = [encode(weights, graph.attributes, graph.neighbourhoods) for weights in networks]
        for part in _parts(len(logits)):
            pair, direction = described.pair[part].astype(np.float32), described.direction[part].astype(np.float32)
            for weights, states in zip(networks, embeddings, strict=True):
                first, second = (states[rows[part]] for rows in described.pairs)
                logits[part] += decode(weights, first, second, pair, direction) / len(networks)
    return logits


def tree_inputs(graph: Graph, part: slice) -> Matrix:
    """The pair's features and its projects' attributes, in a form that ignores which project is first."""
    first, second = (graph.attributes[rows[part]] for rows in graph.described.pairs)
    return np.hstack([graph.described.pair[part], first + second, np.abs(first - second)], dtype=np.float32)


def as_probabilities(logits: Matrix) -> Matrix:
    odds = np.exp(logits.clip(-40, 40))
    probabilities: Matrix = odds / odds.sum(axis=1, keepdims=True)
    return probabilities


def _parts(rows: int) -> list[slice]:
    return [slice(start, start + _ROWS_IN_CACHE) for start in range(0, rows, _ROWS_IN_CACHE)]
