"""Links that the user declared in a table, or confirmed and rejected in a plan's review sheet."""

import re
from collections import defaultdict
from functools import cached_property

import polars as pl
from rapidfuzz import fuzz, process

from gridfolio.errors import InputError, Problem
from gridfolio.register import review
from gridfolio.register.model import Register
from gridfolio.register.notation.spelling import folded, plain
from gridfolio.register.notation.statuses import parse_yes_or_no
from gridfolio.register.sheets.files import Tabular, open_sheets
from gridfolio.register.tables.side_table import SideTable, find_side_table
from gridfolio.text import Text, listed

_SPELLINGS = {
    "source": "source|from|from id|from project|project a|project 1|predecessor|前项|源项目|项目a|项目1|前置项目",
    "target": "target|to|to id|to project|project b|project 2|successor|后项|目标项目|项目b|项目2|后续项目",
    "kind": "type|link|link type|linkage|relation|relationship|关系|关系类型|类型|关联",
    "mark": "review|mark|审核",
}
_HEADERS = {
    name: [text.en, text.zh, name, *_SPELLINGS.get(name, "").split("|")] for name, text in review.HEADERS.items()
}
_HEADERS["source"] += _HEADERS["source_name"]
_HEADERS["target"] += _HEADERS["target_name"]
_HEADERS["status"] = ["status", "状态"]

_FOLLOWS = "follows"
_KIND_WORDS = {
    "coexists": "coexist|coexistence|together|with|bundle|共存|并存|同时|同建同停|配套|捆绑",
    "precedes": "precede|precedence|before|时序|先于|前置|先建",
    _FOLLOWS: "follows|after|requires|depends on|依赖|后于",
    "excludes": "exclude|exclusion|exclusive|mutually exclusive|alternative|conflicts|duplicate|排斥|二选一|重复",
}
_KINDS = {plain(word): kind for kind, words in _KIND_WORDS.items() for word in words.split("|")}
_KINDS |= {plain(word): kind for kind, text in review.KINDS.items() for word in (text.en, text.zh)}
_MARK_WORDS = {
    "confirmed": "confirmed|accept|accepted|ok|已确认|同意|通过|采纳",
    "rejected": "rejected|wrong|已否决|拒绝|不同意|驳回",
}
_MARKS = {
    plain(word): status
    for status, words in _MARK_WORDS.items()
    for word in (*words.split("|"), review.MARKS[status].en, review.MARKS[status].zh)
}
_COLUMNS = pl.Schema(dict.fromkeys(("source", "target", "kind", "status"), pl.String))
_SUGGESTIONS = 20
"""Unknown projects for which the nearest is looked up, which takes a pass over the register each."""


def read_links(source: Tabular, register: Register) -> pl.DataFrame:
    """Source, target, kind and status, with names resolved to ids. Of a review sheet, only the marked rows."""
    table = _links_table(source, register)
    status = _statuses(table)
    wanted = status.is_not_null()
    kinds = table.columns["kind"].parsed(lambda text: _KINDS.get(plain(text)), pl.String()).values
    table.columns["kind"].report(
        wanted & kinds.is_null(),
        lambda text: Text(
            f"'{text}' is not a kind of link. Write {listed(review.KINDS.values()).en}.",
            f"“{text}”不是关联类型，请填写{listed(review.KINDS.values()).zh}。",
        ),
    )
    projects = _Projects(register)
    ends = {end: projects.resolve(table, end, wanted) for end in ("source", "target")}
    table.columns["target"].report(
        ends["source"] == ends["target"],
        lambda text: Text(f"'{text}' cannot be linked to itself.", f"“{text}”不能与自身关联。"),
    )
    table.refuse_problems(register.language)
    follows = pl.col("kind") == _FOLLOWS
    return (
        pl.DataFrame({**ends, "kind": kinds, "status": status}, schema=_COLUMNS)
        .drop_nulls()
        .with_columns(
            source=pl.when(follows).then("target").otherwise("source"),
            target=pl.when(follows).then("source").otherwise("target"),
            kind=pl.col("kind").replace(_FOLLOWS, "precedes"),
        )
        .unique(maintain_order=True)
    )


