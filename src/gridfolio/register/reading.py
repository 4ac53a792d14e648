"""From a user's files or table to a Register."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.names import parse_names
from gridfolio.register.identity import with_ids
from gridfolio.register.locating import with_places
from gridfolio.register.model import Register
from gridfolio.register.notation.money import CostUnit, stated_unit
from gridfolio.register.notation.statuses import LABELS, named_status
from gridfolio.register.schema import EXTRA, FIELDS, field_named
from gridfolio.register.sheets import limits
from gridfolio.register.sheets.files import Opened, Tabular, open_sheets
from gridfolio.register.tables.choosing import choose_tables, missing_sheets
from gridfolio.register.tables.table import Reading, own_statuses, read_table
from gridfolio.settings.reading import ReadingSettings
from gridfolio.text import Language, Text, listed

_MONEY = [name for name, field in FIELDS.items() if field.type == "money"]
_LABELS = ("category", "driver", "region", "owner")
_DEFAULTS = ReadingSettings()


def read_register(source: "Tabular | Sequence[Tabular]", settings: ReadingSettings = _DEFAULTS) -> Register:
    """Read one or several files, or a Polars or pandas table. Raises InputError with every problem that was found."""
    sources = source if isinstance(source, list | tuple) else [source]
    readings, problems = _read_sheets(sources, _checked(settings))
    if not readings:
        raise InputError(problems or Text("No register was given.", "没有提供项目库。"))
    unit, readings = _in_one_unit(readings, problems)
    projects = pl.concat([reading.projects for reading in readings], how="diagonal_relaxed")
    limits.refuse_above(limits.ROWS, len(projects), "rows", None)
    language: Language = "zh" if 2 * projects["name"].str.contains(r"\p{Han}").sum() >= len(projects) else "en"
    projects = projects.with_columns(_one_spelling(projects[name]) for name in _LABELS)
    origins = tuple(reading.source for reading in readings)
    projects, repeats = with_ids(projects, origins)
    problems += repeats
    if any(problem.severity == "error" for problem in problems):
        raise InputError(_in_order(problems), language)

    names = parse_names(projects.select("name", "description", "from_station", "to_station"))
    projects = projects.with_columns(pl.col("voltage_kv").fill_null(names["voltage_kv"]), names["stations"])
    projects, doubts = with_places(projects, origins, settings)
    extras = pl.selectors.starts_with(EXTRA)
    projects = projects.select(~extras, extras)
    return Register(projects, unit, language, _in_order(problems + doubts), origins, names.with_columns(projects["id"]))


def _checked(settings: ReadingSettings) -> ReadingSettings:
    """The settings with each column's field under its own name."""
    problems = []
    for name in settings.columns:
        if field_named(name) is None:
            fields = listed(FIELDS, len(FIELDS))
            problems.append(
                Text(
                    f"There is no field '{name}'. Choose from: {fields.en}.",
                    f"没有名为“{name}”的字段。可选：{fields.zh}。",
                )
            )
    if settings.cost_unit and not stated_unit(settings.cost_unit).scale:
        problems.append(
            Text(
                f"'{settings.cost_unit}' is not a unit of money. Set reading.cost_unit to one such as $M, EUR or 万元.",
                f"“{settings.cost_unit}”不是金额单位。请将 reading.cost_unit 设为 万元、亿元、$M 等。",
            )
        )
    if problems:
        raise InputError(map(Problem, problems))
    return settings.model_copy(update={"columns": {field_named(name): text for name, text in settings.columns.items()}})


