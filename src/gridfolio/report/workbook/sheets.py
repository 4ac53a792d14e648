"""Tables as worksheets that are ready to forward: headed, frozen, filtered, formatted and set up to print."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import polars as pl
from rustpy_xlsxwriter import Format, write_worksheets

from gridfolio.report.characters import UNPRINTABLE, columns_taken, visible
from gridfolio.report.labels import Kind, shown
from gridfolio.report.tables import Table
from gridfolio.text import Language, Text

INK, BLUE, MUTED = "#1D2935", "#1F5F8B", "#5D6B79"
_FILLS = ("#C9DCEA", "#E1ECF4", "#F3F6F9")
"""Of the rows that are sums, by depth."""
_TO_FILL_IN = "#FFF8E1"
_LONGEST_CELL = 32_767
_WIDEST = {"prose": 62, "text": 46}
_WRAPPED = ("name", "source_name", "target_name", "theme", "hubs", "bridge", "comment")
_MOST_WRAPPED_ROWS = 5000
"""Excel measures every wrapped row as it opens a sheet, so longer sheets keep to one line a row."""
_PRINTED_WIDTH = 235
_LINE_HEIGHT = 15
_A4 = 9


@dataclass(frozen=True)
class Worksheet:
    name: str
    rows: pl.DataFrame | list[dict[str, Any]]
    options: dict[str, Any]
    """Keywords of ``write_worksheets``, each with its value for this sheet."""


@dataclass(frozen=True)
class Style:
    """How one workbook shows things."""

    language: Language
    money: Text
    decimals: int

    def cells(self, kind: Kind, wrap: bool = False) -> Format:
        money = "#,##0" + "." * bool(self.decimals) + "0" * self.decimals
        numbers = {"ordinal": "0", "count": "#,##0", "score": "0.000", "share": "0%", "weight": "0.0%"}
        numbers |= {"money": f'{money};-{money};"–"', "date": "yyyy-mm-dd", "number": "General"}
        style = Format().set_align("top").set_num_format(numbers.get(kind, "@"))
        if kind not in numbers:
            style = style.set_align("left").set_indent(1)
        return style.set_text_wrap() if wrap else style

    def sums(self, depth: int, kind: Kind = "money") -> Format:
        return self.cells(kind).set_bold().set_background_color(_FILLS[depth])


@dataclass(frozen=True)
class Extras:
    """What a sheet has beyond its table."""

    banner: Sequence[str] = ()
    """A title and the lines under it."""
    sums: Mapping[int, int] = field(default_factory=dict)
    """The depth of each row that is a sum."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The columns that users fill in, each with its drop-down list, if any."""


def worksheet(name: str, table: Table, style: Style, extras: Extras) -> Worksheet:
    headers = _headers(table, style)
    kinds = {key: column.kind for key, column in table.columns.items()}
    widths = [_width(table.rows[key], kinds[key], headers[key], style) for key in headers]
    widths = [max(width, 14) if key in extras.choices else width for key, width in zip(headers, widths, strict=True)]
    wrap = len(table.rows) <= _MOST_WRAPPED_ROWS
    formats = {key: style.cells(kind, wrap and (kind == "prose" or key in _WRAPPED)) for key, kind in kinds.items()}
    formats |= {key: formats[key].set_background_color(_TO_FILL_IN) for key in extras.choices}
    options = framing(extras.banner, list(headers.values()), widths, len(table.rows))
    top = options["header_row"]
    if extras.sums:
        # A column's format beats a row's, so the columns that sums fill are left to the rows.
        formats = {key: one for key, one in formats.items() if table.rows[key][0] is None}
        plain, bold = style.cells("money", wrap), [style.sums(depth) for depth in range(len(_FILLS))]
        depths = (extras.sums.get(row) for row in range(len(table.rows)))
        options["row_formats"] = {row: plain if one is None else bold[one] for row, one in enumerate(depths, top + 1)}
    frozen = list(headers).index("name") + 1 if "name" in headers else 1
    options |= {
        "column_formats": {headers[key]: one for key, one in formats.items()},
        "freeze_panes": {"row": top + 1, "col": frozen},
        "autofilter": True,
        "ignore_errors": [headers[key] for key, kind in kinds.items() if kind == "text"],
        "data_validations": {
            headers[key]: {"type": "list", "values": list(words)} for key, words in extras.choices.items() if words
        },
    }
    return Worksheet(name, pl.DataFrame(writable(values).alias(headers[values.name]) for values in table.rows), options)


