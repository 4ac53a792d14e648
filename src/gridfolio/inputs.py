"""Everything that the user hands in, read and ready for the method."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl
from scipy import sparse

from gridfolio.errors import InputError, Problem
from gridfolio.register import Glossary, Register, read_glossary, read_links, read_register, read_settings
from gridfolio.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from gridfolio.links.model import LinkModel

File: TypeAlias = str | PathLike[str]
Table: TypeAlias = "pl.DataFrame | pd.DataFrame"
RegisterLike: TypeAlias = "File | Sequence[File] | Table"
LinksLike: TypeAlias = "File | Table"
SettingsLike: TypeAlias = Settings | Mapping[str, Any] | File | None


@dataclass(frozen=True)
class Inputs:
    register: Register
    """Sorted by id, so that no result depends on the order of the rows."""
    file_order: pl.Series
    """Each project's position as it was read."""
    glossary: Glossary
    known_links: pl.DataFrame | None
    model: "LinkModel | None"
    hashes: dict[str, str]
    """The SHA-256 of each file read, by its name."""

    @cached_property
    def terms(self) -> sparse.csr_array:
        """Projects by glossary terms: which of them a project's name, description or documents hold."""
        text = pl.concat_str("name", "description", "strategy_terms", separator=" ; ", ignore_nulls=True)
        return self.glossary.match(self.register.projects.select(text).to_series().to_list())

    def with_earlier_links(self, earlier: pl.DataFrame | None) -> "Inputs":
        """The same with links from earlier reviews, but for the pairs that ``known_links`` already speaks of."""
        if earlier is None or earlier.is_empty():
            return self
        if self.known_links is None:
            return replace(self, known_links=earlier)
        pair = pl.concat_list("source", "target").list.sort().list.join("\n")
        others = earlier.join(self.known_links, on=pair, how="anti", maintain_order="left")
        return replace(self, known_links=pl.concat([self.known_links, others], how="diagonal_relaxed"))


def settings_from(given: SettingsLike) -> Settings:
    """Settings from a TOML file, from nested dictionaries, or as they are."""
    if isinstance(given, Settings):
        return given
    if given is None or isinstance(given, Mapping):
        return Settings().changed(given or {})
    return Settings().changed(read_settings(Path(given)), file=Path(given).name)


def read_inputs(
    source: RegisterLike,
    settings: Settings,
    strategy: File | None = None,
    links: "LinksLike | None" = None,
    model: File | None = None,
) -> Inputs:
    """Read every input, and report the problems of all of them together."""
    problems: list[Problem] = []
    register = known = glossary = None
    language = settings.language
    try:
        register = read_register(source, settings.reading)
        language = language or register.language
        known = None if links is None else read_links(links, register)
    except InputError as error:
        problems += error.problems
        language = language or error.language
    try:
        glossary = read_glossary(strategy, register.language if register else "en")
    except InputError as error:
        problems += error.problems
    if problems or register is None or glossary is None:
        raise InputError(problems, language)

    order = register.projects["id"].arg_sort()
    hashes = {sheet.file: sheet.sha256 for sheet in register.sources if sheet.file and sheet.sha256}
    for file in (strategy, links, model):
        if isinstance(file, str | PathLike) and Path(file).is_file():
            hashes[Path(file).name] = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    register = replace(register, projects=register.projects[order], names=register.names[order])
    return Inputs(register, order, glossary, known, None if model is None else _read_model(model), hashes)


def _read_model(file: File) -> "LinkModel":
    from gridfolio.links import load_model

    return load_model(Path(file))
