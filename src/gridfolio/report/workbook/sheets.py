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
from gridfolio.report.labels import CODES, Kind, shown
from gridfolio.report.tables import Table
from gridfolio.text import Language, Text

INK, BLUE, MUTED = "#1D2935", "#1F5F8B", "#5D6B79"
_FILLS = ("#C9DCEA", "#E1ECF4", "#F3F6F9")
"""Of the rows that are sums, by depth."""
_TO_FILL_IN = "#FFF8E1"
_NUMBER_FORMATS = {
    "ordinal": "0",
    "count": "#,##0_)",
    "number": "General_)",
    "score": "0.000_)",
    "share": "0%_)",
    "fine_share": "0.0%_)",
    "date": "yyyy-mm-dd",
}
_LONGEST_CELL = 32_767
_WIDEST = {"prose": 62, "text": 46}
_WRAPPED = ("name", "source_name", "target_name", "theme", "hubs", "bridge", "comment")
_MOST_WRAPPED_ROWS = 5000
"""Longer sheets are filtered rather than read, and keep to one line a row."""
_PRINTED_WIDTH = 240
_LINE_HEIGHT, _PADDING, _MOST_LINES = 15, 4, 12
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
        formats = _NUMBER_FORMATS | {"money": f'{money}_);-{money}_);"–"_)'}
        style = Format().set_align("vertical_center").set_num_format(formats.get(kind, "@"))
        if kind not in formats:
            style = style.set_align("left").set_indent(1)
        elif kind in ("ordinal", "date"):
            style = style.set_align("center")
        return style.set_text_wrap() if wrap else style

    def sums(self, depth: int) -> Format:
        return self.cells("money", wrap=True).set_bold().set_background_color(_FILLS[depth])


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
    rows, headers = writable(table.rows), _headers(table, style)
    kinds = {key: column.kind for key, column in table.columns.items()}
    widths = {key: _width(content, headers[key]) for key, content in _content_widths(rows, kinds, style).items()}
    widths |= {key: max(widths[key], 14 if words else 30) for key, words in extras.choices.items()}
    options = framing(extras.banner, list(headers.values()), list(widths.values()), len(rows))
    first = options["header_row"] + 1
    wrapped = [key for key in headers if len(rows) <= _MOST_WRAPPED_ROWS and (kinds[key] == "prose" or key in _WRAPPED)]
    if len(rows) <= _MOST_WRAPPED_ROWS:
        heights = [row_heights(pl.col(key), widths[key]) for key in wrapped]
        tallest = rows.select(pl.max_horizontal(pl.repeat(_LINE_HEIGHT + _PADDING, pl.len()), *heights))
        options["row_heights"] |= dict(enumerate(tallest.to_series(), first))
    formats = {key: style.cells(kind, key in wrapped) for key, kind in kinds.items()}
    formats |= {key: formats[key].set_background_color(_TO_FILL_IN) for key in extras.choices}
    if extras.sums:
        # A column's format beats a row's, so the columns that sums fill are left to the rows.
        formats = {key: one for key, one in formats.items() if rows[key][0] is None}
        plain = dict.fromkeys(range(first, first + len(rows)), style.cells("money", bool(wrapped)))
        bold = [style.sums(depth) for depth in range(len(_FILLS))]
        options["row_formats"] = plain | {first + row: bold[depth] for row, depth in extras.sums.items()}
    if "selected" in headers:
        funded = {"type": "text", "criteria": "begins_with", "value": CODES["selected"][True][style.language]}
        look = Format().set_bold().set_font_color(BLUE).set_background_color(_FILLS[1])
        options["conditional_formats"] = {headers["selected"]: funded | {"format": look}}
    options |= {
        "column_formats": {headers[key]: one for key, one in formats.items()},
        "freeze_panes": {"row": first, "col": list(headers).index("name") + 1 if "name" in headers else 1},
        "autofilter": True,
        "ignore_errors": [headers[key] for key, kind in kinds.items() if kind == "text"],
        "data_validations": {
            headers[key]: {"type": "list", "values": list(words)} for key, words in extras.choices.items() if words
        },
    }
    return Worksheet(name, pl.DataFrame({headers[key]: rows[key] for key in headers}), options)


