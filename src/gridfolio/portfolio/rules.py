"""Everything that a plan answers to, as rows that can be dropped one by one to find a conflict.

A row binds ``project`` to ``others``:

=================================  ===========================================================================
``coexists``, ``excludes``         the link's other end
``precedes``                       the sources, any one of which must finish before the project starts
``mandatory``, ``committed``       its mandatory duplicates, any one of which will do instead
``cluster``                        the rest of a cluster that is funded whole
``budget``, ``limit``              nothing: ``limit`` is the position among the limits
=================================  ===========================================================================

``confidence`` is null for what the user declared.
"""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gridfolio.errors import InputError, Problem
from gridfolio.links.linkages import KINDS, Linkages
from gridfolio.portfolio.candidates import Candidates
from gridfolio.portfolio.limits import Limit
from gridfolio.portfolio.solver.program import Ints, Mask
from gridfolio.settings.portfolio import PortfolioSettings
from gridfolio.text import Text, listed

COLUMNS = pl.Schema(
    {"kind": pl.String, "project": pl.Int64, "others": pl.List(pl.Int64), "limit": pl.Int64, "confidence": pl.Float64}
)
DEMANDS = ("pin_in", "committed", "mandatory")
BANS = ("pin_out", "cancelled", "no_cost")
INFERRED = pl.col("confidence").is_not_null()
UNDER_WAY_CONFIDENCE = 0.0
"""That work under way goes on without a pause is our assumption, and the first to yield."""


def of_kind(*kinds: str) -> pl.Expr:
    return pl.col("kind").is_in(kinds)


def pairs(rules: pl.DataFrame, *kinds: str) -> tuple[Ints, Ints, Ints]:
    """For each of the ``others`` in rules of these kinds: its rule's ``number``, the project, and itself."""
    rows = rules.filter(of_kind(*kinds), pl.col("others").list.len() > 0).explode("others")
    return rows["number"].to_numpy(), rows["project"].to_numpy(), rows["others"].to_numpy()


def projects_with(rules: pl.DataFrame, *kinds: str) -> Ints:
    return rules.filter(of_kind(*kinds))["project"].to_numpy()


def components(count: int, one: Ints, other: Ints) -> Ints:
    graph = sparse.coo_array((np.ones(len(one)), (one, other)), (count, count))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def find_projects(projects: pl.DataFrame, typed: tuple[str, ...]) -> Ints:
    """The positions of projects named by id, else by name. Raises InputError for each that is unknown or ambiguous."""
    if not typed:
        return np.empty(0, np.int64)
    ids = {project: index for index, project in enumerate(projects["id"])}
    found, problems = [], []
    for text in map(str.strip, typed):
        named = (
            [ids[text]] if text in ids else (projects["name"].str.to_lowercase() == text.lower()).arg_true().to_list()
        )
        if len(named) == 1:
            found.append(named[0])
        else:
            problems.append(Problem(_not_found(projects, text, named)))
    if problems:
        raise InputError(problems)
    return np.unique(found)


def _not_found(projects: pl.DataFrame, text: str, named: list[int]) -> Text:
    if named:
        ids = listed(projects["id"].gather(named))
        return Text(
            f"{len(named)} projects are named '{text}'. Use an id: {ids}.",
            f"有 {len(named)} 个项目名为“{text}”，请改用项目编号：{ids.zh}。",
        )
    from rapidfuzz import process, utils

    nearest = process.extractOne(text, projects["name"].to_list(), processor=utils.default_process)
    name, project = nearest[0], projects["id"][nearest[2]]
    return Text(
        f"No project has the id or name '{text}'. The nearest is '{name}', with id {project}.",
        f"没有编号或名称为“{text}”的项目。最接近的是“{name}”，编号 {project}。",
    )


