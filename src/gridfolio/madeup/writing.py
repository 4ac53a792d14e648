"""A made-up register as the files that a planner would keep."""

from pathlib import Path

import polars as pl
from xlsxwriter import Workbook

from gridfolio.madeup.making import MadeUpRegister
from gridfolio.madeup.vocabulary import read_vocabulary
from gridfolio.register.schema import FIELDS
from gridfolio.text import Text

_WIDTHS = {"name": 52, "description": 60, "parent": 36, "requires": 36, "owner": 24, "driver": 24, "category": 20}


def write_register(made_up: MadeUpRegister, folder: str | Path) -> tuple[Path, Path]:
    """Write ``register.xlsx`` and ``glossary.csv`` in the register's language, and return their paths."""
    language, glossary, vocabulary = made_up.language, made_up.glossary, read_vocabulary(made_up.language)
    register_file, glossary_file = Path(folder, "register.xlsx"), Path(folder, "glossary.csv")
    register_file.parent.mkdir(parents=True, exist_ok=True)
    table = made_up.table.select(column for column in made_up.table if column.count()).with_columns(
        pl.col("status").replace_strict(vocabulary.statuses),
        pl.col(pl.Boolean).replace_strict({True: Text("Yes", "是")[language], False: Text("No", "否")[language]}),
    )
    money = Text(vocabulary.cost_unit, vocabulary.cost_unit)
    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(register_file, options | {"default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet(Text("Made-up projects", "虚构项目")[language])
        heading = workbook.add_format({"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#DDE6F0"})
        for place, field in enumerate(table.columns):
            sheet.set_column(place, place, _WIDTHS.get(field, 15))
            sheet.write_string(0, place, FIELDS[field].header(money)[language], heading)
        for place, row in enumerate(table.iter_rows(), start=1):
            sheet.write_row(place, 0, row)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, table.height, table.width - 1)
    terms = pl.DataFrame({"term": glossary.terms, "weight": glossary.weights, "key_task": glossary.key_tasks})
    terms.write_csv(glossary_file, include_bom=True)
    return register_file, glossary_file
