"""From known links to what a network learns from."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gridfolio.links.features import PAIR, Matrix
from gridfolio.links.fitting import Lesson
from gridfolio.links.graph import Graph, as_edges
from gridfolio.links.rgcn import OUTCOMES
from gridfolio.neighbours import Pairs

_TELLING = ("mentions_any", "station_words_rarity", "codes_any", "vicinity_rarity", "day_rarity", "stem_near")
_DULL_ATTENTION = 0.04
_RARE_KIND_ATTENTION = 4


def outcomes(pairs: Pairs, links: pl.DataFrame) -> Matrix:
    """1 where ``links``, as rows of i, j and kind, give a pair that outcome."""
    backwards = pl.col("i") > pl.col("j")
    kind = pl.when(backwards & (pl.col("kind") == "precedes")).then(pl.lit("follows")).otherwise("kind")
    stated = links.select(
        i=pl.min_horizontal("i", "j"),
        j=pl.max_horizontal("i", "j"),
        outcome=kind.replace_strict(OUTCOMES, range(len(OUTCOMES)), return_dtype=pl.Int64),
    )
    found = as_edges(pairs, "").with_row_index().join(stated, ["i", "j"])
    marks = np.zeros((len(pairs.first), len(OUTCOMES)), np.float32)
    marks[found["index"].to_numpy(), found["outcome"].to_numpy()] = 1
    return marks


def lesson(graph: Graph, targets: Matrix, untaught: NDArray[np.bool_], offset: Matrix | None = None) -> Lesson:
    """Teach the graph's pairs, but for the ``untaught``: those held out, and those whose link it has as a message."""
    telling = graph.described.pair[:, [list(PAIR).index(feature) for feature in _TELLING]].max(axis=1)
    rare = targets[:, OUTCOMES.index("excludes") :].sum(axis=1)
    attention = np.maximum.reduce([telling.clip(_DULL_ATTENTION, 1), 1 - targets[:, 0], _RARE_KIND_ATTENTION * rare])
    offset = np.zeros_like(targets) if offset is None else offset
    return Lesson(graph, targets, (attention * ~untaught).astype(np.float32), offset)
