"""Feasibility studies, reviews and estimates to the facts of a register."""

from gridfolio.documents.extraction import Extraction, extract

__all__ = ["Extraction", "extract"]
