"""Typed settings: passed in, never global, and saved with every result."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import ValidationError, model_validator

from gridfolio.errors import InputError, Problem
from gridfolio.settings.links import LinkSettings
from gridfolio.settings.method import ClusterSettings, Mode, NetworkSettings, ScoringSettings
from gridfolio.settings.portfolio import PortfolioSettings
from gridfolio.settings.reading import ReadingSettings
from gridfolio.settings.section import Section
from gridfolio.text import Language, Text

PAPER: dict[str, Any] = {
    "network": {
        "distance_scale": "register",
        "same_station": False,
        "word_weights": "counts",
        "boundary": "names",
        "rescue_isolated": False,
    },
    "clusters": {"balance": "variance", "max_cluster_size": 0, "keep_coexisting": False},
    "scoring": {
        "trust_forest": True,
        "need_and_urgency": False,
        "cost_against_peers": True,
        "reserve_target": "register",
    },
}


class Settings(Section):
    preset: Literal["default", "paper"] = "default"
    """`paper` starts from the choices of the CNMI-PGPC paper. Any other setting still overrides it."""
    mode: Mode = "within"
    """Which network orders the projects: within categories or across them."""
    language: Language | None = None
    """The language of results. By default, the register's."""
    reading: ReadingSettings = ReadingSettings()
    links: LinkSettings = LinkSettings()
    network: NetworkSettings = NetworkSettings()
    clusters: ClusterSettings = ClusterSettings()
    scoring: ScoringSettings = ScoringSettings()
    portfolio: PortfolioSettings = PortfolioSettings()

    @model_validator(mode="before")
    @classmethod
    def _start_from_preset(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and values.get("preset") == "paper":
            return _merged(PAPER, values)
        return values

    def changed(self, changes: Mapping[str, Any], file: str | None = None) -> Self:
        """These settings with nested ``changes``, such as ``{"portfolio": {"budget": 5e8}}``, checked."""
        try:
            return self.model_validate(_merged(self.model_dump(exclude_unset=True), changes))
        except ValidationError as error:
            raise InputError(_problem(detail, file) for detail in error.errors()) from None


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Sections merge key by key. A key's value, even a table such as the yearly budgets, is replaced whole."""
    merged = dict(base)
    for key, value in changes.items():
        section = value.model_dump(exclude_unset=True) if isinstance(value, Section) else value
        both_sections = isinstance(section, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = {**base[key], **section} if both_sections else section
    return merged


def _problem(detail: Mapping[str, Any], file: str | None) -> Problem:
    key = ".".join(str(part) for part in detail["loc"])
    if detail["type"] == "extra_forbidden":
        message = Text(f"There is no setting '{key}'. Check its spelling.", f"没有名为“{key}”的设置，请检查拼写。")
    else:
        message = Text(
            f"Setting '{key}' cannot be {detail['input']!r}. {detail['msg']}.",
            f"设置“{key}”不能取 {detail['input']!r}（{detail['msg']}）。",
        )
    return Problem(message, file=file)
