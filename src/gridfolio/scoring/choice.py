"""Which indicators score a register: the built-in ones as the settings direct them, and the user's own columns."""

from dataclasses import dataclass, replace

import polars as pl
from rapidfuzz import process

from gridfolio.errors import InputError, Problem
from gridfolio.register import Register
from gridfolio.register.schema import EXTRA
from gridfolio.scoring.indicators import CLUSTER_INDICATORS, OWN, PROJECT_INDICATORS, Indicator
from gridfolio.settings.method import ScoringSettings
from gridfolio.text import Text

_OWN_WEIGHT = 0.1
_READ_FROM = {"driver": "need", "in_service": "urgency"}


@dataclass(frozen=True)
class Choice:
    for_projects: tuple[Indicator, ...]
    for_clusters: tuple[Indicator, ...]
    own_values: list[pl.Series]
    settings: ScoringSettings
    """With ``weights`` keyed by the indicators' names."""


def choose_indicators(register: Register, settings: ScoringSettings) -> Choice:
    built_in = {indicator.name for indicator in PROJECT_INDICATORS + CLUSTER_INDICATORS}
    names: dict[str, str] = {}
    own: dict[str, tuple[Indicator, pl.Series]] = {}
    problems = []
    for typed in settings.weights | settings.directions:
        try:
            name = typed.casefold() if typed.casefold() in built_in else register.column(typed).name.removeprefix(EXTRA)
            name = names[typed] = _READ_FROM.get(name, name)
            if name not in built_in:
                own[name] = Indicator(name, Text(typed, typed), *OWN, _OWN_WEIGHT), register.numbers(typed).alias(name)
        except InputError as error:
            problems.append(_unknown(typed, built_in, error.problems[0].message))
    if problems:
        raise InputError(problems)

    high = {names[typed]: direction == "high" for typed, direction in settings.directions.items()}
    for_projects, for_clusters = (
        tuple(replace(one, higher_is_better=high.get(one.name, one.higher_is_better)) for one in level)
        for level in (PROJECT_INDICATORS + tuple(indicator for indicator, _ in own.values()), CLUSTER_INDICATORS)
    )
    weights = {names[typed]: weight for typed, weight in settings.weights.items()}
    values = [values for _, values in own.values()]
    return Choice(for_projects, for_clusters, values, settings.model_copy(update={"weights": weights}))


def _unknown(typed: str, built_in: set[str], cause: Text) -> Problem:
    nearest = process.extract(typed, sorted(built_in), limit=1)[0][0]
    return Problem(
        Text(
            f"'{typed}' cannot be an indicator. {cause.en} The nearest built-in indicator is '{nearest}'.",
            f"“{typed}”不能用作指标。{cause.zh}最接近的内置指标是“{nearest}”。",
        )
    )
