"""Handing in files, and seeing how they were read."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

import polars as pl
from pydantic import BaseModel
from starlette.responses import Response

from gridfolio.errors import InputError, Problem
from gridfolio.register import survey, write_template
from gridfolio.register.schema import FIELDS
from gridfolio.report.labels import shown, worded
from gridfolio.settings import Settings
from gridfolio.text import Language, Text
from gridfolio.workbench import uploads
from gridfolio.workbench.desk import Reading
from gridfolio.workbench.paging import Paged
from gridfolio.workbench.store.files import Role
from gridfolio.workbench.store.setup import Setup
from gridfolio.workbench.visit import NotReadyError, Visit
from gridfolio.workbench.worker import Task

_DEMO_PROJECTS, _SAMPLED = 300, 1000
_ALWAYS_OFFERED = ("id", "name", "cost", "category", "driver", "region", "in_service", "status")


class Files(BaseModel):
    role: Role
    batch: UUID | None = None
    """None removes the files."""


def page(visit: Visit) -> Response:
    visit.catch_up()
    desk, setup = visit.desk, visit.workspace.setup()
    reading = desk.reading if desk.holds(setup) else None
    context: dict[str, Any] = {"setup": setup, "reading": reading, "uploads": uploads, "examples": {}}
    if not desk.registers(setup) and not desk.files(setup, "studies"):
        return visit.page("welcome.html", **context)

    asked = Settings().changed(setup.changes).reading
    sources = reading.inputs.register.sources if reading else ()
    chosen = [source.sheet for source in sources] or asked.sheets
    sheets = [sheet for sheet in desk.sheets if sheet.name in chosen or len(desk.sheets) == 1]
    columns = {name: header for sheet in reversed(sheets) for name, header in sheet.columns.items()}
    columns |= {name: header for source in reversed(sources) for name, header in source.columns.items()}
    first = [name for name in FIELDS if name in columns or name in _ALWAYS_OFFERED]
    if reading:
        register = reading.inputs.register
        worst_first = sorted(register.problems, key=lambda problem: problem.severity != "warning")
        skipped = [(source.sheet, row) for source in sources for row in source.skipped]
        decisions = reading.roster.described(visit.workspace.decisions.standing())
        context |= {
            "problems": Paged.of(worst_first, visit, "problems", 5),
            "skipped": Paged.of(skipped, visit, "skipped", 10),
            "unmatched": len(decisions.filter(~pl.col("match"))),
            "examples": _examples(reading, columns, visit.language),
            "followed": len(decisions.filter("match")),
        }
    return visit.page(
        "register.html",
        asked=asked,
        chosen=chosen,
        headers=list(dict.fromkeys(header for sheet in sheets for header in sheet.headers)),
        columns=columns,
        field_groups=(first, [name for name in FIELDS if name not in first]),
        **context,
    )


def _examples(reading: Reading, fields: Iterable[str], language: Language) -> dict[str, str]:
    """The first few values of each field, in the file's order."""
    first = reading.inputs.register.projects[reading.inputs.file_order.arg_sort().head(_SAMPLED)]
    return {
        column.name: "  ·  ".join(
            shown(value, "number" if isinstance(value, float) else "text")
            for value in column.drop_nulls().unique(maintain_order=True).head(4)
        )
        for column in worded(first.select(name for name in fields if name in FIELDS), language)
    }


def take_files(visit: Visit) -> Response:
    """Put a batch that was uploaded in place of a role's files. A register that cannot be opened replaces nothing."""
    files, workspace = visit.form(Files), visit.workspace
    paths, before = workspace.batches.files(files.batch), workspace.setup()
    if files.batch and not paths:
        raise InputError(Text("No file arrived. Choose it again.", "没有收到文件，请重新选择。"))
    fits = True
    if files.batch and files.role == "register" and "register" in before.files:
        try:
            fits = _reading_fits(before, paths)
        except InputError:
            workspace.batches.discard(files.batch)
            raise

    def change(setup: Setup) -> Setup:
        if files.role == "register":
            setup = setup.without_demo().with_file("filled", None).but(started=False)
        return (setup if fits else setup.without("reading")).with_file(files.role, files.batch)

    workspace.change(change)
    visit.desk.forget_chores()
    return visit.done()


