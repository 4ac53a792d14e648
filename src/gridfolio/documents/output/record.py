"""The sheets that say where each value came from, and what could not be used."""

from collections.abc import Sequence

from openpyxl import Workbook

from gridfolio.documents.findings import DIMENSIONS, LABELS
from gridfolio.documents.output.filling import CONFLICTS, Entry, Outcome
from gridfolio.documents.output.register_copy import write_table
from gridfolio.errors import Problem
from gridfolio.register import CostUnit
from gridfolio.register.schema import FIELDS
from gridfolio.text import Language, Text

VALUES = Text("Extracted values", "提取依据")
CONFLICTING = Text("Extraction conflicts", "提取冲突")
FILES = Text("Documents read", "文档读取情况")

OUTCOMES: dict[Outcome, Text] = {
    "filled": Text("Filled in", "已填入"),
    "agrees": Text("Agrees with the register", "与项目库一致"),
    "typed_differs": Text("Differs from the typed value, which was kept", "与已填内容不一致，保留原值"),
    "in_doubt": Text("Not filled in: the documents contradict each other", "文档中的数值相互矛盾，未填入"),
    "outweighed": Text("Differs from a better source", "与更可靠的来源不一致，未采用"),
    "no_unit": Text(
        "Not filled in: the cost's header names another currency, or no unit", "币种不同或总投资表头未注明单位，未填入"
    ),
    "merged": Text("Not filled in: the cell is merged with others", "所在单元格已合并，未填入"),
}
# None of these is a header that the reader would take for a project's name.
_VALUE_COLUMNS = {
    Text("Applies to", "对应项目"): 44,
    Text("Field", "字段"): 20,
    Text("Value", "提取值"): 18,
    Text("Unit", "计量单位"): 9,
    Text("Typed", "原填内容"): 14,
    Text("Outcome", "处理结果"): 30,
    Text("File", "文件"): 40,
    Text("Page or sheet", "页码或工作表"): 14,
    Text("Phrase", "原文"): 100,
}
_FILE_COLUMNS = {Text("File", "文件"): 60, Text("Values used", "采用的值数"): 12, Text("Finding", "读取情况"): 120}


def add_record(
    workbook: Workbook,
    entries: Sequence[Entry],
    files: Sequence[str],
    problems: Sequence[Problem],
    unit: CostUnit,
    language: Language,
) -> None:
    def row(entry: Entry) -> list[object]:
        is_money = DIMENSIONS.get(entry.field) == "money"
        unit_label = unit.label[language] if is_money else FIELDS[entry.field].unit
        page = int(entry.page) if entry.page.isdecimal() else entry.page
        value = entry.value, "" if isinstance(entry.value, str) else unit_label, entry.typed
        return [
            entry.project,
            LABELS[entry.field][language],
            *value,
            OUTCOMES[entry.outcome][language],
            entry.file,
            page,
            entry.phrase,
        ]

    used = dict.fromkeys(files, 0)
    remarks: dict[str | None, list[str]] = {file: [] for file in files}
    for entry in entries:
        used[entry.file] += entry.outcome not in CONFLICTS
    for problem in problems:
        remarks[problem.file].append(problem.message[language])
    read = Text("Read", "已读取")[language]
    sheets = [
        (VALUES, _VALUE_COLUMNS, [row(entry) for entry in entries if entry.outcome not in CONFLICTS]),
        (CONFLICTING, _VALUE_COLUMNS, [row(entry) for entry in entries if entry.outcome in CONFLICTS]),
        (FILES, _FILE_COLUMNS, [[file, used[file], " ".join(remarks[file]) or read] for file in files]),
    ]
    for title, columns, rows in sheets:
        _remove_earlier(workbook, title, next(iter(columns)))
        sheet = workbook.create_sheet(title[language])
        write_table(sheet, {header[language]: width for header, width in columns.items()}, rows)
        sheet.auto_filter.ref = sheet.dimensions


def _remove_earlier(workbook: Workbook, title: Text, first_header: Text) -> None:
    """The register may itself be the result of an extraction."""
    for sheet in workbook.worksheets:
        if (sheet.title, sheet["A1"].value) in ((title.en, first_header.en), (title.zh, first_header.zh)):
            workbook.remove(sheet)
