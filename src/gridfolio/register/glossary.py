"""The strategy glossary: the terms that tie a project to the company's strategy."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.register.notation.quantities import parse_quantity
from gridfolio.register.notation.statuses import parse_yes_or_no
from gridfolio.register.sheets.files import Tabular, open_sheets
from gridfolio.register.sheets.sheet import Sheet
from gridfolio.register.tables.layout import Heading, Layout
from gridfolio.register.tables.side_table import SideTable, find_side_table, side_table
from gridfolio.text import Language, Text

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_HEADERS = {
    "term": [
        "term",
        "terms",
        "keyword",
        "keywords",
        "word",
        "phrase",
        "术语",
        "关键词",
        "战略关键词",
        "战略词",
        "词语",
        "词条",
    ],
    "weight": ["weight", "weights", "权重"],
    "key_task": ["key task", "key tasks", "is key task", "重点任务", "是否重点任务", "关键任务"],
}
_WORD = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]+"


@dataclass(frozen=True)
class Glossary:
    terms: tuple[str, ...]
    weights: tuple[float, ...]
    key_tasks: tuple[bool, ...]

    def match(self, texts: Sequence[str]) -> "csr_array":
        """Which terms each text holds: texts by terms, 0 or 1. Words in Latin script match only whole."""
        from scipy.sparse import csr_array

        keys = _delimited(pl.Series(self.terms, dtype=pl.String)).to_frame("key").with_row_index("term")
        patterns = keys["key"].unique().replace("", None).drop_nulls().to_list()
        if not patterns:
            return csr_array((len(texts), len(self.terms)))
        found = _delimited(pl.Series(texts, dtype=pl.String)).str.extract_many(patterns, overlapping=True)
        pairs = found.to_frame("key").with_row_index("text").explode("key").unique().join(keys, on="key")
        entries = np.ones(len(pairs)), (pairs["text"].to_numpy(), pairs["term"].to_numpy())
        return csr_array(entries, shape=(len(texts), len(self.terms)))


def _delimited(texts: pl.Series) -> pl.Series:
    """Each Latin word between marks, so that a substring search finds whole words however they are spaced."""
    texts = texts.str.normalize("NFKC").str.to_lowercase().str.replace_all("ß", "ss", literal=True)
    return texts.str.replace_all(_WORD, "\x02$0\x03").str.replace_all(r"[\s\p{Pd}_]+", "")


def read_glossary(source: "Tabular | None", language: Language = "en") -> Glossary:
    """A list of terms or a table of term, weight and key_task. With no source, the built-in one of a language."""
    if source is None:
        terms = tuple(tomllib.loads((files(__package__) / "glossary.toml").read_text(encoding="utf-8"))[language])
        return Glossary(terms, (1.0,) * len(terms), (False,) * len(terms))
    opened = open_sheets(source)
    sheets = [sheet for name in opened.visible if (sheet := opened.sheet(name)).columns]
    headed = (find_side_table(sheet, _HEADERS, ["term"]) for sheet in sheets)
    table = next(filter(None, headed), None) or (_unheaded(sheets[0]) if sheets else None)
    if table is None or not table.texts("term").count():
        message = Text("The glossary has no terms. Write one on each line.", "战略词表中没有词语，请每行填写一个。")
        raise InputError(Problem(message, file=opened.file), language)
    entries = pl.DataFrame({"term": table.texts("term"), "weight": _weights(table), "key_task": _key_tasks(table)})
    entries = entries.with_columns(key=_delimited(entries["term"]))
    table.columns["term"].report(
        entries.select(pl.col("weight").n_unique().over("key").gt(1) & pl.col("key").is_not_null()).to_series(),
        lambda term: Text(
            f"'{term}' is listed with two weights. Keep one.", f"“{term}”有两个不同的权重，请只保留一个。"
        ),
    )
    table.refuse_problems(language)
    spellings = entries.drop_nulls("term").group_by("key", maintain_order=True)
    distinct = spellings.agg(pl.first("term", "weight"), pl.any("key_task"))
    return Glossary(tuple(distinct["term"]), tuple(distinct["weight"]), tuple(distinct["key_task"]))


def _unheaded(sheet: Sheet) -> SideTable:
    """With no header, numbers in the second column are weights. Otherwise every cell is a term."""
    columns = list(sheet.columns.values())
    weighted = len(columns) > 1 and columns[1].str.contains(r"^-?[\d.,]+$").sum() > columns[1].count() / 2
    if not weighted:
        cells = pl.DataFrame({str(n): column for n, column in enumerate(columns)})
        uncommented = cells.filter(~pl.coalesce(pl.all()).str.starts_with("#"))
        sheet = replace(sheet, columns={0: uncommented.select(pl.concat_list(pl.all()).explode()).to_series()})
    numbers = dict(zip(_HEADERS, sheet.columns, strict=False))
    return side_table(Layout(sheet, 0, 0, {n: Heading("", (), name) for name, n in numbers.items()}, ()), numbers)


def _weights(table: SideTable) -> pl.Series:
    if (cells := table.columns.get("weight")) is None:
        return pl.repeat(1.0, len(table.texts("term")), eager=True)
    parsed = cells.numbers(lambda text, mark: parse_quantity(text, "", 1, mark))
    cells.report_ambiguous_numbers(parsed)
    cells.report(
        parsed.unreadable | ~parsed.values.is_between(0, math.inf, "left").fill_null(True),
        lambda text: Text(f"A weight is a number from 0 up, not '{text}'.", f"权重须为不小于 0 的数，不能是“{text}”。"),
    )
    return parsed.values.fill_null(1)


def _key_tasks(table: SideTable) -> pl.Series:
    if (cells := table.columns.get("key_task")) is None:
        return pl.repeat(False, len(table.texts("term")), eager=True)
    parsed = cells.parsed(parse_yes_or_no, pl.Boolean())
    cells.report(
        parsed.unreadable, lambda text: Text(f"Write yes or no, not '{text}'.", f"请填“是”或“否”，不能是“{text}”。")
    )
    return parsed.values.fill_null(False)
