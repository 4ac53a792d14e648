"""Figures of the evaluation: the weights, the indicators, and how well history is predicted."""

from typing import Literal

import numpy as np
import polars as pl

from gridfolio.neighbours.groups import Floats
from gridfolio.report.figures.style import (
    AMBER,
    BLUE,
    GREY,
    LIGHT_BLUE,
    PALETTE,
    Figure,
    axis,
    figure,
    histograms,
    literal,
    named_rows,
    rows_height,
    trace,
)
from gridfolio.report.labels import CODES
from gridfolio.result import Result
from gridfolio.scoring.weights import Scorecard
from gridfolio.text import Language, Text, in_language

Level = Literal["project", "cluster"]

_SOURCE_COLOURS = {"default": LIGHT_BLUE, "learned": BLUE, "held": AMBER, "user": PALETTE[2]}
_MOST_PANELS = 24


def scorecards(result: Result) -> dict[Level, Scorecard]:
    scored = result.evaluation
    return {"project": scored.of_projects, "cluster": scored.of_clusters} if scored else {}


def weights(result: Result, language: Language, level: Level = "project") -> Figure | None:
    """The weights that a level's score rests on, coloured by where each comes from."""
    if not result.evaluation:
        return None
    used = result.evaluation.weights.filter(pl.col("weight") > 0, level=level)
    if used.is_empty():
        return None
    used = used.sort("weight", descending=True, maintain_order=True).with_row_index("at")
    names, traces = used[in_language("label", language)], []
    for source, colour in _SOURCE_COLOURS.items():
        if len(part := used.filter(source=source)):
            hover = [literal(name) for name in names.gather(part["at"])]
            traces.append(
                trace("bar", part["weight"], part["at"], hover, orientation="h", width=0.68, marker={"color": colour})
                | {"name": CODES["weight_source"][source][language], "textposition": "outside"}
                | {"text": [f"{weight:.1%}" for weight in part["weight"]]}
            )
    shares = axis(tickformat=".0%", range=[0, 1.2 * max(used["weight"])], nticks=6)
    rows = named_rows(names.to_list(), 34)
    return figure(traces, rows_height(len(used)) - 25, barmode="overlay", showlegend=True, xaxis=shares, yaxis=rows)


def indicator_distributions(result: Result, language: Language) -> Figure | None:
    """Each indicator in use, as measured. The outer hundredths join the end bars, so that outliers hide nothing."""
    panels = [
        (indicator.label[language], _clipped(card.values[indicator.name]), BLUE if level == "project" else LIGHT_BLUE)
        for level, card in scorecards(result).items()
        for indicator in card.indicators
        if card.weights.get(indicator.name)
    ]
    return histograms(panels[:_MOST_PANELS], 4) if panels else None


def _clipped(values: pl.Series) -> Floats:
    """Urgency is measured in days since 1970, and drawn in years."""
    known = values.filter(values.is_finite()).to_numpy()
    if values.name == "urgency":
        known = 1970 + known / 365.25
    low, high = np.quantile(known, [0.01, 0.99], method="nearest")
    return known.clip(low, high) if high > low else known


def roc(result: Result, language: Language) -> Figure | None:
    """Each forest's out-of-bag ROC curve, beside chance."""
    traces = [
        trace("scatter", *card.forest.roc.select("false_positive_rate", "true_positive_rate"), mode="lines")
        | {"name": f"{CODES['level'][level][language]} (AUC {card.forest.auc:.2f})", "line": {"color": colour}}
        for (level, card), colour in zip(scorecards(result).items(), (BLUE, AMBER), strict=False)
        if card.forest
    ]
    if not traces:
        return None
    chance = {"name": Text("Chance", "随机猜测")[language], "line": {"color": GREY, "dash": "dash"}}
    across, up = (
        axis(title[language], range=[-0.01, 1.01], tickformat=".0%")
        for title in (Text("False positive rate", "假正率"), Text("True positive rate", "真正率"))
    )
    return figure([*traces, trace("scatter", [0, 1], [0, 1], mode="lines") | chance], xaxis=across, yaxis=up)
