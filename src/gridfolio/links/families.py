"""Rows under one `parent`: they coexist, and follow the parent where it is a row itself."""

import polars as pl

from gridfolio.errors import Problem
from gridfolio.links.linkages import PART_COLUMNS, links_table, located
from gridfolio.links.references import References, folded
from gridfolio.text import Text

ALL_PAIRS_UP_TO = 20
"""A larger family is linked through its first member only, which binds it just as well."""

_NO_PARENT = ("", "-", "/", "0", "none", "n/a", "na", "无")


def family_links(references: References) -> tuple[pl.DataFrame, pl.DataFrame, list[Problem]]:
    """The `coexists` links, the sub-works with their parent's row, and doubts about which row that is."""
    projects = references.projects
    members = projects.select("id", "cost", index=pl.int_range(pl.len()), typed="parent").drop_nulls("typed")
    members = members.with_columns(family=pl.Series([folded(text) for text in members["typed"]], dtype=pl.String))
    members = members.filter(~pl.col("family").is_in(_NO_PARENT))
    parents, problems = _parents(members, references)
    members = members.with_columns(parent=parents).with_columns(
        family=pl.coalesce("row " + pl.col("parent"), "name " + pl.col("family"))
    )
    parts = members.filter(pl.col("parent") != pl.col("id")).select(PART_COLUMNS.names())
    heads = members.drop_nulls("parent").with_columns(id="parent")
    everyone = (
        pl.concat([members, heads])
        .select("id", "family", pl.col("typed").min().over("family"))
        .unique()
        .sort("family", "id")
    )
    hubs = everyone.filter((pl.len().over("family") <= ALL_PAIRS_UP_TO) | pl.col("family").is_first_distinct())
    pairs = hubs.rename({"id": "source"}).join(everyone.select("family", target="id"), "family")
    links = links_table(
        pairs.filter(pl.col("source") < pl.col("target")),
        kind=pl.lit("coexists"),
        evidence=pl.format("both belong to '{}' in the register", "typed"),
        evidence_zh=pl.format("在项目库中同属“{}”", "typed"),
    )
    return links, parts, problems


def _parents(members: pl.DataFrame, references: References) -> tuple[pl.Series, list[Problem]]:
    """The id of each member's parent, or null where the parent is only a label."""
    ids = references.projects["id"].to_list()
    families = dict(members.select("index", "family").iter_rows())
    totals = dict(members.group_by("family").agg(pl.col("cost").sum()).iter_rows())
    costs = references.projects["cost"].to_list()

    def heads(rows: set[int], typed: str, family: str) -> list[int]:
        """A sub-work may bear its project's name. It is the project only if it alone does, at the others' cost."""
        inside = {row for row in rows if families.get(row) == family and ids[row] != typed}
        cost = costs[min(inside)] if len(inside) == 1 else 0
        is_total = cost is None or abs(2 * cost - totals[family]) < 0.05 * cost
        return sorted(rows if is_total else rows - inside, key=ids.__getitem__)

    found: dict[tuple[str, int], int | None] = {}
    parents, problems = [], []
    for index, typed, family in members.select("index", "typed", "family").iter_rows():
        rows = references.rows(typed, index)
        key = (typed, len(rows) and next(iter(rows)))
        if key not in found:
            fitting = heads(rows, typed, family)
            found[key] = fitting[0] if fitting else None
            if len(fitting) > 1:
                problems.append(located(_namesakes(typed, ids[fitting[0]]), references.projects, index, "parent"))
        parents.append(found[key])
    # Where parents are numbered apart from rows, a few numbers coincide with the id of some other family's member.
    mostly_labels = sum(row is None for row in found.values()) > len(found) / 2
    by_chance = {row for (typed, _), row in found.items() if mostly_labels and typed.isdigit() and row in families}
    return pl.Series(
        [None if row is None or row in by_chance else ids[row] for row in parents], dtype=pl.String
    ), problems


def _namesakes(typed: str, chosen: str) -> Text:
    return Text(
        f"Several projects are named '{typed}'. The one with id {chosen} is taken as the parent; give an id to choose.",
        f"有多个项目名为“{typed}”，已将编号为 {chosen} 的项目作为父项目；如需另选，请填写编号。",
    )
