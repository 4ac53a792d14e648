"""The figures in a study's tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from gridfolio.documents.facts import wording
from gridfolio.documents.facts.figures import cell_figure, is_figure, is_unit
from gridfolio.documents.facts.headed_tables import HeadedTable, headed_tables
from gridfolio.documents.facts.headings import Heading, read_heading
from gridfolio.documents.facts.outline import Item, item_of, nested, total
from gridfolio.documents.facts.titles import is_name, plain_name
from gridfolio.documents.facts.wording import tidy
from gridfolio.documents.findings import DIMENSIONS, Figure, Finding, Standing
from gridfolio.documents.formats.content import Row, Table

_GRAND_TOTAL = re.compile(r"(?:工程|项目|投资)?总计|(?:grand|project) total|total project")
_TOTAL = re.compile(r"(?:工程|项目|投资)?合计|totals?")
_NOT_AN_ITEM = re.compile(rf"小计|其中|注|sub-?total|of which|note|(?:{wording.CHANGE})|\W*$|[\d.]+$")
_SECTION = {"overhead": re.compile("架空|overhead"), "cable": re.compile("电缆|cable|underground")}
_ELSEWHERE = re.compile(
    r"同类|类似|规划|现状|现有|通用造价|\b(?:similar|comparable|existing|benchmarks?|other projects)\b"
)


def read_tables(tables: list[Table], title: str) -> list[Finding]:
    """With no ``title``, a table may list several projects."""
    findings: list[Finding] = []
    for table in headed_tables(tables):
        columns = [read_heading(tiers, of_column=True) for tiers in table.headers]
        found = [*_by_row_label(table, columns), *_by_column(table, columns, title)]
        findings += [finding for one in found if (finding := _under_caption(one, table.caption, title))]
    return findings


def _under_caption(finding: Finding, caption: str, title: str) -> Finding | None:
    """A caption may give a table to one of the project's works, to other projects or to one side of a review."""
    lines = [line for line in caption.split(";") if not re.search(r"[,。]|\.$", line)]
    said = wording.with_own_name_marked(";".join(lines[-3:]), title)
    if _ELSEWHERE.search(said):
        return None
    part = re.search(wording.PART, said)
    if part and not finding.project:
        is_whole = wording.is_only_work(part[0], title)
        finding = replace(finding, standing=min(finding.standing, Standing.STATED if is_whole else Standing.PART))
    submitted, reviewed = re.search(wording.SUBMITTED, said), re.search(wording.REVIEWED, said)
    if submitted and not reviewed and not finding.reviewed:
        return replace(finding, standing=Standing.SUBMITTED)
    return replace(finding, reviewed=True) if reviewed and not submitted else finding


def _by_row_label(table: HeadedTable, columns: list[Heading]) -> Iterator[Finding]:
    """A label and its figure in one row, as in a table of key facts or the foot of a general estimate."""
    for row in table.rows:
        words = [at for at, cell in enumerate(row.cells) if cell and not is_figure(cell) and not is_unit(cell)]
        for at, end in zip(words, [*words[1:], len(row.cells)], strict=False):
            places = [place for place in range(at + 1, end) if is_figure(row.cells[place])]
            if not places:
                continue
            text = tidy(item_of(Row(row.page, [row.cells[at]])).name)
            label = read_heading([text], of_column=False)
            is_total = _is_total(text) and not any(
                column.field in ("static_investment", "dynamic_investment") for column in columns
            )
            field = label.field or (
                "cost" if is_total and re.search("估算|概算|投资|cost|estimate", table.caption) else None
            )
            if field is None or not label.ours:
                continue
            # A cell merged over several columns repeats its figure.
            alone = len({row.cells[place] for place in places}) == 1 and not any(
                columns[place].field for place in places
            )
            wanted = [
                place
                for place in places
                if columns[place].ours and (alone or (columns[place].is_amount and columns[place].text))
            ]
            units = [text, *filter(is_unit, row.cells[at + 1 : end])]
            for place in wanted:
                column = columns[place]
                if figure := cell_figure(row.cells[place], DIMENSIONS[field], [*units, column.text], table.caption):
                    standing = Standing.TABLE if label.field else Standing.STATED
                    yield _finding(field, figure, [row], f"{column.text} {row.cells[place]}", standing, label, column)


