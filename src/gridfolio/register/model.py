"""A register as read: its projects, where they came from and what was wrong."""

import math
from dataclasses import dataclass, field

import polars as pl
from rapidfuzz import process

from gridfolio.errors import InputError, Problem
from gridfolio.register.notation.money import CostUnit
from gridfolio.register.notation.spelling import plain
from gridfolio.register.schema import EXTRA, FIELDS
from gridfolio.register.tables.headers import header_key
from gridfolio.text import Language, Text


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that is not a project."""

    row: int
    reason: Text
    text: str


@dataclass(frozen=True, slots=True)
class Source:
    """How one sheet was read. Rows are numbered as Excel shows them."""

    file: str | None
    sheet: str | None
    header_row: int
    columns: dict[str, str]
    """The header that each field was read from."""
    skipped: tuple[Skipped, ...] = ()
    sha256: str | None = None
    unread: tuple[str, ...] = ()
    """The headers of the columns that are only carried along."""
    positions: dict[str, int] = field(default_factory=dict)
    """Each field's column, counted from 0."""
    factors: dict[str, float] = field(default_factory=dict)
    """What a bare number in a column was multiplied by, where its unit is not the field's."""


@dataclass(frozen=True)
class Register:
    projects: pl.DataFrame
    """One row a project: every field of the schema, what was derived, and unknown columns as ``extra:<header>``."""
    cost_unit: CostUnit = field(default_factory=CostUnit)
    language: Language = "en"
    problems: tuple[Problem, ...] = ()
    sources: tuple[Source, ...] = ()
    names: pl.DataFrame = field(default_factory=pl.DataFrame)
    """What each project's name says, with its ``id``."""

    @property
    def total_cost(self) -> float:
        """The sum of the costs, leaving out sub-works whose parent is a row with a cost of its own."""
        priced = self.projects.filter(pl.col("cost").is_not_null())
        covered = pl.col("parent").is_in([*priced["id"], *priced["name"]]).fill_null(False)
        return math.fsum(priced.filter(~covered)["cost"])

    def column(self, name: str) -> pl.Series:
        """A column by its field name or by the user's header, whatever its case, spacing or unit."""
        # A column in miles is kept beside its field in km, so that the user's header gives the user's unit.
        known = {header: key for source in self.sources for key, header in source.columns.items()}
        known |= {column.removeprefix(EXTRA): column for column in self.projects.columns if column.startswith(EXTRA)}
        known |= {column: column for column in self.projects.columns if column not in known or column in FIELDS}
        for fold in (str, plain, header_key):
            found = list(dict.fromkeys(column for header, column in known.items() if fold(header) == fold(name)))
            filled = [column for column in found if self.projects[column].count()]
            if len(filled or found) == 1:
                return self.projects[(filled or found)[0]]
        nearest = process.extractOne(
            name, [header for header in known if not header.startswith(EXTRA)], processor=plain
        )
        hint = nearest[0] if nearest else next(iter(FIELDS))
        raise InputError(
            Text(
                f"The register has no column '{name}'. The nearest is '{hint}'.",
                f"项目库中没有“{name}”列，最接近的是“{hint}”。",
            ),
            self.language,
        )

    def numbers(self, name: str) -> pl.Series:
        """The same as ``column``, as floats."""
        column = self.column(name)
        if column.dtype.is_numeric() or column.dtype == pl.Boolean or not column.count():
            return column.cast(pl.Float64)
        raise InputError(Text(f"Column '{name}' does not hold numbers.", f"“{name}”列不是数值。"), self.language)
