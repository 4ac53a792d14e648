"""The `precedes` links that a register states: its `requires` column, and prerequisites in descriptions."""

import re
from collections.abc import Iterator

import polars as pl

from gridfolio.errors import Problem
from gridfolio.links.linkages import links_table, located
from gridfolio.links.references import References
from gridfolio.text import Text, listed

_IN_DESCRIPTION = (
    r"(?i)(?:pre-? ?requisites?(?: (?:options?|projects?))?|requires|depends on"
    r"|前置(?:项目|工程|条件)?|前提(?:项目|条件)?)"
    r"[ \t]*[:：]\s*((?:[^.。•\n()（）]|\.[0-9]|[(（][^()（）]*[)）])+)"
)
_ALL_OF = (
    re.compile(r"[;；\n]"),
    re.compile(r"[,，、]"),
    re.compile(r"\s(?:and|&|\+)\s|以及|[和及]", re.IGNORECASE),
)
_ANY_OF = re.compile(r"\sor\s|或者?|\|", re.IGNORECASE)
_NOTHING = {"", "-", "—", "/", "none", "n/a", "na", "nil", "no", "无", "否"}
_MOST_NAMESAKES = 20
_LONGEST_QUOTE = 60


def prerequisite_links(references: References) -> tuple[pl.DataFrame, list[Problem]]:
    """A prerequisite that is no row may be built or planned elsewhere, so it gets a warning and no link."""
    projects = references.projects
    described = pl.col("description").str.extract_all(_IN_DESCRIPTION)
    stated = projects.select(
        index=pl.int_range(pl.len()),
        requires="requires",
        description=described.list.eval(pl.element().str.extract(_IN_DESCRIPTION)).list.join(";"),
    )
    ids = projects["id"].to_list()
    links: list[tuple[str, str, int | None, str]] = []
    problems = []
    for column in ("requires", "description"):
        for row, text in stated.filter(pl.col(column) != "").select("index", column).iter_rows():
            needs = list(_needs(text, row, references))
            if unknown := [typed[:_LONGEST_QUOTE] for typed, sources in needs if not sources]:
                problems.append(located(_unknown(listed(unknown, most=3)), projects, row, column))
            for typed, sources in needs:
                choice = len(links) if len(sources) > 1 else None
                links += [(ids[source], ids[row], choice, typed) for source in sorted(sources)]
    schema = pl.Schema({"source": pl.String, "target": pl.String, "choice": pl.Int64, "typed": pl.String})
    table = pl.DataFrame(links, schema, orient="row")
    return links_table(
        table,
        kind=pl.lit("precedes"),
        evidence=pl.format("the register gives '{}' as a prerequisite", "typed"),
        evidence_zh=pl.format("项目库注明前置项目为“{}”", "typed"),
    ), problems


def _needs(text: str, row: int, references: References, depth: int = 0) -> Iterator[tuple[str, set[int]]]:
    """Each need with the rows that would meet it. Names hold commas and "and" too, so the whole is tried first."""
    text = text.strip()
    if text.casefold() in _NOTHING:
        return
    if rows := _rows(text, row, references):
        yield text, rows
    elif depth < len(_ALL_OF):
        for part in _ALL_OF[depth].split(_listed_alternatives(text) if depth == 1 else text):
            yield from _needs(part, row, references, depth + 1)
    else:
        alternatives = [_rows(part.strip(), row, references) for part in _ANY_OF.split(text)]
        yield text, set().union(*alternatives)
        if any(alternatives):
            unknown = zip(_ANY_OF.split(text), alternatives, strict=True)
            yield from ((part.strip(), rows) for part, rows in unknown if not rows)


def _listed_alternatives(text: str) -> str:
    """The commas of "A, B, or C" and "甲、乙或丙" separate alternatives, whereas "A, B or C" needs A."""
    if re.search(r",\s*or\s", text, re.IGNORECASE):
        return re.sub(r",(?:\s*or\s)?", " or ", text, flags=re.IGNORECASE)
    return text.replace("、", "或") if "或" in text else text


def _rows(reference: str, row: int, references: References) -> set[int]:
    """Any one of several namesakes will do."""
    rows = references.rows(reference, row)
    return rows if len(rows) <= _MOST_NAMESAKES else set()


def _unknown(typed: Text) -> Text:
    return Text(
        f"The prerequisite '{typed.en}' does not name one project of this register, so the plan cannot wait for it. "
        "If it is here, give its id.",
        f"前置项目“{typed.zh}”无法对应到项目库中的某个项目，计划中不考虑该前置条件。如果它在库中，请填写其编号。",
    )
