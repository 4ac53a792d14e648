"""What came in, left or moved between two plans, which may be of different quarters' registers."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from gridfolio.portfolio.changes import changes_between
from gridfolio.workbench.paging import Paged
from gridfolio.workbench.visit import Visit


@dataclass(frozen=True)
class Differences:
    tables: dict[str, Paged]
    """By change: ``in``, ``out`` and ``moved``."""
    costs: dict[str, float]

    @classmethod
    def between(cls, before: pl.DataFrame, after: pl.DataFrame, visit: Visit, rows: int) -> Self:
        """Projects are told apart by their ``key``, since an id may have passed to another project."""
        changes = changes_between(*(table.with_columns(id="key") for table in (before, after)))
        return cls.of(changes.rename({"id": "key"}), visit, rows)

    @classmethod
    def of(cls, changes: pl.DataFrame, visit: Visit, rows: int) -> Self:
        parts = {change: changes.filter(change=change) for change in ("in", "out", "moved")}
        return cls(
            {change: Paged.of(part, visit, change, rows) for change, part in parts.items()},
            {change: float(part["planned_cost"].sum()) for change, part in parts.items()},
        )
