"""Replacing an earlier result without losing what was typed into it."""

import hashlib
import io
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from openpyxl import Workbook

from gridfolio.errors import InputError, Problem
from gridfolio.text import Text


def save(workbook: Workbook, file: Path, notes: Path) -> Path | None:
    """Write ``file`` whole or not at all. One that we did not write as it stands is kept, and its new path returned."""
    content, receipt, draft = io.BytesIO(), notes / "written.sha256", notes / "draft"
    workbook.save(content)
    kept = None
    with writing_to(file):
        draft.write_bytes(content.getvalue())
        ours = receipt.read_text(encoding="ascii") if receipt.exists() else ""
        if file.exists() and hashlib.sha256(file.read_bytes()).hexdigest() != ours:
            names = (file.with_stem(f"{file.stem}.earlier-{number}") for number in itertools.count(1))
            kept = file.rename(next(name for name in names if not name.exists()))
        draft.replace(file)
        receipt.write_text(hashlib.sha256(content.getvalue()).hexdigest(), encoding="ascii")
    return kept


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = Text(
            f"It cannot be written ({error.strerror}). Close it if it is open in Excel, or choose another --out.",
            f"无法写入（{error.strerror}）。如已在 Excel 中打开请先关闭，或用 --out 另选位置。",
        )
        raise InputError(Problem(message, file=str(path))) from None
