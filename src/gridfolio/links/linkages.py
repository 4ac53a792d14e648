"""What binds projects together, as the later stages see it."""

from dataclasses import dataclass, field

import polars as pl

from gridfolio.errors import Problem
from gridfolio.text import Text, listed

KINDS = ("coexists", "precedes", "excludes")
BINDING = ("declared", "confirmed", "applied")

LINK_COLUMNS = pl.Schema(
    {
        "source": pl.String,
        "target": pl.String,
        "kind": pl.String,
        "probability": pl.Float64,
        "status": pl.String,
        "choice": pl.Int64,
        "evidence": pl.String,
        "evidence_zh": pl.String,
    }
)
MANDATORY_COLUMNS = pl.Schema(
    {"id": pl.String, "declared": pl.Boolean, "confidence": pl.Float64, "reason": pl.String, "reason_zh": pl.String}
)
PART_COLUMNS = pl.Schema({"id": pl.String, "parent": pl.String})


@dataclass(frozen=True)
class Linkages:
    """Links, mandatory projects and sub-works, all by project id."""

    links: pl.DataFrame = field(default_factory=LINK_COLUMNS.to_frame)
    """``precedes`` rows that share a target and a ``choice`` number mean "A or B": any one source will do."""
    mandatory: pl.DataFrame = field(default_factory=MANDATORY_COLUMNS.to_frame)
    """One row for each mandatory project. ``confidence`` says which inferred ones to set aside first."""
    parts: pl.DataFrame = field(default_factory=PART_COLUMNS.to_frame)
    """Sub-works whose declared parent is itself a row. They follow it, and the family is paid for once."""
    problems: tuple[Problem, ...] = ()

    @property
    def binding(self) -> pl.DataFrame:
        """The links that a plan must honour."""
        return self.links.filter(pl.col("status").is_in(BINDING))


def links_table(pairs: pl.DataFrame, **columns: pl.Expr) -> pl.DataFrame:
    """Pairs as rows of ``Linkages.links``, declared unless they say otherwise. Symmetric ones start at the lower id."""
    defaults = {"probability": pl.lit(1.0), "status": pl.lit("declared"), "choice": pl.lit(None)}
    table = pairs.with_columns(**{key: value for key, value in defaults.items() if key not in pairs} | columns)
    swap = (pl.col("kind") != "precedes") & (pl.col("source") > pl.col("target"))
    ordered = table.with_columns(
        source=pl.when(swap).then("target").otherwise("source"), target=pl.when(swap).then("source").otherwise("target")
    )
    return ordered.select(pl.col(column).cast(dtype) for column, dtype in LINK_COLUMNS.items())


def located(message: Text, projects: pl.DataFrame, index: int, column: str) -> Problem:
    """A warning about one cell of the register."""
    file, sheet, row = (projects[place][index] for place in ("file", "sheet", "row"))
    return Problem(message, "warning", file, sheet, row, column)


def named(ids: list[str], names: dict[str, str]) -> Text:
    """Projects as a user knows them."""
    return listed((key if names[key] == key else f"{names[key]} [{key}]" for key in ids), most=8)
