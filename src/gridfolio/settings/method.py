"""The parameters of the association network, its clusters and their evaluation."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, field_validator

from gridfolio.settings.section import Section

Mode = Literal["within", "cross"]


class NetworkSettings(Section):
    distance_scale: Literal["radius", "register"] = "radius"
    """`radius` cuts geographic edges at `radius_km`. `register` scales distances by the register's largest."""
    radius_km: PositiveFloat = 50
    """Projects further apart than this have no geographic edge."""
    geography_cut: float = Field(0.96, gt=0, lt=1)
    """The weakest geographic association that is kept."""
    same_station: bool = True
    """Projects that name one station in one region are at distance 0, unless their coordinates disagree."""
    word_weights: Literal["tfidf", "counts"] = "tfidf"
    """How the words of a name are weighted."""
    semantic_cut: float = Field(0.4, gt=0, le=1)
    """The weakest similarity of two names that is kept."""
    boundary: Literal["category", "names"] = "category"
    """What bounds the within-category network: stated categories, names and places, or names alone."""
    rescue_isolated: bool = True
    """A project left with no edge keeps its semantic edges to projects of the same owner, else region."""
    exact_up_to: int = Field(2000, ge=2)
    """Registers of up to this many projects get exact networks. Larger ones get sampled networks."""


class ClusterSettings(Section):
    fusion_range: tuple[float, float] = (0.2, 0.4)
    """The interval searched for the fusion weight `w_f`."""
    balance: Literal["relative", "variance"] = "relative"
    """`relative` divides the variance of cluster sizes by their squared mean. `variance` is eq. 8 as printed."""
    max_cluster_size: int = Field(60, ge=0)
    """A larger cluster is split along its own structure. 0 sets no limit."""
    keep_coexisting: bool = True
    """Projects bound by coexistence share a cluster."""

    @field_validator("fusion_range")
    @classmethod
    def _is_an_interval(cls, ends: tuple[float, float]) -> tuple[float, float]:
        if not 0 < ends[0] <= ends[1] < 1:
            raise ValueError("give two numbers between 0 and 1, the lower first")
        return ends


class ScoringSettings(Section):
    weights: dict[str, NonNegativeFloat] = {}
    """Weights by indicator, which beat default and learned ones. Naming a column of the register adds it."""
    directions: dict[str, Literal["high", "low"]] = {}
    """Which end of an indicator is better. Naming a column of the register adds it."""
    learn: bool = True
    """Learn weights from the register's history, where a forest beats chance on it."""
    trust_forest: bool = False
    """Take the forest's importances as they are, even where it does not beat chance."""
    need_and_urgency: bool = True
    """Score why a project is needed and when, beside the paper's indicators."""
    need: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    """Need from 0 to 1, by class (`safety`, `baseline`, `connection`, `load`, `reliability`, `condition`, `other`)
    or by a word of your own drivers."""
    cost_against_peers: bool = False
    """Where a project has no reference cost, compare its cost with its peers'. This favours small projects."""
    reserve_target: PositiveFloat | Literal["register"] | None = None
    """The cost that a cluster's size is measured against. With none, its projects' mean score takes that weight."""
    regional_supply_mwh: dict[str, PositiveFloat] = {}
    """Supply by region, for a cluster's contribution. By default, the register's own totals."""
    regional_loss_mwh: dict[str, PositiveFloat] = {}
    """Losses by region, likewise."""
    cluster_share: float = Field(0.3, ge=0, le=1)
    """The cluster score's share in a project's priority."""
