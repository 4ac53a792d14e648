"""From a path or an in-memory table to sheets. A file's content says what it is, whatever its name ends in."""

import hashlib
import io
from collections.abc import Callable, Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.register.sheets import limits
from gridfolio.register.sheets.delimited import delimited_sheet
from gridfolio.register.sheets.sheet import Sheet, trimmed, typed_column
from gridfolio.register.sheets.workbook import COMPOUND_FILE, ZIP, Workbook
from gridfolio.text import Text

if TYPE_CHECKING:
    import pandas as pd

Tabular: TypeAlias = "str | PathLike[str] | pl.DataFrame | pd.DataFrame"


@dataclass(frozen=True)
class Opened:
    """A file's sheets, each read only when it is asked for. Anything but a workbook has one sheet, named ""."""

    file: str | None
    sha256: str | None
    names: list[str]
    visible: list[str]
    sheet: Callable[[str], Sheet]


def file_content(path: str | PathLike[str], limit: int) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            limits.refuse_above(limit, Path(path).stat().st_size, "bytes", str(path))
            content = stream.read(limit + 1)
    except FileNotFoundError:
        message = Text("There is no such file. Check the path.", "找不到该文件，请检查路径。")
    except OSError as error:
        message = Text(
            f"It cannot be read ({error.strerror}). Name a file, and close it in any program that locks it.",
            f"无法读取（{error.strerror}）。请指定一个文件；如被其他程序占用，请先关闭。",
        )
    else:
        limits.refuse_above(limit, len(content), "bytes", str(path))
        return content
    raise InputError(Problem(message, file=str(path)))


def open_sheets(source: Tabular, only: Collection[str] = ()) -> Opened:
    """With ``only``, an xlsx that has any of those sheets is spared unpacking the others."""
    if not isinstance(source, str | PathLike):
        return Opened(None, None, [""], [""], lambda _: _table_sheet(source, None))
    content, file = file_content(source, limits.FILE_BYTES), Path(source).name
    digest = hashlib.sha256(content).hexdigest()
    if content.startswith((ZIP, COMPOUND_FILE)):
        book = Workbook(content, file, only)
        return Opened(file, digest, book.names, book.visible, book.sheet)
    read = _parquet_sheet if content.startswith(b"PAR1") else delimited_sheet
    return Opened(file, digest, [""], [""], lambda _: read(content, file))


def _parquet_sheet(content: bytes, file: str) -> Sheet:
    try:
        table = pl.scan_parquet(io.BytesIO(content))
        _refuse_large(table.select(pl.len()).collect().item(), len(table.collect_schema()), file)
        return _table_sheet(table.collect(), file)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(Problem(Text("This Parquet file is damaged.", "该 Parquet 文件已损坏。"), file=file)) from None


def _refuse_large(height: int, width: int, file: str | None) -> None:
    limits.refuse_above(limits.ROWS, height, "rows", file)
    limits.refuse_above(limits.CELLS, height * width, "cells", file)


def _table_sheet(table: Any, file: str | None) -> Sheet:
    """A Polars or pandas table, with its column names as the first row."""
    if isinstance(table, pl.DataFrame):
        columns = ([column.name, *column.to_list()] for column in table)
    elif hasattr(table, "iloc"):
        table = table.reset_index(drop=not any(table.index.names) or table.index.name in table.columns)
        columns = ([name, *cells.astype(object).where(cells.notna(), None)] for name, cells in table.items())
    else:
        kind = type(table).__name__
        raise InputError(
            Text(
                f"Give a path, or a Polars or pandas table, not a {kind}.",
                f"请提供路径或 Polars、pandas 表，而不是 {kind}。",
            )
        )
    height, width = table.shape
    _refuse_large(height, width, file)
    stored: set[str] = set()
    cells = trimmed(enumerate(typed_column(column, stored) for column in columns))
    return Sheet(file, None, cells, stored_numbers=frozenset(stored))
