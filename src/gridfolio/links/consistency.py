"""Which of the sure links can bind a plan together, with each other and with what the user declared."""

import itertools
from collections import defaultdict

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gridfolio.links.contradictions import components
from gridfolio.links.linkages import BINDING

LARGEST_GROUP = 20
"""Inference makes no coexisting group larger than this."""
LEAST_COHESION = 0.5
"""Two groups join only if their pairs coexist with this mean probability, so one link cannot weld two projects."""


def consistent(inferred: pl.DataFrame, declared: pl.DataFrame, projects: int) -> pl.DataFrame:
    """The ``inferred`` links with ``applied`` true for those that are ``sure`` and fit, and their ``choice``.

    Both tables have ``i``, ``j`` and ``kind``. Exclusions and orders go first: they keep groups apart.
    """
    binding = declared.filter(pl.col("status").is_in(BINDING))
    family = components(binding.filter(kind="coexists"), projects)
    chain = components(binding.filter(pl.col("kind") != "excludes"), projects)
    kind = pl.col("kind")
    opposed = pl.when(kind == "excludes").then(_within(chain, inferred)).otherwise(_within(family, inferred))
    links = inferred.with_columns(applied=pl.col("sure") & (kind != "coexists") & ~opposed)

    separating = declared.filter(pl.col("status").is_in(BINDING) != (kind == "coexists"))
    apart = pl.concat([separating.select("i", "j"), links.filter("applied").select("i", "j")])
    group = _groups(inferred.filter(kind="coexists"), apart, family)
    links = links.with_columns(
        applied=pl.col("applied") | (pl.col("sure") & (kind == "coexists") & _within(group, links))
    )

    orders = pl.concat([binding.select("i", "j", "kind"), links.filter("applied").select("i", "j", "kind")])
    links = links.with_columns(
        applied=pl.col("applied") & ~_within(_circles(orders.filter(kind="precedes"), group), links)
    )
    return _with_choices(links, binding, projects)


def _within(labels: NDArray[np.integer], links: pl.DataFrame) -> pl.Series:
    return pl.Series(labels[links["i"].to_numpy()] == labels[links["j"].to_numpy()])


def _groups(coexists: pl.DataFrame, apart: pl.DataFrame, family: NDArray[np.int32]) -> NDArray[np.int32]:
    """Grow the declared families along the sure links, strongest first."""
    sure = coexists.filter("sure").sort("probability", "i", "j", descending=[True, False, False])
    involved = np.isin(family, family[np.concatenate([sure["i"], sure["j"]])])
    among = pl.lit(pl.Series(involved))
    near = coexists.filter(among.gather("i") & among.gather("j"))
    probability = {(i, j): value for i, j, value in near.select("i", "j", "probability").iter_rows()}
    barred = set(apart.iter_rows())
    group, members = family.tolist(), defaultdict(list)
    for project in np.flatnonzero(involved).tolist():
        members[group[project]].append(project)
    for i, j in sure.select("i", "j").iter_rows():
        one, other = members[group[i]], members[group[j]]
        if one is other or len(one) + len(other) > LARGEST_GROUP:
            continue
        across = [*itertools.product(one, other), *itertools.product(other, one)]
        cohesion = sum(probability.get(pair, 0) for pair in across) / (len(one) * len(other))
        if cohesion >= LEAST_COHESION and barred.isdisjoint(across):
            for project in other:
                group[project] = group[i]
            one += other
    return np.array(group, np.int32)


def _circles(precedes: pl.DataFrame, group: NDArray[np.int32]) -> NDArray[np.int64]:
    """One label for the projects of groups that wait for each other in a circle, and its own for every other."""
    between = pl.DataFrame({end: group[precedes[end].to_numpy()] for end in "ij"})
    circle = components(between, len(group), "strong")
    return np.where(np.bincount(circle)[circle[group]] > 1, circle[group], -1 - np.arange(len(group)))


def _with_choices(links: pl.DataFrame, binding: pl.DataFrame, projects: int) -> pl.DataFrame:
    """If a first phase is entered twice, only one entry is funded, so the second phase must be content with either."""
    rivals = pl.concat([binding.select("i", "j", "kind"), links.filter("applied").select("i", "j", "kind")])
    rivalry = components(rivals.filter(kind="excludes"), projects)[links["i"].to_numpy()]
    is_need = pl.col("applied") & (pl.col("kind") == "precedes")
    first_free = binding.select(pl.col("choice").max().fill_null(0) + 1).item()
    choice = pl.when(is_need & (is_need.sum().over("j", "rivalry") > 1)).then(pl.col("rivalry") + first_free)
    return links.with_columns(rivalry=rivalry).with_columns(choice=choice).drop("rivalry")
