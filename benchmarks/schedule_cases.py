"""Made-up five-year schedules with links and a yearly limit on crews, and the plain HiGHS model of each."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from gridfolio.links import Linkages, declared_linkages
from gridfolio.register import Register, read_register
from gridfolio.settings.portfolio import PortfolioSettings

YEARS = range(2027, 2032)


@dataclass(frozen=True)
class Schedule:
    register: Register
    ranking: pl.DataFrame
    linkages: Linkages
    settings: PortfolioSettings


def made_up_schedule(projects: int, seed: int, *, yearly: bool = True) -> Schedule:
    """Log-normal costs, half of which the budgets cover. Value is priority times cost, the hard, subset-sum-like case.

    A third of the projects link to one of the ten before them. One in 25 of the unlinked ones is mandatory.
    """
    random = np.random.default_rng(seed)
    ids = np.array([f"P{number:06}" for number in range(projects)])
    cost = np.round(random.lognormal(7, 1.3, projects), 1)
    crews = np.ceil(cost**0.6 * random.lognormal(-2, 0.5, projects))
    target = np.flatnonzero(random.random(projects) < 1 / 3)
    target = target[target >= 10]
    source = target - random.integers(1, 11, len(target))
    kind = random.choice(["coexists", "precedes", "excludes"], len(target), p=[0.35, 0.45, 0.2])
    links = pl.DataFrame({"source": ids[source], "target": ids[target], "kind": kind, "status": "declared"})
    table = pl.DataFrame(
        {
            "id": ids,
            "name": np.char.add("Project ", ids),
            "cost": cost,
            "duration_years": random.choice([1, 2, 3], projects, p=[0.5, 0.35, 0.15]),
            "in_service": [
                date(year, 6, 1) if year <= 2033 else None for year in random.integers(2027, 2037, projects)
            ],
            "mandatory": (random.random(projects) < 0.04) & ~np.isin(np.arange(projects), [source, target]),
            "crews": crews,
        }
    )
    register = read_register(table)
    ranking = pl.DataFrame({"id": ids, "priority": random.beta(4, 4, projects)}).with_columns(
        rank=pl.col("priority").rank("ordinal", descending=True), cluster=pl.int_range(projects) // 8
    )
    budget, most_crews = float(cost.sum() * 0.5), float(crews.sum() * 0.42)
    settings = PortfolioSettings(
        budget={year: round(budget / 5) for year in YEARS} if yearly else round(budget),
        limits={"crews": {year: round(most_crews / 5) for year in YEARS}} if yearly else {},
    )
    return Schedule(register, ranking, declared_linkages(register, links), settings)
