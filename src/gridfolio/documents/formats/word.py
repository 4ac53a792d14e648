"""The text and tables of a Word document."""

import io
import re
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from gridfolio.documents.formats import content
from gridfolio.documents.formats.content import MOST_COLUMNS, Content, Page, Row, Table, damaged, too_large

_PAGE_BREAK = "\f"
# Tracked changes keep what was removed, a text box is stored twice, and a table inside a cell is read apart.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "tbl"}
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_word(data: bytes) -> Content:
    """Pages are those that Word recorded when it last saved the file, else those that page breaks make."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            part = next(part for part in archive.infolist() if re.fullmatch(r"word/document\d*\.xml", part.filename))
            if part.file_size > content.MOST_XML_MEGABYTES * 2**20:
                raise too_large()
            xml = archive.read(part)
        return _Reader(recorded_pages=b"lastRenderedPageBreak" in xml).read(fromstring(xml))
    except (BadZipFile, StopIteration, ParseError, zlib.error, EOFError, RuntimeError, LookupError) as error:
        raise damaged() from error


class _Reader:
    def __init__(self, recorded_pages: bool) -> None:
        self._recorded_pages = recorded_pages
        self._pages: list[list[str]] = [[]]
        self._tables: list[Table] = []
        self._caption: list[str] = []

    def read(self, document: Element) -> Content:
        for block in _outermost(document, "p", "tbl"):
            if _name(block) == "tbl":
                self._add_table(block)
            elif text := self._add_line(self._text(block)):
                self._caption.append(text)
        if len(self._pages) > content.MOST_PAGES:
            raise too_large()
        return Content([Page(str(at), "\n".join(lines)) for at, lines in enumerate(self._pages, 1)], self._tables)

    def _add_line(self, text: str) -> str:
        first, *others = text.split(_PAGE_BREAK)
        self._pages[-1].append(first)
        self._pages += [[other] for other in others]
        return text.replace(_PAGE_BREAK, "").strip()

    def _add_table(self, table: Element) -> None:
        rows: list[Row] = []
        for row in _outermost(table, "tr"):
            cells, texts = [""] * _number(row.find("{*}trPr/{*}gridBefore"), 0), []
            for cell in _outermost(row, "tc"):
                texts.append(self._text(cell).strip("\n"))
                text, merge = texts[-1].replace(_PAGE_BREAK, ""), cell.find("{*}tcPr/{*}vMerge")
                if merge is not None and _attribute(merge, "val") != "restart" and rows:
                    text = "".join(rows[-1].cells[len(cells) : len(cells) + 1])
                cells += [text] * _number(cell.find("{*}tcPr/{*}gridSpan"), 1)
            line = "\t".join(texts)
            # Word records a row's page break in each of its cells.
            self._add_line(_PAGE_BREAK * (_PAGE_BREAK in line) + line.replace(_PAGE_BREAK, ""))
            rows.append(Row(str(len(self._pages)), cells[:MOST_COLUMNS]))
        self._tables.append(Table("\n".join(self._caption[-3:]), rows))
        self._caption = []
        for inner in _outermost(table, "tbl"):
            self._add_table(inner)

    def _text(self, element: Element) -> str:
        pieces = []
        for child in element:
            name = _name(child)
            if name == "t":
                pieces.append(child.text or "")
            elif name == "lastRenderedPageBreak":
                pieces.append(_PAGE_BREAK)
            elif name == "br" and _attribute(child, "type") == "page":
                pieces.append("\n" if self._recorded_pages else _PAGE_BREAK)
            elif name not in _UNSEEN:
                pieces.append(_MARKS.get(name) or self._text(child) + "\n" * (name == "p"))
        return "".join(pieces)


def _outermost(element: Element, *names: str) -> Iterator[Element]:
    for child in element:
        if _name(child) in names:
            yield child
        elif _name(child) not in _UNSEEN:
            yield from _outermost(child, *names)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return element.get(element.tag.removesuffix(_name(element)) + name, "")


def _number(element: Element | None, default: int) -> int:
    text = "" if element is None else _attribute(element, "val")
    return min(int(text[:3]), MOST_COLUMNS) if text.isdecimal() else default
