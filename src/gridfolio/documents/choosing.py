"""One value for each field of a project, from all that its documents say."""

from collections import defaultdict
from dataclasses import dataclass, replace

from gridfolio.documents.findings import DIMENSIONS, TOTALS, Figure, Finding, Stage, Standing, added_up

_MOST_INTEREST = 1.5
"""Dynamic investment is a few percent above static. This is far more than any escalation."""


@dataclass(frozen=True, slots=True)
class Evidence:
    file: str
    stage: Stage
    finding: Finding

    @property
    def authority(self) -> tuple[int, bool]:
        """A review beats a study, and a figure marked as reviewed beats the others of its document."""
        return max(self.stage, self.finding.reviewed), self.finding.reviewed

    @property
    def figure(self) -> Figure:
        assert isinstance(self.finding.value, Figure)
        return self.finding.value


@dataclass(frozen=True, slots=True)
class Choice:
    chosen: tuple[Evidence, ...]
    """One, but for glossary terms, and none where the documents leave the value in doubt."""
    rivals: tuple[Evidence, ...] = ()
    """Those that disagree and were not simply replaced by a review."""


def choose(evidence: list[Evidence], static_cost: bool = False) -> dict[str, Choice]:
    """The cost is the dynamic investment, else a plain total, else the static one, unless ``static_cost``."""
    is_reviewed = any(one.authority > (Stage.STUDY, False) for one in evidence)
    by_field: dict[str, list[Evidence]] = defaultdict(list)
    for one in evidence:
        standing, is_money = one.finding.standing, DIMENSIONS.get(one.finding.field) == "money"
        if not (is_reviewed and standing == Standing.SUBMITTED) and not (is_money and standing == Standing.PART):
            by_field[one.finding.field].append(one)
    choices = {field: _figure(found) if field in DIMENSIONS else _text(found) for field, found in by_field.items()}
    _drop_the_impossible(choices)
    order = ("static_investment",) if static_cost else TOTALS
    costs = [choices[field] for field in order if field in choices]
    choices.pop("cost", None)
    if costs:
        # A review's plain total replaces a study's dynamic investment.
        cost = max(costs, key=lambda choice: (choice.chosen or choice.rivals)[0].authority[0])
        is_listed = any(cost is choice for choice in choices.values())
        choices["cost"] = replace(cost, rivals=()) if is_listed else cost
    return choices


def _figure(found: list[Evidence]) -> Choice:
    def rank(one: Evidence) -> tuple[object, ...]:
        return one.finding.standing > Standing.PART, one.authority, one.finding.standing

    top = max(map(rank, found))
    best = sorted((one for one in found if rank(one) == top), key=lambda one: one.figure.margin)
    distinct = _distinct(best)
    if len(distinct) > 1:
        # A study often repeats, under each work's heading, the words that it used for the whole.
        largest, *others = sorted(distinct, key=lambda one: -one.figure.amount)
        if not largest.figure.agrees(added_up([one.figure for one in others])):
            return Choice((), tuple(distinct))
        best = [largest]
    peers = [one for one in found if one.authority == best[0].authority]
    exact = min((one for one in best + peers if one.figure.agrees(best[0].figure)), key=lambda one: one.figure.margin)
    rivals = [one for one in peers if one.finding.standing >= Standing.OWN and not one.figure.agrees(exact.figure)]
    return Choice((exact,), tuple(_distinct(rivals)) if len(distinct) == 1 else ())


def _distinct(found: list[Evidence]) -> list[Evidence]:
    """The first few that disagree, which are enough to show the doubt."""
    distinct: list[Evidence] = []
    for one in found:
        if len(distinct) < 30 and not any(one.figure.agrees(other.figure) for other in distinct):
            distinct.append(one)
    return distinct


def _text(found: list[Evidence]) -> Choice:
    if found[0].finding.field == "strategy_terms":
        return Choice(tuple({one.finding.value: one for one in reversed(found)}.values())[::-1])
    return Choice((max(found, key=lambda one: (one.finding.standing, one.stage, len(str(one.finding.value)))),))


def _drop_the_impossible(choices: dict[str, Choice]) -> None:
    """Static and dynamic investment that cannot be one project's mean that one of them was misread."""
    pair = [
        one for field in ("static_investment", "dynamic_investment") for one in choices.get(field, Choice(())).chosen
    ]
    if len(pair) < 2:
        return
    static, dynamic = pair
    ratio = dynamic.figure.amount / static.figure.amount
    if not (1 <= ratio <= _MOST_INTEREST or static.figure.agrees(dynamic.figure)):
        for one in pair:
            if one.authority <= min(static.authority, dynamic.authority):
                choices[one.finding.field] = Choice((), (one,))
