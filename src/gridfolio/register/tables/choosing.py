"""Which sheets of a file hold the register."""

import re

from rapidfuzz import process

from gridfolio.errors import InputError, Problem
from gridfolio.register.notation.spelling import plain, quoted
from gridfolio.register.notation.statuses import named_status
from gridfolio.register.sheets.files import Opened
from gridfolio.register.sheets.sheet import Severity, Sheet
from gridfolio.register.tables.layout import fullest_layout
from gridfolio.register.tables.table import Table, find_table, own_statuses
from gridfolio.settings.reading import ReadingSettings
from gridfolio.text import Text, listed

_MOST_LISTED = 30
_EXPLANATORY = re.compile(r"(?i)legend|read ?me|\bguide$|instructions|disclaimer|definitions|glossary|说明$|图例")


def named_sheets(opened: Opened, wanted: str) -> list[str]:
    """The sheet of that name, whatever its case or spacing."""
    return [wanted] if wanted in opened.names else [name for name in opened.names if plain(name) == plain(wanted) != ""]


def missing_sheets(files: list[Opened], wanted: tuple[str, ...]) -> list[Problem]:
    names = [name for opened in files for name in opened.names if name]
    problems = []
    for name in wanted if names else ():
        if not any(named_sheets(opened, name) for opened in files):
            nearest = [match[0] for match in process.extract(name, names, processor=plain, limit=None)]
            choices = listed((f"'{choice}'" for choice in nearest), _MOST_LISTED)
            message = Text(
                f"There is no sheet '{name}'. Choose from: {choices.en}.",
                f"没有名为“{name}”的工作表。可选：{choices.zh}。",
            )
            problems.append(Problem(message, file=files[0].file if len(files) == 1 else None))
    return problems


def choose_tables(opened: Opened, settings: ReadingSettings) -> tuple[list[Table], list[Problem]]:
    """The sheets that the user named, else the one that is clearly the register, with any that hold its history."""
    named = list(dict.fromkeys(name for wanted in settings.sheets for name in named_sheets(opened, wanted)))
    unexplanatory = [name for name in opened.visible if not _EXPLANATORY.search(name)]
    sheets = [opened.sheet(name) for name in named or unexplanatory or opened.visible]
    found = [find_table(sheet, settings.columns) for sheet in sheets]
    usable = [table for table in found if table and table.has_projects]
    if not usable:
        raise InputError(_why_none(opened, sheets, found, bool(named)))
    if named:
        unusable = [
            (sheet, table) for sheet, table in zip(sheets, found, strict=True) if not any(table is t for t in usable)
        ]
        return usable, [_why_not(sheet, table, "warning") for sheet, table in unusable]

    history = [table for table in usable if _is_history(table, settings)]
    current = [table for table in usable if not _is_history(table, settings)]
    best = [table for table in current if not any(_outranks(other, table) for other in current)]
    if len(best) > 1:
        names = listed((f"'{table.layout.sheet.name}'" for table in best), _MOST_LISTED)
        option = f'--sheet "{best[0].layout.sheet.name}"'
        message = Text(
            f"Several sheets could be the register: {names.en}. Name one or more, as in: {option}",
            f"有多个工作表都可能是项目库：{names.zh}。请指定一个或多个，例如：{option}",
        )
        raise InputError(Problem(message, file=opened.file))
    chosen = [table for table in usable if any(table is other for other in (*best, *history))]
    others = [table.layout.sheet.name for table in usable if not any(table is other for other in chosen)]
    if not others:
        return chosen, []
    names = listed(f"'{name}'" for name in others)
    message = Text(
        f"Not read: sheet {names.en}. Use --sheet to choose.", f"未读取工作表 {names.zh}。可用 --sheet 指定。"
    )
    return chosen, [Problem(message, "note", opened.file)]


def _is_history(table: Table, settings: ReadingSettings) -> bool:
    return named_status(table.layout.sheet.name or "", own_statuses(settings)) not in (None, "candidate")


def _outranks(one: Table, other: Table) -> bool:
    """Having the user's own columns decides, then costs, then names, then twice the fields."""

    def standing(table: Table) -> tuple[bool, bool, bool]:
        columns = table.mapping.columns
        lacks_chosen = any(p.severity == "error" and p.column is None for p in table.mapping.problems)
        return not lacks_chosen, "cost" in columns, "name" in columns

    if standing(one) != standing(other):
        return standing(one) > standing(other)
    return len(one.mapping.columns) >= 2 * len(other.mapping.columns)


def _why_none(opened: Opened, sheets: list[Sheet], found: list[Table | None], named: bool) -> list[Problem]:
    pairs = list(zip(sheets, found, strict=True))
    if not pairs:
        return [Problem(Text("The workbook has no visible sheet.", "工作簿中没有可见的工作表。"), file=opened.file)]
    if not named:
        # The sheet that came closest says the most.
        pairs = [max(pairs, key=lambda pair: (len(pair[1].mapping.columns) if pair[1] else 0, pair[0].height))]
    problems = [_why_not(sheet, table, "error") for sheet, table in pairs]
    return problems + [
        p for _, table in pairs if table and table.mapping.naming is None for p in table.mapping.problems
    ]


def _why_not(sheet: Sheet, table: Table | None, severity: Severity) -> Problem:
    if not sheet.columns:
        return sheet.problem(Text("It is empty, so there are no projects.", "内容为空，没有项目。"), severity)
    if table and table.mapping.naming is not None:
        message = Text(
            "There are no projects under the header. Fill in a row for each.", "表头下没有项目，请每个项目填写一行。"
        )
        return sheet.problem(message, severity, table.layout.header_row)
    layout = table.layout if table else fullest_layout(sheet)
    headers = listed((f"'{quoted(heading.text, 30)}'" for heading in layout.headings.values()), 12)
    message = Text(
        f'No column of project names is among {headers.en}. Head one "Name". Or add --column "name=HEADER"',
        f'在 {headers.zh} 中找不到项目名称列。请把该列的表头改为“项目名称”。也可加上 --column "name=表头"',
    )
    return sheet.problem(message, "error", layout.header_row)
