"""A file's sheets and how each would be read, for choosing among them even where reading would refuse."""

from dataclasses import dataclass

from gridfolio.register.sheets.files import Tabular, open_sheets
from gridfolio.register.sheets.sheet import Sheet
from gridfolio.register.tables.layout import fullest_layout
from gridfolio.register.tables.table import find_table
from gridfolio.settings.reading import ReadingSettings


@dataclass(frozen=True, slots=True)
class SheetSurvey:
    name: str | None
    """None for anything but a workbook."""
    rows: int
    """Its projects or, where no column names them, the rows under its likeliest header."""
    headers: tuple[str, ...]
    """As ``ReadingSettings.columns`` takes them."""
    columns: dict[str, str]
    """The header that each field would be read from."""


def survey(source: Tabular, settings: ReadingSettings) -> tuple[SheetSurvey, ...]:
    """Every visible sheet that holds anything. Raises InputError only if the file itself cannot be read."""
    opened = open_sheets(source)
    sheets = (opened.sheet(name) for name in opened.visible)
    return tuple(_surveyed(sheet, settings) for sheet in sheets if sheet.columns)


def _surveyed(sheet: Sheet, settings: ReadingSettings) -> SheetSurvey:
    table = find_table(sheet, settings.columns)
    layout = table.layout if table else fullest_layout(sheet)
    rows = len(table.rows.cells) if table and table.mapping.naming is not None else sheet.height - layout.first_row
    columns = {name: layout.headings[number].text for name, number in table.mapping.columns.items()} if table else {}
    return SheetSurvey(sheet.name, rows, tuple(heading.text for heading in layout.headings.values()), columns)
