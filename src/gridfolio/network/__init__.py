"""The association network: three layers and their fusion."""

from gridfolio.network.edges import Edges
from gridfolio.network.fusion import Layers, Network, fuse
from gridfolio.network.layers import Layer

__all__ = ["Edges", "Layer", "Layers", "Network", "fuse"]
