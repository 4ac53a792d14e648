"""Gradient descent on the R-GCN, in JAX."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import jax
import numpy as np
import optax

from gridfolio.links.features import Matrix
from gridfolio.links.graph import Graph
from gridfolio.links.rgcn import RELATIONS, Array, Weights, decode, encode

PAIRS_PER_STEP = 1024
_EMBEDDING_DROPOUT = 0.5
_WEIGHT_DECAY = 0.5
_UNCHECKED: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}


@dataclass(frozen=True)
class Lesson:
    """A graph with what is known of its pairs."""

    graph: Graph
    targets: Matrix
    """For each pair, the probability of each outcome. A sure label is one-hot."""
    attention: Matrix
    """How often to draw each pair. The loss is weighted back, so it changes only the noise. 0 leaves a pair out."""
    offset: Matrix
    """Logits that the network's own are added to."""


class Edges(NamedTuple):
    """`rgcn.Neighbourhoods` for JAX."""

    rows: Array
    columns: Array
    values: Array

    def __matmul__(self, states: Array) -> Array:
        messages = states.at[self.columns].get(**_UNCHECKED) * self.values[:, None]
        means = jax.numpy.zeros((len(states) * len(RELATIONS), states.shape[1]))
        return means.at[self.rows].add(messages, **_UNCHECKED)


class Batch(NamedTuple):
    attributes: Array
    edges: Edges
    first: Array
    second: Array
    pair: Array
    direction: Array
    targets: Array
    weight: Array
    offset: Array
    kept: Array
    """Dropout, as a factor for each value of the embeddings."""


def loss(weights: Weights, batch: Batch) -> Array:
    """The cross-entropy of the targets."""
    states = encode(weights, batch.attributes, batch.edges) * batch.kept
    logits = decode(weights, states[batch.first], states[batch.second], batch.pair, batch.direction)
    return (optax.softmax_cross_entropy(logits + batch.offset, batch.targets) * batch.weight).mean()


def fit(
    weights: Weights,
    lessons: Sequence[Lesson],
    steps: int,
    rate: float,
    seed: int,
    frozen_at_zero: tuple[str, ...] = (),
) -> Weights:
    """AdamW from these weights, with a rate that warms up and then falls along a cosine."""
    random = np.random.default_rng(seed)
    lessons = [lesson for lesson in lessons if lesson.attention.any()]
    if not lessons:
        return weights
    draws = [batch_drawer(lesson, len(weights["own0"]), random) for lesson in lessons]
    # By the root of their size, so that small registers are heard too.
    shares = np.sqrt([lesson.attention.sum(dtype=np.float64) for lesson in lessons])
    optimiser, step = training_step(steps, rate, frozen_at_zero)
    weights = _zeroed(weights, frozen_at_zero)
    state = optimiser.init(weights)
    for lesson in random.choice(len(lessons), steps, p=shares / shares.sum()):
        weights, state = step(weights, state, draws[lesson]())
    return {name: np.asarray(values) for name, values in weights.items()}


@cache
def training_step(
    steps: int, rate: float, frozen_at_zero: tuple[str, ...] = ()
) -> tuple[Any, Callable[..., tuple[Weights, Any]]]:
    """The optimiser and its compiled step."""
    schedule = optax.warmup_cosine_decay_schedule(0, rate, max(steps // 20, 1), steps + 1)
    optimiser = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=_WEIGHT_DECAY))
    optimiser = optax.flatten(optimiser)

    @jax.jit
    def step(weights: Weights, state: Any, batch: Batch) -> tuple[Weights, Any]:
        updates, state = optimiser.update(jax.grad(loss)(weights, batch), state, weights)
        return _zeroed(optax.apply_updates(weights, updates), frozen_at_zero), state

    return optimiser, step


def batch_drawer(lesson: Lesson, embedding: int, random: np.random.Generator) -> Callable[[], Batch]:
    """A function that draws the lesson's next batch."""
    described, matrix = lesson.graph.described, lesson.graph.neighbourhoods.tocoo()
    attributes = jax.device_put(_padded(lesson.graph.attributes, 1024))
    edges = jax.device_put(Edges(*(_padded(part, 4096) for part in (matrix.row, matrix.col, matrix.data))))
    bounds = np.cumsum(lesson.attention, dtype=np.float64)

    def draw() -> Batch:
        drawn = np.searchsorted(bounds, random.random(PAIRS_PER_STEP) * bounds[-1], side="right")
        kept = random.random((len(attributes), embedding), np.float32) >= _EMBEDDING_DROPOUT
        return Batch(
            attributes,
            edges,
            described.pairs.first[drawn],
            described.pairs.second[drawn],
            described.pair[drawn].astype(np.float32),
            described.direction[drawn].astype(np.float32),
            lesson.targets[drawn],
            1 / lesson.attention[drawn],
            lesson.offset[drawn],
            kept / np.float32(1 - _EMBEDDING_DROPOUT),
        )

    return draw


def _zeroed(weights: Weights, names: tuple[str, ...]) -> Weights:
    return {name: values * (name not in names) for name, values in weights.items()}


def _padded(values: Array, least: int) -> Array:
    """With rows of zeros up to a power of two, so that JAX compiles few shapes."""
    rows = 1 << (max(len(values), least) - 1).bit_length()
    return np.pad(values, [(0, rows - len(values))] + [(0, 0)] * (values.ndim - 1))
