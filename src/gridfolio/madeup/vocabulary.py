"""The data files that made-up registers are built from."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from gridfolio.text import Language


@dataclass(frozen=True, slots=True)
class Work:
    """A kind of work, as ``data/works.toml`` explains."""

    category: str
    equipment: float
    ends: str = ""
    transformers: int = 0
    km: tuple[float, float] = (0, 0)
    lump: tuple[float, float] = (0, 0)
    rate: float = 1
    lower: bool = False
    years: int = 1
    later: int = 0


@dataclass(frozen=True, slots=True)
class Scheme:
    """Works that enter a register together, as ``data/schemes.toml`` explains."""

    share: float
    levels: list[int]
    works: list[str]
    drivers: list[str]
    link: str | None = None
    whole: str | None = None
    new: bool = False


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """One language's words, as in ``data/en.toml``."""

    cost_unit: str
    cost_scale: float
    cost_decimals: int
    voltages: list[float]
    voltage_spellings: list[str]
    dashes: list[str]
    prefixes: list[str]
    duplicate_prefix: str
    owner: str
    local_owner: str
    place: str
    typos: str
    syllables: list[str]
    categories: dict[str, str]
    drivers: dict[str, str]
    statuses: dict[str, str]
    choices: dict[str, list[str]]
    glossary: dict[str, tuple[float, bool, str]]
    works: dict[str, list[str]]


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def read_vocabulary(language: Language) -> Vocabulary:
    return Vocabulary(**read_data(language))


WORKS = {name: Work(**entry) for name, entry in read_data("works").items()}
SCHEMES = [Scheme(**entry) for entry in read_data("schemes")["schemes"]]
