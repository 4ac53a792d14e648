"""What each project would cost and earn, and how long it takes. Every array has one entry for each project."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from gridfolio.errors import InputError
from gridfolio.portfolio.solver.program import Floats, Ints, Mask
from gridfolio.settings.portfolio import PortfolioSettings
from gridfolio.text import Text

LONGEST_DURATION = 100
FIELDS = (
    *("id", "name", "driver", "category", "parent", "status", "cost", "benefit", "spent_to_date", "percent_complete"),
    *("duration_years", "spending_profile", "in_service", "deadline", "ready"),
)


@dataclass(frozen=True)
class Candidates:
    table: pl.DataFrame
    """The register's ``FIELDS`` with ``index``, ``rank``, ``cluster``, ``part_of`` and ``spent_before``."""
    basis: Literal["benefit", "priority"]
    built: Mask
    cancelled: Mask
    committed: Mask
    cost: Floats
    """What remains to be paid. NaN for the built, the cancelled and those with no cost."""
    benefit: Floats
    priority: Floats
    duration: Ints
    shares: Floats
    """The share of its cost that a project spends in each year of work."""
    need_year: Floats
    deadline: Floats

    def __len__(self) -> int:
        return len(self.cost)

    @cached_property
    def fundable(self) -> Mask:
        return ~np.isnan(self.cost)

    @cached_property
    def value(self) -> Floats:
        """Before timing. NaN where there is none."""
        return np.where(self.fundable, self.benefit, np.nan) if self.basis == "benefit" else self.priority * self.cost

    @cached_property
    def shares_after(self) -> Floats:
        """The share of its cost that a project has spent after 0, 1, 2... years of work."""
        spent = np.pad(self.shares.cumsum(axis=1), ((0, 0), (1, 0)))
        return np.where(np.arange(spent.shape[1]) >= self.duration[:, None], 1.0, spent)

    @cached_property
    def ids(self) -> list[str]:
        return self.table["id"].to_list()

    @cached_property
    def names(self) -> list[str]:
        """How prose refers to each project: by name, with its id where the name is shared."""
        name = pl.col("name").str.replace_all(r"\s+", " ")
        name = pl.when(name.str.len_chars() > 80).then(name.str.head(79) + "…").otherwise(name)
        label = pl.when(name.is_duplicated()).then(name + " [" + pl.col("id") + "]").otherwise(name)
        return self.table.select(label).to_series().to_list()

    def indices(self, column: str) -> pl.Expr:
        """A column of ids as positions."""
        return pl.col(column).replace_strict(self.table["id"], self.table["index"], return_dtype=pl.Int64)


def candidates_of(
    projects: pl.DataFrame, ranking: pl.DataFrame, parts: pl.DataFrame, settings: PortfolioSettings
) -> Candidates:
    table = projects.select(FIELDS).with_columns(index=pl.int_range(pl.len()))
    table = table.join(ranking.select("id", "priority", "rank", "cluster"), on="id", how="left", maintain_order="left")
    parents = parts.unique("id", keep="first").select("id", part_of="parent")
    table = table.join(parents, on="id", how="left", maintain_order="left")
    table = table.with_columns(pl.col("part_of").replace_strict(table["id"], table["index"], return_dtype=pl.Int64))
    parent = table["part_of"].fill_null(-1).to_numpy()

    def has_status(status: str) -> Mask:
        return (table["status"] == status).to_numpy()

    built = has_status("built") | (_under(parent, has_status("built")) & ~has_status("cancelled"))
    cancelled = ~built & (has_status("cancelled") | _under(parent, has_status("cancelled")))
    committed = has_status("committed") & ~built & ~cancelled
    whole = _counted_once(table["cost"].to_numpy(), parent, ~built & ~cancelled)
    whole[whole < 0] = np.nan
    stated, complete = table["spent_to_date"].to_numpy(), table["percent_complete"].fill_null(0).to_numpy()
    spent = np.where(committed, np.clip(np.where(np.isnan(stated), whole * complete / 100, stated), 0, whole), 0)
    cost = np.where(np.isnan(whole), np.nan, _difference(whole, spent))
    benefit = _counted_once(table["benefit"].to_numpy(), parent, ~np.isnan(cost))
    one_period = np.ones(len(table), np.int64), np.ones((len(table), 1))
    duration, shares = _work(table) if isinstance(settings.budget, dict) else one_period
    return Candidates(
        table.with_columns(spent_before=pl.Series(spent).fill_nan(0)),
        _basis(benefit[~np.isnan(cost)], settings),
        built,
        cancelled,
        committed,
        cost,
        benefit,
        table["priority"].fill_null(0).cast(pl.Float64).to_numpy(),
        duration,
        shares,
        *(table[date].dt.year().cast(pl.Float64).to_numpy() for date in ("in_service", "deadline")),
    )


def _difference(whole: Floats, spent: Floats) -> Floats:
    """Rounded to the digits that the operands have, so that 1000.1 less 1000 fits a budget of 0.1."""
    unit = 10.0 ** np.clip(14 - np.ceil(np.log10(np.where(whole > 0, whole, 1))), 0, 22)
    return np.where(spent > 0, np.round((whole - spent) * unit) / unit, whole)


def _under(parent: Ints, marked: Mask) -> Mask:
    """The projects that have a marked ancestor."""
    found = np.zeros(len(parent), bool)
    while True:
        more = (parent >= 0) & (marked | found)[parent]
        if (more == found).all():
            return found
        found = more


def _counted_once(amounts: Floats, parent: Ints, live: Mask) -> Floats:
    """A family's amount stands on its topmost row that states one. Rows above and below that carry 0."""
    amounts = np.where(live, amounts, np.nan)
    covered = _under(parent, np.nan_to_num(amounts) != 0)
    heads = np.isin(np.arange(len(parent)), parent[live])
    stated = ~np.isnan(amounts)
    while True:
        more = stated | (heads & np.isin(np.arange(len(parent)), parent[stated]))
        if (more == stated).all():
            return np.where(live & (covered | (stated & np.isnan(amounts))), 0.0, amounts)
        stated = more


def _basis(benefits: Floats, settings: PortfolioSettings) -> Literal["benefit", "priority"]:
    stated = np.count_nonzero(~np.isnan(benefits))
    if settings.value == "benefit" and not stated:
        raise InputError(
            Text(
                "Setting 'portfolio.value' is 'benefit', but no candidate states a benefit. Add them, or remove it.",
                "设置“portfolio.value”为“benefit”，但候选项目均未填写效益。请补填效益，或删除该设置。",
            )
        )
    if settings.value != "auto":
        return settings.value
    return "benefit" if 2 * stated >= len(benefits) and np.nan_to_num(benefits).any() else "priority"


def _work(table: pl.DataFrame) -> tuple[Ints, Floats]:
    profile = table["spending_profile"]
    stated = profile.list.len().fill_null(0).to_numpy().astype(np.int64)
    duration = np.where(stated > 0, stated, table["duration_years"].fill_null(1).to_numpy()).clip(1, LONGEST_DURATION)
    years = np.arange(duration.max(initial=1))
    shares = (years < duration[:, None]) / duration[:, None]
    for year in years[: stated.max(initial=0)]:
        shares[stated > 0, year] = profile.list.get(int(year), null_on_oob=True).fill_null(0).to_numpy()[stated > 0]
    return duration, shares
