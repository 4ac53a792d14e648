"""From a user's file or table to a Register."""

import hashlib
from pathlib import Path
from typing import Any

import fastexcel
import polars as pl

from gridfolio.errors import InputError
from gridfolio.names import parse_names
from gridfolio.register.headers import map_headers
from gridfolio.register.model import Register, Source
from gridfolio.register.money import CostUnit
from gridfolio.register.schema import EXTRA, FIELDS
from gridfolio.settings.reading import ReadingSettings
from gridfolio.text import Text


def _table(source: Any, settings: ReadingSettings) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame):
        return source
    if not isinstance(source, str | Path):
        return pl.from_pandas(source)
    if Path(source).suffix == ".csv":
        return pl.read_csv(source, infer_schema=False)
    if Path(source).suffix == ".parquet":
        return pl.read_parquet(source)
    cells = (
        fastexcel.read_excel(source)
        .load_sheet(settings.sheets[0] if settings.sheets else 0, header_row=None, dtypes="string")
        .to_polars()
    )
    top = max(range(min(10, len(cells))), key=lambda row: len(map_headers([cell or "" for cell in cells.row(row)])))
    return cells[top + 1 :].rename({old: new for old, new in zip(cells.columns, cells.row(top), strict=True) if new})


def read_register(source: Any, settings: ReadingSettings = ReadingSettings()) -> Register:  # noqa: B008
    """Read a register from files or a table."""
    source = source[0] if isinstance(source, list | tuple) else source
    table = _table(source, settings)
    columns = map_headers(table.columns) | settings.columns
    columns.setdefault("name", columns.get("description", ""))
    if not columns["name"]:
        raise InputError(Text("No column names the projects.", "没有项目名称列。"))
    values = {}
    for name, field in FIELDS.items():
        value = pl.col(columns[name]) if name in columns else pl.lit(None, field.dtype)
        if name in columns and table[columns[name]].dtype == pl.String:
            if field.type == "date":
                value = (value + "-12-31").str.head(10).str.to_date("%Y-%m-%d", strict=False)
            elif field.type == "yes/no":
                value = value.str.to_lowercase().is_in(["yes", "true", "1", "是"])
            elif field.type == "shares":
                value = value.str.split(";").cast(field.dtype)
                value = value / value.list.sum()
        elif name in columns and field.type == "date" and table[columns[name]].dtype.is_numeric():
            value = pl.date(value, 12, 31)
        values[name] = value.cast(field.dtype, strict=False)
    if "Other Type" in table.columns:
        values["driver"] = pl.concat_str(values["driver"], "Other Type", separator=" / ", ignore_nulls=True)
    extras = {}
    for column in table.drop(set(columns.values())):
        numbers = column.cast(pl.Float64, strict=False)
        extras[EXTRA + column.name] = numbers if numbers.null_count() == column.null_count() else column.cast(pl.String)
    file = Path(source).name if isinstance(source, str | Path) else None
    projects = (
        table.with_columns(**values)
        .select(*FIELDS)
        .with_columns(
            **dict.fromkeys(["province", "place_source", "place_precision", "sheet"], pl.lit(None, pl.String)),
            file=pl.lit(file, pl.String),
            row=pl.int_range(pl.len()) + 2,
            **extras,
        )
        .filter(pl.col("name").is_not_null())
    )
    states = {"在建": "committed", "已投产": "built", "长期搁置": "stalled", "已取消": "cancelled"}
    states |= {status: status for status in states.values()}
    names = parse_names(projects.select("name", "description", "from_station", "to_station"))
    projects = projects.with_columns(
        pl.col("id").fill_null(pl.col("name") + "#" + pl.col("name").cum_count().over("name").cast(pl.String)),
        pl.col("status").str.to_lowercase().replace_strict(states, default="candidate", return_dtype=pl.String),
        pl.col("voltage_kv").fill_null(names["voltage_kv"]),
        names["stations"],
    )
    digest = hashlib.sha256(Path(source).read_bytes()).hexdigest() if file else None
    return Register(
        projects,
        CostUnit("CNY", 1e4) if "万元" in columns.get("cost", "") else CostUnit(),
        "zh" if (projects["name"].str.contains(r"\p{Han}").sum() > len(projects) / 2) else "en",
        (),
        (Source(file, None, 1, columns, (), digest),),
        names.with_columns(projects["id"]),
    )
