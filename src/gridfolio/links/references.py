"""From what a user typed for a project, such as an id, a name or "North Option 2", to its row."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

import polars as pl

from gridfolio.names.sequence import OPTION, option
from gridfolio.register import Register
from gridfolio.register.schema import EXTRA

Key = TypeVar("Key")

_WORD = re.compile(r"[a-z0-9]+|[^\W_]")
_ONE_OPTION = re.compile(r"(?i)(?!.*(?:[,;，；、\n或和及]|\s(?:or|and)\s)).*(?:option|alt|variant|方案).*")
_GROUPING_FIELDS = ("region", "place", "owner", "category", "parent")


def folded(text: str) -> str:
    """Without regard to case, width, spaces or the kind of dash."""
    return re.sub(r"[‐-―−]", "-", "".join(unicodedata.normalize("NFKC", text).casefold().split())).strip(".。")


class References:
    """Looks up rows of one register. Each index is built when first needed, since most references are ids."""

    def __init__(self, register: Register) -> None:
        self.projects = register.projects
        self._stems = register.projects.select("id").join(register.names, "id", "left", maintain_order="left")["stem"]
        self._ids = {key: row for row, key in enumerate(self.projects["id"])}
        self._headers = [
            *self.projects.columns,
            *(header for source in register.sources for header in source.columns.values()),
        ]
        self._meanings: dict[str, set[int]] = {}

    def rows(self, reference: str, referrer: int) -> set[int]:
        """The rows that ``reference`` may mean, when typed in the row ``referrer``."""
        if reference in self._ids:
            return {self._ids[reference]}
        if reference not in self._meanings:
            self._meanings[reference] = self._meaning(reference)
        rows = self._meanings[reference]
        if len(rows) > 1:
            for values, groups in self._groupings:
                if near := rows & groups.get(values[referrer], set()):
                    return near
        return rows

    def _meaning(self, reference: str) -> set[int]:
        key = folded(reference)
        if rows := self._spellings.get(key) or self._spellings.get(_as_number(key)):
            return rows
        if not _ONE_OPTION.fullmatch(reference):
            return set()
        label, qualifier = _option_parts(pl.Series([reference])).row(0)
        if label is None:
            return set()
        words = [word for word in _WORD.findall(qualifier) if word not in self._header_words]
        postings = sorted((self._options.get((label, word), set()) for word in ["", *words]), key=len)
        return set.intersection(*postings)

    @cached_property
    def _spellings(self) -> dict[str, set[int]]:
        names = _rows_by(folded(name) for name in self.projects["name"])
        return names | _rows_by(_as_number(folded(key)) for key in self.projects["id"])

    @cached_property
    def _labels(self) -> pl.DataFrame:
        return _option_parts(self.projects["name"])

    @cached_property
    def _groupings(self) -> list[tuple[list[str | None], dict[str | None, set[int]]]]:
        """The columns that tell projects of one name apart, such as the zone of each "Option 1"."""
        texts = self.projects.select(*_GROUPING_FIELDS, pl.selectors.starts_with(EXTRA) & pl.selectors.string())
        label = self._labels["label"].fill_null(self.projects["name"])
        repeated = label.is_duplicated()
        return [
            (column.to_list(), {value: rows for value, rows in _rows_by(column).items() if value})
            for column in [self._stems, *texts]
            if column.drop_nulls().is_duplicated().any()
            and not pl.DataFrame({"label": label, "group": column}).filter(repeated).drop_nulls().is_duplicated().any()
        ]

    @cached_property
    def _options(self) -> dict[tuple[str, str], set[int]]:
        """Rows by their option's label and a word of their name or group."""
        rows = defaultdict(set)
        for row, (label, qualifier) in enumerate(self._labels.rows()):
            if label is not None:
                context = " ".join([qualifier, *(values[row] or "" for values, _ in self._groupings)])
                for word in ["", *_WORD.findall(context.casefold())]:
                    rows[label, word].add(row)
        return rows

    @cached_property
    def _header_words(self) -> set[str]:
        """In "North zone Option 1", "zone" only says in which column to find "North"."""
        return set(_WORD.findall(" ".join(["project", *self._headers]).casefold()))


def _rows_by(keys: Iterable[Key]) -> dict[Key, set[int]]:
    rows = defaultdict(set)
    for row, key in enumerate(keys):
        rows[key].add(row)
    return dict(rows)


def _as_number(key: str) -> str:
    """A sheet shows the number 123 as 00123, and a CSV export may write it as 123.0."""
    return re.sub(r"^0*([0-9]+)(?:\.0)?$", r"\1", key)


def _option_parts(names: pl.Series) -> pl.DataFrame:
    name = pl.col("name").str.normalize("NFKC")
    qualifier = name.str.replace(rf"(?:{OPTION}).*", "").str.to_lowercase()
    return names.to_frame("name").select(label=option(name), qualifier=qualifier)
