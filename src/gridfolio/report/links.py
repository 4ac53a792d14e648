"""What the links mean in money."""

from collections import defaultdict

import polars as pl

from gridfolio.result import Result

OPEN = ~pl.col("status").is_in(["built", "cancelled"])
"""Projects that could still take money."""


def to_review(result: Result) -> pl.DataFrame:
    """Every link but the unlikely ones, most money at stake first."""
    return with_stakes(result.links.filter(pl.col("status") != "unlikely").rename({"status": "link_status"}), result)


def with_stakes(links: pl.DataFrame, result: Result) -> pl.DataFrame:
    """Links with their projects' names and ``at_stake``, the cost that hangs on each, the highest first.

    That is the cost of both coexisting projects, of the one that must wait, or of the cheaper of two rivals.
    """
    for end in ("source", "target"):
        ends = result.register.projects.select(
            pl.col("id").alias(end),
            pl.col("name").alias(f"{end}_name"),
            pl.when(OPEN).then("cost").alias(f"{end}_cost"),
        )
        links = links.join(ends, on=end, how="left", maintain_order="left")
    costs, kind = pl.col("source_cost", "target_cost"), pl.col("kind")
    at_stake = (
        pl.when(kind == "precedes")
        .then("target_cost")
        .when(kind == "excludes")
        .then(pl.min_horizontal(costs))
        .when(pl.any_horizontal(costs.is_not_null()))
        .then(pl.sum_horizontal(costs))
    )
    staked = links.with_columns(at_stake=at_stake).drop("source_cost", "target_cost")
    return staked.sort("at_stake", "probability", descending=True, nulls_last=True, maintain_order=True)


def duplicates(result: Result) -> pl.DataFrame:
    """The projects whose money is already in another's, costliest first: ``id``, ``name``, ``cost`` and ``kept``.

    Of projects that exclude each other, the one kept is the built one, else the funded one, else the costliest. A
    sub-work is paid for by a parent that has its own cost.
    """
    rivals: dict[str, list[str]] = defaultdict(list)
    for one, other in result.linkages.binding.filter(kind="excludes").select("source", "target").iter_rows():
        rivals[one].append(other)
        rivals[other].append(one)
    projects = result.projects.select("id", "name", "cost", "status", "selected")
    contenders = projects.filter(pl.col("id").is_in(list(rivals)), pl.col("status") != "cancelled")
    kept_instead: dict[str, str] = {}
    for key in contenders.sort(~OPEN, "selected", "cost", "id", descending=True, nulls_last=True)["id"]:
        if key not in kept_instead:
            kept_instead |= {rival: key for rival in rivals[key] if rival not in kept_instead}
    costed = projects.filter(OPEN, pl.col("cost") > 0)
    paid_by_parent = result.linkages.parts.join(costed, left_on="parent", right_on="id", how="semi")
    covered = pl.DataFrame([*(kept_instead | dict(paid_by_parent.rows())).items()], paid_by_parent.schema, orient="row")
    return (
        costed.join(covered, on="id")
        .join(projects.select(parent="id", kept="name"), on="parent")
        .sort(-pl.col("cost"), "id")
        .select("id", "name", "cost", "kept")
    )
