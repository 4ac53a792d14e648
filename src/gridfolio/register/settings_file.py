"""Settings kept in a TOML file."""

import tomllib
from pathlib import Path
from typing import Any


def read_settings(path: str | Path) -> dict[str, Any]:
    """The changes that a file makes to the default settings."""
    return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
