"""The results folder: its files are replaced all together or not at all, and nobody else's are touched."""

import hashlib
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.report.workbook.names import FILE as WORKBOOK
from gridfolio.result import Result
from gridfolio.text import Text

REPORT, SUMMARY, TABLES = "report.html", "summary.json", "tables"
FORMAT_KEY = "gridfolio.format"
"""In a Parquet file's metadata, the version of its table."""
_SIGNATURES = {REPORT: b'<meta name="generator" content="Gridfolio', SUMMARY: b'"generator": "gridfolio"'}
_STAGING = ".gridfolio-saving-"


def replace_results(folder: Path, files: Mapping[str, bytes], result: Result) -> None:
    """Put these files, by their names in the folder, in the place of all earlier results."""
    try:
        earlier = _earlier_results(folder, result)
        if problems := list(_in_the_way(folder, files, earlier, result)):
            raise InputError(problems, result.language)
        _swap(folder, files, earlier)
    except OSError as error:
        message = Text(
            f"The results cannot be written ({error.strerror}), and nothing was changed. If {WORKBOOK} is open in "
            "Excel, close it and run again. Otherwise choose another folder with --out.",
            f"无法写入结果（{error.strerror}），原有文件未作改动。如 {WORKBOOK} 正在 Excel 中打开，请关闭后重试；"
            "否则请用 --out 指定其他文件夹。",
        )
        raise InputError(Problem(message, file=str(folder)), result.language) from None


def _earlier_results(folder: Path, result: Result) -> list[str]:
    """Our files, but for the workbook, and for any that this run was given as input."""
    paths = [folder / REPORT, folder / SUMMARY, *sorted((folder / TABLES).glob("*.parquet"))]
    stale = (path for path in paths if path.is_file() and not _is_input(path, result) and _is_ours(path))
    return [path.relative_to(folder).as_posix() for path in stale]


def _is_ours(path: Path) -> bool:
    if path.name in _SIGNATURES:
        with path.open("rb") as stream:
            return _SIGNATURES[path.name] in stream.read(1000)
    with suppress(pl.exceptions.PolarsError), path.open("rb") as stream:
        # A copy that the user made under another name is the user's.
        return pl.read_parquet_metadata(stream).get(FORMAT_KEY, "").startswith(f"{path.stem}/")
    return False


def _is_input(path: Path, result: Result) -> bool:
    digest = result.inputs.hashes.get(path.name)
    return digest is not None and path.is_file() and digest == hashlib.sha256(path.read_bytes()).hexdigest()


def _in_the_way(folder: Path, files: Mapping[str, bytes], earlier: list[str], result: Result) -> Iterator[Problem]:
    """The workbook proved to be ours when its reviews were read. It may be the links, but not the register."""
    is_register = any(source.file == WORKBOOK for source in result.register.sources)
    for name in files:
        path = folder / name
        if _is_input(path, result) and (name != WORKBOOK or is_register):
            reason = Text("It is an input of this run", "该文件是本次运行的输入")
        elif path.exists() and name not in (*earlier, WORKBOOK):
            reason = Text("Gridfolio did not write it", "该文件不是 Gridfolio 生成的")
        else:
            continue
        message = Text(
            f"{reason}, so it is not overwritten. Rename or move it, or choose another folder with --out.",
            f"{reason.zh}，不能覆盖。请将其改名或移走，或用 --out 指定其他文件夹。",
        )
        yield Problem(message, file=str(path))


def _swap(folder: Path, files: Mapping[str, bytes], earlier: list[str]) -> None:
    """Every step can be undone until the last, which replaces the workbook at one stroke, reviews and all."""
    # Not tempfile's folder, since on Windows the files made in it would stay private to this user.
    staging = folder / f"{_STAGING}{uuid.uuid4().hex[:8]}"
    with ExitStack() as undo:
        for missing in reversed([one for one in (folder / TABLES, folder, *folder.parents) if not one.exists()]):
            missing.mkdir()
            undo.callback(missing.rmdir)
        staging.mkdir()
        undo.callback(shutil.rmtree, staging, ignore_errors=True)
        for name, content in files.items():
            (staging / Path(name).name).write_bytes(content)
        for name in earlier:
            undo.callback((folder / name).replace(staging / f"old-{Path(name).name}").replace, folder / name)
        for name in files.keys() - {WORKBOOK}:
            undo.callback((staging / Path(name).name).replace(folder / name).unlink)
        (staging / WORKBOOK).replace(folder / WORKBOOK)
        undo.pop_all()
    # An earlier save that was killed leaves its staging folder too.
    for leftover in folder.glob(f"{_STAGING}*"):
        shutil.rmtree(leftover, ignore_errors=True)
