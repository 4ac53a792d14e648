"""The tables that people read, in the workbook and in the report."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Self

import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.schema import EXTRA, FIELDS
from gridfolio.report.labels import Column, column, worded
from gridfolio.result import Result
from gridfolio.text import Text, in_language

_DECIDED = ("selected", "cost", "planned_cost", "spend", "later", "start_year", "finish_year", "reason", "years_late")
_JUDGED = ("priority", "score", "value", "robustness", "entry_budget", "in_baseline", "cluster", "tier", "hub")
_LINKED = ("bridge_to", "mandatory", "mandatory_reason")
_PLACED = ("province", "place_precision")


@dataclass(frozen=True)
class Table:
    """Rows in the result's language, and how to head and show each column."""

    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    columns: Mapping[str, Column] = field(default_factory=dict)

    @classmethod
    def of(
        cls, rows: pl.DataFrame, result: Result, own: Mapping[str, Column] | None = None, always: Collection[str] = ()
    ) -> Self:
        """Columns are described by their names, or by ``own``. Those with no value are left out, unless ``always``."""
        rows = worded(
            rows.select(values.name for values in rows if _filled(values) or values.name in always), result.language
        )
        return cls(rows, {name: (own or {}).get(name) or column(name, result) for name in rows.columns})

    @cached_property
    def whole_amounts(self) -> bool:
        amounts = (self.rows[name].drop_nulls() for name, column in self.columns.items() if column.kind == "money")
        return all(float(amount).is_integer() for amount in chain(*amounts))

    def only(self, *names: str, most: int | None = None) -> Self:
        """The first rows of those of these columns that have a value there. With no names, of all."""
        rows = self.rows[:most]
        kept = [name for name in names or rows.columns if name in rows.columns and _filled(rows[name])]
        return replace(self, rows=rows.select(kept), columns={name: self.columns[name] for name in kept})


def _filled(values: pl.Series) -> bool:
    return values.null_count() < len(values)


def _prose(name: str, result: Result) -> pl.Expr:
    return pl.col(in_language(name, result.language)).alias(name)


def projects(result: Result, rows: pl.DataFrame | None = None) -> Table:
    """Some or all of the projects: what became of each, then the register's own columns. All come by rank."""
    table = (
        result.projects.sort("rank", "cluster", "tier", nulls_last=True, maintain_order=True) if rows is None else rows
    )
    table = table.with_columns(_prose("reason", result), _prose("mandatory_reason", result))
    extras = [name for name in table.columns if name.startswith(EXTRA)]
    origin = ["file", "sheet", "row"] if len(result.register.sources) > 1 else ["row"]
    first = ("rank",) if result.evaluation else ("cluster", "tier")
    names = dict.fromkeys([*first, "id", "name", *_DECIDED, *_JUDGED, *_LINKED, *FIELDS, *_PLACED, *extras, *origin])
    if plan := result.portfolio:
        every = result.projects
        repeats = {
            "planned_cost": (every["planned_cost"] == every["cost"]).all(),
            **{name: not every[name].sum() for name in ("later", "years_late")},
            **dict.fromkeys(("selected", "spend", "in_baseline"), not plan.has_plan),
        }
        names = {name: None for name in names if not repeats.get(name)}
    own = {"row": Column(Text("Row in the register", "项目库行号"), "ordinal")}
    return Table.of(table.select(name for name in names if name in table.columns), result, own)


def layout(result: Result) -> Table:
    """The cluster-first order (CNMI-PGPC Table 5), with the scaled indicators that make each score."""
    if not result.evaluation:
        return Table()
    card = result.evaluation.of_projects
    used = [indicator for indicator in card.indicators if card.weights.get(indicator.name)]
    own = {f"indicator:{one.name}": Column(one.label, "score") for one in used}
    scaled = [card.scaled[one.name].round(4).alias(name) for one, name in zip(used, own, strict=True)]
    cluster_scores = result.clusters.select("cluster", cluster_score="score")
    rows = (
        result.projects.select("layout", "cluster", "id", "name", "tier", "selected", "rank", "score")
        .join(cluster_scores, on="cluster", how="left")
        .select("layout", "cluster", "cluster_score", pl.exclude("layout", "cluster", "cluster_score"))
        .join(result.register.projects.select("id", *scaled), on="id")
        .sort("layout")
    )
    return Table.of(rows, result, own | {"cluster_score": Column(Text("Cluster score", "项目群得分"), "score")})


