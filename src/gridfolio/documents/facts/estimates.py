"""Estimates with a column for each field, and a row for the project or for each of its parts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gridfolio.documents.facts import wording
from gridfolio.documents.facts.figures import cell_figure
from gridfolio.documents.facts.headed_tables import HeadedTable
from gridfolio.documents.facts.headings import Heading, cell_finding, read_heading
from gridfolio.documents.facts.outline import Item, item_of, nested
from gridfolio.documents.facts.titles import is_name, plain_name
from gridfolio.documents.facts.wording import tidy
from gridfolio.documents.findings import DIMENSIONS, TOTALS, Figure, Finding, Standing, added_up
from gridfolio.documents.formats.content import Row
from gridfolio.register.tables.headers import FALLBACK, fits

_NOT_AN_ITEM = re.compile(rf"小计|其中|注|sub-?total|of which|note|(?:{wording.CHANGE})|\W*$|[\d.]+$")
_OWN_ROW = re.compile(rf"\D{{0,12}}本工程(?:合计)?|本项目|this project(?: total)?|.*(?:{wording.RECOMMENDED}).*")
_SECTION_OF_LINE = re.compile(wording.SECTION_OF_LINE)


@dataclass(frozen=True, slots=True)
class _Whole:
    """A row that stands for a whole project."""

    item: Item
    standing: Standing = Standing.TABLE
    project: str | None = None


def read_estimate(table: HeadedTable, title: str) -> Iterator[Finding]:
    wanted = _wanted_columns(table.columns)
    # The detailed sheets of an estimate have a column for equipment too, but each covers only one trade.
    is_general = (
        re.search("静态|动态|总投资|static|dynamic", cell.lower()) for row in table.rows for cell in row.cells[:2]
    )
    if not wanted or not (any(field in TOTALS for field, _ in wanted) or any(is_general)):
        return
    # As a fallback, the reader would take 建设性质 (new or rebuilt) for the category.
    meant = [(at, *fit) for at, column in enumerate(table.columns) for fit in fits(column.text).items()]
    texts = {field: at for at, field, fit in meant if fit.tier < FALLBACK or field == "name"}
    for whole in _whole_projects([item_of(row, texts.get("name", 0)) for row in table.rows], title):
        row = whole.item.row
        for field in ("place", "category"):
            if field in texts and (text := plain_name(row.cells[texts[field]])) and not _label(whole.item).is_total:
                yield Finding(
                    field, text, row.page, f"{table.columns[texts[field]].text} {text}", project=whole.project
                )
        for field, places in wanted:
            cells = list(_outermost_cells(whole.item, places))
            figures = [
                cell_figure(item.row.cells[at], DIMENSIONS[field], [table.columns[at].text], table.caption)
                for item, at in cells
            ]
            # A sum that left out a cell that cannot be read would be wrong.
            readable: list[Figure] = list(filter(None, figures))
            if not cells or len(readable) < len(cells):
                continue
            said = " + ".join(
                f"{plain_name(one.name)}: {table.columns[at].text} {one.row.cells[at]}" for one, at in cells
            )
            first = cells[0][0]
            standing = whole.standing if first is whole.item else min(whole.standing, Standing.OWN)
            headings = _label(whole.item), table.columns[places[0]]
            finding = cell_finding(field, added_up(readable), first.row.page, said, standing, *headings)
            yield replace(finding, project=whole.project)


def _outermost_cells(item: Item, places: list[int]) -> Iterator[tuple[Item, int]]:
    """An item's own cells or, where those are blank, its parts'. So no cost is counted twice."""
    own = [(item, at) for at in places if re.search("[1-9]", item.row.cells[at])]
    yield from own or (cell for part in item.parts for cell in _outermost_cells(part, places))


def _wanted_columns(columns: list[Heading]) -> list[tuple[str, list[int]]]:
    """Each field's column. A line's length is that of its overhead and its cable column together."""
    found: dict[tuple[str, bool, bool], list[int]] = defaultdict(list)
    for at, column in enumerate(columns):
        if column.field and column.ours and not (at and column == columns[at - 1]):
            found[column.field, column.submitted, column.reviewed].append(at)
    compares = any(column.submitted for column in columns)
    wanted = []
    for (field, submitted, reviewed), places in found.items():
        # Beside a marked twin, an unmarked column has lost its heading and could be either.
        if compares and not (submitted or reviewed) and (field, False, True) in found:
            continue
        sections = [at for at in places if _SECTION_OF_LINE.search(columns[at].text)]
        whole = [[at] for at in places if at not in sections]
        wanted += [(field, group) for group in whole or [sections]]
    return wanted


def _whole_projects(items: list[Item], title: str) -> list[_Whole]:
    """The project's own row, else each named project's, else the total, else the sum of the outermost rows."""
    totals = [item for item in items if _label(item).is_total]
    others = [item for item in items if not _label(item).is_total and not _NOT_AN_ITEM.match(tidy(item.name))]
    # An unnumbered first row may be the project, above its numbered parts.
    numbered = [item for at, item in enumerate(others) if item.level or not at]
    outermost = nested(numbered if any(item.level for item in others) else others)

    if own := [item for item in others if _is_own(item, title)]:
        return [_Whole(item) for item in own]
    if not title and outermost and all(is_name(plain_name(item.name)) for item in outermost):
        return [_Whole(item, project=plain_name(item.name)) for item in outermost]
    if any(map(_is_rival, outermost)) and not (len(outermost) == 1 and outermost[0].parts):
        return []
    if totals:
        grand = [item for item in totals if not re.fullmatch("合计|totals?", tidy(item.name))]
        return [_Whole(replace(item, parts=outermost)) for item in grand or totals[-1:]]
    if len(outermost) == 1 or (outermost and all(item.level for item in outermost)):
        blank = Row(outermost[0].row.page, [""] * len(outermost[0].row.cells))
        return [_Whole(Item("", blank, None, outermost))]
    return []


def _label(item: Item) -> Heading:
    return read_heading([tidy(item.name)], of_column=False)


def _is_own(item: Item, title: str) -> bool:
    label = _label(item)
    is_one_side = label.is_amount and (label.submitted or label.reviewed)
    return is_one_side or bool(_OWN_ROW.fullmatch(wording.with_own_name_marked(label.text, title)))


def _is_rival(item: Item) -> bool:
    """A row that is another project or another option, and so no part of this one."""
    name = tidy(item.name)
    is_project = wording.WHOLE_PROJECT.search(name) and is_name(plain_name(item.name))
    return bool(is_project or re.search(wording.FOREIGN, name))
