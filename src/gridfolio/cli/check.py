"""``check``: how a register was read, and what is wrong with it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gridfolio.cli.options import Reading, option
from gridfolio.cli.terminal import show, show_problems
from gridfolio.errors import InputError, Problem
from gridfolio.text import Language, Text, listed

if TYPE_CHECKING:
    from gridfolio.register import Register, Source

_FORMAT = 1
_SKIPPED_SHOWN = 40
_PRECISIONS = {
    "site": Text("at their site", "精确到站址"),
    "county": Text("in a county", "到区县"),
    "city": Text("in a town", "到城镇"),
    "prefecture": Text("in a prefecture", "到地市"),
    "province": Text("only in a state, province or country", "仅到省份或国家"),
    None: Text("not placed", "未定位"),
}


def check(
    reading: Reading,
    as_json: Annotated[bool, option("Print the projects as JSON.", "以 JSON 输出项目。", None, "--json")] = False,
) -> None:
    from gridfolio.register import read_register

    try:
        settings = reading.chosen_settings()
        register = read_register(reading.register, settings.reading)
    except InputError as error:
        if as_json:
            _print_json([], None, error.problems, ())
        raise
    if as_json:
        projects = register.projects.write_json()
        _print_json(json.loads(projects), register.cost_unit.label.en or None, register.problems, register.sources)
        return
    language = settings.language or register.language
    for source in register.sources:
        _show_source(source, register, language)
    for line in _totals(register):
        show(line[language], bold=True)
    show_problems(register.problems, language)
    if not register.problems:
        show(Text("No problems found.", "未发现问题。")[language])


def _print_json(
    projects: list[dict[str, Any]], unit: str | None, problems: Iterable[Problem], sources: Iterable["Source"]
) -> None:
    report = {
        "format": _FORMAT,
        "projects": projects,
        "cost_unit": unit,
        "problems": [
            {key: getattr(problem, key) for key in ("severity", "file", "sheet", "row", "column")}
            | {"message": problem.message.en}
            for problem in problems
        ],
        "sources": [
            {key: getattr(source, key) for key in ("file", "sheet", "header_row", "columns")}
            | {"skipped": [{"row": row.row, "reason": row.reason.en, "text": row.text} for row in source.skipped]}
            for source in sources
        ],
    }
    # As bytes, because JSON is UTF-8 whatever the console's code page.
    typer.echo(json.dumps(report, ensure_ascii=False).encode())


def _show_source(source: "Source", register: "Register", language: Language) -> None:
    from gridfolio.register.notation.spelling import quoted
    from gridfolio.register.schema import FIELDS

    header = Text(f"the header is row {source.header_row}", f"表头在第 {source.header_row} 行")
    show(Problem(header, file=source.file, sheet=source.sheet).describe(language), bold=True)
    width = max(map(len, source.columns))
    for name, column in source.columns.items():
        unit = FIELDS[name].unit_label(register.cost_unit.label)[language]
        factor = f"× {source.factors[name]:,.7g} → " if name in source.factors else ""
        show(f"  {name:<{width}}  {quoted(column, 80)}" + (f"  [{factor}{unit}]" if factor or unit else ""))
    if source.unread:
        others = listed((quoted(column, 30) for column in source.unread), 12)
        show(Text(f"  Carried along: {others.en}", f"  原样保留的列：{others.zh}")[language])
    for row in source.skipped[:_SKIPPED_SHOWN]:
        text = quoted(row.text)
        show(
            Text(
                f"  Skipped row {row.row}, {row.reason.en}: {text}", f"  略过第 {row.row} 行（{row.reason.zh}）：{text}"
            )[language]
        )
    if (more := len(source.skipped) - _SKIPPED_SHOWN) > 0:
        show(
            Text(f"  Skipped {more:,} more rows, which --json lists.", f"  另略过 {more:,} 行，可用 --json 查看。")[
                language
            ]
        )
    show()


def _totals(register: "Register") -> Iterator[Text]:
    from gridfolio.register.notation.statuses import LABELS

    projects, unit = register.projects, register.cost_unit
    statuses = _counted(Counter(projects["status"]), LABELS)
    yield Text(f"Projects: {len(projects):,} ({statuses.en})", f"项目：{len(projects):,} 个（{statuses.zh}）")
    if priced := projects["cost"].count():
        total = register.total_cost
        exact = f"{total:,.0f}" if total >= 1e7 else f"{total:,.3f}".rstrip("0").rstrip(".")
        rounded = unit.format(total)
        said = Text(f"{unit.label.en} ({rounded.en})".strip(), f"{unit.label.zh}（{rounded.zh}）")
        said = said if unit.scale else Text("(the register states no unit)", "（未注明单位）")
        yield Text(
            f"Total cost: {exact} {said.en}, from {priced:,} of them",
            f"总投资：{exact} {said.zh}，{priced:,} 个项目填有投资",
        )
    else:
        yield Text(
            "No costs: the projects can be clustered and ranked, but not funded.",
            "没有投资数据：可以分群和排序，但无法安排资金。",
        )
    places = _counted(Counter(projects["place_precision"]), _PRECISIONS)
    yield Text(f"Places: {places.en}", f"地点：{places.zh}")


def _counted(counts: Counter[Any], labels: dict[Any, Text]) -> Text:
    present = [(counts[key], label) for key, label in labels.items() if counts[key]]
    return listed((Text(f"{count:,} {label.en}", f"{label.zh} {count:,} 个") for count, label in present), len(labels))
