"""Costs, indicators and history for drafted projects."""

from dataclasses import fields

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gridfolio.madeup.drafting import FIRST_YEAR, Draft
from gridfolio.madeup.vocabulary import WORKS, Vocabulary

_WITH_HISTORY = 0.34
_URGENT_DRIVERS = ("safety", "baseline", "overload")


def fill_in(drafts: list[Draft], vocabulary: Vocabulary, random: np.random.Generator) -> pl.DataFrame:
    """The register's table. Past decisions favoured low costs, low maintenance and pressing need."""
    count = len(drafts)
    draft = pl.DataFrame(
        {field.name: [getattr(row, field.name) for row in drafts] for field in fields(Draft)}, strict=False
    )
    works = [WORKS[row.work] for row in drafts]
    scheme = draft["scheme"].to_numpy()

    def by_scheme() -> NDArray[np.float64]:
        return np.asarray(random.standard_normal(count)[scheme])

    def chance(share: float) -> NDArray[np.bool_]:
        return random.random(count) < share

    def around(middle: float, spread: float) -> NDArray[np.float64]:
        return random.lognormal(np.log(middle), spread, count)

    def stated(values: NDArray[np.generic], where: NDArray[np.bool_]) -> pl.Series:
        return pl.Series(values).scatter(np.flatnonzero(~where), None)

    def money(amounts: NDArray[np.float64]) -> NDArray[np.float64]:
        return (amounts * vocabulary.cost_scale).round(vocabulary.cost_decimals)

    overrun, upkeep = by_scheme(), by_scheme()
    standard = draft["standard_cost"].to_numpy()
    cost = standard * np.exp(np.clip(0.11 * overrun + 0.02 * random.standard_normal(count), -0.25, 0.25))
    equipment = cost * np.minimum(around(1, 0.12) * [work.equipment for work in works], 0.9)
    category = np.array([work.category for work in works])
    innovative = chance(0.14) | (category == "digital") & chance(0.3)
    in_grid = category != "digital"

    merit = -1.2 * overrun - 0.9 * upkeep + 0.8 * draft["driver"].is_in(_URGENT_DRIVERS).to_numpy() + 0.6 * by_scheme()
    decided = chance(_WITH_HISTORY)[scheme] & ~draft["open"].to_numpy()
    settled = random.random(count)[scheme]
    status = np.select(
        [~decided, (merit > 0) & (settled < 0.8), merit > 0, settled < 0.6],
        ["candidate", "built", "committed", "stalled"],
        "cancelled",
    )
    candidate, committed = status == "candidate", status == "committed"
    year = np.select(
        [status == "built", committed], [FIRST_YEAR - 1 - scheme % 4, FIRST_YEAR], draft["year"].to_numpy()
    )

    return draft.select(
        "name",
        "description",
        category=pl.Series(category).replace_strict(vocabulary.categories),
        driver=pl.col("driver").replace_strict(vocabulary.drivers),
        voltage_kv=pl.col("voltage_kv").cast(pl.Float64),
        cost=money(cost),
        status=pl.Series(status),
        mandatory=stated(np.full(count, True), candidate & ~draft["open"].to_numpy() & chance(0.012)),
        ready=stated(chance(0.88)[scheme] | (year == FIRST_YEAR), candidate),
        spent_to_date=stated(money(cost * random.uniform(0.3, 0.8, count)), committed),
        region="region",
        place="place",
        owner="owner",
        from_station=pl.col("from_station").cast(pl.String),
        to_station=pl.col("to_station").cast(pl.String),
        in_service=pl.date(pl.lit(year), pl.lit(np.array([6, 12, 12, 9, 3])[scheme % 5]), 1).dt.month_end(),
        duration_years=np.where(year == FIRST_YEAR, 1, [work.years for work in works]),
        parent=pl.col("parent").cast(pl.String),
        requires=pl.col("requires").cast(pl.String),
        capacity_mva=pl.col("capacity_mva").cast(pl.Float64),
        length_km=pl.col("length_km").cast(pl.Float64),
        added_supply_mwh=stated((standard * around(9, 0.45)).round(), (category == "infrastructure") & chance(0.9)),
        loss_reduction_mwh=stated((standard * around(0.09, 0.6)).round(1), in_grid & chance(0.7)),
        equipment_cost=stated(money(equipment), chance(0.88)),
        reference_cost=stated(money(standard), chance(0.92)),
        innovative_equipment=innovative,
        innovative_equipment_cost=stated(money(equipment * random.uniform(0.1, 0.5, count)), innovative),
        equipment_funding=stated(money(equipment * random.uniform(0.05, 0.3, count)), innovative & chance(0.8)),
        equipment_papers=stated(random.poisson(3, count).astype(float), innovative & chance(0.7)),
        equipment_patents=stated(random.poisson(1.5, count).astype(float), innovative & chance(0.7)),
        strategic=stated(chance(0.3)[scheme], chance(0.85)),
        in_strategic_plan=stated(chance(0.45)[scheme], chance(0.9)),
        maintenance_rate=stated((0.025 * np.exp(0.3 * upkeep) * around(1, 0.05)).round(4), chance(0.9)),
    )
