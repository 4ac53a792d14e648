"""The largest input that is read. Each limit is far above a real register's size."""

from gridfolio.errors import InputError, Problem
from gridfolio.text import Text

FILE_BYTES = 500 * 2**20
UNPACKED_BYTES = 2**30
ROWS = 1_000_000
COLUMNS = 1_000
CELLS = 30_000_000
"""In the rectangle that holds a sheet's values, blanks included."""
SETTINGS_BYTES = 2**20

_WHAT = {
    "bytes": Text("bytes", "字节"),
    "unpacked": Text("bytes once unpacked", "字节（解压后）"),
    "rows": Text("rows", "行"),
    "columns": Text("columns with values", "个有内容的列"),
    "cells": Text("cells up to its last value", "个单元格（至最后一个有内容的单元格）"),
}


def refuse_above(limit: int, found: int, what: str, file: str | None, sheet: str | None = None) -> None:
    if found > limit:
        message = Text(
            f"It has {found:,} {_WHAT[what].en} or more, and the limit is {limit:,}. "
            "Delete what is not part of the table, or split it.",
            f"至少有 {found:,} {_WHAT[what].zh}，超过上限 {limit:,}。请删除表格以外的内容，或将其拆分。",
        )
        raise InputError(Problem(message, file=file, sheet=sheet))
