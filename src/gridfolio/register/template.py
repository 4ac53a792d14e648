"""A blank register with every column explained."""

from pathlib import Path

from gridfolio.register.schema import FIELDS
from gridfolio.text import Language


def write_template(path: str | Path, language: Language = "en") -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_row(0, 0, [field.header()[language] for field in FIELDS.values()])
