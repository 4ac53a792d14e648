"""Excel and OpenDocument workbooks. Calamine reads the cells; what it does not report is read from the XML."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cached_property, partial
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from gridfolio.errors import InputError, Problem
from gridfolio.register.sheets import limits
from gridfolio.register.sheets.sheet import Merge, Sheet, trimmed, typed_column
from gridfolio.text import Text

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, OSError, EOFError, RuntimeError)


class Workbook:
    def __init__(self, content: bytes, file: str, only: Collection[str] = ()) -> None:
        """An xlsx that has any of the sheets in ``only`` is opened as if it had no others, which stay packed."""
        self._file = file
        self._archive: zipfile.ZipFile | None = None
        self._left_packed: set[str] = set()
        with self._refusing_damage():
            stream = io.BytesIO(content)
            if content.startswith(ZIP):
                stream = self._unpacked(zipfile.ZipFile(stream), only)
                self._archive = zipfile.ZipFile(stream)
            stream.seek(0)
            self._book = CalamineWorkbook.from_filelike(stream)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = [sheet for sheet in sheets if sheet.name not in self._left_packed]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def sheet(self, name: str) -> Sheet:
        with self._refusing_damage():
            xml = self._part(self._sheet_parts.get(name, ""))
            limits.refuse_above(limits.CELLS, _extent(xml), "cells", self._file, name)
            is_ods = self._archive is not None and "content.xml" in self._archive.namelist()
            cells = self._book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            height, width = (end + 1 for end in cells.end or (0, 0))
            limits.refuse_above(limits.ROWS, height, "rows", self._file, name)
            limits.refuse_above(limits.CELLS, height * width, "cells", self._file, name)
            rows = cells.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            if is_ods:
                merges = _ods_merges(self._part("content.xml"), name)
            else:
                merges = [(*start, *end) for start, end in cells.merged_cell_ranges]
        stored: set[str] = set()
        columns = (
            (number, typed_column((cell.value if type(cell) is CellError else cell for cell in column), stored))
            for number, column in enumerate(zip(*rows, strict=True))
            if column.count(None) < len(column)
        )
        counts_from_1904 = re.search(rb'date1904="(1|true)"', self._part("xl/workbook.xml"))
        return Sheet(
            self._file,
            name,
            trimmed(columns),
            merges,
            frozenset(stored),
            number_format=partial(self._number_format, xml),
            epoch=date(1904, 1, 1) if counts_from_1904 else Sheet.epoch,
        )

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except BaseException as error:
            # Calamine panics on some damaged files, and a Rust panic is no Exception.
            if not isinstance(error, (*_DAMAGE, ValueError)) and type(error).__name__ != "PanicException":
                raise
            message = Text(
                "This workbook is damaged, protected by a password, or not a spreadsheet. "
                "Open it in Excel and save a copy without a password.",
                "该工作簿已损坏、设有密码或不是电子表格。请用 Excel 打开后另存一份不带密码的副本。",
            )
            raise InputError(Problem(message, file=self._file)) from None

    def _unpacked(self, source: zipfile.ZipFile, only: Collection[str]) -> io.BytesIO:
        """The archive without compression. That bounds its size, and mends the zip headers that SharePoint leaves."""
        self._archive = source
        if not self._sheet_parts.keys().isdisjoint(only):
            self._left_packed = self._sheet_parts.keys() - only
        unwanted = {self._sheet_parts[name] for name in self._left_packed}
        parts = {part.filename: part for part in source.infolist() if part.filename not in unwanted}
        self._refuse_large(parts.values())
        unpacked = io.BytesIO()
        with zipfile.ZipFile(unpacked, "w") as target:
            for name in parts:
                target.writestr(name, self._part(name))
        return unpacked

    def _refuse_large(self, parts: Iterable[zipfile.ZipInfo]) -> None:
        limits.refuse_above(limits.UNPACKED_BYTES, sum(part.file_size for part in parts), "unpacked", self._file)

    def _part(self, name: str) -> bytes:
        if self._archive is None or name not in self._archive.NameToInfo:
            return b""
        part = self._archive.getinfo(name)
        self._refuse_large([part])
        with self._archive.open(part) as stream:
            return stream.read(part.file_size)

    def _elements(self, part: str, path: str) -> list[ElementTree.Element]:
        xml = self._part(part)
        return ElementTree.fromstring(xml).findall(path) if xml else []

    @cached_property
    def _sheet_parts(self) -> dict[str, str]:
        relations = self._elements("xl/_rels/workbook.xml.rels", "{*}Relationship")
        parts = {link.get("Id"): "xl/" + re.sub("^/?xl/", "", link.get("Target", "")) for link in relations}
        return {
            sheet.get("name", ""): parts.get(link, "")
            for sheet in self._elements("xl/workbook.xml", "{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }

    @cached_property
    def _style_formats(self) -> dict[int, str]:
        with self._refusing_damage():
            custom = self._elements("xl/styles.xml", "{*}numFmts/{*}numFmt")
            codes = _BUILT_IN_FORMATS | {code.get("numFmtId", ""): code.get("formatCode", "") for code in custom}
            styles = self._elements("xl/styles.xml", "{*}cellXfs/{*}xf")
        return {number: codes.get(style.get("numFmtId", ""), "") for number, style in enumerate(styles)}

    def _number_format(self, xml: bytes, row: int, column: int) -> str:
        letters = ""
        while column >= 0:
            column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
        style = re.search(rf' r="{letters}{row + 1}"[^>]*? s="(\d{{1,9}})"'.encode(), xml)
        return self._style_formats.get(int(style[1]), "") if style else ""


def _extent(xml: bytes) -> int:
    """At least the cells up to a sheet's last value. Calamine holds them all, so a stray cell can fill memory."""

    def width(columns: set[bytes]) -> int:
        return max((sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in columns), default=26)

    last_row = re.compile(rb'<row r="(\d{1,9})"').match(xml, max(0, xml.rfind(b'<row r="')))
    bound = int(last_row[1] if last_row else 0) * width(set(re.findall(rb'<c r="([A-Z]{2,3})', xml)))
    if bound <= limits.CELLS:
        return bound
    filled = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*><[vfi]', xml)
    return max((int(row) for _, row in filled), default=0) * width({column for column, _ in filled})


def _ods_merges(xml: bytes, name: str) -> list[Merge]:
    if b"-spanned=" not in xml:
        return []

    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODS}number-{what}", 1))

    merges, inside, top = [], False, 0
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "start" and element.tag == f"{_ODS}table":
            inside = element.get(f"{_ODS}name") == name
        elif event == "end" and element.tag == f"{_ODS}table-row":
            left = 0
            for cell in element if inside else ():
                down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if down > 1 or across > 1:
                    merges.append((top, left, top + down - 1, left + across - 1))
                left += count(cell, "columns-repeated")
            top += count(element, "rows-repeated") * inside
            element.clear()
    return merges
