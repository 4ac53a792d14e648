"""Values found in documents, each with its source and its claim to be believed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from gridfolio.register.schema import FIELDS
from gridfolio.text import Text

Dimension = Literal["money", "power", "length", "energy"]

DIMENSIONS: dict[str, Dimension] = {
    "cost": "money",
    "static_investment": "money",
    "dynamic_investment": "money",
    "equipment_cost": "money",
    "capacity_mva": "power",
    "length_km": "length",
    "added_supply_mwh": "energy",
    "loss_reduction_mwh": "energy",
}
"""The figures that are looked for. A document's ``cost`` is a total that it calls neither static nor dynamic."""
TOTALS = ("dynamic_investment", "cost", "static_investment")
"""What can serve as a project's cost, best first."""

LABELS = {name: field.label for name, field in FIELDS.items()} | {
    "name": Text("Name in the document", "文档所载名称"),
    "static_investment": Text("Static investment", "静态投资"),
    "dynamic_investment": Text("Dynamic investment", "动态投资"),
}


class Standing(IntEnum):
    """How sure it is that a value describes the whole project."""

    SUBMITTED = 0
    """As sent for review."""
    PART = 1
    """Said of one of the project's works."""
    STATED = 2
    OWN = 3
    """Said in so many words of this project."""
    TABLE = 4


class Stage(IntEnum):
    """A later stage's figures replace an earlier one's."""

    STUDY = 0
    REVIEW = 1
    APPROVAL = 2


@dataclass(frozen=True, slots=True)
class Figure:
    """An amount in its field's unit. Money is in whole units of its currency."""

    amount: float
    margin: float = 0
    """Half of its last printed digit."""
    currency: str = ""

    def agrees(self, other: "Figure") -> bool:
        same_currency = self.currency == other.currency or not (self.currency and other.currency)
        return same_currency and abs(self.amount - other.amount) <= self.margin + other.margin + 1e-9 * self.amount


def added_up(figures: Sequence[Figure]) -> Figure:
    amount, margin = math.fsum(one.amount for one in figures), sum(one.margin for one in figures)
    return Figure(amount, margin, figures[0].currency)


@dataclass(frozen=True, slots=True)
class Finding:
    field: str
    value: Figure | str
    page: str
    phrase: str
    standing: Standing = Standing.STATED
    reviewed: bool = False
    """The document marks it as the figure after review."""
    project: str | None = None
    """Whose it is, in a document on several projects."""


@dataclass(frozen=True, slots=True)
class Study:
    """All that was taken from one document."""

    title: Finding | None
    stage: Stage
    findings: tuple[Finding, ...]
    scanned: tuple[int, ...] = ()
    has_text: bool = True
