import csv
from itertools import count

import pytest
import xlsxwriter

from gridfolio.errors import InputError
from gridfolio.register import read_register
from gridfolio.settings import ReadingSettings


@pytest.fixture
def xlsx(tmp_path):
    """Writes rows, or {sheet: rows}, as a workbook. A cell is a value or (value, number format)."""
    numbers = count()

    def write(sheets, merges=(), name=None, hidden=(), **options):
        path = tmp_path / (name or f"登记 {next(numbers)}.xlsx")
        options |= {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd"}
        with xlsxwriter.Workbook(path, options) as book:
            for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
                sheet = book.add_worksheet(title)
                if title in hidden:
                    sheet.hide()
                for cells in merges:
                    sheet.merge_range(cells, "")
                for row, cells in enumerate(rows):
                    for column, cell in enumerate(cells):
                        if isinstance(cell, tuple):
                            sheet.write(row, column, cell[0], book.add_format({"num_format": cell[1]}))
                        elif cell is not None:
                            sheet.write(row, column, cell)
        return path

    return write


@pytest.fixture
def text_file(tmp_path):
    """Writes rows as a delimited file, or a string as it is."""
    numbers = count()

    def write(rows, name=None, encoding="utf-8", delimiter=","):
        path = tmp_path / (name or f"登记 {next(numbers)}.csv")
        with path.open("w", encoding=encoding, newline="") as file:
            if isinstance(rows, str):
                file.write(rows)
            else:
                csv.writer(file, delimiter=delimiter).writerows(rows)
        return path

    return write


@pytest.fixture(params=["xlsx", "text_file"])
def saved(request):
    """Either of the two."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def read():
    return lambda source, **settings: read_register(source, ReadingSettings(**settings))


@pytest.fixture(scope="session")
def refusal(read):
    """The errors for which a register is refused."""

    def refuse(source, **settings):
        with pytest.raises(InputError) as caught:
            read(source, **settings)
        return [problem for problem in caught.value.problems if problem.severity == "error"]

    return refuse