def framing(banner: Sequence[str], headers: Sequence[str], widths: Sequence[float], height: int) -> dict[str, Any]:
    """The options for a table's title, header row, widths and printed page. Columns that do not fit are not printed."""
    top = len(banner) + bool(banner)
    printed = max(sum(total <= _PRINTED_WIDTH for total in accumulate(widths)), 1)
    title = Format().set_bold().set_font_size(16).set_font_color(INK).set_align("vertical_center")
    under = Format().set_font_color(MUTED).set_text_wrap().set_align("top")
    lines = max(_lines(header, width - 2) for header, width in zip(headers, widths, strict=True))
    heights = {row: _LINE_HEIGHT * _lines(line, sum(widths[:printed])) + 2 for row, line in enumerate(banner)}
    header = Format().set_bold().set_font_color("#FFFFFF").set_background_color(BLUE).set_text_wrap()
    return {
        "header_row": top,
        "header_format": header.set_align("center").set_align("vertical_center"),
        "merge_ranges": [
            (row, 0, row, printed - 1, visible(line), under if row else title) for row, line in enumerate(banner)
        ],
        "row_heights": heights | {0: 32, top: _LINE_HEIGHT * lines + 10},
        "column_widths": list(widths),
        "page_setup": {
            "landscape": sum(widths) > 125,
            "paper_size": _A4,
            "fit_to_pages": (1, 0),
            "margins": {"left": 0.4, "right": 0.4, "top": 0.5, "bottom": 0.6},
            "print_area": (0, 0, top + height, printed - 1),
            "print_gridlines": True,
            "repeat_rows": top,
            "footer": "&L&A&R&P / &N",
        },
    }


def _lines(text: str, width: float) -> int:
    return min(int(1.1 * columns_taken(text) // width) + 1, 5)


def _headers(table: Table, style: Style) -> dict[str, str]:
    """A user's column may be headed like one of ours, and then takes a number."""
    headers: dict[str, str] = {}
    for key, column in table.columns.items():
        header = wanted = visible(column.header(style.money)[style.language])[:255]
        copies = 1
        while header in headers.values():
            header = f"{wanted} ({(copies := copies + 1)})"
        headers[key] = header
    return headers


def _width(values: pl.Series, kind: Kind, header: str, style: Style) -> float:
    known = values.drop_nulls()
    if known.dtype == pl.String:
        # A Chinese character is three bytes long and two columns wide.
        taken = ((known.str.len_bytes() + known.str.len_chars()) / 2).quantile(0.98)
        content = min(1.05 * float(taken or 0) + 3, _WIDEST.get(kind, _WIDEST["text"]))
    else:
        content = 3 + max(len(shown(extreme, kind, style.decimals)) for extreme in (known.min(), known.max()))
    longest_word = max(map(columns_taken, header.split()), default=0) if header.isascii() else 8
    return round(max(content, min(longest_word, 20) + 4, min(columns_taken(header) / 2 + 5, 26)), 1)


def writable(values: pl.Series) -> pl.Series:
    """Text without what XML forbids, cut to the length of a cell, which Excel counts in UTF-16 units."""
    if values.dtype != pl.String:
        return values
    values = values.str.replace_all(UNPRINTABLE, " ")
    if not (values.str.len_bytes() > _LONGEST_CELL).any():
        return values
    units = (text and text.encode("utf-16-le")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") for text in values)
    return pl.Series(values.name, units, pl.String)


def xlsx(sheets: Sequence[Worksheet]) -> bytes:
    options: dict[str, Any] = defaultdict(dict)
    for sheet in sheets:
        for keyword, value in sheet.options.items():
            options[keyword][sheet.name] = value
    content = io.BytesIO()
    write_worksheets([(sheet.name, sheet.rows) for sheet in sheets], content, **options)
    return content.getvalue()
