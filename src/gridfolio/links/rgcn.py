"""The R-GCN of Lu et al. (2022), with a decoder that sees the pair.

It uses only operators that NumPy and JAX arrays share. So JAX trains this very code, and a plan runs it without
paying for JAX's import and compilation.
"""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

Array = Any
"""A NumPy or a JAX array."""
Weights = Mapping[str, Array]

OUTCOMES = ("none", "coexists", "excludes", "precedes", "follows")
"""What a pair can be. In ``follows``, its second project precedes its first."""
RELATIONS = ("coexists", "excludes", "precedes", "follows", "same_station", "near", "similar_name", "same_date")
LAYERS = 2

_BASES = 3
_EMBEDDING = 16
_HIDDEN = (64, 32)
# A pair is read forwards and backwards. The symmetric kinds add both readings; each direction takes its own.
_FORWARDS = np.array([[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0]], np.float32)
_BACKWARDS = np.array([[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 0, 1]], np.float32)


class Neighbourhoods(Protocol):
    """A matrix whose row ``i * len(RELATIONS) + r`` holds ``1 / |N_i^r|`` for each neighbour of i under r."""

    def __matmul__(self, states: Array) -> Array: ...


def convolve(states: Array, neighbourhoods: Neighbourhoods, bases: Array, coefficients: Array, own: Array) -> Array:
    """Eq. 17 with ``c = |N_i^r|``, where each relation's weights are a combination of the bases (eq. 18)."""
    by_relation = (coefficients @ bases.reshape(len(bases), -1)).reshape(-1, bases.shape[2])
    means = (neighbourhoods @ states).reshape(len(states), -1)
    return _relu(means @ by_relation + states @ own)


def encode(weights: Weights, attributes: Array, neighbourhoods: Neighbourhoods) -> Array:
    """An embedding for each project, from its attributes and its neighbours'."""
    states = _relu(attributes @ weights["attributes"] + weights["attributes_bias"])
    for layer in range(LAYERS):
        parts = (weights[f"{part}{layer}"] for part in ("bases", "coefficients", "own"))
        states = convolve(states, neighbourhoods, *parts)
    return states


def decode(weights: Weights, first: Array, second: Array, pair: Array, direction: Array) -> Array:
    """The logit of each outcome, from two embeddings, their DistMult product and the pair's own features."""
    symmetric = pair @ weights["pair"] + (first * second) @ weights["product"] + (first + second) @ weights["sum"]
    symmetric = symmetric + weights["pair_bias"]
    opposite = direction @ weights["direction"] + (first - second) @ weights["difference"]

    def read(inputs: Array) -> Array:
        hidden = _relu(_relu(inputs) @ weights["hidden"] + weights["hidden_bias"])
        return hidden @ weights["output"] + weights["output_bias"]

    return read(symmetric + opposite) @ _FORWARDS + read(symmetric - opposite) @ _BACKWARDS


def initial_weights(attributes: int, pair: int, direction: int, seed: int) -> dict[str, Array]:
    """Random weights for inputs of these widths."""
    random, (wide, narrow), size = np.random.default_rng(seed), _HIDDEN, _EMBEDDING
    shapes: dict[str, tuple[int, ...]] = {
        "attributes": (attributes, size),
        "pair": (pair, wide),
        "direction": (direction, wide),
        **dict.fromkeys(("product", "sum", "difference"), (size, wide)),
        "hidden": (wide, narrow),
        "output": (narrow, len(_FORWARDS)),
    }
    for layer in range(LAYERS):
        shapes[f"bases{layer}"] = (_BASES, size, size)
        shapes[f"coefficients{layer}"] = (len(RELATIONS), _BASES)
        shapes[f"own{layer}"] = (size, size)
    weights = {name: random.normal(0, shape[-2] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {"attributes_bias": np.zeros(size), "pair_bias": np.zeros(wide), "hidden_bias": np.zeros(narrow)}
    weights["output_bias"] = np.full(len(_FORWARDS), -2.0)
    return {name: values.astype(np.float32) for name, values in weights.items()}


def _relu(values: Array) -> Array:
    return values * (values > 0)
