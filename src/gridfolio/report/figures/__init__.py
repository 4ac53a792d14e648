"""A result's figures, for the report and the workbench. Each is None where there is nothing to draw."""

from gridfolio.report.figures.networks import (
    cluster_quality,
    fusion_search,
    layer_scaling,
    layers,
    network,
)
from gridfolio.report.figures.portfolio import frontier, gantt, robustness, spending_by, spending_by_year
from gridfolio.report.figures.scoring import indicator_distributions, roc, weights
from gridfolio.report.figures.sites import project_map
from gridfolio.report.figures.style import CONFIG, Figure

__all__ = [
    "CONFIG",
    "Figure",
    "cluster_quality",
    "frontier",
    "fusion_search",
    "gantt",
    "indicator_distributions",
    "layer_scaling",
    "layers",
    "network",
    "project_map",
    "robustness",
    "roc",
    "spending_by",
    "spending_by_year",
    "weights",
]