def _reading_fits(setup: Setup, registers: list[Path]) -> bool:
    """Whether the sheets and columns that were picked for the last register are in the next one too."""
    asked = Settings().changed(setup.changes).reading
    sheets = [sheet for file in registers for sheet in survey(file, asked)]
    headers = {"", *(header for sheet in sheets for header in sheet.headers)}
    return set(asked.sheets) <= {sheet.name for sheet in sheets} and set(asked.columns.values()) <= headers


def take_demo(visit: Visit) -> Response:
    from gridfolio.madeup import make_register, write_register

    made_up, batches = make_register(_DEMO_PROJECTS, visit.language), visit.workspace.batches
    files: dict[Role, UUID] = {"register": uuid4(), "glossary": uuid4()}
    _, glossary = write_register(made_up, batches.opened(files["register"]))
    glossary.rename(batches.opened(files["glossary"]) / glossary.name)
    demo = Setup(
        files=files, changes={"portfolio": {"budget": made_up.budget}}, started=True, demo=tuple(files.values())
    )
    # Another tab may have been given a real register meanwhile.
    visit.workspace.change(lambda setup: setup if setup.files else demo)
    return visit.done(go=visit.url("/plan"))


def change_reading(visit: Visit) -> Response:
    """Choose the sheets, one field's column, or the unit of costs."""
    fields = visit.fields

    def change(setup: Setup) -> Setup:
        chosen: dict[str, Any]
        if "field" in fields:
            columns = Settings().changed(setup.changes).reading.columns
            header = fields.get("header", "")
            others = {name: taken for name, taken in columns.items() if not header or taken != header}
            chosen = {"columns": others | {fields["field"]: header}}
        elif "cost_unit" in fields:
            chosen = {"cost_unit": fields["cost_unit"].strip() or None}
        else:
            chosen = {"sheets": fields.getlist("sheet"), "columns": {}}
        return setup.with_section("reading", chosen).but(started=False)

    visit.workspace.change(change)
    return visit.done()


def start(visit: Visit) -> Response:
    unit, before = visit.reading().inputs.register.cost_unit, visit.workspace.setup()
    amounts_hold = before.cost_unit in (None, unit)

    def change(setup: Setup) -> Setup:
        return (setup if amounts_hold else setup.without("portfolio")).but(started=True, cost_unit=unit)

    visit.workspace.change(change)
    visit.desk.catch_up(visit.language, again=True)
    cleared = Text("The unit of costs has changed, so give the budget anew.", "投资单位已变化，请重新填写预算。")
    return visit.done(None if amounts_hold or "portfolio" not in before.changes else cleared, go=visit.url("/plan"))


def extract(visit: Visit) -> Response:
    """Fill the register's blanks from the studies or, with no register, make one of them."""
    from gridfolio.documents.extraction import extract as extract_studies

    desk, setup = visit.desk, visit.workspace.setup()
    settings = desk.settings(setup).changed({"language": visit.language})
    if "studies" not in setup.files or len(desk.files(setup, "register")) > 1:
        raise InputError(
            Text("This takes studies, and one register at most.", "请先上传可研报告，且项目库最多只能有一个文件。")
        )

    def chore(task: Task, out: Path) -> list[Problem]:
        extraction = extract_studies(
            visit.workspace.batches.folder(setup.files["studies"]),
            out,
            register=desk.file(setup, "register"),
            strategy=desk.file(setup, "glossary"),
            settings=settings,
            progress=task.tell,
            stop=task.stop,
        )
        return [Problem(extraction.headline, "note"), *extraction.problems]

    desk.make("filled", chore, visit.language)
    return visit.done()


def filled(visit: Visit) -> Response:
    if file := visit.desk.file(visit.workspace.setup(), "filled"):
        return visit.attachment(file.read_bytes(), file.name)
    raise NotReadyError


def blank(visit: Visit) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        write_template(file := Path(folder, "register.xlsx"), visit.language)
        return visit.attachment(file.read_bytes(), file.name)
