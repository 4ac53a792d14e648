"""The rules that the register, its linkages and the settings lay down."""

import numpy as np
import polars as pl

from gridfolio.links.linkages import Linkages
from gridfolio.portfolio.candidates import Candidates
from gridfolio.portfolio.limits import Limit
from gridfolio.portfolio.naming import find_projects
from gridfolio.portfolio.rules import COLUMNS, Rules
from gridfolio.portfolio.solver.program import Ints, Mask
from gridfolio.settings.portfolio import PortfolioSettings

UNDER_WAY_CONFIDENCE = 0.0
"""That work under way goes on without a pause is our own assumption, and the first to yield."""


def rules_of(
    candidates: Candidates, linkages: Linkages, limits: tuple[Limit, ...], settings: PortfolioSettings
) -> tuple[Rules, Rules]:
    """The rules, and apart from them the inferred links that would bar a project for good."""
    table, yearly = candidates.table, limits[0].year is not None
    links = _links(candidates, linkages)
    pinned, banned = find_projects(table, settings.pin_in), find_projects(table, settings.pin_out)
    kinds = ["budget" if limit.kind == "budget" else "limit" for limit in limits]
    frames = [
        pl.DataFrame({"kind": kinds, "limit": range(len(limits))}),
        links,
        _each("pin_in", pinned[~candidates.built[pinned]]),
        _demands(candidates, linkages, links),
        _each("pin_out", banned),
        _each("cancelled", candidates.cancelled),
        _each("no_cost", ~candidates.fundable & ~candidates.built & ~candidates.cancelled),
    ]
    if yearly:
        under_way = candidates.committed & (table["spent_before"] > 0).to_numpy()
        frames += [
            _each("deadline", candidates.fundable & table["deadline"].is_not_null().to_numpy()),
            _each("not_ready", candidates.fundable & ~table["ready"].fill_null(True).to_numpy()),
            _each("under_way", under_way).with_columns(confidence=UNDER_WAY_CONFIDENCE),
            pl.DataFrame({"kind": ["horizon"] * settings.finish_in_horizon}, {"kind": pl.String}),
        ]
    if settings.whole_clusters:
        rivals = links.filter(kind="excludes").explode("others")
        superseded = rivals["project"].to_numpy()[candidates.built[rivals["others"].to_numpy()]]
        able = table.filter(candidates.fundable & ~np.isin(table["index"], [*banned, *superseded])).drop_nulls(
            "cluster"
        )
        clusters = able.group_by("cluster").agg(project=pl.first("index"), others=pl.col("index").slice(1))
        frames.append(clusters.sort("project").select("project", "others", kind=pl.lit("cluster")))
    rules = Rules.from_table(pl.concat([COLUMNS.to_frame(), *frames], how="diagonal_relaxed"))
    untenable = _untenable(candidates, rules, yearly)
    return rules - untenable, untenable


def _each(kind: str, projects: Ints | Mask) -> pl.DataFrame:
    indices = np.flatnonzero(projects) if projects.dtype == bool else projects
    return pl.DataFrame({"kind": [kind] * len(indices), "project": indices}, {"kind": pl.String, "project": pl.Int64})


def _links(candidates: Candidates, linkages: Linkages) -> pl.DataFrame:
    """The binding links that are not already settled by what is built, with each "A or B" as one rule."""
    table, built, cancelled = candidates.table, candidates.built, candidates.cancelled
    stated = linkages.binding.select(
        "kind",
        choice=pl.when(pl.col("kind") == "precedes").then("choice"),
        source=candidates.indices("source"),
        target=candidates.indices("target"),
        confidence=pl.when(pl.col("status") == "applied").then("probability"),
    )
    parts = table.drop_nulls("part_of").select(kind=pl.lit("coexists"), source="part_of", target="index")
    links = pl.concat([stated, parts], how="diagonal_relaxed")
    source, target = links["source"].to_numpy(), links["target"].to_numpy()
    coexists, precedes = ((links["kind"] == kind).to_numpy() for kind in ("coexists", "precedes"))

    # A cancelled sub-work leaves its family. It does not take the family with it.
    parent, part_of = table["parent"], table["part_of"].to_numpy()
    siblings = (parent.gather(source) == parent.gather(target)).fill_null(False).to_numpy()
    family = siblings | (part_of[source] == target) | (part_of[target] == source)
    ended = coexists & (built[source] | built[target] | (family & (cancelled[source] | cancelled[target])))

    turned = ~precedes & ~built[source] & (built[target] | (source > target))
    project, other = np.where(turned, source, target), np.where(turned, target, source)
    return (
        links.with_columns(project=project, other=other, met=precedes & built[other])
        .filter(~ended & ~built[project] & (source != target))
        .group_by("kind", "project", "choice", alone=pl.when(pl.col("choice").is_null()).then("other"))
        .agg(
            others=pl.col("other").unique().sort(),
            confidence=pl.when(~pl.col("confidence").has_nulls()).then(pl.max("confidence")),
            met=pl.any("met"),
        )
        .filter(~pl.col("met"))
        .sort("kind", "project", "alone", "choice")
        .select("kind", "project", "others", "confidence")
    )


def _demands(candidates: Candidates, linkages: Linkages, links: pl.DataFrame) -> pl.DataFrame:
    """Of mandatory duplicates any one will do, though never one of lower standing: inferred, declared, committed."""
    marked = linkages.mandatory.select(
        kind=pl.lit("mandatory"),
        project=candidates.indices("id"),
        confidence=pl.when(~pl.col("declared")).then("confidence"),
    )
    standing = np.where(candidates.built, 0, -1)
    standing[marked["project"].to_numpy()] = linkages.mandatory["declared"].to_numpy()
    standing[candidates.committed] = 2
    ends = links.filter(kind="excludes").select("project", pl.col("others").list.first()).to_numpy()
    one, other = np.vstack([ends, ends[:, ::-1]]).T
    instead = (standing[other] >= standing[one]) & (candidates.fundable | candidates.built)[other]
    duplicates = pl.DataFrame({"project": one[instead], "others": other[instead]})

    is_open = candidates.fundable.copy()
    is_open[one[instead & candidates.built[other]]] = False
    marked = marked.filter((is_open & ~candidates.committed)[marked["project"].to_numpy()]).sort("project")
    demands = pl.concat([_each("committed", is_open & candidates.committed), marked], how="diagonal_relaxed")
    alternatives = duplicates.group_by("project").agg(pl.col("others").sort())
    return demands.join(alternatives, on="project", how="left", maintain_order="left")


def _untenable(candidates: Candidates, rules: Rules, yearly: bool) -> Rules:
    """Inferred links to a cancelled project, and those that would part projects which must go together."""
    ties = rules.inferred.of("coexists", "precedes")
    _, project, other = ties.pairs()
    to_cancelled = ties[ties.any_other(candidates.cancelled[project] | candidates.cancelled[other])]
    unit = (rules.of("coexists") - to_cancelled).webs(len(candidates))
    parting = rules.inferred.of("excludes", *["precedes"] * yearly) - to_cancelled
    _, project, other = parting.pairs()
    return to_cancelled + parting[parting.any_other(unit[project] == unit[other])]
