"""The budget, the limits and when the solver may stop."""

from pydantic import Field

from gridfolio.settings.section import Section


class PortfolioSettings(Section):
    budget: float | str | dict[int, float | str] | None = None
    """One amount, or an amount for each year. A bare number is in the cost column's unit; `5亿` or `3bn` is converted."""
    finish_in_horizon: bool = False
    """Fund only what finishes within the budgeted years."""
    gap: float = Field(0.001, ge=0, lt=1)
    """The solver may stop when its plan is proven within this share of the best."""
    time_limit: float = Field(60, gt=0)
    """Seconds after which the solver returns the best plan that it has."""
