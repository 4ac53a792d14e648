"""The value of each indicator, for projects and for clusters."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy import sparse

from gridfolio.neighbours.groups import Floats
from gridfolio.register import Glossary
from gridfolio.scoring.need import needs
from gridfolio.settings.method import ScoringSettings

CLOSED = pl.col("status").is_in(["built", "cancelled"])
_FEWEST_PEERS = 5


def measure_projects(projects: pl.DataFrame, terms: sparse.csr_array, settings: ScoringSettings) -> pl.DataFrame:
    """A column for each project indicator, null where the register does not say."""
    cost = pl.when(pl.col("cost") > 0).then("cost")
    equipment_share = _ratio("equipment_cost", cost)
    cost_variance = _ratio(cost, "reference_cost")
    if settings.cost_against_peers:
        cost_variance = cost_variance.fill_null(_against_peers(cost))
    values = projects.with_columns(category=pl.col("category").str.to_lowercase()).select(
        "innovative_equipment",
        "equipment_funding",
        "equipment_papers",
        "equipment_patents",
        "in_strategic_plan",
        "maintenance_rate",
        supply_gain=_ratio("added_supply_mwh", cost),
        loss_cut=_ratio("loss_reduction_mwh", cost),
        benefit_variance=_against_peers(_ratio("benefit", cost)),
        cost_per_capacity=_against_peers(_ratio(cost, "capacity_mva")),
        cost_per_length=_against_peers(_ratio(cost, "length_km")),
        equipment_cost_gap=(equipment_share - _peer_median(equipment_share)).abs(),
        cost_variance=cost_variance,
        innovative_share=_ratio("innovative_equipment_cost", "equipment_cost"),
        strategic=pl.col("strategic").fill_null(pl.lit(pl.Series(terms.sum(axis=1) > 0))),
    )
    if settings.need_and_urgency:
        # The dates of finished and cancelled work would crowd the candidates into the late percentiles.
        urgency = projects.select(pl.when(~CLOSED).then(pl.col("in_service").dt.epoch("d"))).to_series()
        values = values.with_columns(need=needs(projects, settings.need), urgency=urgency)
    return values.cast(pl.Float64)


def _ratio(top: str | pl.Expr, bottom: str | pl.Expr) -> pl.Expr:
    top, bottom = (pl.col(side) if isinstance(side, str) else side for side in (top, bottom))
    return pl.when(bottom > 0).then(top / bottom)


def _against_peers(value: pl.Expr) -> pl.Expr:
    """The excess over the peers' median, as a share of it."""
    median = _peer_median(value)
    return _ratio(value - median, median.abs())


def _peer_median(value: pl.Expr) -> pl.Expr:
    """Peers share category and voltage. Where too few have a value, the group widens."""
    medians = [
        pl.when(value.count().over(keys) >= _FEWEST_PEERS).then(value.median().over(keys))
        for keys in (["category", "voltage_kv"], ["category"])
    ]
    return pl.coalesce(*medians, value.median())


def measure_clusters(
    projects: pl.DataFrame, terms: sparse.csr_array, glossary: Glossary, settings: ScoringSettings
) -> pl.DataFrame:
    """A column for each cluster indicator and a row for each cluster. ``projects`` has ``cluster`` and ``score``."""
    target = projects["cost"].sum() if settings.reserve_target == "register" else settings.reserve_target
    size = (
        {"mean_score": pl.col("score").mean()}
        if target is None
        else {"reserve_fulfilment": _ratio(_total("cost"), pl.lit(target))}
    )
    values = (
        projects.with_columns(
            regional_supply=_regional("added_supply_mwh", settings.regional_supply_mwh),
            regional_loss=_regional("loss_reduction_mwh", settings.regional_loss_mwh),
        )
        .drop_nulls("cluster")
        .group_by("cluster")
        .agg(
            supply_contribution=_ratio(_total("added_supply_mwh"), _over_its_regions("regional_supply")),
            loss_contribution=_ratio(_total("loss_reduction_mwh"), _over_its_regions("regional_loss")),
            **size,
        )
        .sort("cluster")
        .drop("cluster")
    )
    cluster = projects["cluster"].fill_null(0).to_numpy()
    members = sparse.csr_array((np.ones(len(cluster)), (cluster, np.arange(len(cluster)))))
    covered = (members @ terms)[1:].sign()
    return values.with_columns(
        strategy_rate=_share(covered, np.array(glossary.weights, float)),
        key_task_rate=_share(covered, np.array(glossary.key_tasks, float)),
    )


def _total(column: str) -> pl.Expr:
    return pl.when(pl.col(column).count() > 0).then(pl.col(column).sum())


def _regional(column: str, given: Mapping[str, float]) -> pl.Expr:
    own = pl.col(column).sum().over("region")
    return pl.col("region").replace_strict(given, default=own, return_dtype=pl.Float64) if given else own


def _over_its_regions(column: str) -> pl.Expr:
    return pl.col(column).filter(pl.col("region").is_first_distinct()).sum()


def _share(covered: sparse.csr_array, weights: Floats) -> Floats:
    return np.asarray(covered @ weights / (weights.sum() or 1))
