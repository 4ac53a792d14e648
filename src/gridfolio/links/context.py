"""What the first pass's links say about a pair: common partners, rivals, and the groups that it would join."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse import csgraph

from gridfolio.links.features import Matrix
from gridfolio.neighbours import Pairs, shared

CONTEXT = (
    "likely",
    "likely_logit",
    "best_path",
    "paths",
    "long_paths",
    "weaker_best",
    "stronger_best",
    "share_of_best",
    "fewer_partners",
    "more_partners",
    *(f"{feature}_{level}" for level in ("loose", "tight") for feature in ("joined", "between", "group_size")),
    "known_group",
    "both_in_known_groups",
    "one_in_known_group",
    "linked_in_register",
    "linked_in_company",
    "linked_on_date",
)

_MOST_PARTNERS = 12
_FAINTEST = 0.01
_LIKELY_STEP = 0.2
_LEVELS = (0.4, 0.75)
_USUAL_SHARE = 0.4


class Context:
    """The graph of probable coexistence, in which a known link has probability 1."""

    def __init__(self, pairs: Pairs, probability: Matrix, known: Pairs, projects: pl.DataFrame) -> None:
        self._projects = projects
        keep = probability >= _FAINTEST
        self._known = _symmetric(known, np.ones(len(known.first), np.float32), len(projects))
        self._all = _symmetric(pairs.where(keep), probability[keep], len(projects)).maximum(self._known)
        self._strongest = _mutually_strongest(self._all)

    def two_steps_apart(self) -> Pairs:
        """Pairs with a likely common partner, which may have shared nothing that made them candidates."""
        likely = self._strongest.multiply(self._strongest > _LIKELY_STEP)
        paths = sparse.triu(likely @ likely, 1, format="coo")
        return Pairs(paths.row, paths.col)

    def between_partners(self, pairs: Pairs) -> Matrix:
        """The mean probability between one project with its partners and the other with its."""
        circle = self._strongest.power(2) + sparse.eye_array(len(self._projects), dtype=np.float32)
        circle = sparse.diags_array(1 / circle.sum(axis=1)) @ circle
        itself = sparse.diags_array(self._all.max(axis=1).toarray())
        return _at(circle @ (self._all + itself) @ circle.T, *pairs)

    def features(self, pairs: Pairs) -> Matrix:
        """The columns named in `CONTEXT`."""
        graph, (i, j) = self._strongest, pairs
        likely = _at(self._all, i, j)
        best, partners = self._all.max(axis=1).toarray(), self._all.sum(axis=1)
        bounded = likely.clip(_FAINTEST, 0.995)
        columns = [
            likely,
            np.log(bounded / (1 - bounded)) / 3,
            shared(graph.power(4), pairs).clip(0, 1) ** 0.25,
            np.log1p(shared(graph, pairs)),
            np.log1p(_at(graph.power(2) @ graph.power(2) @ graph.power(2), i, j)),
            np.minimum(best[i], best[j]),
            np.maximum(best[i], best[j]),
            likely / np.maximum(np.minimum(best[i], best[j]), _FAINTEST),
            np.log1p(np.minimum(partners[i], partners[j]).clip(0, 20)),
            np.log1p(np.maximum(partners[i], partners[j]).clip(0, 20)),
        ]
        for level in _LEVELS:
            group = csgraph.connected_components(self._all > level)[1]
            size = np.bincount(group)[group].astype(np.float32)
            members = sparse.csr_array((np.ones(len(group)), (np.arange(len(group)), group)))
            joined = group[i] == group[j]
            mean = _at(members.T @ self._all @ members, group[i], group[j]) / (size[i] * (size[j] - joined))
            columns += [joined, mean, np.log(np.where(joined, size[i], size[i] + size[j]).clip(2, 40) / 2) / 2]
        family, has_family = csgraph.connected_components(self._known)[1], np.diff(self._known.indptr) > 0
        columns += [family[i] == family[j], has_family[i] & has_family[j], has_family[i] | has_family[j]]
        columns += [(share[i] + share[j] - 2 * _USUAL_SHARE) * 1.5 for share in self._linked_shares(best)]
        return np.stack(columns, axis=1, dtype=np.float32)

    def _linked_shares(self, best: Matrix) -> Matrix:
        """How usual links are: a register of whole projects has few, and one of their parts has many."""
        total, count = pl.col("best").sum(), pl.len()
        overall = (total + 25 * _USUAL_SHARE) / (count + 25)
        shares: Matrix = (
            self._projects.select("company", "day", best=pl.Series(best))
            .select(
                register=overall,
                company=(total.over("company") + 10 * overall) / (count.over("company") + 10),
                date=(total.over("company", "day") + 2 * overall) / (count.over("company", "day") + 2),
            )
            .to_numpy()
            .T
        )
        return shares


def _symmetric(pairs: Pairs, values: Matrix, projects: int) -> sparse.csr_array:
    upper = sparse.csr_array((values, tuple(pairs)), shape=(projects, projects))
    return upper + upper.T


def _mutually_strongest(graph: sparse.csr_array) -> sparse.csr_array:
    """With few partners each, paths stay few even where thousands of projects look alike."""
    edges = graph.tocoo()
    table = pl.DataFrame({"row": edges.row, "value": edges.data})
    keep = table.select(pl.col("value").rank("ordinal", descending=True).over("row") <= _MOST_PARTNERS).to_series()
    kept = sparse.csr_array((edges.data * keep.to_numpy(), edges.coords), shape=graph.shape)
    return kept.minimum(kept.T)


def _at(matrix: sparse.sparray, rows: np.ndarray, columns: np.ndarray) -> Matrix:
    found: Matrix = matrix.tocsr().sorted_indices()[rows, columns] if len(rows) else np.zeros(0, np.float32)
    return found
