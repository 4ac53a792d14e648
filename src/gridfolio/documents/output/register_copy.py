"""The workbook that is filled in: a copy of the user's register, or a new one."""

import io
import re
import warnings
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from gridfolio.documents.facts.headings import read_heading
from gridfolio.documents.facts.wording import tidy
from gridfolio.documents.findings import DIMENSIONS
from gridfolio.errors import InputError, Problem
from gridfolio.register import CostUnit, Register, Source
from gridfolio.register.notation.money import announced_unit, stated_unit
from gridfolio.register.notation.numerals import marks_shown
from gridfolio.register.schema import FIELDS
from gridfolio.register.sheets.files import open_sheets
from gridfolio.register.sheets.sheet import Sheet
from gridfolio.register.tables.headers import header_key
from gridfolio.text import Language, Text

# A plain "Static investment" could be read as the cost, in place of the user's own column.
_OWN_HEADERS = {
    "static_investment": Text("Static investment in documents", "静态投资摘录"),
    "dynamic_investment": Text("Dynamic investment in documents", "动态投资摘录"),
}
_FILLED = PatternFill("solid", fgColor="FFF6D5")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,11})(?:\.\d*[1-9])?")


@dataclass(frozen=True, slots=True)
class Slot:
    """The cell for one field of one project."""

    cell: Any
    factor: float
    """What turns the column's unit into the register's."""

    @property
    def typed(self) -> str:
        return "" if self.cell.value is None else str(self.cell.value).strip()

    def fill(self, value: float | str) -> None:
        put(self.cell, value if isinstance(value, str) else float(f"{value / self.factor:.12g}"))
        self.cell.fill = _FILLED


class RegisterSheet:
    """A sheet of projects, which gains a column whenever a value has none to go in."""

    def __init__(self, sheet: Worksheet, source: Source, width: int) -> None:
        self._sheet, self._source, self._width = sheet, source, width
        self._columns = {field: at + 1 for field, at in source.positions.items()}
        self._headers = {at: str(sheet.cell(source.header_row, at).value or "") for at in range(1, width + 1)}
        self._merged = {
            (row, at): (merge.min_row, merge.min_col)
            for merge in sheet.merged_cells.ranges
            for row in range(merge.min_row, min(merge.max_row, sheet.max_row) + 1)
            for at in range(merge.min_col, min(merge.max_col, width) + 1)
        }
        for at, header in self._headers.items():
            meant = read_heading([tidy(header)], of_column=False)
            for field, own in _OWN_HEADERS.items():
                is_own = header_key(header) in (header_key(own.en), header_key(own.zh))
                if at not in self._columns.values() and (is_own or (meant.field == field and not meant.submitted)):
                    self._columns.setdefault(field, at)

    @property
    def cost_is_static(self) -> bool:
        return read_heading([tidy(self._source.columns.get("cost", ""))], of_column=False).field == "static_investment"

    def slot(self, row: int, field: str, unit: CostUnit, language: Language) -> Slot | None:
        """None where the cell is merged with others and blank, since a value there would be theirs too."""
        if field not in self._columns:
            self._add_column(field, unit, language)
        at, factor = self._columns[field], self._source.factors.get(field, 1)
        if field in _OWN_HEADERS:
            factor = unit.converted(1, stated_unit(self._headers[at]))
        slot = Slot(self._sheet.cell(*self._merged.get((row, at), (row, at))), factor)
        return None if (row, at) in self._merged and not slot.typed else slot

    def state_unit(self, unit: CostUnit, language: Language) -> None:
        """Name the unit in the cost's header, if nothing in the sheet does."""
        at, top = self._columns.get("cost"), self._source.header_row
        if at is None or ((top, at) in self._merged and self._merged[top, at] != (top, at)) or not unit.label.en:
            return
        above = self._sheet.iter_rows(max_row=top - 1, max_col=self._width, values_only=True) if top > 1 else ()
        titles = [str(text) for texts in above for text in texts if text]
        header = self._source.columns.get("cost", self._headers[at])
        if not (stated_unit(header).scale or announced_unit(titles).scale or "cost" in self._source.factors):
            put(self._sheet.cell(top, at), _with_unit(Text(self._headers[at], self._headers[at]), unit)[language])

    def _add_column(self, field: str, unit: CostUnit, language: Language) -> None:
        self._width = at = self._columns[field] = self._width + 1
        header = _with_unit(_OWN_HEADERS[field], unit) if field in _OWN_HEADERS else FIELDS[field].header(unit.label)
        self._headers[at] = header[language]
        cell = self._sheet.cell(self._source.header_row, at, header[language])
        model = self._sheet.cell(self._source.header_row, min(self._columns.values()))
        cell.font, cell.fill, cell.border = copy(model.font), copy(model.fill), copy(model.border)
        cell.alignment = Alignment(wrap_text=True, vertical="center")
        self._sheet.column_dimensions[get_column_letter(at)].width = 16 if field in DIMENSIONS else 28


