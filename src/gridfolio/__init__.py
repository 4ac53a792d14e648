"""Gridfolio: the best portfolio of power-grid projects within a budget, with a reason for every decision."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gridfolio.api import find_clusters as find_clusters
    from gridfolio.api import find_links as find_links
    from gridfolio.api import plan as plan
    from gridfolio.documents.extraction import extract as extract
    from gridfolio.errors import InputError as InputError
    from gridfolio.pipeline import Watch as Watch
    from gridfolio.pipeline import replan as replan
    from gridfolio.report import save as save
    from gridfolio.result import Result as Result
    from gridfolio.scenarios import compare as compare
    from gridfolio.scenarios import explain as explain
    from gridfolio.scenarios import frontier as frontier
    from gridfolio.settings import Settings as Settings

# Names are imported on first use, so that the command line starts without the numerical libraries.
_HOMES = {
    "InputError": "errors",
    "Result": "result",
    "Settings": "settings",
    "Watch": "pipeline",
    "compare": "scenarios",
    "explain": "scenarios",
    "extract": "documents.extraction",
    "find_clusters": "api",
    "find_links": "api",
    "frontier": "scenarios",
    "plan": "api",
    "replan": "pipeline",
    "save": "report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gridfolio' has no attribute {name!r}")
    return getattr(import_module(f"gridfolio.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