def rules_of(
    candidates: Candidates, linkages: Linkages, limits: tuple[Limit, ...], settings: PortfolioSettings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rules, numbered, and the inferred links that are set aside because they contradict the register."""
    table = candidates.table
    links = _links(candidates, linkages)
    pinned = find_projects(table, settings.pin_in)
    banned = find_projects(table, settings.pin_out)
    no_cost = ~candidates.fundable & ~candidates.built & ~candidates.cancelled
    frames = [
        links,
        _each("pin_in", pinned[~candidates.built[pinned]]),
        _each("pin_out", banned),
        _each("cancelled", candidates.cancelled),
        _each("no_cost", no_cost),
        _demands(candidates, linkages, links),
        pl.DataFrame({"kind": ["budget" if limit.kind == "budget" else "limit" for limit in limits]}).with_columns(
            limit=pl.int_range(pl.len())
        ),
    ]
    if limits[0].year is not None:
        under_way = candidates.committed & (table["spent_before"] > 0).to_numpy()
        frames += [
            _each("deadline", candidates.fundable & table["deadline"].is_not_null().to_numpy()),
            _each("not_ready", candidates.fundable & ~table["ready"].fill_null(True).to_numpy()),
            _each("under_way", under_way).with_columns(confidence=UNDER_WAY_CONFIDENCE),
            pl.DataFrame({"kind": ["horizon"] if settings.finish_in_horizon else []}, {"kind": pl.String}),
        ]
    if settings.whole_clusters:
        whole = table.filter(candidates.fundable & ~np.isin(table["index"], banned)).drop_nulls("cluster")
        members = whole.group_by("cluster").agg(project=pl.first("index"), others=pl.col("index").slice(1))
        frames.append(members.sort("project").select("project", "others", kind=pl.lit("cluster")))
    rules = pl.concat([COLUMNS.to_frame(), *frames], how="diagonal_relaxed").with_columns(
        pl.col("others").fill_null([]), number=pl.int_range(pl.len())
    )
    untenable = INFERRED & pl.col("number").is_in(_untenable(candidates, rules, limits[0].year is not None).tolist())
    return rules.filter(~untenable), rules.filter(untenable)


def _each(kind: str, projects: Ints | Mask) -> pl.DataFrame:
    indices = np.flatnonzero(projects) if projects.dtype == bool else projects
    return pl.DataFrame({"project": indices}, {"project": pl.Int64}).with_columns(kind=pl.lit(kind))


def _links(candidates: Candidates, linkages: Linkages) -> pl.DataFrame:
    table = candidates.table
    stated = linkages.binding.select(
        "kind",
        "choice",
        source=candidates.indices("source"),
        target=candidates.indices("target"),
        confidence=pl.when(pl.col("status") == "applied").then("probability"),
    )
    parts = table.drop_nulls("part_of").select(kind=pl.lit("coexists"), source="part_of", target="index")
    links = pl.concat([stated, parts], how="diagonal_relaxed").filter(pl.col("source") != pl.col("target"))

    def at(end: str, values: Mask | pl.Series) -> pl.Expr:
        return pl.lit(pl.Series(values)).gather(pl.col(end))

    # A cancelled sub-work leaves its family. It does not take the family with it.
    family = (at("source", table["parent"]) == at("target", table["parent"])).fill_null(False)
    for part, head in (("source", "target"), ("target", "source")):
        family |= at(part, table["part_of"]).eq_missing(pl.col(head))
    coexists = of_kind("coexists")
    gone = at("source", candidates.cancelled) | at("target", candidates.cancelled)
    settled = at("source", candidates.built) | at("target", candidates.built)
    links = links.filter(~(coexists & (settled | (family & gone))))

    forward = of_kind("precedes") | at("source", candidates.built) | (pl.col("source") > pl.col("target"))
    forward &= of_kind("precedes") | ~at("target", candidates.built)
    links = links.with_columns(
        project=pl.when(forward).then("target").otherwise("source"),
        other=pl.when(forward).then("source").otherwise("target"),
    )
    links = links.with_columns(satisfied=of_kind("precedes") & at("other", candidates.built))
    one_of = pl.when(of_kind("precedes")).then("choice")
    return (
        links.group_by(
            "kind", "project", one_of.alias("choice"), pl.when(one_of.is_null()).then("other").alias("alone")
        )
        .agg(
            others=pl.col("other").unique().sort(),
            confidence=pl.when(~pl.col("confidence").has_nulls()).then(pl.col("confidence").max()),
            satisfied=pl.any("satisfied"),
        )
        .filter(~pl.col("satisfied"), ~at("project", candidates.built))
        .sort("kind", "project", "alone", "choice")
        .select("kind", "project", "others", "confidence")
    )


def _demands(candidates: Candidates, linkages: Linkages, links: pl.DataFrame) -> pl.DataFrame:
    """Of mandatory duplicates any one will do, though never an inferred one in place of a declared one."""
    marked = linkages.mandatory.select(
        kind=pl.lit("mandatory"),
        project=candidates.indices("id"),
        confidence=pl.when(~pl.col("declared")).then("confidence"),
        standing=pl.col("declared").cast(pl.Int64),
    ).filter(~pl.col("project").is_in(np.flatnonzero(candidates.committed).tolist()))
    committed = _each("committed", candidates.committed).with_columns(standing=pl.lit(2, pl.Int64))
    demands = pl.concat([committed, marked], how="diagonal_relaxed").sort("kind", "project")
    standing = np.where(candidates.built, 0, -1)
    standing[demands["project"].to_numpy()] = demands["standing"].to_numpy()
    _, one, other = pairs(links.with_columns(number=0), "excludes")
    one, other = np.concatenate([one, other]), np.concatenate([other, one])
    instead = (standing[other] >= standing[one]) & (candidates.fundable | candidates.built)[other]
    duplicates = pl.DataFrame({"project": one[instead], "others": other[instead]})
    done = one[instead & candidates.built[other]]
    open_demands = demands.filter(candidates.fundable[demands["project"]] & ~np.isin(demands["project"], done))
    alternatives = duplicates.group_by("project").agg(pl.col("others").sort())
    return open_demands.join(alternatives, on="project", how="left", maintain_order="left").drop("standing")


def _untenable(candidates: Candidates, rules: pl.DataFrame, yearly: bool) -> Ints:
    """Links that would bar a project for good: to a cancelled one, or against projects that must go together."""
    number, project, other = pairs(rules, "coexists", "precedes")
    to_cancelled = number[candidates.cancelled[project] != candidates.cancelled[other]]
    unit = components(
        len(candidates), *pairs(rules.filter(~pl.col("number").is_in(to_cancelled.tolist())), "coexists")[1:]
    )
    number, project, other = pairs(rules, *(KINDS[1:] if yearly else ["excludes"]))
    return np.concatenate([to_cancelled, number[unit[project] == unit[other]]])