def _links_table(source: Tabular, register: Register) -> SideTable:
    review_names = (review.SHEET.en, review.SHEET.zh)
    opened = open_sheets(source, only=review_names)
    review_first = sorted(opened.visible, key=lambda name: name not in review_names)
    tables = (find_side_table(opened.sheet(name), _HEADERS, ("source", "target", "kind")) for name in review_first)
    if table := next(filter(None, tables), None):
        return table
    message = Text(
        "No table here has the columns source, target and kind. Give such a table, or a reviewed plan.xlsx.",
        "找不到含“前项”“后项”“关联类型”（source、target、kind）三列的表。请提供这样的表，或审核过的 plan.xlsx。",
    )
    raise InputError(Problem(message, file=opened.file), register.language)


def _statuses(table: SideTable) -> pl.Series:
    """Null for a row that is not the user's word: unmarked, or only inferred by an earlier plan."""
    if cells := table.columns.get("mark"):
        parsed = cells.parsed(_mark, pl.String())
        marks = listed(review.MARKS.values())
        cells.report(
            parsed.unreadable,
            lambda text: Text(
                f"'{text}' is not a review mark. Pick one of {marks.en}.", f"“{text}”不是审核意见，请选择{marks.zh}。"
            ),
        )
        return parsed.values
    inferred = dict.fromkeys(("applied", "suggested", "unlikely"))
    words = table.texts("status").fill_null("").str.to_lowercase()
    return words.replace_strict(_MARKS | inferred, default="declared", return_dtype=pl.String)


def _mark(text: str) -> str | None:
    if plain(text) in _MARKS:
        return _MARKS[plain(text)]
    # On a review sheet a cross may be a tick or a refusal.
    if plain(text) == "x":
        raise ValueError(text)
    agreed = parse_yes_or_no(text)
    return None if agreed is None else "confirmed" if agreed else "rejected"


class _Projects:
    """Finds a project by its id as typed, then by its id as a number, then by its name."""

    def __init__(self, register: Register) -> None:
        self._names: dict[str, str] = dict(register.projects.select("id", "name").iter_rows())
        self._suggested = 0

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        ids, names = defaultdict(list), defaultdict(list)
        for key, name in self._names.items():
            ids[_spelling(key)].append(key)
            names[_spelling(name)].append(key)
        return {**names, **ids}

    def _meanings(self, text: str | None) -> list[str]:
        return [] if text is None else [text] if text in self._names else self._by_spelling.get(_spelling(text), [])

    def _marked(self, key: str | None, name: str | None) -> list[str]:
        """A mark made on an earlier plan keeps its id only while the name agrees, since rows get renumbered."""
        agreeing = [found for found in self._meanings(key) if not name or plain(self._names[found]) == plain(name)]
        return agreeing or self._meanings(name)

    def resolve(self, table: SideTable, end: str, wanted: pl.Series) -> pl.Series:
        """The id of each wanted row's source or target. A mark lapses if its project has left the register."""
        reviewed = "mark" in table.columns and f"{end}_name" in table.columns
        found = [
            (self._marked(text, name) if reviewed else self._meanings(text)) if want else []
            for text, name, want in zip(table.texts(end), table.texts(f"{end}_name"), wanted, strict=True)
        ]
        counts = pl.Series([len(ids) for ids in found], dtype=pl.Int64)
        if not reviewed:
            table.columns[end].report(wanted & (counts == 0), self._unknown)
            table.columns[end].report(
                counts > 1,
                lambda text: Text(
                    f"Several projects are called '{text}'. Use an id.", f"有多个项目叫“{text}”，请改用编号。"
                ),
            )
        return pl.Series([ids[0] if len(ids) == 1 else None for ids in found], dtype=pl.String)

    def _unknown(self, text: str) -> Text:
        self._suggested += 1
        choices = [*self._names, *self._names.values()] if self._suggested <= _SUGGESTIONS else []
        nearest = process.extractOne(text, choices, scorer=fuzz.ratio, score_cutoff=70)
        hint = Text(f" Is it '{nearest[0]}'?", f"是“{nearest[0]}”吗？") if nearest else Text("", "")
        return Text(f"No project has the id or name '{text}'.{hint.en}", f"没有编号或名称为“{text}”的项目。{hint.zh}")


def _spelling(text: str) -> str:
    """Excel turns the id 00123 into 123, and pandas into 123.0."""
    key = "".join(folded(text).split())
    return number[1] if (number := re.fullmatch(r"0*(\d+)(\.0)?", key)) else key
