"""From a column's text to a field's values."""

import math
import re
from dataclasses import replace
from datetime import date
from functools import partial

import polars as pl

from gridfolio.register.notation.dates import DateOrder, parse_date
from gridfolio.register.notation.money import parse_amount
from gridfolio.register.notation.numerals import DecimalMark
from gridfolio.register.notation.quantities import (
    header_factor,
    parse_degrees,
    parse_quantity,
    parse_shares,
    parse_voltage,
)
from gridfolio.register.notation.spelling import BLANKS, plain, quoted
from gridfolio.register.notation.statuses import header_legend, parse_status, parse_yes_or_no
from gridfolio.register.schema import Field
from gridfolio.register.tables.cells import Cells, Parsed
from gridfolio.settings.reading import Status
from gridfolio.text import Text

_RANGES = {
    "voltage_kv": (0, 1500),
    "percent_complete": (0, 100),
    "latitude": (-90, 90),
    "longitude": (-180, 180),
    "duration_years": (0, 50),
    "capacity_mva": (0, math.inf),
    "length_km": (0, math.inf),
}
_NOTHING = r"(?i)^([-–—/\\.?]+|#?n/?a|n\.a\.|null|nan|none|tb[acd]|unknown|无|暂无|待定|#(ref!|value!|name\?))$"
_NUMERIC = r"^[-−(]?[$€£¥]? ?[\d.,，．][\d.,，． ']*([eE][+-]?\d+)?\)?$"
"""A cell that is only a number, in any notation."""


def read_text(cells: Cells, field: Field) -> pl.Series:
    if field.name in ("id", "parent", "requires") and (zeros := re.fullmatch("0{2,}", cells.number_format)):
        padded = pl.when(cells.texts.str.contains(r"^\d+$")).then(cells.texts.str.zfill(len(zeros[0])))
        return pl.select(padded.otherwise(cells.texts)).to_series()
    # NA may be an id, and None a name, but no one's id is a dash.
    nothing = cells.texts.str.contains(r"^[-–—/]+$" if field.name in ("id", "name") else _NOTHING)
    return pl.select(pl.when(~nothing).then(cells.texts.str.normalize("NFC"))).to_series()


def number_factor(cells: Cells, field: Field) -> float:
    """What turns a bare number in the column into the field's unit."""
    if field.unit == "°":
        return 1
    if field.unit in ("%", "") and "%" in cells.number_format:
        return 100 if field.unit else 1
    if field.unit == "%":
        numbers = cells.texts.str.replace(",", ".").cast(pl.Float64, strict=False).drop_nulls()
        return 100 if numbers.is_between(0, 1).all() and numbers.is_between(0, 1, "none").any() else 1
    return header_factor(cells.heading.text, field.unit)


def read_number(cells: Cells, field: Field, factor: float) -> pl.Series:
    if field.unit == "°":
        parsed = cells.parsed(parse_degrees, pl.Float64())
    elif field.unit == "kV":
        parsed = cells.numbers(lambda text, _: parse_voltage(text, factor), factor)
        # No grid runs at 3,000 kV, so 69000 is in volts.
        parsed = replace(parsed, values=parsed.values.zip_with(parsed.values < 3000, parsed.values / 1000))
    else:
        parsed = cells.numbers(lambda text, mark: parse_quantity(text, field.unit, factor, mark), factor)
    cells.report_ambiguous_numbers(parsed)
    _report_unread(cells, parsed, Text("a number", "数值"))
    least, most = _RANGES.get(field.name, (-math.inf, math.inf))
    possible = parsed.values.is_between(least, most)
    cells.report(
        ~possible,
        lambda text: Text(
            f"'{text}' is impossible as the {field.label.en.lower()}, so it is left blank.",
            f"“{text}”不可能是{field.label.zh}，按未填处理。",
        ),
    )
    # Databases export 0 for no voltage and no duration.
    stated = possible & (parsed.values != 0) if field.unit in ("kV", "years") else possible
    values = pl.select(pl.when(stated).then(parsed.values)).to_series()
    return values.round(6).ceil().cast(pl.Int64) if field.type == "whole" else values


def read_date(cells: Cells, order: DateOrder | None) -> pl.Series:
    parsed = cells.parsed(partial(parse_date, order=order, epoch=cells.sheet.epoch), pl.Date())
    _report_unread(cells, parsed, Text("a date", "日期"))
    if not parsed.ambiguous:
        return parsed.values
    doubtful = cells.texts.is_in(list(parsed.ambiguous))
    example = quoted(cells.texts.filter(doubtful)[0])
    message = Text(
        f"In '{example}' the day may come first or second, so only the year of such dates is read. "
        'Set reading.date_order to "dmy" or "mdy".',
        f'无法判断“{example}”是日在前还是月在前，这类日期只读取年份。请将 reading.date_order 设为 "dmy" 或 "mdy"。',
    )
    cells.remark(message, "warning", cells.rows.filter(doubtful)[0])
    years: dict[str, date] = parsed.ambiguous
    return parsed.values.fill_null(cells.texts.replace_strict(years, default=None, return_dtype=pl.Date))


def read_status(cells: Cells, own: dict[str, Status]) -> pl.Series:
    words = header_legend(cells.heading.text) | own
    parsed = cells.parsed(partial(parse_status, own=words), pl.String())
    unknown = pl.DataFrame({"text": cells.texts, "row": cells.rows}).filter(parsed.unreadable)
    for text, row, count in unknown.group_by("text").agg(pl.min("row"), pl.len()).sort("row").head(50).iter_rows():
        message = Text(
            f"The status '{quoted(text)}' is unknown, and is read as candidate ({count:,} of the rows). "
            "The setting reading.statuses can say what it means.",
            f"无法识别状态“{quoted(text)}”（共 {count:,} 行），按候选处理。可在设置 reading.statuses 中指定其含义。",
        )
        cells.remark(message, "warning", row)
    return parsed.values


def read_yes_or_no(cells: Cells) -> pl.Series:
    parsed = cells.parsed(parse_yes_or_no, pl.Boolean())
    _report_unread(cells, parsed, Text("yes or no", "“是”或“否”"))
    return parsed.values


def read_shares(cells: Cells) -> pl.Series:
    mark: DecimalMark = "," if cells.texts.str.contains(r"\d,\d.*[;/]").any() else "."
    parsed = cells.parsed(partial(parse_shares, mark=mark), pl.List(pl.Float64))
    _report_unread(cells, parsed, Text("a list of shares such as 30;50;20", "30;50;20 这样的比例"))
    return parsed.values


def read_extra(cells: Cells) -> pl.Series:
    """An unknown column: numbers if every value is one, and otherwise its text. 00123 is a code, not a number."""
    said = cells.texts.filter(~cells.texts.str.contains(_NOTHING))
    if said.is_empty() or not said.str.contains(_NUMERIC).all() or said.str.contains(r"^0\d|^\d{16}").any():
        return cells.texts
    parsed = cells.numbers(lambda text, mark: parse_amount(text, mark)[0])
    return cells.texts if parsed.ambiguous or any(plain(t) not in BLANKS for t in parsed.unread) else parsed.values


def _report_unread(cells: Cells, parsed: Parsed, expected: Text) -> None:
    cells.report(
        parsed.unreadable,
        lambda text: Text(
            f"'{text}' is not {expected.en}, so it is left blank.", f"“{text}”不是{expected.zh}，按未填处理。"
        ),
    )
