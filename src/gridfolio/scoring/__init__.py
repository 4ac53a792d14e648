"""Indicators, their weights, and the ranking of projects and clusters."""

from gridfolio.scoring.evaluation import Evaluation, evaluate
from gridfolio.scoring.forest import Forest
from gridfolio.scoring.indicators import Indicator
from gridfolio.scoring.weights import Scorecard

__all__ = ["Evaluation", "Forest", "Indicator", "Scorecard", "evaluate"]