@dataclass(frozen=True)
class RegisterCopy:
    workbook: Workbook
    rows: list[tuple[RegisterSheet, int]]
    """Where each project stands."""

    @classmethod
    def new(cls, names: Sequence[str], language: Language) -> Self:
        workbook, label = Workbook(), FIELDS["name"].label[language]
        sheet = workbook.worksheets[0]
        sheet.title = Text("Projects", "项目库")[language]
        write_table(sheet, {label: 56}, [[name] for name in names])
        projects = RegisterSheet(sheet, Source(None, sheet.title, 1, {"name": label}, positions={"name": 0}), 1)
        return cls(workbook, [(projects, row) for row in range(2, len(names) + 2)])

    @classmethod
    def of(cls, file: Path, register: Register) -> Self:
        """An xlsx file keeps its formatting. Formulas become their values, which only Excel could compute again."""
        opened = open_sheets(file)
        is_xlsx = file.suffix.lower() in (".xlsx", ".xlsm") and opened.names != [""]
        workbook = _loaded(file) if is_xlsx else Workbook()
        if not is_xlsx:
            workbook.remove(workbook.worksheets[0])
            for name in opened.visible:
                _copy_cells(
                    opened.sheet(name), workbook.create_sheet(name or Text("Projects", "项目库")[register.language])
                )
        sheets = {}
        for source in register.sources:
            grid = opened.sheet(source.sheet or "")
            width = 1 + max(
                [*grid.columns, *(right for top, _, _, right in grid.merges if top >= source.header_row - 1)]
            )
            sheets[source.sheet] = RegisterSheet(workbook[source.sheet or workbook.sheetnames[0]], source, width)
        return cls(workbook, [(sheets[sheet], row) for sheet, row in register.projects.select("sheet", "row").rows()])


def put(cell: Any, value: object) -> None:
    """Text stays text, even if it starts with an equals sign."""
    if isinstance(value, str):
        cell.value = _NOT_IN_XML.sub("", value)
        cell.data_type = "s"
    else:
        cell.value = value


def write_table(sheet: Worksheet, widths: dict[str, int], rows: Sequence[Sequence[object]]) -> None:
    for at, (header, width) in enumerate(widths.items(), 1):
        cell = sheet.cell(1, at, header)
        cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor="DDE6F0")
        sheet.column_dimensions[get_column_letter(at)].width = width
    for row, values in enumerate(rows, 2):
        for at, value in enumerate(values, 1):
            put(sheet.cell(row, at), value)
    sheet.freeze_panes = "B2"


def _with_unit(label: Text, unit: CostUnit) -> Text:
    return Text(f"{label.en} ({unit.label.en})", f"{label.zh}（{unit.label.zh}）") if unit.label.en else label


def _loaded(file: Path) -> Workbook:
    content = io.BytesIO(file.read_bytes())
    try:
        # It warns of each extension, such as sparklines, that the copy will lack.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return load_workbook(content, data_only=True, keep_links=False)
    except Exception as error:
        message = Text(
            "This workbook cannot be copied. Open it in Excel and save it again as xlsx.",
            "无法复制该工作簿。请用 Excel 打开后重新另存为 xlsx。",
        )
        raise InputError(Problem(message, file=file.name)) from error


def _copy_cells(grid: Sheet, sheet: Worksheet) -> None:
    for at, cells in grid.columns.items():
        has_points = grid.delimiter != ";" and "," not in marks_shown(cells)
        sheet.column_dimensions[get_column_letter(at + 1)].width = 18
        for row, text in enumerate(cells, 1):
            if text is not None:
                is_number = _PLAIN_NUMBER.fullmatch(text) and (has_points or "." not in text)
                put(sheet.cell(row, at + 1), float(text) if is_number else text)
    for top, left, bottom, right in grid.merges:
        sheet.merge_cells(start_row=top + 1, start_column=left + 1, end_row=bottom + 1, end_column=right + 1)
