"""Which project of a later register is which of an earlier one.

An id alone proves nothing, since planners renumber their lists and reuse the numbers. A decision that lands on the
wrong project is worse than one that is listed as unmatched, so anything ambiguous stays unmatched.
"""

from collections.abc import Sequence

import polars as pl
from rapidfuzz.distance import LCSseq

from gridfolio.register import Register

_WHERE = ("parent", "owner", "region", "place")
_SETTING = (*_WHERE, "category", "voltage_kv")
_DETAILS = ("description", "cost", "in_service")
_STABLE_IDS = 0.9
"""The share of matched projects that must have kept their ids, for ids to tell namesakes apart."""


def traits_of(register: Register) -> pl.DataFrame:
    """What a project is recognised by, with its ``title`` as typed."""
    projects = register.projects
    said = register.names.select("id", "phase", "circuit", "lot", "option", named=pl.col("stations").list.sort())
    numbers = pl.col("name").str.normalize("NFKC").str.extract_all("[0-9]+")
    return (
        projects.join(said, on="id", how="left", maintain_order="left")
        .with_columns(pl.col("parent").replace(projects["id"], projects["name"]))
        .select(
            "id",
            _folded(pl.col("name", "description", "category", *_WHERE)),
            "voltage_kv",
            "cost",
            "in_service",
            title="name",
            namesakes=pl.len().over(_folded(pl.col("name"))),
            particulars=pl.concat_list(
                numbers, "named", pl.col("phase", "circuit", "lot", "option").cast(pl.String).fill_null("")
            ).list.join("|"),
        )
    )


def _folded(text: pl.Expr) -> pl.Expr:
    plain = text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s\p{Pd}~_,;:()\[\]、。]", "")
    return plain.replace("", None)


def _agreeing(*traits: str) -> pl.Expr:
    """How many of them are stated, and equal."""
    return pl.sum_horizontal(pl.col(trait) == pl.col(f"{trait}_right") for trait in traits)


def _extends(names: dict[str, str]) -> bool:
    """Whether one name is the other with something added."""
    shorter, longer = sorted((name or "" for name in names.values()), key=len)
    return 2 * len(shorter) >= len(longer) and LCSseq.similarity(shorter, longer) == len(shorter)


_NOT_MOVED = pl.all_horizontal((pl.col(trait) == pl.col(f"{trait}_right")).fill_null(True) for trait in _WHERE)
_RENAMED = _NOT_MOVED & pl.struct("name", "name_right").map_elements(_extends, pl.Boolean)
_ALWAYS = pl.lit(True)

# Surest first: the traits that must be equal and single out one project on each side, and what else must hold.
_BY_CONTENT = (
    (("name", *_SETTING, *_DETAILS), _ALWAYS),
    (("name", *_SETTING, *_DETAILS, "id"), _ALWAYS),
    (("name", *_SETTING), _ALWAYS),
    *((("name", *_SETTING, detail), pl.col(detail).is_not_null()) for detail in _DETAILS),
    (("name",), _NOT_MOVED | (_agreeing("id", "cost", "description") >= 2)),
    (("name", "description"), _NOT_MOVED & pl.col("description").is_not_null()),
    (("particulars", *_SETTING, "description"), _agreeing("cost", "description") == 2),
)
_BY_ID = ((("id", "namesakes", "name"), _NOT_MOVED), (("id", "namesakes", "particulars"), _RENAMED))


def match(earlier: pl.DataFrame, later: pl.DataFrame) -> pl.DataFrame:
    """An earlier ``key`` for a later ``id``, one to one. Rows that were ``present`` come before those that had left."""
    found = _matched(earlier, later, _BY_CONTENT, earlier.select("key", "id").clear())
    kept_ids = len(found.join(earlier, on=["key", "id"], how="semi"))
    return _matched(earlier, later, _BY_ID, found) if kept_ids >= _STABLE_IDS * len(found) else found


def _matched(
    earlier: pl.DataFrame, later: pl.DataFrame, tests: Sequence[tuple[Sequence[str], pl.Expr]], found: pl.DataFrame
) -> pl.DataFrame:
    later = later.with_columns(later_id="id")
    for traits, condition in tests:
        for side in earlier.sort("present", descending=True).partition_by("present"):
            if len(found) == len(later):
                return found
            old = side.unique(traits, keep="none").join(found, on="key", how="anti")
            new = later.unique(traits, keep="none").join(found, on="id", how="anti")
            pairs = old.join(new, on=traits, nulls_equal=True, coalesce=False).filter(condition)
            found = pl.concat([found, pairs.select("key", id="later_id")])
    return found
