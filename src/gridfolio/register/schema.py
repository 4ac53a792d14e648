"""The register's fields. One table drives the reader, the template and the docs."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

import polars as pl

from gridfolio.register.notation.spelling import plain
from gridfolio.text import Text

FieldType = Literal["text", "number", "money", "whole", "yes/no", "date", "status", "shares"]

EXTRA = "extra:"
"""What an unknown column's header is prefixed with in ``Register.projects``."""

_DTYPES: dict[FieldType, pl.DataType] = {
    "text": pl.String(),
    "number": pl.Float64(),
    "money": pl.Float64(),
    "whole": pl.Int64(),
    "yes/no": pl.Boolean(),
    "date": pl.Date(),
    "status": pl.String(),
    "shares": pl.List(pl.Float64),
}
_UNITS_IN_CHINESE = {"years": "年"}


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    type: FieldType
    unit: str
    label: Text
    meaning: Text
    headers: tuple[str, ...]
    """Spellings that mean this field, best first."""
    fallbacks: tuple[str, ...]
    """Spellings that are read only where none of ``headers`` is present."""
    patterns: tuple[str, ...]
    """Regular expressions for the headers of publishers that no list foresaw. They come last."""

    @property
    def dtype(self) -> pl.DataType:
        return _DTYPES[self.type]

    def unit_label(self, money: Text) -> Text:
        """Empty if it has none. ``money`` is the unit of costs."""
        return money if self.type == "money" else Text(self.unit, _UNITS_IN_CHINESE.get(self.unit, self.unit))

    def header(self, money: Text | None = None) -> Text:
        """The label with its unit, as a header that the reader knows. ``money`` is the unit of costs."""
        unit = self.unit_label(money or Text("", ""))
        if not unit.en:
            return self.label
        return Text(f"{self.label.en} ({unit.en})", f"{self.label.zh}（{unit.zh}）")


def _field(name: str, entry: dict[str, Any]) -> Field:
    return Field(
        name=name,
        type=entry["type"],
        unit=entry.get("unit", ""),
        label=Text(*entry["label"]),
        meaning=Text(*entry["meaning"]),
        headers=tuple(entry["headers"]),
        fallbacks=tuple(entry.get("fallbacks", ())),
        patterns=tuple(entry.get("patterns", ())),
    )


FIELDS = {
    name: _field(name, entry)
    for name, entry in tomllib.loads((files(__package__) / "fields.toml").read_text(encoding="utf-8")).items()
}


def field_named(word: str) -> str | None:
    """The field that a user calls by its name or by its label in either language."""
    spellings = {plain(text): name for name, field in FIELDS.items() for text in (name, field.label.en, field.label.zh)}
    return spellings.get(plain(word))
