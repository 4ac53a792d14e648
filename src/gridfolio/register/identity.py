"""One id for each project, whatever the order of the rows."""

import hashlib
from collections.abc import Sequence

import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.model import Source
from gridfolio.register.notation.spelling import plain, quoted
from gridfolio.register.schema import FIELDS
from gridfolio.text import Text

_LASTING = ("name", "parent", "from_station", "to_station", "region", "place")
"""What identifies a project without an id. Its cost, status and dates change from quarter to quarter."""
_FAIRLY_LASTING = ("description", "owner", "category")
_DECLARED_IDS = {"id", "编号", "项目编号"}
"""Under these headers a repeat is a mistake. Under a publisher's own, several rows may share a number."""
_LISTED = 200


def with_ids(projects: pl.DataFrame, sources: Sequence[Source]) -> tuple[pl.DataFrame, list[Problem]]:
    problems = _repeats(projects, sources)
    lacking = projects["id"].is_null()
    if lacking.any():
        derived = _digests(projects.filter(lacking), _LASTING, 10)
        projects = projects.with_columns(projects["id"].scatter(lacking.arg_true(), "P-" + derived))
    content = sorted(set(projects.columns) - {"file", "sheet", "row", "spending_profile"})
    for columns in (_LASTING + _FAIRLY_LASTING, content):
        if (repeated := projects["id"].is_duplicated()).any():
            longer = projects.filter(repeated)["id"] + "-" + _digests(projects.filter(repeated), columns, 6)
            projects = projects.with_columns(projects["id"].scatter(repeated.arg_true(), longer))
    # What is still repeated is alike in every column, so no order can tell the rows apart.
    count = pl.int_range(1, pl.len() + 1).over("id")
    return projects.with_columns(id=pl.when(count > 1).then(pl.format("{}-{}", "id", count)).otherwise("id")), problems


def _digests(rows: pl.DataFrame, columns: Sequence[str], digits: int) -> pl.Series:
    """Blank cells add nothing, so neither does a new, empty column."""
    texts = [name + "=" + rows[name].cast(pl.String).str.normalize("NFKC").str.to_lowercase() for name in columns]
    joined = pl.concat_str([text.alias(str(n)) for n, text in enumerate(texts)], separator="|", ignore_nulls=True)
    keys = pl.select(joined.str.replace_all(r"\s", "")).to_series()
    return pl.Series([hashlib.sha256(key.encode()).hexdigest()[:digits] for key in keys], dtype=pl.String)


def _repeats(projects: pl.DataFrame, sources: Sequence[Source]) -> list[Problem]:
    headers = {(source.file, source.sheet): source.columns.get("id") for source in sources}
    rows = projects.filter(pl.col("id").is_not_null() & pl.col("id").is_duplicated())
    where = pl.col("file", "sheet", "row")
    rows = rows.with_columns(where.first().over("id").name.prefix("first_"))
    alike = pl.struct(pl.col(name for name in FIELDS if name != "spending_profile")).is_duplicated()
    problems = []
    for row in (
        rows.with_columns(alike=alike).filter(~pl.col("id").is_first_distinct()).head(_LISTED).iter_rows(named=True)
    ):
        header, key = headers[row["file"], row["sheet"]], quoted(row["id"])
        elsewhere = (row["first_file"], row["first_sheet"]) != (row["file"], row["sheet"])
        place = f" ({', '.join(filter(None, (row['first_file'], row['first_sheet'])))})" if elsewhere else ""
        found = Text(
            f"The id '{key}' is also in row {row['first_row']}{place}.",
            f"编号“{key}”与第 {row['first_row']} 行{place}重复。",
        )
        if (row["alike"] and elsewhere) or plain(header or "") in _DECLARED_IDS:
            message = Text(
                f"{found.en} List each project once, with an id of its own.",
                f"{found.zh}每个项目只列一次，编号不可重复。",
            )
            problems.append(Problem(message, "error", row["file"], row["sheet"], row["row"], header))
        else:
            message = Text(
                f"{found.en} Both rows are kept, with a suffix to their ids.", f"{found.zh}两行均保留，编号后加了后缀。"
            )
            problems.append(Problem(message, "warning", row["file"], row["sheet"], row["row"], header))
    return problems
