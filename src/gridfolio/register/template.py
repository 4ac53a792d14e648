"""A blank register with every column explained."""

import io
from os import PathLike
from pathlib import Path

from gridfolio.errors import InputError, Problem
from gridfolio.register.notation.statuses import LABELS
from gridfolio.register.schema import FIELDS, Field
from gridfolio.text import Language, Text

_MONEY = Text("$", "万元")
_SHEET, _GUIDE = Text("Projects", "项目库"), Text("Guide", "填写说明")
_GUIDE_HEADERS = (Text("Column", "列"), Text("Field", "字段"), Text("What to enter", "填写方法"))
_CHOICES = {"status": list(LABELS.values()), "yes/no": [Text("yes", "是"), Text("no", "否")]}
_FORMATS = {"text": "@", "shares": "@", "money": "#,##0.00"}
_ROWS = 10_000
"""How far down the prompts and drop-down lists reach."""


def write_template(path: str | PathLike[str], language: Language = "en") -> None:
    """Write an xlsx, or for a path that ends in .csv just the headers. An existing file is never replaced."""
    headers = [field.header(_MONEY)[language] for field in FIELDS.values()]
    as_text = Path(path).suffix.lower() == ".csv"
    content = (",".join(headers) + "\r\n").encode("utf-8-sig") if as_text else _workbook(headers, language)
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with Path(path).open("xb") as file:
            file.write(content)
    except FileExistsError:
        message = Text(
            "This file exists, and is left as it is. Choose another name.", "该文件已存在，未作改动。请换一个文件名。"
        )
    except OSError as error:
        message = Text(f"It cannot be written ({error.strerror}).", f"无法写入（{error.strerror}）。")
    else:
        return
    raise InputError(Problem(message, file=str(path)), language)


def _workbook(headers: list[str], language: Language) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        look = {"bold": True, "text_wrap": True, "valign": "vcenter", "border": 1, "border_color": "#BFC9D4"}
        optional = book.add_format(look | {"bg_color": "#DDE6F0"})
        required = book.add_format(look | {"bg_color": "#1F4E79", "font_color": "white"})
        sheet, guide = book.add_worksheet(_SHEET[language]), book.add_worksheet(_GUIDE[language])
        for column, (header, field) in enumerate(zip(headers, FIELDS.values(), strict=True)):
            cells = book.add_format({"num_format": _FORMATS.get(field.type, "General")})
            sheet.set_column(column, column, 44 if field.name in ("name", "description") else 16, cells)
            sheet.write_string(0, column, header, required if field.name == "name" else optional)
            sheet.data_validation(1, column, _ROWS, column, _validation(field, language))
            guide.write_row(column + 1, 0, [header, field.name, field.meaning[language]])
        sheet.set_row(0, 32)
        sheet.freeze_panes(1, 2)
        guide.write_row(0, 0, [header[language] for header in _GUIDE_HEADERS], optional)
        guide.set_column(0, 1, 30)
        guide.set_column(2, 2, 100)
        guide.freeze_panes(1, 0)
    return content.getvalue()


def _validation(field: Field, language: Language) -> dict[str, object]:
    prompt: dict[str, object] = {"input_title": field.label[language], "input_message": field.meaning[language]}
    if field.type not in _CHOICES:
        return prompt | {"validate": "any"}
    return prompt | {
        "validate": "list",
        "source": [word[language] for word in _CHOICES[field.type]],
        "show_error": False,
    }
