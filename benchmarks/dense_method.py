"""Equations 1-5 of CNMI-PGPC written literally, on dense matrices. Shares only the word splitter with the product."""

from collections import Counter

import numpy as np

from gridfolio.neighbours import words


def strategy(term_sets, weights):
    terms = sorted(weights)
    has = np.array([[term in found for term in terms] for found in term_sets], float)
    score = has @ np.array([weights[term] for term in terms], float)
    common = has @ has.T
    union = has.sum(1)[:, None] + has.sum(1)[None, :] - common
    return _without_loops(np.outer(score, score) * common / np.maximum(union, 1))


def distances_km(latitude, longitude):
    north, east = np.radians(latitude), np.radians(longitude)
    haversine = (
        np.sin((north[:, None] - north) / 2) ** 2
        + np.outer(np.cos(north), np.cos(north)) * np.sin((east[:, None] - east) / 2) ** 2
    )
    return 2 * 6371.0088 * np.arcsin(np.sqrt(np.minimum(haversine, 1)))


def geography(latitude, longitude):
    distance = distances_km(latitude, longitude)
    strength = np.exp(-distance / (np.nan_to_num(distance).max() or 1))
    return _without_loops(np.where(strength >= 0.96, strength, 0))


def semantics(names):
    counts = [Counter(words(name)) for name in names]
    vocabulary = sorted(set().union(*counts))
    vectors = np.array([[count[word] for word in vocabulary] for count in counts], float)
    lengths = np.maximum(np.linalg.norm(vectors, axis=1), 1)
    cosine = vectors @ vectors.T / np.outer(lengths, lengths)
    return _without_loops(np.where(cosine >= 0.4 - 1e-9, cosine, 0))


def scaled(layer):
    values = layer[layer > 0]
    if not len(values) or np.isclose(values.min(), values.max(), rtol=1e-9):
        return (layer > 0) * 1.0
    return np.where(layer > 0, 0.1 + 0.9 * (layer - values.min()) / (values.max() - values.min()), 0)


def fused(m_st, m_g, w_f, m_se=None):
    network = np.where(m_g == 0, m_st * (1 - w_f), np.where(m_st == 0, w_f * m_g, m_st))
    return network if m_se is None else np.where(m_se == 0, 0, network)


def _without_loops(matrix):
    np.fill_diagonal(matrix, 0)
    return matrix
