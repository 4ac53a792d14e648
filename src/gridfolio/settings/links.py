"""How linkages and mandatory projects are found."""

from typing import Literal

from pydantic import Field

from gridfolio.settings.section import Section

MandatoryClass = Literal["delivery", "railway", "uhv", "collection"]


class LinkSettings(Section):
    infer: bool = True
    """Infer links and mandatory classes. When false, only what the user declared counts."""
    apply_from: float = Field(0.75, gt=0.5, le=1)
    """An inferred link binds the plan from this probability. At 1 none does, and all wait for review."""
    suggest_from: float = Field(0.3, ge=0.02, le=1)
    """An inferred link is offered for review from this probability."""
    mandatory_classes: tuple[MandatoryClass, ...] = ("delivery", "railway", "uhv", "collection")
    """The classes that must be funded: power delivery, railway supply, UHV support and new-energy collection."""
    mandatory_from_kv: float = Field(110, ge=0)
    """The lowest voltage at which those classes are mandatory."""
    safety_drivers: tuple[str, ...] = ("safety critical", "重大安全隐患", "重大隐患")
    """A project whose driver holds one of these phrases is mandatory at any voltage."""