def _by_column(table: HeadedTable, columns: list[Heading], title: str) -> Iterator[Finding]:
    """An estimate with a column for each field, and a row for the project or for each of its parts."""
    wanted = _wanted_columns(columns)
    if not any(DIMENSIONS[field] == "money" for field, _ in wanted):
        return
    for item, standing, project in _whole_projects([item_of(row) for row in table.rows], title):
        label = read_heading([tidy(item.name)], of_column=False)
        for field, places in wanted:

            def figure_in(row: Row, field: str = field, places: list[int] = places) -> Figure | None:
                cells = (
                    cell_figure(row.cells[at], DIMENSIONS[field], [columns[at].text], table.caption) for at in places
                )
                figures = [figure for figure in cells if figure]
                return sum(figures[1:], figures[0]) if figures else None

            if found := total(item, figure_in):
                figure, rows = found
                cells = " + ".join(row.cells[at] for row in rows for at in places if is_figure(row.cells[at]))
                said = f"{' + '.join(columns[at].text for at in places)} {cells}"
                sure = standing if rows == [item.row] else min(standing, Standing.OWN)
                yield replace(_finding(field, figure, rows, said, sure, label, columns[places[0]]), project=project)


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
        sections = [at for at in places if any(kind.search(columns[at].text) for kind in _SECTION.values())]
        whole = [[at] for at in places if at not in sections]
        wanted += [(field, group) for group in whole or [sections]]
    return wanted


def _whole_projects(items: list[Item], title: str) -> Iterator[tuple[Item, Standing, str | None]]:
    """The rows that stand for a whole project, each with its standing and, where there are several, its name."""
    totals = [item for item in items if _is_total(tidy(item.name))]
    others = [item for item in items if not _is_total(tidy(item.name)) and not _NOT_AN_ITEM.match(tidy(item.name))]
    # An unnumbered first row may be the project, above its numbered parts.
    numbered = [item for at, item in enumerate(others) if item.level or not at]
    outermost = nested(numbered if any(item.level for item in others) else others)

    own = [item for item in others if _is_own(tidy(item.name), title)]
    named = [item for item in outermost if is_name(plain_name(item.name))]
    if own:
        yield from ((item, Standing.TABLE, None) for item in own)
    elif not title and named == outermost != []:
        yield from ((item, Standing.TABLE, plain_name(item.name)) for item in named)
    elif any(_is_rival(item) for item in outermost) and not (len(outermost) == 1 and outermost[0].parts):
        return
    elif totals:
        grand = [item for item in totals if not _TOTAL.fullmatch(tidy(item.name))]
        yield from ((replace(item, parts=outermost), Standing.TABLE, None) for item in grand or totals[-1:])
    elif outermost and (len(outermost) == 1 or all(item.level for item in outermost)):
        blank = Row(outermost[0].row.page, [""] * len(outermost[0].row.cells))
        yield Item("", blank, None, outermost), Standing.OWN, None


def _is_total(name: str) -> bool:
    if _TOTAL.fullmatch(name) or _GRAND_TOTAL.fullmatch(name):
        return True
    return read_heading([name], of_column=False).field in ("static_investment", "dynamic_investment", "cost")


def _is_own(name: str, title: str) -> bool:
    marked = wording.with_own_name_marked(name, title)
    if re.fullmatch(
        r"[^\d]{0,12}本工程(?:合计)?|本项目|this project(?: total)?|.*(?:推荐|recommended|preferred).*", marked
    ):
        return True
    heading = read_heading([name], of_column=False)
    return heading.is_amount and (heading.submitted or heading.reviewed)


def _is_rival(item: Item) -> bool:
    """A row that is another project or another option, and so no part of this one."""
    name = tidy(item.name)
    return bool(
        re.search(wording.FOREIGN, name) or (wording.WHOLE_PROJECT.search(name) and is_name(plain_name(item.name)))
    )


def _finding(field: str, figure: Figure, rows: list[Row], said: str, standing: Standing, *headings: Heading) -> Finding:
    names = " + ".join(plain_name(item_of(row).name) for row in rows[:6])
    if any(heading.submitted for heading in headings):
        standing = Standing.SUBMITTED
    phrase = " ".join(f"{names}: {said}".split())[:300]
    return Finding(field, figure, rows[0].page, phrase, standing, any(heading.reviewed for heading in headings))
