"""The text of a PDF, and the tables of the pages that may hold an estimate."""

import ctypes
import math
import re
import threading
from collections import Counter
from contextlib import closing
from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from gridfolio.documents.formats import content
from gridfolio.documents.formats.content import Content, Page, Table, damaged, too_large
from gridfolio.documents.formats.ruled_tables import Boxes, Print, ruled_tables
from gridfolio.documents.formats.unruled_tables import unruled_tables

# PDFium is not thread-safe, and a Dask worker runs several threads.
_PDFIUM = threading.Lock()

_FEWEST_CHARACTERS = 30
_SHORT_PAGE = 300
_THICKEST_RULE = 3
_MOST_DRAWN = 20_000
"""A page with more objects or characters is a drawing, not a table."""
_TABLE_WORDS = (
    *("静态", "动态", "总投资", "投资估算", "增供", "降损", "主变容量", "变电容量", "线路长度", "路径长度"),
    *("static", "dynamic", "totalcost", "projectcost", "capitalcost", "basecost", "estimatedcost", "totalinvest"),
    *("costestimate", "costsummary", "costbreakdown", "cost(", "(mva)", "(km)", "(mwh", "(gwh", "lossreduction"),
    *("linelength", "routelength"),
)
"""A page with none of these, spaces aside, holds no table worth laying out."""
_ROW_OF_FIGURES = re.compile(r"[ |\n][-−($€£]?\d[\d,.×]*[)%M]?(?: [^\s，。.]{1,12}){0,2}[ |]*\r")
_NO_DIGITS = str.maketrans("", "", "0123456789")
_PAGE_NUMBER = re.compile(r"(?i)[\W_]*(第|page)? ?\d{1,4} ?页?([ ,，]*(/|of|共) ?\d{1,4} ?页?)?[\W_]*")


def read_pdf(data: bytes) -> Content:
    texts: list[str] = []
    tables: list[Table] = []
    scanned = []
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            if len(document) > content.MOST_PAGES:
                raise too_large()
            for number, page in enumerate(document, 1):
                with closing(page):
                    letters = page.get_textpage()
                    text = letters.get_text_range()
                    continued = bool(tables) and tables[-1].rows[-1].page == str(number - 1) and _ends_in_row(texts[-1])
                    if _may_hold_table(text, continued):
                        found = _tables(page, letters, str(number))
                        tables += found if continued or not texts else _with_caption_from(texts[-1], found)
                    if len(text.strip()) < _FEWEST_CHARACTERS and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                        scanned.append(number)
                # PDFium marks a hyphen at the end of a line with a non-character.
                texts.append(text.replace("\r\n", "\n").replace("\ufffe", "").replace("\x02", ""))
    except pdfium.PdfiumError as error:
        raise damaged() from error
    return Content([Page(str(at), text) for at, text in enumerate(_without_margins(texts), 1)], tables, tuple(scanned))


def _may_hold_table(text: str, continued: bool) -> bool:
    """Laying a page out costs several times as much as reading it, so most pages are spared."""
    if not continued:
        joined = text.replace("\r\n", "").replace(" ", "").lower()
        if not any(word in joined for word in _TABLE_WORDS):
            return False
    # One such line may be the page's number.
    return len(_ROW_OF_FIGURES.findall(text + "\r")) > (len(text) > _SHORT_PAGE)


def _ends_in_row(text: str) -> bool:
    """The page's number may be printed last or first."""
    lines = [line for line in text.split("\n")[-4:] if not _PAGE_NUMBER.fullmatch(line)]
    return any(_ROW_OF_FIGURES.search(f" {line}\r") for line in lines)


def _tables(page: pdfium.PdfPage, letters: pdfium.PdfTextPage, name: str) -> list[Table]:
    count = letters.count_chars()
    if not 0 < count < _MOST_DRAWN:
        return []
    handle, rectangles = letters.raw, (raw.FS_RECTF * count)()
    for at, rectangle in enumerate(rectangles):
        raw.FPDFText_GetLooseCharBox(handle, at, rectangle)
    codes = [raw.FPDFText_GetUnicode(handle, at) for at in range(count)]
    characters = "".join(chr(code) if 32 < code < 0xD800 or 0xE000 <= code < 0xFFFE else " " for code in codes)
    angles = Counter(raw.FPDFText_GetCharAngle(handle, at) for at in range(0, count, 20) if characters[at] != " ")
    turns = round(angles.most_common(1)[0][0] / (math.pi / 2)) if angles else 0
    boxes = _upright(np.frombuffer(rectangles, np.float32).reshape(count, 4).astype(float), turns)
    printed = Print.of(name, characters, boxes)
    tables, rest = ruled_tables(printed, _upright(_rules(page), turns))
    return tables + unruled_tables(rest)


def _rules(page: pdfium.PdfPage) -> Boxes:
    """The straight lines drawn on a page, and the sides of its outlined rectangles."""
    count = raw.FPDFPage_CountObjects(page)
    rules = []
    edges = [ctypes.c_float() for _ in range(4)]
    filled, outlined = ctypes.c_int(), ctypes.c_int()
    for at in range(count if count < _MOST_DRAWN else 0):
        drawn = raw.FPDFPage_GetObject(page, at)
        if raw.FPDFPath_GetDrawMode(drawn, filled, outlined) and raw.FPDFPageObj_GetBounds(drawn, *edges):
            x0, y0, x1, y1 = (edge.value for edge in edges)
            if min(x1 - x0, y1 - y0) <= _THICKEST_RULE:
                rules.append((x0, y0, x1, y1))
            elif outlined.value:
                rules += [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
    return np.array(rules, dtype=float).reshape(-1, 4)


def _upright(corners: Boxes, turns: int) -> Boxes:
    """Two opposite corners on a page whose text is turned clockwise, as left, top, right and bottom for its reader."""
    points = (corners[:, ::2] + 1j * corners[:, 1::2]) * 1j**turns
    x, y = points.real, -points.imag
    boxes: Boxes = np.nan_to_num(np.column_stack([x.min(axis=1), y.min(axis=1), x.max(axis=1), y.max(axis=1)]))
    return boxes


def _with_caption_from(previous_page: str, tables: list[Table]) -> list[Table]:
    """A table at the head of a page may have left its caption at the foot of the one before."""
    if not tables or tables[0].caption.count("\n") > 1:
        return tables
    caption = "\n".join([*previous_page.splitlines()[-3:], tables[0].caption])
    return [replace(tables[0], caption=caption), *tables[1:]]


def _without_margins(texts: list[str]) -> list[str]:
    """Drop page numbers and running heads, which would cut a sentence that goes on overleaf."""
    pages = [text.strip().split("\n") for text in texts]
    margins = [{at % len(lines) for at in (0, 1, -2, -1)} for lines in pages]
    shapes = [
        {at: lines[at].translate(_NO_DIGITS) for at in margin} for lines, margin in zip(pages, margins, strict=True)
    ]
    seen = Counter(shape for page in shapes for shape in set(page.values()))
    kept = []
    for number, (lines, page) in enumerate(zip(pages, shapes, strict=True)):
        # The cover's title often returns as the running head.
        running = {at for at, shape in page.items() if number and seen[shape] >= max(3, len(pages) / 3)}
        running |= {at for at in page if len(lines[at]) < _FEWEST_CHARACTERS and _PAGE_NUMBER.fullmatch(lines[at])}
        kept.append("\n".join(line for at, line in enumerate(lines) if at not in running))
    return kept
