"""From a folder of feasibility studies and estimates to a register."""

import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from gridfolio.documents.assigning import assign
from gridfolio.documents.batch import Batch, printable
from gridfolio.documents.cache import StudyCache
from gridfolio.documents.choosing import choose
from gridfolio.documents.facts.wording import is_chinese
from gridfolio.documents.findings import DIMENSIONS, Study
from gridfolio.documents.output.filling import CONFLICTS, Entry, Filler, money_unit
from gridfolio.documents.output.record import CONFLICTING, add_record
from gridfolio.documents.output.register_copy import RegisterCopy
from gridfolio.documents.output.saving import save, writing_to
from gridfolio.documents.study import READERS
from gridfolio.errors import InputError, Problem
from gridfolio.register import CostUnit, read_glossary, read_register
from gridfolio.settings import Settings
from gridfolio.text import Language, Text, listed

_OTHER_DOCUMENTS = (".doc", ".wps", ".rtf", ".odt", ".ofd", ".et", ".tif", ".tiff", ".zip", ".rar", ".7z")
"""Listed as not read. Any other file is passed over in silence."""
_RESULT = re.compile(r"(?:register(?:\.earlier-\d+)?|plan)\.xlsx")


@dataclass(frozen=True)
class Extraction:
    file: Path
    """The new register, or the filled-in copy."""
    language: Language
    unit: CostUnit
    entries: tuple[Entry, ...]
    """Every value that was used or is in conflict, with its file, page and phrase."""
    problems: tuple[Problem, ...]
    """Scans, damaged files, documents without a project, and what else needs the user's attention."""
    documents: int
    unchanged: int
    """How many of the documents were not read again."""

    @property
    def headline(self) -> Text:
        filled = [entry for entry in self.entries if entry.outcome == "filled"]
        values, projects = len({(one.project, one.field) for one in filled}), len({one.project for one in filled})
        return Text(
            f"Documents: {self.documents:,} ({self.unchanged:,} unchanged since the last run). "
            f"Values filled in: {values:,}. Projects that gained one: {projects:,}.",
            f"共 {self.documents:,} 份文档（{self.unchanged:,} 份自上次起未改动），"
            f"为 {projects:,} 个项目填入 {values:,} 个值。",
        )


def extract(
    folder: str | PathLike[str],
    out: str | PathLike[str],
    *,
    register: str | PathLike[str] | None = None,
    strategy: str | PathLike[str] | None = None,
    settings: Settings | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
    stop: threading.Event | None = None,
) -> Extraction:
    """Read the PDF, Word and Excel files under ``folder`` into ``register.xlsx`` in ``out``.

    With ``register``, that is a copy of it with its blank cells filled in. Setting ``stop`` raises
    ``concurrent.futures.CancelledError``, and what was read by then is not read again.
    """
    folder, out, settings = Path(folder), Path(out), settings or Settings()
    files = _documents(folder, out, [Path(file) for file in (register, strategy) if file])
    known = read_register(register, settings.reading) if register else None
    copy = RegisterCopy.of(Path(register), known) if register and known else None
    language = settings.language or (known.language if known else _language([file.stem for file in files]))
    glossary = read_glossary(strategy) if strategy else None

    def tell(done: int, total: int) -> None:
        if progress:
            progress(Text(f"Read {done:,} of {total:,} documents", f"已读取 {done:,} / {total:,} 份文档")[language])

    notes = out / ".extract"
    with writing_to(out):
        notes.mkdir(parents=True, exist_ok=True)
        read = Batch(StudyCache(notes, glossary), glossary, scheduler, stop or threading.Event()).read(files, tell)
    outcomes = {printable(outcome.file.relative_to(folder).as_posix()): outcome.study for outcome in read}
    studies = {file: study for file, study in outcomes.items() if isinstance(study, Study) and study.has_text}
    assignment = assign(studies, known)
    remarks = [(file, remark) for file, outcome in outcomes.items() for remark in _remarks(outcome)]
    problems = [Problem(remark, "warning", file) for file, remark in remarks + assignment.unassigned]
    if not assignment.names:
        nothing = Text("No project was found in these documents.", "这些文档中没有找到任何项目。")
        raise InputError([*problems, Problem(nothing, file=str(folder))], language)

    language = settings.language or (known.language if known else _language(assignment.names))
    copy = copy or RegisterCopy.new(assignment.names, language)
    choices = {at: choose(found, copy.rows[at][0].cost_is_static) for at, found in assignment.evidence.items()}
    unit = money_unit(known, choices)
    entries = Filler(copy, known, unit, language).fill(assignment.names, choices)
    add_record(copy.workbook, entries, list(outcomes), problems, unit, language)
    kept = save(copy.workbook, out / "register.xlsx", notes)
    problems += _closing_remarks(entries, kept, unit if known and not known.cost_unit.scale else CostUnit())
    unchanged = sum(outcome.remembered for outcome in read)
    return Extraction(out / "register.xlsx", language, unit, tuple(entries), tuple(problems), len(files), unchanged)


