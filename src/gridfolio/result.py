"""What a run of the method found, and the tables that scripts read."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import polars as pl

from gridfolio.errors import Problem
from gridfolio.inputs import Inputs
from gridfolio.links import Linkages
from gridfolio.register import Register
from gridfolio.register.schema import EXTRA
from gridfolio.settings import Settings
from gridfolio.settings.method import Mode
from gridfolio.text import Language, Text

if TYPE_CHECKING:
    from gridfolio.clusters import Clustering
    from gridfolio.network import Layers
    from gridfolio.portfolio import Portfolio
    from gridfolio.scoring import Evaluation

FORMAT = 1
"""The version of ``summary.json`` and of the tables beside it."""

_OUTCOMES = pl.Schema(
    {
        **dict.fromkeys(("cluster", "tier", "rank", "start_year", "finish_year"), pl.Int64),
        **dict.fromkeys(("score", "priority", "value"), pl.Float64),
        "selected": pl.Boolean,
        **dict.fromkeys(("reason", "reason_zh"), pl.String),
    }
)


@dataclass(frozen=True)
class Result:
    """Stages that were not asked for are None or empty. Their row-wise arrays follow ``register``, sorted by id."""

    inputs: Inputs
    settings: Settings
    linkages: Linkages
    layers: "Layers | None" = None
    clusterings: "dict[Mode, Clustering]" = field(default_factory=dict)
    evaluation: "Evaluation | None" = None
    portfolio: "Portfolio | None" = None
    seconds: dict[str, float] = field(default_factory=dict)

    @property
    def register(self) -> Register:
        return self.inputs.register

    @property
    def language(self) -> Language:
        return self.settings.language or self.register.language

    @property
    def clustering(self) -> "Clustering | None":
        """The clusters that order the projects, numbered as in the tables."""
        return self.evaluation.clustering if self.evaluation else self.clusterings.get(self.settings.mode)

    @cached_property
    def projects(self) -> pl.DataFrame:
        """The register in its own order, with each project's cluster, scores and decision. Null where not computed."""
        mandatory = self.linkages.mandatory.select("id", mandatory_reason="reason", mandatory_reason_zh="reason_zh")
        table = self.register.projects.join(mandatory, on="id", how="left", maintain_order="left")
        table = table.with_columns(mandatory=pl.col("mandatory_reason").is_not_null())
        if self.clustering:
            table = table.with_columns(self.clustering.projects.select("cluster", "tier", "hub", "bridge_to"))
        if self.evaluation:
            table = table.with_columns(self.evaluation.ranking)
        if self.portfolio:
            table = table.with_columns(self.portfolio.decisions)
        missing = [pl.lit(None, kind).alias(name) for name, kind in _OUTCOMES.items() if name not in table.columns]
        return table.with_columns(missing)[self.inputs.file_order.arg_sort()]

    @property
    def links(self) -> pl.DataFrame:
        return self.linkages.links

    @cached_property
    def clusters(self) -> pl.DataFrame:
        """A row for each cluster, by number: its theme, size, structure, cost and score, and what is funded."""
        from gridfolio.clusters.themes import themes

        if self.clustering is None:
            return pl.DataFrame(schema={"cluster": pl.Int64})
        bridging = pl.col("bridge_to").is_not_null()
        sums = (
            self.projects.drop_nulls("cluster")
            .sort("tier", "rank", "id")
            .group_by("cluster")
            .agg(
                cost=pl.when(pl.col("cost").count() > 0).then(pl.col("cost").sum()),
                lead=pl.col("id").first(),
                lead_name=pl.col("name").first(),
                hubs=pl.col("id").filter("hub"),
                bridge=pl.col("id").filter(bridging).first(),
                bridge_to=pl.col("bridge_to").filter(bridging).first(),
                **({"funded": pl.col("selected").sum(), "spend": pl.col("spend").sum()} if self.portfolio else {}),
            )
        )
        cluster, glossary = self.clustering.projects["cluster"], self.inputs.glossary.terms
        table = self.clustering.clusters.join(sums, on="cluster", maintain_order="left")
        table = table.insert_column(1, themes(self.register.projects, cluster, self.inputs.terms, glossary))
        if self.evaluation:
            scorecard = self.evaluation.of_clusters
            table = table.with_columns(scorecard.values, score=scorecard.scores())
        return table

    @property
    def standalone_share(self) -> float | None:
        """The share of projects that belong to no cluster."""
        return (
            self.clustering.projects["cluster"].null_count() / len(self.register.projects) if self.clustering else None
        )

    @property
    def notes(self) -> tuple[Problem, ...]:
        """What needs attention in the result. The register's own problems are in ``register.problems``."""
        notes = [*(self.portfolio.notes if self.portfolio else ()), *self.linkages.problems]
        if self.evaluation:
            card = self.evaluation.of_projects
            used, known = sum(weight > 0 for weight in card.weights.values()), len(card.indicators)
            message = Text(
                f"The ranking rests on {used} of {known} project indicators. The others have no data or no weight.",
                f"排序依据 {known} 项项目指标中的 {used} 项，其余指标缺少数据或权重为零。",
            )
            notes += [Problem(message, "note" if used else "warning"), *self.evaluation.notes]
        return tuple(sorted(notes, key=lambda note: ("error", "warning", "note").index(note.severity)))

    def tables(self) -> dict[str, pl.DataFrame]:
        """The tables for scripts, by file name, in English."""
        taken = self.projects.columns
        own = {name: plain for name in taken if (plain := name.removeprefix(EXTRA)) not in taken}
        tables = {"projects": self.projects, "links": self.links}
        if self.clustering:
            tables["clusters"] = self.clusters
        if self.evaluation:
            tables["weights"] = self.evaluation.weights
        if self.portfolio:
            tables |= {"spending": self.portfolio.spending, "frontier": self.portfolio.frontier}
        for name, table in tables.items():
            tables[name] = table.drop(key for key in table.columns if key.endswith("_zh") and key not in own)
        return tables | {"projects": tables["projects"].rename(own)}

    def summary(self) -> dict[str, Any]:
        """The headline figures, settings and input hashes, as ``summary.json`` holds them."""
        clustering, portfolio, unit = self.clustering, self.portfolio, self.register.cost_unit
        cards = (
            {"project": self.evaluation.of_projects, "cluster": self.evaluation.of_clusters} if self.evaluation else {}
        )
        return {
            "format": FORMAT,
            "version": version("gridfolio"),
            "projects": len(self.register.projects),
            "total_cost": self.register.projects["cost"].sum(),
            "cost_unit": unit.label.en or None,
            "mode": self.settings.mode,
            "clusters": len(clustering.clusters) if clustering else None,
            "standalone_share": self.standalone_share,
            "exact_network": clustering.network.exact if clustering else None,
            "fusion_weight": clustering.fusion_weight if clustering else None,
            **(asdict(clustering.quality) if clustering else dict.fromkeys(("modularity", "conductance", "balance"))),
            "forests": {level: card.forest.figures() for level, card in cards.items() if card.forest},
            **{key: getattr(portfolio, key, None) for key in ("status", "basis", "budget", "value", "spend", "gap")},
            "funded": int(portfolio.decisions["selected"].sum()) if portfolio else None,
            "notes": [note.describe() for note in self.notes],
            "seconds": {stage: round(seconds, 3) for stage, seconds in self.seconds.items()},
            "settings": self.settings.model_dump(mode="json"),
            "inputs": self.inputs.hashes,
        }
