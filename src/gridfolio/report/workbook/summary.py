"""The workbook's first sheet: the decision, its figures, what needs attention, and what the other sheets hold."""

from collections.abc import Iterator, Mapping
from datetime import date
from importlib.metadata import version

import polars as pl
from rustpy_xlsxwriter import Format

from gridfolio.errors import Problem
from gridfolio.report import outcome
from gridfolio.report.labels import CODES, Column
from gridfolio.report.tables import Table
from gridfolio.report.workbook.marks import MOST_LINKS
from gridfolio.report.workbook.names import FORMAT, SHEETS, SIGNATURE, SUMMARY
from gridfolio.report.workbook.sheets import BLUE, INK, Style, Worksheet, framing, row_heights, writable
from gridfolio.result import Result
from gridfolio.text import Text

_WIDTHS = (34, 86)
Row = tuple[str | None, str | float | None, Format]


def summary_sheet(result: Result, tables: Mapping[str, Table], style: Style) -> Worksheet:
    language = result.language
    made = Text(f"workbook format {FORMAT}", f"工作簿格式 {FORMAT}")
    origin = [
        f"{SIGNATURE} {version('gridfolio')}",
        made[language],
        str(date.today()),
        outcome.source_files(result)[language],
    ]
    banner = [outcome.title(result)[language], " · ".join(filter(None, origin))]
    banner += [line[language] for line in outcome.headlines(result)]
    rows = list(_rows(result, tables, style))
    headers = [Text("Key figures", "主要指标")[language], Text("Value", "数值")[language]]
    options = framing(banner, headers, _WIDTHS, len(rows))
    decision = Format().set_bold().set_font_color(INK).set_text_wrap().set_align("top")
    options["merge_ranges"][2] = (*options["merge_ranges"][2][:-1], decision)
    options["header_format"] = _heading()
    options["page_setup"] |= {"print_gridlines": False}
    texts = writable(
        pl.Series([one if isinstance(one, str) else None for _, one, _ in rows], dtype=pl.String).to_frame("text")
    )
    heights = texts.select(row_heights(pl.col("text"), _WIDTHS[1])).to_series()
    options["row_heights"] |= dict(enumerate(heights, options["header_row"] + 1))
    options |= {
        "row_formats": {at: row[2] for at, row in enumerate(rows, options["header_row"] + 1)},
        "sheet_view": {"gridlines": False},
    }
    cells = ((label, text or value) for (label, value, _), text in zip(rows, texts["text"], strict=True))
    return Worksheet(SUMMARY[language], [dict(zip(headers, row, strict=True)) for row in cells], options)


def _heading() -> Format:
    return Format().set_bold().set_font_size(12).set_font_color(BLUE).set_align("left").set_align("vertical_center")


def _rows(result: Result, tables: Mapping[str, Table], style: Style) -> Iterator[Row]:
    language, prose = result.language, style.cells("prose", wrap=True)
    for figure in outcome.key_figures(result):
        label = Column(figure.label, figure.kind).header(style.money)[language]
        yield label, float(figure.value), style.cells(figure.kind).set_align("left").set_indent(1)
    notes = [*outcome.attention(result), *_review_notes(tables.get("review"), result)]
    basis = [note for note in outcome.scoring_notes(result) if note not in notes]
    sections = {
        Text("Needs attention", "需要关注"): [
            (CODES["severity"][one.severity], one.describe(language)) for one in notes
        ],
        Text("Basis of the ranking", "排序依据"): [(Text("", ""), one.describe(language)) for one in basis],
        Text("Sheets", "工作表说明"): [(SHEETS[key][0], SHEETS[key][1][language]) for key in tables],
    }
    for heading, entries in sections.items():
        if entries:
            yield from [(None, None, prose), (heading[language], None, _heading())]
            yield from ((label[language], text, prose) for label, text in entries)


def _review_notes(review: Table | None, result: Result) -> Iterator[Problem]:
    if review is None:
        return
    if len(review.rows) >= MOST_LINKS:
        message = Text(
            f"The review sheet stops at the {MOST_LINKS:,} links with most at stake. tables/links.parquet has all.",
            f"关联审核表只列出涉及投资最大的 {MOST_LINKS:,} 条关联，全部关联见 tables/links.parquet。",
        )
        yield Problem(message, "note")
    statuses = review.rows.get_column("link_status", default=pl.Series(dtype=pl.String))
    if lapsed := int((statuses == CODES["link_status"]["lapsed"][result.language]).sum()):
        message = Text(
            f"Earlier reviews of projects that are gone or renamed: {lapsed:,}. They are kept at the end of the review "
            "sheet, and not applied.",
            f"有 {lapsed:,} 条此前的审核意见所涉项目已删除或改名，未予采用，保留在关联审核表末尾。",
        )
        yield Problem(message, "warning")
