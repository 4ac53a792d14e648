"""What history says about the indicators: a random forest, judged on the rows that each tree did not see."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from gridfolio.neighbours.groups import Flags, Floats, Integers

FEWEST_ROWS, FEWEST_OF_EACH = 30, 8
_MOST_ROWS = 5000
_LEAST_AUC = 0.6
_STANDARD_ERRORS = 2.6


@dataclass(frozen=True)
class Forest:
    """Every figure but ``importances`` is out of bag."""

    importances: dict[str, float]
    single_aucs: dict[str, float]
    """How well each indicator alone, in its stated direction, tells the outcomes apart."""
    confusion: tuple[tuple[int, int], tuple[int, int]]
    """Rows are the outcome and columns the prediction, negative first."""
    auc: float
    roc: pl.DataFrame
    """``false_positive_rate`` and ``true_positive_rate``."""

    @property
    def rows(self) -> int:
        return sum(map(sum, self.confusion))

    @property
    def accuracy(self) -> float:
        return (self.confusion[0][0] + self.confusion[1][1]) / self.rows

    @property
    def majority_rate(self) -> float:
        """The accuracy of always guessing the commoner outcome."""
        return max(map(sum, self.confusion)) / self.rows

    @property
    def chance_margin(self) -> float:
        """How far luck takes an AUC from 0.5, once in 200 times (Mann-Whitney)."""
        negatives, positives = map(sum, self.confusion)
        return _STANDARD_ERRORS * float(np.sqrt((self.rows + 1) / (12 * negatives * positives)))

    @property
    def beats_chance(self) -> bool:
        return self.auc >= max(_LEAST_AUC, 0.5 + self.chance_margin)

    def figures(self) -> dict[str, object]:
        names = "rows", "auc", "accuracy", "majority_rate", "confusion", "beats_chance"
        return {name: getattr(self, name) for name in names}


def grow_forest(scaled: pl.DataFrame, went_ahead: Flags) -> Forest:
    """The paper's forest: 500 Gini trees of any depth, on bootstrap samples and square-root features."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

    rows = _sample(went_ahead)
    features: Floats = scaled.to_numpy()[rows]
    outcomes = went_ahead[rows]
    forest = RandomForestClassifier(500, oob_score=True, random_state=0, n_jobs=-1 if len(rows) > 1000 else 1)
    chances = forest.fit(features, outcomes).oob_decision_function_[:, 1]
    false_rate, true_rate, _ = roc_curve(outcomes, chances)
    (true_no, false_yes), (false_no, true_yes) = confusion_matrix(outcomes, chances > 0.5).tolist()
    return Forest(
        importances=dict(zip(scaled.columns, forest.feature_importances_.tolist(), strict=True)),
        single_aucs={name: float(roc_auc_score(outcomes, features[:, at])) for at, name in enumerate(scaled.columns)},
        confusion=((true_no, false_yes), (false_no, true_yes)),
        auc=float(roc_auc_score(outcomes, chances)),
        roc=pl.DataFrame({"false_positive_rate": false_rate, "true_positive_rate": true_rate}),
    )


def _sample(went_ahead: Flags) -> Integers:
    """At most 5,000 rows, which keep the first few of each outcome so that a rare one is not lost."""
    order = np.random.default_rng(0).permutation(len(went_ahead))
    place_in_class = np.where(went_ahead[order], np.cumsum(went_ahead[order]), np.cumsum(~went_ahead[order]))
    return np.sort(order[np.argsort(place_in_class > FEWEST_OF_EACH, kind="stable")[:_MOST_ROWS]])
