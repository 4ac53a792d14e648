"""Project names as word vectors."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import polars as pl
import rjieba
from scipy import sparse

from gridfolio.neighbours.groups import Groups

_VOLTAGE_UNIT = re.compile(r"(?<=\d)\s?(?:kv\b|kv(?=[一-鿿])|千伏(?!安))")
_WORD = re.compile(r"([一-鿿]+)|([^\W_一-鿿]+(?:\.\d[^\W_一-鿿]*)?)")


def words(text: str) -> list[str]:
    """The words of a name, in lower case. `220 kV` and `220千伏` are the one word `220kv`."""
    text = _VOLTAGE_UNIT.sub("kv ", unicodedata.normalize("NFKC", text).casefold())
    found: list[str] = []
    for chinese, other in _WORD.findall(text):
        found.extend(rjieba.cut(chinese) if chinese else [other])
    return found


def name_vectors(names: Sequence[str], tfidf: bool = True) -> sparse.csr_array:
    """Unit vectors of word counts or TF-IDF, so that a dot product is a cosine. Rarer words come first."""
    entries = (
        pl.DataFrame({"word": [" ".join(words(name)) for name in names]}, schema={"word": pl.String})
        .with_row_index("name")
        .filter(pl.col("word") != "")
        .with_columns(pl.col("word").str.split(" "))
        .explode("word")
        .group_by("name", "word")
        .len("count")
        .with_columns(names=pl.len().over("word"))
        .with_columns(column=pl.struct("names", "word").rank("dense") - 1)
        .sort("name", "column")
    )
    row, column = (entries[key].cast(pl.Int32).to_numpy() for key in ("name", "column"))
    weight = entries["count"].cast(pl.Float64).to_numpy()
    if tfidf:
        weight = weight * (1 + np.log((1 + len(names)) / (1 + entries["names"].to_numpy())))
    weight = weight / np.sqrt(np.bincount(row, weight**2))[row]
    return sparse.csr_array((weight, (row, column)), shape=(len(names), column.max(initial=0) + 1))


def telling_words(vectors: sparse.csr_array, least_cosine: float) -> Groups:
    """Groups by word, such that any two names at least this similar share one.

    The cosine is at most the length of either vector from their rarest common word on. So a name need not join
    the groups of its commonest words, which together are shorter than ``least_cosine``.
    """
    row = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
    before = np.concatenate([[0], np.cumsum(vectors.data**2)])
    remaining = before[vectors.indptr[1:]][row] - before[:-1]
    telling = remaining >= least_cosine**2 - 1e-6
    return Groups.of(row[telling], vectors.indices[telling], vectors.shape[0])
