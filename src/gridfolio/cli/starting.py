"""``demo`` and ``template``: two ways to a first register."""

from pathlib import Path
from typing import Annotated

import typer

from gridfolio.cli import planning
from gridfolio.cli.options import Budgeting, Lang, Method, Out, Reading, argument
from gridfolio.cli.terminal import help_text, show
from gridfolio.text import Text, system_language


def demo(
    lang: Lang = None,
    projects: Annotated[int, typer.Option(min=1, max=200_000, help=help_text("How many.", "项目数量。"))] = 300,
    out: Out = Path("demo"),
) -> None:
    from gridfolio.madeup import make_register, write_register

    language = lang or system_language()
    made_up = make_register(projects, language)
    register, glossary = write_register(made_up, out)
    budget = str(made_up.budget)
    show(Text(f"Wrote a made-up register: {register}", f"已生成虚构的示例项目库：{register}")[language])
    show(f'gridfolio plan "{register}" --strategy "{glossary}" --budget {budget} --out "{out}"')
    planning.plan(Reading([register], lang=lang), Budgeting([budget]), Method(strategy=glossary), out)


def template(
    file: Annotated[Path, argument("The workbook to write.", "要生成的工作簿。", "FILE")] = Path("register.xlsx"),
    lang: Lang = None,
) -> None:
    from gridfolio.register import write_template

    language = lang or system_language()
    write_template(file, language)
    show(Text(f"Wrote {file}", f"已生成 {file}")[language])
