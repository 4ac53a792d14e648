"""The weight of each indicator: the user's, else what history teaches, else the default."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from gridfolio.errors import Problem
from gridfolio.neighbours.groups import Floats, Integers
from gridfolio.scoring.forest import FEWEST_OF_EACH, FEWEST_ROWS, Forest, grow_forest
from gridfolio.scoring.indicators import NEUTRAL, Indicator
from gridfolio.settings.method import ScoringSettings
from gridfolio.text import Text, listed

# A past date gives the outcome away, so urgency stays out of the forest and keeps its weight.
_NEVER_LEARNED = "urgency"


@dataclass(frozen=True)
class Scorecard:
    """The indicators of one level, projects or clusters, and their weights."""

    indicators: tuple[Indicator, ...]
    values: pl.DataFrame
    """A column for each indicator, as measured."""
    scaled: pl.DataFrame
    """From 0 to 1, for the indicators that tell some rows apart. The others drop out."""
    weights: dict[str, float]
    """For the columns of ``scaled``. They sum to 1, unless all are 0."""
    sources: dict[str, str]
    """Where each weight comes from: default, learned, held (history runs against it) or user."""
    forest: Forest | None
    notes: tuple[Problem, ...]

    def scores(self, factors: Floats | float = 1.0) -> Floats:
        """The weighted mean of each row's scaled values, with each weight multiplied by its factor."""
        weights = np.array(list(self.weights.values())) * factors
        if not weights.any():
            return np.full(len(self.values), NEUTRAL)
        return np.asarray(self.scaled.to_numpy() @ (weights / weights.sum())).round(12)

    def reordered(self, order: Integers) -> "Scorecard":
        return replace(self, values=self.values[order], scaled=self.scaled[order] if self.weights else self.scaled)


def weigh(
    indicators: Sequence[Indicator], values: pl.DataFrame, outcomes: pl.Series, level: Text, settings: ScoringSettings
) -> Scorecard:
    """``outcomes`` is true where history went ahead, false where it did not, and null for the other rows."""
    indicators = tuple(indicator for indicator in indicators if indicator.name in values.columns)
    scaled = values.select(indicator.scaled() for indicator in indicators)
    telling = [indicator for indicator in indicators if scaled[indicator.name].n_unique() > 1]
    scaled = scaled.select(indicator.name for indicator in telling)
    given = {name: weight for name, weight in settings.weights.items() if name in scaled.columns}
    weights = _normalised({indicator.name: indicator.weight for indicator in telling} | given)
    sources = {name: "user" if name in given else "default" for name in weights}

    forest, note = _consult_history(scaled.drop(_NEVER_LEARNED, strict=False), outcomes, level, settings)
    notes = [note] if note else []
    if forest and (forest.beats_chance or settings.trust_forest):
        free = {name: weights[name] for name in forest.importances if name not in given}
        against = [] if settings.trust_forest else [name for name in free if forest.single_aucs[name] < 0.5]
        learned = _learned(free, forest.importances, against)
        weights = _normalised(weights | learned)
        sources |= {name: "held" if name in against else "learned" for name in learned}
        notes += _contrary_notes([indicator for indicator in telling if indicator.name in against], forest)
    return Scorecard(indicators, values, scaled, weights, sources, forest, tuple(notes))


def _normalised(weights: Mapping[str, float]) -> dict[str, float]:
    total = sum(weights.values()) or 1
    return {name: weight / total for name, weight in weights.items()}


def _learned(defaults: Mapping[str, float], importances: Mapping[str, float], against: list[str]) -> dict[str, float]:
    """Share out the defaults' total by importance. An importance has no sign, so it raises none of ``against``."""
    total = sum(defaults.values())
    shares = _normalised({name: importances[name] for name in defaults})
    held = {name: min(total * shares[name], defaults[name]) for name in against}
    others = _normalised({name: share for name, share in shares.items() if name not in held})
    if not any(others.values()):
        return dict(defaults)
    return held | {name: share * (total - sum(held.values())) for name, share in others.items()}


def _consult_history(
    scaled: pl.DataFrame, outcomes: pl.Series, level: Text, settings: ScoringSettings
) -> tuple[Forest | None, Problem | None]:
    """A forest where there is history enough, and a note on what became of it."""
    known = outcomes.drop_nulls().to_numpy()
    if not settings.learn or not len(known) or not scaled.width:
        return None, None
    ahead, stopped = int(known.sum()), int((~known).sum())
    if len(known) < FEWEST_ROWS or min(ahead, stopped) < FEWEST_OF_EACH:
        message = Text(
            f"{level.en} weights are the defaults, because the history is too small to learn from: {ahead:,} went "
            f"ahead and {stopped:,} did not. It takes {FEWEST_ROWS} in all and {FEWEST_OF_EACH} of each.",
            f"{level.zh}权重采用默认值：历史样本不足（已实施 {ahead:,} 个，未实施 {stopped:,} 个），"
            f"至少需要 {FEWEST_ROWS} 个且每类 {FEWEST_OF_EACH} 个。",
        )
        return None, Problem(message, "note")
    forest = grow_forest(scaled.filter(outcomes.is_not_null()), known)
    evidence = Text(
        f"out-of-bag AUC {forest.auc:.2f} on {forest.rows:,} rows, accuracy {forest.accuracy:.0%} against "
        f"{forest.majority_rate:.0%} for always guessing the commoner outcome",
        f"{forest.rows:,} 条样本的袋外 AUC 为 {forest.auc:.2f}，准确率 {forest.accuracy:.0%}，"
        f"多数类基准 {forest.majority_rate:.0%}",
    )
    if forest.beats_chance:
        verdict = Text("are learned from history", "由历史数据学习得到")
    elif settings.trust_forest:
        verdict = Text("come from a forest that does not beat chance", "取自随机森林，但其并不优于随机猜测")
    else:
        verdict = Text(
            "are the defaults, because a forest does not beat chance", "采用默认值，随机森林并不优于随机猜测"
        )
    message = Text(f"{level.en} weights {verdict.en}: {evidence.en}.", f"{level.zh}权重{verdict.zh}：{evidence.zh}。")
    return forest, Problem(message, "note")


def _contrary_notes(against: Sequence[Indicator], forest: Forest) -> list[Problem]:
    clear = [one.label for one in against if forest.single_aucs[one.name] < 0.5 - forest.chance_margin]
    names = listed(clear, len(clear))
    message = Text(
        f"History runs against the direction of: {names.en}. It raised none of their weights.",
        f"历史数据与以下指标的方向相反，未提高其权重：{names.zh}。",
    )
    return [Problem(message, "warning")] if clear else []