def clusters(result: Result) -> Table:
    if not result.clustering or result.clusters.is_empty():
        return Table()
    members = result.projects.sort("id")
    hubs = members.filter("hub").group_by("cluster").agg(hubs=pl.col("name").head(3))
    rows = (
        result.clusters.drop("hubs")
        .join(hubs, on="cluster", how="left", maintain_order="left")
        .with_columns(pl.col("bridge").replace_strict(members["id"], members["name"], return_dtype=pl.String))
    )
    names = ["cluster", "theme", "projects", "cost", "funded", "spend", "score", "pattern", "hubs", "bridge"]
    names += ["bridge_to", "modularity_contribution", "conductance"]
    indicators = result.evaluation.of_clusters.indicators if result.evaluation else ()
    own = {indicator.name: Column(indicator.label, "score") for indicator in indicators}
    return Table.of(rows.select(name for name in [*names, *own] if name in rows.columns), result, own)


def networks(result: Result) -> Table:
    """Each network's clusters and their quality, side by side."""
    rows = [
        {
            "mode": mode,
            "clusters": len(found.clusters),
            "standalone_share": found.projects["cluster"].null_count() / len(found.projects),
            "fusion_weight": found.fusion_weight,
            **{name: getattr(found.quality, name) for name in ("modularity", "conductance", "balance", "loss")},
        }
        for mode, found in result.clusterings.items()
        if len(found.clusters)
    ]
    return Table.of(pl.DataFrame(rows), result)


def weights(result: Result) -> Table:
    if not result.evaluation:
        return Table()
    table = result.evaluation.weights
    words = (_prose(name, result) for name in ("dimension", "metric", "label"))
    rows = table.select(
        "level", *words, "weight", pl.col("source").alias("weight_source"), "better", "coverage", "default_weight"
    ).with_columns(table["importance"], table["indicator"])
    return Table.of(rows, result, {"indicator": Column(Text("Name in the settings", "设置中的名称"))})


def weights_by_metric(result: Result) -> Table:
    """The weights summed by the dimensions and level-1 metrics of CNMI-PGPC Table 1."""
    if not result.evaluation:
        return Table()
    sums = (
        result.evaluation.weights.group_by(
            "level", _prose("dimension", result), _prose("metric", result), maintain_order=True
        )
        .agg(pl.sum("weight"))
        .with_columns(whole=pl.sum("weight").over("level", "dimension"))
        .filter(pl.col("weight") > 0)
        .sort("level", "whole", "dimension", descending=True, maintain_order=True)
    )
    opens = pl.struct("level", "dimension").is_first_distinct()
    rows = sums.select(pl.when(opens).then(pl.col("level", "dimension", "whole")), "metric", "weight")
    return Table.of(rows, result, {"whole": Column(Text("Its weight", "维度权重"), "fine_share")})


def need_policy(result: Result) -> Table:
    """What each kind of driver scores, beside the setting that changes it."""
    if not (result.evaluation and result.settings.scoring.need_and_urgency):
        return Table()
    rows = result.evaluation.need_policy.select(
        _prose("label", result), "need", setting="scoring.need." + pl.col("class")
    )
    own = {
        "label": Column(Text("Why it is needed", "建设原因")),
        "setting": Column(Text("Setting that changes it", "对应设置项")),
    }
    return Table.of(rows, result, own)


def problems(result: Result) -> Table:
    """What was wrong with the input, then the rows that were not read as projects."""
    found = [(problem, None) for problem in (*result.register.problems, *result.linkages.problems)]
    skipped = [
        (
            Problem(Text(f"Skipped: {row.reason}", f"已跳过：{row.reason.zh}"), "note", one.file, one.sheet, row.row),
            row.text,
        )
        for one in result.register.sources
        for row in one.skipped
    ]
    rows = [
        (one.severity, one.file, one.sheet, one.row, one.column, one.message[result.language], cells)
        for one, cells in [*sorted(found, key=lambda entry: entry[0].severity == "note"), *skipped]
    ]
    schema = dict.fromkeys(("severity", "file", "sheet", "row", "column", "message", "cells"), pl.String)
    return Table.of(pl.DataFrame(rows, {**schema, "row": pl.Int64}, orient="row"), result)
