"""Settings kept in a TOML file."""

import re
import tomllib
from os import PathLike
from pathlib import Path
from typing import Any

from gridfolio.errors import InputError, Problem
from gridfolio.register.sheets import limits
from gridfolio.register.sheets.delimited import decoded
from gridfolio.register.sheets.files import file_content
from gridfolio.text import Text

_PATHS = ("stations", "geocoder_cache")
_MENDED_LINES = 200
_TYPOGRAPHY = str.maketrans("“”‘’＝，［］＃\u3000\u00a0", "\"\"''=,[]#  ")
"""What a word processor or a Chinese keyboard puts in place of TOML's own signs."""


def read_settings(path: str | PathLike[str]) -> dict[str, Any]:
    """The changes that a file makes to the settings. A path inside it starts from the file's own folder."""
    file = Path(path).name
    text = decoded(file_content(path, limits.SETTINGS_BYTES), file)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    changes = _parsed([_with_literal_path(line) for line in lines], file)
    reading = changes.get("reading")
    for key in _PATHS:
        if isinstance(reading, dict) and isinstance(reading.get(key), str) and not reading[key].startswith("~"):
            reading[key] = str(Path(path).parent / reading[key])
    return changes


def _with_literal_path(line: str) -> str:
    r"""In "C:\new\towers.csv" nobody means a newline and a tab."""
    return re.sub(
        rf"""^(\s*(?:reading\.)?(?:{"|".join(_PATHS)})\s*=\s*)"([^"']*)(?<!\\)\\(?!\\)([^"']*)\"""", r"\1'\2\\\3'", line
    )


def _parsed(lines: list[str], file: str) -> dict[str, Any]:
    """Typography is mended only on a line that fails, since inside a value it may be meant."""
    for _ in range(_MENDED_LINES):
        try:
            return tomllib.loads("\n".join(lines))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            cause = str(error)
        at = re.search(r"at line (\d+)", cause)
        row = int(at[1]) if at else len(lines)
        if (mended := _mended(lines[row - 1])) == lines[row - 1]:
            break
        lines[row - 1] = mended
    message = Text(
        f'This is not valid TOML: {cause}. Write each setting as name = value, with text in "quotes".',
        f'不是有效的 TOML：{cause}。每项设置请写成 名称 = 值，文字须加英文引号 "…"。',
    )
    raise InputError(Problem(message, file=file, row=row))


def _mended(line: str) -> str:
    """TOML wants a Chinese key in quotes."""
    return re.sub(r"^(\s*)([^\s\"'#=\[]*[^\x00-\x7f][^\s\"'#=]*)(\s*=)", r'\1"\2"\3', line.translate(_TYPOGRAPHY))
