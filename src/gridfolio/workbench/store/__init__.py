"""A workspace: the folder that holds a planner's files, reviews, pins and scenarios."""

from gridfolio.workbench.store.workspace import Workspace

__all__ = ["Workspace"]
