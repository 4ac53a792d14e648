"""Declared links that cannot all hold."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph

from gridfolio.errors import Problem
from gridfolio.links.linkages import Linkages, named
from gridfolio.text import Text

_MOST_REPORTED = 50


def contradictions(linkages: Linkages, projects: pl.DataFrame) -> list[Problem]:
    """Errors for what cannot be meant, and warnings for links that only keep a project out of a plan."""
    ids, names = projects["id"], dict(projects.select("id", "name").iter_rows())
    links = numbered(linkages.binding, ids)
    coexists, precedes, excludes = (links.filter(kind=kind) for kind in ("coexists", "precedes", "excludes"))
    group = components(coexists, len(ids))
    parts = numbered(linkages.parts.select(source="parent", target="id", choice=pl.lit(None)), ids)
    needs = precedes.filter(pl.col("choice").is_null())

    def inside(pairs: pl.DataFrame) -> Iterator[Text]:
        """Each pair that lies in one coexisting group, with the chain that binds it."""
        graph = _graph(coexists, len(ids)).tocsr()
        within = pairs.filter(group[pairs["i"].to_numpy()] == group[pairs["j"].to_numpy()]).head(_MOST_REPORTED)
        for first, last in within.select("i", "j").iter_rows():
            before = csgraph.breadth_first_order(graph, last, directed=False)[1]
            chain = [first]
            while chain[-1] != last:
                chain.append(int(before[chain[-1]]))
            yield named(ids.gather([first, last, *chain[1:-1]]).to_list(), names)

    def circles(pairs: pl.DataFrame) -> list[Text]:
        return [named(ids.gather(circle).to_list(), names) for circle in _circles(pairs, len(ids))[:_MOST_REPORTED]]

    opposed = needs.join(pl.concat([excludes, excludes.with_columns(i="j", j="i")]), ["i", "j"], "semi")
    return [
        *(Problem(_filled(_EXCLUDED_IN_GROUP, chain)) for chain in inside(excludes)),
        *(Problem(_filled(_CIRCLE, circle)) for circle in circles(precedes)),
        *(Problem(_filled(_OWN_PARENT, circle)) for circle in circles(parts)),
        *(
            Problem(_filled(_ORDERED_IN_GROUP, chain), "warning")
            for chain in inside(needs.filter(pl.col("i") != pl.col("j")))
        ),
        *(
            Problem(_filled(_NEEDS_EXCLUDED, named(list(pair), names)), "warning")
            for pair in opposed.select("target", "source").head(_MOST_REPORTED).iter_rows()
        ),
    ]


def numbered(links: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    """With the rows ``i`` and ``j`` of each link's source and target."""
    rows = pl.int_range(len(ids), dtype=pl.Int32, eager=True)
    return links.with_columns(
        i=pl.col("source").replace_strict(ids, rows, return_dtype=pl.Int32),
        j=pl.col("target").replace_strict(ids, rows, return_dtype=pl.Int32),
    )


def components(pairs: pl.DataFrame, size: int, connection: Literal["weak", "strong"] = "weak") -> NDArray[np.int32]:
    """A label for each project, equal for those that ``pairs`` connect."""
    labels: NDArray[np.int32] = csgraph.connected_components(_graph(pairs, size), connection=connection)[1]
    return labels


def _graph(pairs: pl.DataFrame, size: int) -> coo_array:
    return coo_array((np.ones(len(pairs)), (pairs["i"].to_numpy(), pairs["j"].to_numpy())), shape=(size, size))


def _circles(needs: pl.DataFrame, size: int) -> list[list[int]]:
    """Sets of projects that wait for each other. A circle is harmless if an "A or B" offers a way out of it."""
    circle = components(needs, size, "strong")
    need = pl.coalesce("choice", -1 - pl.int_range(pl.len()))
    closed = needs.with_columns(need=need, circular=circle[needs["i"].to_numpy()] == circle[needs["j"].to_numpy()])
    closed = closed.filter(pl.col("circular").all().over("j", "need"))
    waiting, meets = defaultdict(set), defaultdict(list)
    for source, target, number in closed.select("i", "j", "need").iter_rows():
        waiting[target].add(number)
        meets[source].append((target, number))
    free = [source for source in meets if source not in waiting]
    while free:
        for target, number in meets[free.pop()]:
            if number in waiting[target]:
                waiting[target].remove(number)
                if not waiting[target]:
                    free.append(target)
    stuck = defaultdict(list)
    for project in sorted(waiting):
        if waiting[project]:
            stuck[circle[project]].append(project)
    return list(stuck.values())


def _filled(message: Text, projects: Text) -> Text:
    return Text(message.en.format(projects.en), message.zh.format(projects.zh))


_EXCLUDED_IN_GROUP = Text(
    "These projects are declared to coexist, yet the first two exclude each other: {}. Remove one of the links.",
    "以下项目已声明须同建，但前两项又互斥：{}。请删除其中一条关联。",
)
_CIRCLE = Text(
    "These projects wait for each other in a circle, so none could start: {}. Remove one of the prerequisites.",
    "以下项目互为前置，形成循环，均无法开工：{}。请删除其中一个前置条件。",
)
_OWN_PARENT = Text(
    "These projects are each other's parents: {}. Clear the parent of one.",
    "以下项目互为父项目：{}。请清空其中一项的父项目。",
)
_ORDERED_IN_GROUP = Text(
    "These projects are declared to finish together, yet the first precedes the second: {}. "
    "A schedule by year cannot do both; remove one of the links.",
    "以下项目已声明须同年建成，但第一项又是第二项的前置项目：{}。分年计划无法同时满足，请删除其中一条关联。",
)
_NEEDS_EXCLUDED = Text(
    "The first of these projects requires the second and also excludes it, so it cannot be funded: {}.",
    "以下第一项既以第二项为前置，又与其互斥，因此无法安排：{}。",
)
