"""Which projects are mandatory, and which belong together, follow or exclude each other."""

from gridfolio.links.declared import declared_linkages
from gridfolio.links.finding import find_linkages
from gridfolio.links.linkages import BINDING, KINDS, Linkages

__all__ = ["BINDING", "KINDS", "Linkages", "declared_linkages", "find_linkages"]
