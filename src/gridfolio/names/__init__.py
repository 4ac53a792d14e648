"""What a project's name says: stations, voltage, kind of work, phase, and whom it serves."""

from gridfolio.names.parse import parse_names

__all__ = ["parse_names"]
