"""The text and tables of a workbook."""

from gridfolio.documents.formats.content import MOST_COLUMNS, Content, Page, Row, Table
from gridfolio.register.sheets.sheet import Sheet
from gridfolio.register.sheets.workbook import Workbook

_MOST_ROWS = 2_000
"""Read of each sheet. An estimate's totals stand on short sheets, and its long ones are bills of quantities."""


def read_sheets(data: bytes) -> Content:
    """Each visible sheet is a page and a table, with its name as the first line of its caption."""
    book = Workbook(data, "")
    pages, tables = [], []
    for name in book.visible:
        sheet = book.sheet(name)
        grid = _grid(sheet)
        pages.append(Page(name, "\n".join("\t".join(filter(None, cells)) for cells in grid if any(cells))))
        tables.append(Table(name, [Row(name, cells) for cells in _with_merges_filled(grid, sheet)]))
    return Content(pages, tables)


def _grid(sheet: Sheet) -> list[list[str]]:
    columns = [cells.head(_MOST_ROWS).fill_null("") for cells in list(sheet.columns.values())[:MOST_COLUMNS]]
    return [list(cells) for cells in zip(*columns, strict=True)]


def _with_merges_filled(grid: list[list[str]], sheet: Sheet) -> list[list[str]]:
    numbers = list(sheet.columns)[:MOST_COLUMNS]
    for top, left, bottom, right in sheet.merges[: 5 * _MOST_ROWS]:
        if left in numbers and top < len(grid):
            first, count = numbers.index(left), sum(left <= number <= right for number in numbers)
            for cells in grid[top : min(bottom, top + 50) + 1]:
                cells[first : first + count] = [grid[top][first]] * count
    return grid
