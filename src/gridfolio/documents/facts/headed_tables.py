"""Tables sorted into caption, header and body, and joined up across pages."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gridfolio.documents.facts.figures import is_figure
from gridfolio.documents.facts.headings import Heading, read_heading
from gridfolio.documents.facts.outline import level_of
from gridfolio.documents.facts.wording import CHANGE, FOREIGN, OWN, REVIEWED, SUBMITTED, ULTIMATE, tidy
from gridfolio.documents.formats.content import Row, Table

_MOST_TIERS = 4
_CAPTION_LINES = 6
_NOTE = re.compile(r"[:：]|^附?表|^table|表$|单位", re.IGNORECASE)
_OWN_TITLE = re.compile(r"表|\b(?:table|estimate)\b")
_OVER_SEVERAL = re.compile("|".join([SUBMITTED, REVIEWED, CHANGE, OWN, FOREIGN, ULTIMATE]))
_CONTINUED = re.compile(r"续|\bcont(?:inued|'d|\.)")


@dataclass(frozen=True)
class HeadedTable:
    caption: str
    """Its tidy lines, parted by semicolons."""
    columns: list[Heading]
    rows: list[Row] = field(default_factory=list)


def headed_tables(tables: list[Table]) -> list[HeadedTable]:
    headed: list[HeadedTable] = []
    for caption, rows in itertools.chain.from_iterable(map(_sections, tables)):
        width = max(len(row.cells) for row in rows)
        rows = [Row(row.page, row.cells + [""] * (width - len(row.cells))) for row in rows]
        head = list(itertools.takewhile(_is_heading, rows[:_MOST_TIERS]))
        table = HeadedTable(";".join(map(tidy, caption[-_CAPTION_LINES:])), _columns(head, width))
        if not (headed and _continues(headed[-1], table, bool(head))):
            headed.append(table)
        headed[-1].rows.extend(row for row in rows if all(row.cells != tier.cells for tier in head))
    return headed


def _sections(table: Table) -> Iterator[tuple[list[str], list[Row]]]:
    """A sheet, and many a table, holds its own title and unit lines, and may hold several tables."""
    caption = table.caption.splitlines()
    filled = (row for row in table.rows if any(row.cells))
    for is_caption, group in itertools.groupby(filled, key=_is_caption):
        rows = list(group)
        if is_caption:
            caption += [" ".join(dict.fromkeys(filter(None, row.cells))) for row in rows]
        else:
            yield caption, rows
            caption = []


def _is_caption(row: Row) -> bool:
    texts = list(dict.fromkeys(filter(None, row.cells)))
    if any(map(is_figure, texts[1:])):
        return False
    labelled = texts[0].strip().endswith((":", "：")) or texts[-1].strip().startswith(("单位:", "单位：", "金额单位"))
    return len(texts) == 1 or labelled or all(_NOTE.search(text) for text in texts)


def _is_heading(row: Row) -> bool:
    figures = [cell for cell in row.cells[1:] if is_figure(cell) and not re.fullmatch(r"20\d\d", cell)]
    return not figures and level_of(row.cells[0]) is None


def _columns(head: list[Row], width: int) -> list[Heading]:
    tiers = [[tidy(cell) for cell in row.cells] for row in head]
    # A heading over several columns is often typed in the first of them, without merging.
    for upper, lower in itertools.pairwise(tiers):
        for at in range(1, width):
            if not upper[at] and lower[at] and _OVER_SEVERAL.search(upper[at - 1]):
                upper[at] = upper[at - 1]
    stacks = (dict.fromkeys(tier[at] for tier in tiers if tier[at]) for at in range(width))
    return [read_heading(list(stack), of_column=True) for stack in stacks]


def _continues(earlier: HeadedTable, table: HeadedTable, has_header: bool) -> bool:
    if len(earlier.columns) != len(table.columns) or (has_header and earlier.columns != table.columns):
        return False
    titles = [line for line in table.caption.split(";") if _OWN_TITLE.search(line) and not _CONTINUED.search(line)]
    return all(title in earlier.caption for title in titles)
