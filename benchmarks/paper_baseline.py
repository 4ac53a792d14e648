"""The paper's cross-category clustering written plainly: dense layers, 11 values of w_f, and Louvain.

python benchmarks/paper_baseline.py REGISTER.csv GLOSSARY.csv networkx|sknetwork
"""

import csv
import sys
from pathlib import Path

import dense_method
import numpy as np


def layers(register, glossary):
    """The scaled strategy and geography layers. The cross-category network has no use for the semantic one."""
    with Path(register).open(encoding="utf-8") as one, Path(glossary).open(encoding="utf-8") as other:
        rows = list(csv.DictReader(one))
        weights = {row["term"]: float(row["weight"]) for row in csv.DictReader(other)}
    texts = [f"{row['name']} ; {row['description']}".lower() for row in rows]
    latitude, longitude = (np.array([float(row[key] or "nan") for row in rows]) for key in ("latitude", "longitude"))
    strategy = dense_method.strategy([{term for term in weights if term in text} for text in texts], weights)
    return dense_method.scaled(strategy), dense_method.scaled(dense_method.geography(latitude, longitude))


def with_networkx(network):
    import networkx as nx

    labels = np.zeros(len(network), int)
    for label, members in enumerate(nx.community.louvain_communities(nx.from_numpy_array(network), seed=0)):
        labels[list(members)] = label
    return labels


def with_sknetwork(network):
    from scipy import sparse
    from sknetwork.clustering import Louvain

    return Louvain(modularity="newman", return_probs=False).fit_predict(sparse.csr_matrix(network))


def quality(network, labels):
    """Modularity, conductance and balance (eq. 6-8)."""
    from scipy import sparse

    members = sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    rows = members @ network
    inside = np.bincount(labels, rows[labels, np.arange(len(labels))])
    volume, sizes = rows.sum(axis=1), np.bincount(labels)
    total = volume.sum()
    conductance = (volume - inside) / np.maximum(np.minimum(volume, total - volume), 1e-12)
    return (inside / total - (volume / total) ** 2).sum(), conductance[sizes > 1].mean(), sizes.var()


def search(register, glossary, detect):
    strategy, geography = layers(register, glossary)
    losses = {}
    for w_f in np.linspace(0.2, 0.4, 11):
        network = dense_method.fused(strategy, geography, w_f)
        modularity, conductance, balance = quality(network, detect(network))
        losses[w_f] = -modularity + conductance + 0.1 * balance
    return min(losses, key=losses.get)


if __name__ == "__main__":
    print(search(*sys.argv[1:3], {"networkx": with_networkx, "sknetwork": with_sknetwork}[sys.argv[3]]))
