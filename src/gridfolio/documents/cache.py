"""Findings kept between runs, so that an unchanged file is not read again."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from gridfolio.documents.findings import Study
from gridfolio.register import Glossary

FORMAT = 1

_STUDY = TypeAdapter(Study)


class StudyCache:
    """One JSON file a document, named by a hash of everything that its findings depend on."""

    def __init__(self, folder: Path, glossary: Glossary | None) -> None:
        self._folder = folder
        self._salt = [FORMAT, version("gridfolio"), glossary and glossary.terms]
        self._used: set[Path] = set()

    def entry(self, file_name: str, data: bytes) -> Path:
        digest = hashlib.sha256(json.dumps([*self._salt, file_name]).encode())
        digest.update(data)
        self._used.add(entry := self._folder / f"{digest.hexdigest()}.json")
        return entry

    def get(self, entry: Path) -> Study | None:
        try:
            return _STUDY.validate_json(entry.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def put(self, entry: Path, study: Study) -> None:
        entry.write_bytes(_STUDY.dump_json(study))

    def forget_the_rest(self) -> None:
        """Entries quote their documents, so they should not outlive them."""
        for entry in set(self._folder.glob("*.json")) - self._used:
            entry.unlink()