def _read_sheets(sources: Sequence[Tabular], settings: ReadingSettings) -> tuple[list[Reading], list[Problem]]:
    """Every chosen sheet. One bad file does not hide the problems of the next."""
    files: list[Opened] = []
    readings: list[Reading] = []
    problems: list[Problem] = []
    for source in sources:
        try:
            files.append(open_sheets(source))
        except InputError as error:
            problems += error.problems
    if problems := problems + missing_sheets(files, settings.sheets) + _given_twice(files):
        return [], problems
    for opened in files:
        try:
            tables, remarks = choose_tables(opened, settings)
        except InputError as error:
            problems += error.problems
            continue
        problems += remarks
        for table in tables:
            reading = read_table(table, settings)
            label = reading.source.sheet or (Path(opened.file or "").stem if len(files) > 1 else "")
            reading = _with_default_status(reading, label, settings)
            readings.append(replace(reading, source=replace(reading.source, sha256=opened.sha256)))
            problems += reading.problems
    return readings, problems


def _given_twice(files: list[Opened]) -> list[Problem]:
    message = Text("This file was given twice. Give it once.", "该文件被重复提供，请只提供一次。")
    firsts = {opened.sha256: opened for opened in reversed(files)}
    return [
        Problem(message, file=opened.file) for opened in files if opened.sha256 and firsts[opened.sha256] is not opened
    ]


def _with_default_status(reading: Reading, label: str, settings: ReadingSettings) -> Reading:
    """Rows with no status take the one in the name of their sheet, or of their file among several."""
    status = named_status(label, own_statuses(settings)) or "candidate"
    if status != "candidate" and reading.projects["status"].has_nulls():
        message = Text(
            f"Rows with no status are read as {LABELS[status].en}, going by the name '{label}'.",
            f"根据名称“{label}”，未填状态的行按“{LABELS[status].zh}”处理。",
        )
        reading.problems.append(Problem(message, "note", reading.source.file, reading.source.sheet))
    return replace(reading, projects=reading.projects.with_columns(pl.col("status").fill_null(status)))


def _in_one_unit(readings: list[Reading], problems: list[Problem]) -> tuple[CostUnit, list[Reading]]:
    """All money in the smallest unit of any sheet, so that the order of the files does not matter."""
    priced = [reading for reading in readings if any(reading.projects[name].count() for name in _MONEY)]
    units = [reading.unit for reading in priced] or [readings[0].unit]
    scales = [unit.scale for unit in units if unit.scale]
    unit = CostUnit(max(unit.currency for unit in units), min(scales, default=None))
    for reading in priced:
        if unit.clashes_with(reading.unit) or (not reading.unit.scale and max(scales, default=1) > 1):
            message = Text(
                f"The money here cannot be converted to {unit.label.en}, as used by another sheet. "
                "State the unit in each cost header, in one currency.",
                f"此处的金额无法换算成其他工作表所用的{unit.label.zh}。请在各表的投资表头注明单位，并使用同一币种。",
            )
            source = reading.source
            problems.append(
                Problem(message, "error", source.file, source.sheet, source.header_row, source.columns.get("cost"))
            )
    return unit, [_converted(reading, unit.converted(1, reading.unit)) for reading in readings]


def _converted(reading: Reading, factor: float) -> Reading:
    if factor == 1:
        return reading
    money = [name for name in _MONEY if name in reading.source.columns]
    factors = reading.source.factors | {name: reading.source.factors.get(name, 1) * factor for name in money}
    projects = reading.projects.with_columns((pl.col(_MONEY) * factor).round_sig_figs(15))
    return replace(reading, projects=projects, source=replace(reading.source, factors=factors))


def _one_spelling(labels: pl.Series) -> pl.Series:
    """Projects are grouped by these labels, so "KANSAS" and "Kansas." become the commonest spelling among them."""
    label = pl.col(labels.name)
    key = label.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s|[.。]$", "")
    counts = labels.drop_nulls().value_counts(name="rows").sort("rows", labels.name, descending=True)
    return labels.replace(counts[labels.name], counts.select(label.first().over(key)).to_series())


def _in_order(problems: list[Problem]) -> tuple[Problem, ...]:
    severities = ("error", "warning", "note")
    return tuple(
        sorted(problems, key=lambda p: (severities.index(p.severity), p.file or "", p.sheet or "", p.row or 0))
    )
