"""Scores, priorities and the cluster-first layout (CNMI-PGPC section 3.4 and Table 5)."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from gridfolio.clusters import Clustering
from gridfolio.errors import Problem
from gridfolio.neighbours.groups import Floats, Integers
from gridfolio.register import Glossary, Register
from gridfolio.scoring.choice import choose_indicators
from gridfolio.scoring.measures import CLOSED, measure_clusters, measure_projects
from gridfolio.scoring.need import need_policy
from gridfolio.scoring.weights import Scorecard, weigh
from gridfolio.settings.method import ScoringSettings
from gridfolio.text import Text

_WENT_AHEAD = pl.col("status").is_in(["built", "committed"])


@dataclass(frozen=True)
class Evaluation:
    clustering: Clustering
    """With its clusters numbered by score."""
    of_projects: Scorecard
    """Its rows are the register's."""
    of_clusters: Scorecard
    """Its rows are the clusters, by number."""
    ranking: pl.DataFrame
    """A row for each project: ``id``, ``cluster``, ``score``, ``priority``, ``rank`` and ``layout``, its place in the
    cluster-first order. The built and the cancelled rank last."""
    need_policy: pl.DataFrame
    cluster_share: float

    @property
    def notes(self) -> tuple[Problem, ...]:
        return self.of_projects.notes + self.of_clusters.notes

    @property
    def weights(self) -> pl.DataFrame:
        """A row for each indicator. One that the register cannot supply has weight 0 and the source ``absent``."""
        return pl.DataFrame(
            [
                {
                    "level": level,
                    "indicator": indicator.name,
                    **{
                        key + suffix: getattr(indicator, key)[language]
                        for key in ("label", "dimension", "metric")
                        for suffix, language in (("", "en"), ("_zh", "zh"))
                    },
                    "better": "high" if indicator.higher_is_better else "low",
                    "weight": card.weights.get(indicator.name, 0.0),
                    "source": card.sources.get(indicator.name, "absent"),
                    "default_weight": indicator.weight,
                    "importance": card.forest.importances.get(indicator.name) if card.forest else None,
                    "coverage": card.values[indicator.name].count() / max(len(card.values), 1),
                }
                for level, card in (("project", self.of_projects), ("cluster", self.of_clusters))
                for indicator in card.indicators
            ],
            schema_overrides={"importance": pl.Float64},
        )

    def reweighed(self, random: np.random.Generator, spread: float) -> pl.DataFrame:
        """``id`` and ``priority`` with each project and cluster weight varied by up to ``spread`` either way."""
        scores, cluster_scores = (
            card.scores(random.uniform(1 - spread, 1 + spread, len(card.weights)))
            for card in (self.of_projects, self.of_clusters)
        )
        cluster = self.ranking["cluster"].fill_null(0).to_numpy()
        return self.ranking.select("id", priority=_priorities(scores, cluster_scores, cluster, self.cluster_share))


def evaluate(
    register: Register, terms: sparse.csr_array, glossary: Glossary, clustering: Clustering, settings: ScoringSettings
) -> Evaluation:
    """Score the projects, then their clusters, and rank by both."""
    choice = choose_indicators(register, settings)
    projects = register.projects
    values = measure_projects(projects, terms, settings).with_columns(choice.own_values)
    outcomes = projects.select(pl.when(pl.col("status") != "candidate").then(_WENT_AHEAD)).to_series()
    of_projects = weigh(choice.for_projects, values, outcomes, Text("Project", "项目"), choice.settings)

    projects = projects.with_columns(cluster=clustering.projects["cluster"], score=of_projects.scores())
    values = measure_clusters(projects, terms, glossary, settings)
    of_clusters = weigh(choice.for_clusters, values, _outcomes(projects), Text("Cluster", "项目群"), choice.settings)

    order = np.argsort(-of_clusters.scores(), kind="stable")
    clustering, of_clusters = clustering.reordered(order), of_clusters.reordered(order)
    ranking = _ranking(projects, clustering, of_clusters.scores(), settings.cluster_share)
    policy = need_policy(settings.need)
    return Evaluation(clustering, of_projects, of_clusters, ranking, policy, settings.cluster_share)


def _outcomes(projects: pl.DataFrame) -> pl.Series:
    """A cluster is negative if it holds a stalled project, and otherwise positive if any project went ahead."""
    outcome = pl.when((pl.col("status") == "stalled").any()).then(False).when(_WENT_AHEAD.any()).then(True)
    return projects.drop_nulls("cluster").group_by("cluster").agg(outcome=outcome).sort("cluster")["outcome"]


def _priorities(scores: Floats, cluster_scores: Floats, cluster: Integers, cluster_share: float) -> Floats:
    """A standalone project, of cluster 0, has its own score."""
    surroundings = np.where(cluster > 0, np.append(0, cluster_scores)[cluster], scores)
    return ((1 - cluster_share) * scores + cluster_share * surroundings).round(12)


def _ranking(projects: pl.DataFrame, clustering: Clustering, cluster_scores: Floats, share: float) -> pl.DataFrame:
    cluster = clustering.projects["cluster"]
    priority = _priorities(projects["score"].to_numpy(), cluster_scores, cluster.fill_null(0).to_numpy(), share)

    def place(*keys: str | pl.Expr) -> pl.Expr:
        return pl.arg_sort_by(*keys, "tier", "id", nulls_last=True).arg_sort().cast(pl.Int64) + 1

    return projects.with_columns(cluster, clustering.projects["tier"], priority=priority).select(
        "id",
        "cluster",
        "score",
        "priority",
        rank=place(CLOSED, -pl.col("priority"), "cluster"),
        layout=place("cluster", -pl.col("score")),
    )
