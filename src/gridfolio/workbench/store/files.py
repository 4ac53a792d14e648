"""The files that a workspace holds, in batches: a folder for those that were handed in together."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal
from uuid import UUID

Role = Literal["register", "glossary", "links", "stations", "settings", "studies", "filled", "model"]
"""``filled`` is the register with values from the studies, and ``model`` the link model trained on the reviews."""

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff\u202a-\u202e\u2066-\u2069]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)")
_LONGEST_STEM, _LONGEST_SUFFIX = 180, 16


def safe_name(typed: str) -> str:
    """A name that is a plain file inside its folder on every system, and as close to the user's as can be."""
    name = PurePosixPath(_UNSAFE.sub("_", re.split(r"[/\\]", typed)[-1]).strip(". ") or "file")
    stem, suffix = (
        part.encode()[:most].decode(errors="ignore")
        for part, most in ((name.stem, _LONGEST_STEM), (name.suffix, _LONGEST_SUFFIX))
    )
    short = (stem + suffix).rstrip(". ")
    return f"_{short}" if _DEVICE.match(short) else short


@dataclass(frozen=True)
class Batches:
    root: Path

    def folder(self, batch: UUID) -> Path:
        return self.root / batch.hex

    def opened(self, batch: UUID) -> Path:
        """The batch's folder, ready to be written in. Only the owner can enter it."""
        self.root.mkdir(mode=0o700, exist_ok=True)
        self.folder(batch).mkdir(exist_ok=True)
        return self.folder(batch)

    def files(self, batch: UUID | None) -> list[Path]:
        return sorted(file for file in self.folder(batch).glob("*") if file.is_file()) if batch else []

    def discard(self, batch: UUID) -> None:
        # On Windows a file that is being read cannot be removed, and what is left does no harm.
        shutil.rmtree(self.folder(batch), ignore_errors=True)
