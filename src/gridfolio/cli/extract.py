"""``extract``: feasibility studies to a register."""

import time
from pathlib import Path
from typing import Annotated

from gridfolio.cli.options import RESULTS, Lang, Out, Reading, Scheduler, argument, option
from gridfolio.cli.terminal import progress, show, show_problems
from gridfolio.text import Text

_SECONDS_BETWEEN_STEPS = 1


def extract(
    folder: Annotated[
        Path, argument("Studies and estimates: PDF, DOCX, XLSX.", "可研报告和估算所在的文件夹。", "FOLDER")
    ],
    register: Annotated[
        Path | None, option("Fill in a copy of this register.", "在此项目库的副本中补填。", "FILE")
    ] = None,
    sheet: Annotated[list[str] | None, option("Its sheet. Repeatable.", "项目库的工作表，可重复。", "NAME")] = None,
    column: Annotated[
        list[str] | None, option("A field's column. Repeatable.", "字段所在的列，可重复。", "FIELD=HEADER")
    ] = None,
    strategy: Annotated[Path | None, option("The glossary of terms to look for.", "要查找的战略词表。", "FILE")] = None,
    settings: Annotated[Path | None, option("A TOML file of settings.", "TOML 格式的设置文件。", "FILE")] = None,
    scheduler: Scheduler = None,
    lang: Lang = None,
    out: Out = RESULTS,
) -> None:
    from gridfolio.documents import extraction

    chosen = Reading([], sheet, column, settings=settings, lang=lang).chosen_settings()
    with progress() as step:
        last_shown = 0.0

        def now_and_then(message: str) -> None:
            nonlocal last_shown
            if time.monotonic() - last_shown > _SECONDS_BETWEEN_STEPS:
                last_shown = time.monotonic()
                step(message)

        done = extraction.extract(
            folder,
            out,
            register=register,
            strategy=strategy,
            settings=chosen,
            scheduler=scheduler,
            progress=now_and_then,
        )
    show(done.headline[done.language], bold=True)
    show_problems(done.problems, done.language)
    show(Text("Open: ", "请打开：")[done.language] + str(done.file))