def _documents(folder: Path, out: Path, inputs: list[Path]) -> list[Path]:
    if not folder.is_dir():
        raise InputError(Problem(Text("There is no such folder.", "找不到该文件夹。"), file=str(folder)))
    others, results = {file.resolve() for file in inputs}, out.resolve()
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in (*READERS, *_OTHER_DOCUMENTS)
        # Word and Excel keep a ~$ file beside each one that is open.
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        and file.is_file()
        and file.resolve() not in others
        and not (_RESULT.fullmatch(file.name) and file.resolve().parent == results)
    ]
    if not files:
        message = Text("It holds no PDF, Word or Excel documents.", "其中没有 PDF、Word 或 Excel 文档。")
        raise InputError(Problem(message, file=str(folder)))
    return files


def _language(names: list[str]) -> Language:
    return "zh" if 2 * sum(map(is_chinese, names)) >= len(names) else "en"


def _remarks(outcome: Study | Text) -> Iterator[Text]:
    if isinstance(outcome, Text):
        yield outcome
        return
    if not outcome.has_text:
        yield Text(
            "It has no text. If it is a scan, run text recognition (OCR) on it, or use its original.",
            "文件中没有文字。如为扫描件，请先做文字识别（OCR），或改用原始文件。",
        )
    elif not any(finding.field in DIMENSIONS for finding in outcome.findings):
        yield Text(
            "No cost, capacity, length or energy was found in it. A number counts only where its unit is given.",
            "未找到投资、容量、长度或电量。数值须注明单位才会被采用。",
        )
    if outcome.has_text and outcome.scanned:
        pages = listed(map(str, outcome.scanned), 10)
        yield Text(
            f"Scans or pictures without text were not read: page {pages.en}.",
            f"以下页码是扫描件或图片，未能读取：{pages.zh}。",
        )


def _closing_remarks(entries: list[Entry], kept: Path | None, assumed: CostUnit) -> Iterator[Problem]:
    if conflicts := len({(entry.project, entry.field) for entry in entries if entry.outcome in CONFLICTS}):
        message = Text(
            f"Conflicts: {conflicts:,}. The sheet '{CONFLICTING.en}' lists them.",
            f"有 {conflicts:,} 处冲突，详见工作表“{CONFLICTING.zh}”。",
        )
        yield Problem(message, "warning")
    if assumed.scale:
        message = Text(
            f"The register names no unit for its costs. Amounts were written in {assumed.label.en or 'whole units'}.",
            f"项目库没有注明投资的单位，金额已按{assumed.label.zh or '元'}填写。",
        )
        yield Problem(message, "note")
    if kept:
        message = Text(
            f"The earlier register.xlsx was kept as {kept.name}.", f"原有的 register.xlsx 已改名为 {kept.name}。"
        )
        yield Problem(message, "note")
