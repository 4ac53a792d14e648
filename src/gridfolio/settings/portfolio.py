"""The budget, the limits, what time does to value, and when the solver may stop."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from gridfolio.settings.section import Section

Amounts = float | str | dict[int, float | str]
"""One amount in total, or one for each year."""
Label = Annotated[str, Field(coerce_numbers_to_str=True)]
"""Text that may be typed as a number, as ids and voltages are."""


class SpendingRule(Section):
    column: str
    """The column that picks the projects, such as `region` or `category`."""
    value: Label | None = None
    """Its value. With none, the rule holds for each value of the column in turn."""
    floor: Amounts | None = None
    """The least to spend on them, in total or by year: an amount, or a share of the budget such as `20%`."""
    cap: Amounts | None = None
    """The most, likewise."""

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.floor is None and self.cap is None:
            raise ValueError("give a floor, a cap or both")
        return self


class PortfolioSettings(Section):
    budget: Amounts | None = None
    """One amount, or one for each year. A bare number is in the cost column's unit; `5亿` or `3bn` is converted."""
    finish_in_horizon: bool = False
    """Fund only what finishes within the budgeted years."""
    limits: dict[str, Amounts] = {}
    """The most that funded projects may use of a numeric column, such as crews: in total, or by year."""
    spending: tuple[SpendingRule, ...] = ()
    """Floors and caps on spending by region, category or any column."""
    pin_in: tuple[Label, ...] = ()
    """Projects that must be funded, by id or name."""
    pin_out: tuple[Label, ...] = ()
    """Projects that must not be funded."""
    whole_clusters: bool = False
    """Fund a cluster whole or not at all."""
    value: Literal["auto", "benefit", "priority"] = "auto"
    """What is maximised. `auto` takes `benefit` where most candidates state one, else priority times cost."""
    late_loss: float = Field(0.2, ge=0, lt=1)
    """The share of its value that a project loses for each year after `in_service`."""
    early_loss: float = Field(0.01, ge=0, lt=1)
    """The share that it loses for each year before."""
    discount_rate: float = Field(0.06, ge=0, le=1)
    """Discounts a project with no `in_service` date, for each year after the first."""
    wait_years: int = Field(1, ge=0, le=50)
    """A target starts this many years after its source's last year. With 0 they may share a year."""
    gap: float = Field(0.001, ge=0, lt=1)
    """The solver may stop when its plan is proven within this share of the best."""
    time_limit: PositiveFloat | None = None
    """Seconds after which the solver returns its best plan. By default it stops after a fixed amount of work, so that
    every machine gives the same plan, and after two minutes at most."""
    frontier: tuple[PositiveFloat, ...] | None = Field(None, max_length=1000)
    """Multiples of the budget at which the frontier is traced. By default up to ten, fewer on a large register."""
    robustness_runs: int | None = Field(None, ge=0, le=10_000)
    """Plans made with varied costs and weights. By default up to 20, and none on a large one."""
    cost_range: float = Field(0.2, ge=0, lt=1)
    """In those plans, each cost varies by up to this share either way."""
    weight_range: float = Field(0.3, ge=0, lt=1)
    """And each indicator's weight, or each stated benefit, by up to this share."""
