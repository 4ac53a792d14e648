"""Made-up documents as PDF, Word and Excel files.

A document is a list of blocks: a string is a paragraph, a `Grid` a table and `BREAK` a new page.
"""

import io
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

import docx
from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table
from xlsxwriter import Workbook

BREAK = None
pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))


@dataclass
class Grid:
    rows: list[list]
    header_rows: int = 1
    merges: list[tuple[int, int, int, int]] = field(default_factory=list)
    """First row, first column, last row, last column."""
    ruled: bool = True
    align: str = "CENTER"


def as_pdf(blocks, running_head="", wide=False):
    chinese = any("\u4e00" <= character <= "\u9fff" for block in blocks for character in str(block))
    font = "STSong-Light" if chinese else "Helvetica"
    style = ParagraphStyle("body", fontName=font, fontSize=11, leading=18, wordWrap="CJK" if chinese else None)

    def margins(canvas, _):
        canvas.setFont(font, 8)
        canvas.drawString(72, size[1] - 40, running_head)
        canvas.drawCentredString(size[0] / 2, 36, f"- {canvas.getPageNumber()} -")

    def flowable(block):
        if block is BREAK:
            return PageBreak()
        if isinstance(block, str):
            return Paragraph(escape(block), style)
        commands = [("FONT", (0, 0), (-1, -1), font, 6.5), ("ALIGN", (2, 0), (-1, -1), block.align)]
        commands += [("VALIGN", (0, 0), (-1, -1), "MIDDLE"), ("LEFTPADDING", (0, 0), (-1, -1), 3)]
        commands += [("RIGHTPADDING", (0, 0), (-1, -1), 3)]
        commands += [("SPAN", (left, top), (right, bottom)) for top, left, bottom, right in block.merges]
        commands += [("GRID", (0, 0), (-1, -1), 0.5, "black")] * block.ruled
        rows = [[str(cell) for cell in row] for row in block.rows]
        return Table(rows, style=commands, repeatRows=block.header_rows, spaceAfter=12, spaceBefore=6)

    file, size = io.BytesIO(), landscape(A4) if wide else A4
    SimpleDocTemplate(file, pagesize=size, invariant=True).build(list(map(flowable, blocks)), onLaterPages=margins)
    return file.getvalue()


def as_docx(blocks):
    document = docx.Document()
    for block in blocks:
        if block is BREAK:
            document.add_page_break()
        elif isinstance(block, str):
            document.add_paragraph(block)
        else:
            table = document.add_table(len(block.rows), len(block.rows[0]))
            for row, texts in zip(table.rows, block.rows, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = str(text)
            for top, left, bottom, right in block.merges:
                table.cell(top, left).merge(table.cell(bottom, right)).text = str(block.rows[top][left])
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def as_xlsx(blocks):
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False}) as workbook:
        sheet, at = workbook.add_worksheet(), 0
        for block in blocks:
            if block is BREAK:
                sheet, at = workbook.add_worksheet(), 0
            elif isinstance(block, str):
                sheet.write_string(at, 0, block)
                at += 1
            else:
                for top, left, bottom, right in block.merges:
                    sheet.merge_range(at + top, left, at + bottom, right, "")
                for row in block.rows:
                    sheet.write_row(at, 0, row)
                    at += 1
    return file.getvalue()


PRINTERS = {"pdf": as_pdf, "docx": as_docx, "xlsx": as_xlsx}
