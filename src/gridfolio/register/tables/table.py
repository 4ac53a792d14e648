"""One sheet's projects, with every field parsed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.model import Source
from gridfolio.register.notation.dates import order_shown
from gridfolio.register.notation.money import CostUnit, stated_unit
from gridfolio.register.notation.spelling import plain
from gridfolio.register.schema import EXTRA, FIELDS, Field
from gridfolio.register.sheets import limits
from gridfolio.register.sheets.sheet import Sheet
from gridfolio.register.tables import values
from gridfolio.register.tables.cells import Cells, decimal_marks
from gridfolio.register.tables.coordinates import in_wgs84
from gridfolio.register.tables.costs import column_unit, read_cost, read_money
from gridfolio.register.tables.layout import Layout, find_layout
from gridfolio.register.tables.mapping import Mapping, header_weight, is_fallback, map_columns
from gridfolio.register.tables.row_checks import changed_headers, overlong_rows, report_money_left_out
from gridfolio.register.tables.rows import NOTE, Rows, project_rows
from gridfolio.settings.reading import ReadingSettings, Status
from gridfolio.text import Text, listed


@dataclass(frozen=True)
class Table:
    """A sheet in which a header was found."""

    layout: Layout
    mapping: Mapping

    @cached_property
    def rows(self) -> Rows:
        return project_rows(self.layout, self.mapping)

    @property
    def has_projects(self) -> bool:
        return self.mapping.naming is not None and not self.rows.cells.is_empty()


@dataclass(frozen=True)
class Reading:
    projects: pl.DataFrame
    unit: CostUnit
    source: Source
    problems: list[Problem]


def find_table(sheet: Sheet, chosen: dict[str, str]) -> Table | None:
    layout = find_layout(sheet, partial(header_weight, chosen))
    return Table(layout, map_columns(layout, chosen)) if layout else None


def own_statuses(settings: ReadingSettings) -> dict[str, Status]:
    return {plain(word): status for word, status in settings.statuses.items()}


def read_table(table: Table, settings: ReadingSettings) -> Reading:
    layout, mapping, rows, sheet = table.layout, table.mapping, table.rows, table.layout.sheet
    limits.refuse_above(limits.COLUMNS, len(sheet.columns), "columns", sheet.file, sheet.name)
    problems = [*mapping.problems, *rows.problems]
    problems += overlong_rows(layout, mapping, rows) + changed_headers(layout, mapping, rows)
    marks = decimal_marks(sheet, _numeric_columns(table), settings.decimal_mark)
    columns = {
        number: Cells(sheet, number, heading, rows.cells[str(number)], rows.cells["row"], problems, marks)
        for number, heading in layout.headings.items()
    }
    fields, factors, unit = _fields(table, columns, settings)

    unread = {
        cells.heading.text: values.read_extra(cells)
        for number, cells in columns.items()
        if number not in (*mapping.columns.values(), mapping.subtype) and (cells.heading.parts or cells.texts.count())
    }
    headings = {name: layout.headings[number] for name, number in mapping.columns.items()}
    # A column that was converted is carried in its own unit too, so that a limit on it means what the user means.
    unconverted = {
        headings[name].text: (fields[name] / factor).round_sig_figs(13)
        for name, factor in factors.items()
        if FIELDS[name].unit in ("MVA", "km", "MWh") or FIELDS[name].type == "money"
    }
    projects = rows.cells.select(
        **{name: fields.get(name, pl.lit(None, field.dtype)) for name, field in FIELDS.items()},
        file=pl.lit(sheet.file, pl.String),
        sheet=pl.lit(sheet.name, pl.String),
        row=pl.col("row") + 1,
        **{EXTRA + header: column for header, column in (unread | unconverted).items()},
    )
    projects = _named(_with_parents(projects, table), table, problems)
    projects = in_wgs84(projects, [headings[name] for name in ("latitude", "longitude") if name in headings], settings)
    source = Source(
        sheet.file,
        sheet.name,
        header_row=layout.header_row + 1,
        columns={name: heading.text for name, heading in headings.items()},
        skipped=rows.skipped,
        unread=tuple(unread),
        positions=mapping.columns,
        factors=factors,
    )
    return Reading(projects, unit, source, problems)


def _numeric_columns(table: Table) -> list[pl.Series]:
    """The columns that may show the sheet's decimal mark. Voltages do not, since 138,69 is a list of two."""
    cells, mapped = table.rows.cells, table.mapping.columns
    measured = [name for name in mapped if FIELDS[name].type in ("money", "number") and name != "voltage_kv"]
    numeric = [cells[str(mapped[name])] for name in measured]
    if table.layout.sheet.delimiter != ";":
        return numeric
    unread = [cells[str(number)] for number in table.layout.headings if number not in mapped.values()]
    return numeric + [column for column in unread if column.str.contains(r"^-?\d+([.,]\d+)?$").all()]


