"""A long table, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import polars as pl

from gridfolio.workbench.visit import Visit


@dataclass(frozen=True)
class Paged:
    field: str
    """The field of the address that holds this table's page, since a web page may have several."""
    rows: list[Any]
    total: int
    page: int
    pages: int

    @classmethod
    def of(cls, table: pl.DataFrame | Sequence[object], visit: Visit, field: str = "page", size: int = 50) -> Self:
        asked = visit.fields.get(field, "")[:9]
        pages = max(1, -(-len(table) // size))
        page = min(max(int(asked), 1), pages) if asked.isdecimal() else 1
        rows = table[(page - 1) * size : page * size]
        return cls(field, rows.to_dicts() if isinstance(rows, pl.DataFrame) else list(rows), len(table), page, pages)


def searched(table: pl.DataFrame, words: str, *columns: str) -> pl.DataFrame:
    """The rows that hold every word, as plain text of any case or width."""
    wanted = pl.Series([words]).str.normalize("NFKC").str.to_lowercase()[0].split()
    if not wanted:
        return table
    text = pl.concat_str(*columns, separator=" ", ignore_nulls=True).str.normalize("NFKC").str.to_lowercase()
    texts = table.select(text).to_series()
    return table.filter(*(texts.str.contains(word, literal=True) for word in wanted[:20]))
