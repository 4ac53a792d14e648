"""Results for people and scripts: the workbook, the report and the tables."""

import io
import json
from os import PathLike
from pathlib import Path

import polars as pl

from gridfolio.errors import InputError
from gridfolio.register import Register
from gridfolio.report.folder import FORMAT_KEY, REPORT, SUMMARY, TABLES, replace_results
from gridfolio.report.outcome import headlines
from gridfolio.report.workbook import workbook_bytes
from gridfolio.report.workbook.marks import reviewed_links
from gridfolio.report.workbook.names import FILE as WORKBOOK
from gridfolio.result import FORMAT, Result

__all__ = ["earlier_reviews", "headlines", "save"]


def save(result: Result, out: str | PathLike[str]) -> list[Path]:
    """Write a result into a folder, in the place of any earlier one. Returns the files for people to open.

    Reviews typed into the earlier workbook are carried over. Raises InputError, and changes nothing, if a file is
    locked, is an input, or was not written by Gridfolio.
    """
    folder = Path(out)
    files = {f"{TABLES}/{name}.parquet": _parquet(name, table) for name, table in result.tables().items()}
    summary = {"generator": "gridfolio", **result.summary()}
    files[SUMMARY] = (json.dumps(summary, indent=2, ensure_ascii=False) + "\n").encode()
    if result.evaluation:
        from gridfolio.report.page import page_html

        files[REPORT] = page_html(result).encode()
    try:
        files[WORKBOOK] = workbook_bytes(result, folder / WORKBOOK)
    except InputError as error:
        raise InputError(error.problems, result.language) from None
    replace_results(folder, files, result)
    return [folder / name for name in (WORKBOOK, REPORT) if name in files]


def earlier_reviews(out: Path, register: Register) -> pl.DataFrame | None:
    """The links marked in the folder's ``plan.xlsx`` whose projects are still in the register."""
    return reviewed_links(out / WORKBOOK, register)


def _parquet(name: str, table: pl.DataFrame) -> bytes:
    content = io.BytesIO()
    table.write_parquet(content, metadata={FORMAT_KEY: f"{name}/{FORMAT}"})
    return content.getvalue()