def _fields(
    table: Table, columns: dict[int, Cells], settings: ReadingSettings
) -> tuple[dict[str, pl.Series], dict[str, float], CostUnit]:
    """Each mapped field's values, the factors by which any were converted, and the unit of money."""
    mapping, rows = table.mapping, table.rows
    mapped = {name: columns[number] for name, number in mapping.columns.items()}
    announcements = [*table.layout.titles, *(skipped.text for skipped in rows.skipped if skipped.reason == NOTE)]
    fields, factors, unit = _money(mapped, announcements, settings)
    if "cost" in fields:
        report_money_left_out(mapped["cost"], fields["cost"], unit, rows)
    sheet = [cells.texts for cells in columns.values()]
    for name, cells in mapped.items():
        if FIELDS[name].type in ("number", "whole"):
            factors[name] = values.number_factor(cells, FIELDS[name])
        if name not in fields:
            fields[name] = _parsed(cells, FIELDS[name], factors.get(name, 1), sheet, settings)
    if mapping.subtype is not None:
        fields["driver"] = _joined(fields["driver"], values.read_text(columns[mapping.subtype], FIELDS["driver"]))
    if mapping.prefecture is not None:
        fields["place"] = _joined(values.read_text(columns[mapping.prefecture], FIELDS["place"]), fields["place"])
    return fields, {name: factor for name, factor in factors.items() if factor != 1}, unit


def _parsed(
    cells: Cells, field: Field, factor: float, sheet: Iterable[pl.Series], settings: ReadingSettings
) -> pl.Series:
    match field.type:
        case "number" | "whole":
            return values.read_number(cells, field, factor)
        case "date":
            return values.read_date(cells, settings.date_order or order_shown([cells.texts]) or order_shown(sheet))
        case "status":
            return values.read_status(cells, own_statuses(settings))
        case "yes/no":
            return values.read_yes_or_no(cells)
        case "shares":
            return values.read_shares(cells)
        case _:
            return values.read_text(cells, field)


def _joined(first: pl.Series, second: pl.Series) -> pl.Series:
    return (first + " / " + second).fill_null(first).fill_null(second)


def _money(
    mapped: dict[str, Cells], announcements: list[str], settings: ReadingSettings
) -> tuple[dict[str, pl.Series], dict[str, float], CostUnit]:
    """Every column of money in the cost's unit, with the factors that took them there."""
    units = {name: column_unit(cells, announcements) for name, cells in mapped.items() if FIELDS[name].type == "money"}
    unit = next(iter(units.values()), CostUnit())
    unit = unit if unit.scale or not settings.cost_unit else stated_unit(settings.cost_unit)
    amounts = {}
    if "cost" in units:
        amounts["cost"], unit = read_cost(mapped["cost"], unit)
    factors = {name: unit.converted(1, own) for name, own in units.items() if name != "cost"}
    amounts |= {name: read_money(mapped[name], units[name], unit) for name in factors}
    return amounts, factors, unit


def _with_parents(projects: pl.DataFrame, table: Table) -> pl.DataFrame:
    parent = pl.col("parent")
    # Project 4 is not the row whose own number is 4.
    if "parent" in table.mapping.columns and is_fallback(table.layout, table.mapping.columns["parent"], "parent"):
        parent = parent.str.replace(r"^(\d+)$", "Project $1")
    projects = projects.with_columns(parent=parent.fill_null(table.rows.cells["heading"]))
    # A row that is its own parent says nothing, unless other rows share that parent: it may be one of the sub-works.
    has_others = pl.col("parent").ne_missing(pl.col("name")).any().over("parent")
    return projects.with_columns(parent=pl.when(has_others, pl.col("parent").ne_missing(pl.col("id"))).then("parent"))


def _named(projects: pl.DataFrame, table: Table, problems: list[Problem]) -> pl.DataFrame:
    """A row with no name takes its description, else its terminals, else its id."""
    terminals = pl.concat_str("from_station", "to_station", separator=" - ", ignore_nulls=True).replace("", None)
    naming = table.rows.cells[str(table.mapping.naming)]
    name = pl.coalesce("name", "description", terminals, "id", naming, pl.lit("?"))
    unnamed = projects.filter(pl.col("name").is_null(), table.rows.cells["heading"].is_null())["row"]
    if "name" in table.mapping.columns and len(unnamed):
        rows = listed(map(str, unnamed))
        message = Text(
            f"No name in row {rows.en}. The description, stations or id stand in for it.",
            f"以下各行没有项目名称：{rows.zh}。已用建设内容、起止站点或编号代替。",
        )
        header = table.layout.headings[table.mapping.columns["name"]].text
        problems.append(table.layout.sheet.problem(message, "warning", unnamed[0] - 1, header))
    return projects.with_columns(name=name.str.replace_all(r"\s*[\n\t]\s*", " "))
