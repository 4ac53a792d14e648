"""Which project a document belongs to.

Two projects' names may differ in one character of a station, so a near match is only ever a suggestion.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl
from rapidfuzz import fuzz, process

from gridfolio.documents.facts.wording import tidy
from gridfolio.names import parse_names

_COMPANY = re.compile(r"^.{2,24}?(?:公司|供电局)")
_VOLTAGE_FIRST = re.compile(r"(?i)^(\D{2,12})(\d+ ?(?:千伏|kv))(\D{2,6}?)(?=输变电|变电站)")
_DISTINCT_ID = re.compile(r"(?=.*\d)(?:(?=.*[a-z]).{3,}|.{5,})")
"""A serial number or a year in a file's name says nothing of its project."""
_ID_TOKEN = re.compile(r"[a-z0-9]+")
_MOST_ID_TOKENS = 6


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    core: tuple[object, ...]
    """What two names of one project share: the station and work, and the phase, circuit, lot and option."""
    details: tuple[object, ...]
    """What either may leave out: voltages, company, prefecture and county."""

    def could_be(self, other: "Name") -> bool:
        pairs = zip(self.details, other.details, strict=True)
        return self.core == other.core and all(None in pair or pair[0] == pair[1] for pair in pairs)


def read_names(texts: Sequence[str]) -> list[Name]:
    companies = [_COMPANY.match(text) for text in texts]
    bare = [_VOLTAGE_FIRST.sub(r"\1\3\2", _COMPANY.sub("", text).replace("送变电", "输变电")) for text in texts]
    blank = dict.fromkeys(("description", "from_station", "to_station"), pl.lit(None, pl.String))
    parsed = parse_names(pl.DataFrame({"name": bare}, {"name": pl.String}).with_columns(**blank))
    cores = parsed.select("stem", "phase", "circuit", "lot", "option").rows()
    details = parsed.select("voltage_kv", "top_voltage_kv", "prefecture", "county").rows()
    return [
        Name(text, core, (*detail, company and company[0].removeprefix("国网")))
        for text, core, detail, company in zip(texts, cores, details, companies, strict=True)
    ]


class Projects:
    """Known projects, by their position."""

    def __init__(self, names: Iterable[Name] = (), ids: Iterable[str] = ()) -> None:
        self.names: list[Name] = []
        self._by_core: dict[tuple[object, ...], list[int]] = defaultdict(list)
        self._by_id: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for name in names:
            self.add(name)
        for at, code in enumerate(map(tidy, ids)):
            if code.isascii() and _DISTINCT_ID.fullmatch(code):
                self._by_id[tuple(_ID_TOKEN.findall(code))].append(at)

    def add(self, name: Name) -> int:
        self._by_core[name.core].append(len(self.names))
        self.names.append(name)
        return len(self.names) - 1

    def named(self, name: Name) -> list[int]:
        """Those of exactly this name, else those that it could be."""
        possible = [at for at in self._by_core.get(name.core, ()) if name.text and name.could_be(self.names[at])]
        return [at for at in possible if tidy(self.names[at].text) == tidy(name.text)] or possible

    def identified(self, text: str) -> list[int]:
        """Those whose id stands in a text, such as a file's path. P-12-1 does not also mean P-12."""
        tokens = _ID_TOKEN.findall(tidy(text))
        found, at = [], 0
        while at < len(tokens):
            runs = (tuple(tokens[at : at + length]) for length in range(_MOST_ID_TOKENS, 0, -1))
            run = next((run for run in runs if run in self._by_id), ())
            found += self._by_id.get(run, [])
            at += len(run) or 1
        return sorted(set(found))

    def nearest(self, name: Name) -> str | None:
        found = process.extractOne(name.text, [known.text for known in self.names], scorer=fuzz.ratio, score_cutoff=60)
        return found[0] if found else None
