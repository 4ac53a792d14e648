"""A label and its figure in one row, as in a table of key facts or the foot of a general estimate."""

import itertools
import re
from collections.abc import Iterator

from gridfolio.documents.facts.figures import cell_figure, is_figure, is_unit
from gridfolio.documents.facts.headed_tables import HeadedTable
from gridfolio.documents.facts.headings import Heading, cell_finding, read_heading
from gridfolio.documents.facts.outline import item_of
from gridfolio.documents.facts.wording import tidy
from gridfolio.documents.findings import DIMENSIONS, Finding, Standing
from gridfolio.documents.formats.content import Row

_OF_COSTS = re.compile("估算|概算|投资|cost|estimate")


def read_labelled_rows(table: HeadedTable) -> Iterator[Finding]:
    """A row may hold several labels, each with the figures up to the next."""
    has_bases = any(column.field in ("static_investment", "dynamic_investment") for column in table.columns)
    totals_a_cost = _OF_COSTS.search(table.caption) and not has_bases
    for row in table.rows:
        labels = [at for at, cell in enumerate(row.cells) if cell and not is_figure(cell) and not is_unit(cell)]
        for at, end in itertools.pairwise([*labels, len(row.cells)]):
            if not (places := [place for place in range(at + 1, end) if is_figure(row.cells[place])]):
                continue
            name = item_of(Row(row.page, [row.cells[at]])).name
            label = read_heading([tidy(name)], of_column=False)
            field = label.field or ("cost" if label.is_total and totals_a_cost else None)
            if field is None or not label.ours:
                continue
            units = [label.text, *filter(is_unit, row.cells[at + 1 : end])]
            standing = Standing.TABLE if label.field else Standing.STATED
            for place in _amounts(row, places, table.columns):
                column, cell = table.columns[place], row.cells[place]
                if figure := cell_figure(cell, DIMENSIONS[field], [*units, column.text], table.caption):
                    yield cell_finding(
                        field, figure, row.page, f"{name}: {column.text} {cell}", standing, label, column
                    )


def _amounts(row: Row, places: list[int], columns: list[Heading]) -> list[int]:
    """The row's only figure, else those under a heading such as "total" or "approved"."""
    # A cell merged over several columns repeats its figure.
    alone = len({row.cells[at] for at in places}) == 1 and not any(columns[at].field for at in places)
    return [at for at in places if columns[at].ours and (alone or (columns[at].is_amount and columns[at].text))]