def framing(banner: Sequence[str], headers: Sequence[str], widths: Sequence[float], height: int) -> dict[str, Any]:
    """The options for a table's title, header row, widths and printed page. Columns that do not fit are not printed."""
    top = len(banner) + bool(banner)
    printed = max(sum(total <= _PRINTED_WIDTH for total in accumulate(widths)), 1)
    title = Format().set_bold().set_font_size(16).set_font_color(INK).set_align("vertical_center")
    under = Format().set_font_color(MUTED).set_text_wrap().set_align("top")
    texts = pl.DataFrame({"text": [*banner, *headers]})
    room = pl.lit(pl.Series([sum(widths[:printed])] * len(banner) + list(widths), dtype=pl.Float64))
    heights = texts.select(row_heights(pl.col("text"), room)).to_series().to_list()
    header = Format().set_bold().set_font_color("#FFFFFF").set_background_color(BLUE).set_text_wrap()
    return {
        "header_row": top,
        # Without it rows are streamed, and the banner's go out before they have their heights.
        "dedupe_strings": bool(banner),
        "header_format": header.set_align("center").set_align("vertical_center"),
        "merge_ranges": [
            (row, 0, row, printed - 1, visible(line), under if row else title) for row, line in enumerate(banner)
        ],
        "row_heights": dict(enumerate(heights[: len(banner)])) | {0: 34, top: max(heights[len(banner) :]) + 12},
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


def _columns_taken(texts: pl.Expr) -> pl.Expr:
    """A Chinese character is three bytes long and two columns wide."""
    return (texts.str.len_bytes() + texts.str.len_chars()) / 2


def row_heights(texts: pl.Expr, width: float | pl.Expr) -> pl.Expr:
    """The points that each text needs when wrapped. Not every spreadsheet program works this out as it opens a file."""
    lines = (_columns_taken(texts) / (width - 3)).ceil() + texts.str.count_matches("\n")
    return lines.fill_null(1).clip(1, _MOST_LINES) * _LINE_HEIGHT + _PADDING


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


def _content_widths(rows: pl.DataFrame, kinds: Mapping[str, Kind], style: Style) -> dict[str, float]:
    """Room for every number of a column, or for nearly every text."""
    texts = _columns_taken(pl.col(pl.String)).quantile(0.98, "higher").fill_null(0)
    others = pl.exclude(pl.String)
    sizes = rows.select(texts, others.min().name.prefix("low:"), others.max().name.prefix("high:")).row(0, named=True)
    return {
        key: min(1.05 * sizes[key] + 3, _WIDEST.get(kind, _WIDEST["text"]))
        if key in sizes
        else 3 + max(len(shown(sizes[end + key], kind, style.decimals)) for end in ("low:", "high:"))
        for key, kind in kinds.items()
    }


def _width(content: float, header: str) -> float:
    """A header takes two lines if it has spaces to break at."""
    word = max(map(len, header.split()), default=0) if header.isascii() else columns_taken(header)
    return round(max(content, min(max(word, 0.6 * len(header)) + 4, 30)), 1)


def writable(rows: pl.DataFrame) -> pl.DataFrame:
    """Texts without what XML forbids, and cut to fit a cell, where a character beyond U+FFFF counts as two."""
    texts = pl.col(pl.String)
    room = _LONGEST_CELL - texts.str.count_matches("[\U00010000-\U0010ffff]").clip(0, _LONGEST_CELL // 2 + 1)
    return rows.with_columns(texts.str.replace_all(UNPRINTABLE, " ").str.head(room))


def xlsx(sheets: Sequence[Worksheet]) -> bytes:
    options: dict[str, Any] = defaultdict(dict)
    for sheet in sheets:
        for keyword, value in sheet.options.items():
            options[keyword][sheet.name] = value
    content = io.BytesIO()
    write_worksheets([(sheet.name, sheet.rows) for sheet in sheets], content, **options)
    return content.getvalue()
