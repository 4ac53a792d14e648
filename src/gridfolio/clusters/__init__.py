"""Clusters of projects that belong together: detection, quality and structure."""

from gridfolio.clusters.detection import Clustering, find_clusters
from gridfolio.clusters.quality import Quality

__all__ = ["Clustering", "Quality", "find_clusters"]
