"""Putting chosen values into a register's blank cells, and keeping a record of each."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any, Literal

from gridfolio.documents.choosing import Choice, Evidence
from gridfolio.documents.facts.figures import last_digit
from gridfolio.documents.findings import DIMENSIONS, Figure
from gridfolio.documents.output.register_copy import RegisterCopy, Slot
from gridfolio.register import CostUnit, Register
from gridfolio.register.notation.money import parse_amount
from gridfolio.register.notation.spelling import plain
from gridfolio.text import Language

Outcome = Literal["filled", "agrees", "typed_differs", "in_doubt", "outweighed", "no_unit", "merged"]
CONFLICTS: tuple[Outcome, ...] = ("typed_differs", "in_doubt", "outweighed", "no_unit", "merged")

_ORDER = ("category", "place", *DIMENSIONS, "strategy_terms")
_MOST_ROUNDING = 0.005


@dataclass(frozen=True, slots=True)
class Entry:
    """One value from a document, and what became of it."""

    project: str
    field: str
    value: float | str
    """In the register's unit, or as text with its own where it cannot be converted."""
    file: str
    page: str
    phrase: str
    outcome: Outcome
    typed: str = ""


@dataclass(frozen=True)
class Filler:
    copy: RegisterCopy
    register: Register | None
    unit: CostUnit
    language: Language

    def fill(self, names: list[str], choices: dict[int, dict[str, Choice]]) -> list[Entry]:
        """Field by field, so that new columns always come in the same order."""
        entries: dict[int, list[Entry]] = {at: [] for at in sorted(choices)}
        for field in ("name", *_ORDER):
            for at, found in entries.items():
                if field in choices[at]:
                    found += self._entries(at, names[at], field, choices[at][field])
        priced = [at for at, found in entries.items() if any(self._is_new_money(entry) for entry in found)]
        for sheet in {self.copy.rows[at][0] for at in priced}:
            sheet.state_unit(self.unit, self.language)
        return [entry for found in entries.values() for entry in found]

    @staticmethod
    def _is_new_money(entry: Entry) -> bool:
        return entry.outcome == "filled" and DIMENSIONS.get(entry.field) == "money"

    def _entries(self, at: int, project: str, field: str, choice: Choice) -> Iterator[Entry]:
        def entry(one: Evidence, outcome: Outcome, typed: str = "") -> Entry:
            value = self._value(one)
            shown = (
                CostUnit(one.figure.currency, 1).format(one.figure.amount)[self.language] if value is None else value
            )
            return Entry(project, field, shown, one.file, one.finding.page, one.finding.phrase, outcome, typed)

        values = [value for one in choice.chosen if (value := self._value(one)) is not None]
        sheet, row = self.copy.rows[at]
        if field == "name":
            yield entry(choice.chosen[0], "agrees" if self.register else "filled")
        elif not values:
            yield from (entry(one, "no_unit") for one in choice.chosen)
        elif (slot := sheet.slot(row, field, self.unit, self.language)) is None:
            yield from (entry(one, "merged") for one in choice.chosen)
        elif slot.typed:
            for one, value in zip(choice.chosen, values, strict=True):
                yield entry(one, "agrees" if self._agrees(at, field, slot, one, value) else "typed_differs", slot.typed)
        else:
            slot.fill(values[0] if len(values) == 1 else "; ".join(map(str, values)))
            yield from (entry(one, "filled") for one in choice.chosen)
        yield from (entry(one, "outweighed" if choice.chosen else "in_doubt") for one in choice.rivals)

    def _value(self, one: Evidence) -> float | str | None:
        value = one.finding.value
        if not isinstance(value, Figure):
            return value
        if DIMENSIONS[one.finding.field] != "money":
            return float(f"{value.amount:.12g}")
        own = CostUnit(value.currency, 1)
        return self.unit.converted(value.amount, own) if self.unit.scale and not self.unit.clashes_with(own) else None

    def _agrees(self, at: int, field: str, slot: Slot, one: Evidence, value: float | str) -> bool:
        if isinstance(value, str):
            return plain(value) in plain(slot.typed) or "" != plain(slot.typed) in plain(value)
        typed = self._typed_number(at, field, slot)
        rounding = one.figure.margin / one.figure.amount + min(last_digit(slot.typed), _MOST_ROUNDING)
        return typed is not None and math.isclose(typed, value, rel_tol=rounding + 1e-9)

    def _typed_number(self, at: int, field: str, slot: Slot) -> float | None:
        if self.register and field in self.register.projects.columns:
            number: Any = self.register.projects[at, field]
            return None if number is None else float(number)
        try:
            amount, unit = parse_amount(slot.typed, ".")
        except ValueError:
            return None
        return self.unit.converted(amount, unit) if unit.scale else amount * slot.factor


def money_unit(register: Register | None, choices: dict[int, dict[str, Choice]]) -> CostUnit:
    """The register's unit. Where it states none: the one that its costs are evidently in, else the customary one."""
    stated = register.cost_unit if register else CostUnit()
    money = [
        one.figure
        for found in choices.values()
        for field, choice in found.items()
        if DIMENSIONS.get(field) == "money"
        for one in choice.chosen
    ]
    currencies = Counter(sorted(figure.currency for figure in money if figure.currency))
    currency = stated.currency or (currencies.most_common(1)[0][0] if currencies else "")
    if stated.scale or not money:
        return CostUnit(currency, stated.scale)
    typed = {at: cost for at, cost in enumerate(register.projects["cost"] if register else ()) if cost}
    if not typed:
        return CostUnit(currency, 1e4 if currency == "CNY" else 1e6)
    found = {
        at: one.figure.amount for at, fields in choices.items() if "cost" in fields for one in fields["cost"].chosen
    }
    ratios = [found[at] / typed[at] for at in found.keys() & typed.keys()]
    # Chinese units are 10,000 times apart, which is more than the typical projects of one company differ.
    if not ratios and found and currency == "CNY":
        ratios = [median(found.values()) / median(typed.values())]
    scales = (1, 1e4, 1e8) if currency == "CNY" else (1, 1e3, 1e6, 1e9)
    leeway = 30 if currency == "CNY" else 5
    return next(
        (CostUnit(currency, scale) for scale in scales if ratios and scale / leeway < median(ratios) < scale * leeway),
        stated,
    )
