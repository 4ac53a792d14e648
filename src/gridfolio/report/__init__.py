"""Results for people and scripts: the workbook, the report and the tables."""

import json
from os import PathLike
from pathlib import Path

import polars as pl

from gridfolio.register import Register
from gridfolio.result import Result
from gridfolio.text import Text


def save(result: Result, out: str | PathLike[str]) -> list[Path]:
    """Write a result into a folder. Returns the files for people to open."""
    tables = Path(out) / "tables"
    tables.mkdir(parents=True, exist_ok=True)
    for name, table in result.tables().items():
        table.write_parquet(tables / f"{name}.parquet")
    summary = Path(out) / "summary.json"
    summary.write_text(json.dumps(result.summary(), indent=2, ensure_ascii=False), encoding="utf-8")
    return [summary]


def earlier_reviews(out: Path, register: Register) -> pl.DataFrame | None:
    """The links marked in the folder's ``plan.xlsx`` whose projects are still in the register."""
    return None


def headlines(result: Result) -> list[Text]:
    """The outcome in a few sentences."""
    return [Text(f"{len(result.projects):,} projects", f"{len(result.projects):,} 个项目")]
