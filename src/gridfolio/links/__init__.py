"""Which projects are mandatory, and which belong together, follow or exclude each other."""

from gridfolio.links.declared import declared_linkages
from gridfolio.links.finding import find_linkages
from gridfolio.links.linkages import BINDING, KINDS, Linkages
from gridfolio.links.model import LinkModel, load_model

__all__ = ["BINDING", "KINDS", "LinkModel", "Linkages", "declared_linkages", "find_linkages", "load_model"]
