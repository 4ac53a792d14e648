"""The figures that a study states in prose."""

import itertools
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from gridfolio.documents.facts import wording
from gridfolio.documents.facts.context import Context
from gridfolio.documents.facts.figures import Mention, mentions_in
from gridfolio.documents.facts.phrases import Words, field_of, transformers
from gridfolio.documents.findings import Figure, Finding, Standing, added_up
from gridfolio.documents.formats.content import Page

# In a list of labels and values, each line is a sentence. The pattern starts with one set, which is quick to scan for.
_END = re.compile(
    r"[。！？.:：](?:(?<=[。！？])|(?<=\.)\s+(?=[A-Z]|\d[\d.]{0,8} [A-Z])"
    r"|(?<=[:：])[^\n。:：]{1,80}\n(?=[^\n:：，,。]{2,30}[:：]))"
)
# A sentence is worth reading if, without its spaces, it has one of these units and one of the words beside it.
_WORTH_READING = {
    r"\d[万亿千美]*元|[$€£¥]|llion|usd|eur|gbp|aud|cad|rmb|cny": "投资"
    r"|造价|设备|cost|invest|capex|expend|estimate|equipment",
    r"\d\)?万?(?:[km]va|[千兆]伏安)": "主变|变压器|容量|本期|transform|substation|capacity",
    r"\d\)?-?(?:km|公里|千米|kilomet|mile)": "线路|架空|电缆|路径|长度"
    r"|line|route|circuit|cable|overhead|ground|feeder|length",
    r"\d[万亿]?(?:[kmg]w.?h|[千兆]瓦.?时|度)": "供|售|损|节|add|extra|incre|gain|raise|loss",
}
_FIRST_LABEL = re.compile(r"(?<=[^\n])\n(?=(?:[A-Z][a-z]+|投资|容量|长度)[:：])")
_LONGEST_SENTENCE = 5_000
_NEAR = 160
"""Characters around a figure that can name it."""
_STATIC_AND_DYNAMIC = re.compile(
    r"(静态)总?(?:投资)?[和、及与/](动态)总?投资(?:分别)?(?:约?为|是|:)?约?([\d,.]+)(万元|亿元)?[和、及与/,](?=[\d,.]+(万元|亿元))"
)
_CHANGED = re.compile(f"{wording.REVIEWED}|{wording.CHANGE}")
_SECTION, _TOTAL = re.compile(wording.SECTION_OF_LINE), re.compile(wording.TOTAL)


def read_sentences(pages: list[Page], title: str) -> list[Finding]:
    text = "\n".join(page.text for page in pages)
    page_ends = list(itertools.accumulate(len(page.text) + 1 for page in pages))
    ends = [0, *(match.end() for match in _END.finditer(text)), len(text)]
    starts = [at for start, end in itertools.pairwise(ends) for at in range(start, end, _LONGEST_SENTENCE)]
    sentences = [text[start:end] for start, end in itertools.pairwise([*starts, len(text)])]
    findings = []
    for at in _worth_reading(sentences):
        sentence = sentences[at]
        said = wording.with_own_name_marked(wording.tidy(_FIRST_LABEL.sub(", ", sentence)), title)
        said = _STATIC_AND_DYNAMIC.sub(_one_by_one, said)
        for statement in _statements(said, title):
            where = _locate(statement.mention, said, sentence)
            page = pages[min(bisect_right(page_ends, starts[at] + where), len(pages) - 1)]
            findings.append(replace(statement.finding, page=page.name, phrase=phrase_around(sentence, where)))
    return findings


def _worth_reading(sentences: list[str]) -> list[int]:
    numbered = (
        pl.DataFrame({"text": sentences}, {"text": pl.String})
        .with_row_index()
        .filter(pl.col("text").str.contains(r"\d"))
    )
    text = pl.col("text")
    packed = numbered.with_columns(text.str.normalize("NFKC").str.to_lowercase().str.replace_many([" ", "\n"], [""]))
    tests = (text.str.contains(unit) & text.str.contains(words) for unit, words in _WORTH_READING.items())
    return packed.filter(pl.any_horizontal(tests))["index"].to_list()


def _one_by_one(pair: re.Match[str]) -> str:
    return f"静态投资{pair[3]}{pair[4] or pair[5]},动态投资"


@dataclass(frozen=True, slots=True)
class _Statement:
    finding: Finding
    figure: Figure
    mention: Mention
    clause: str


def _statements(sentence: str, title: str) -> list[_Statement]:
    found = list(_each_figure(sentence, title))
    lengths = [one for one in found if one.finding.field == "length_km"]
    return [one for one in found if one.finding.field != "length_km"] + _whole_length(lengths)


def _each_figure(sentence: str, title: str) -> Iterator[_Statement]:
    mentions, context, field = mentions_in(sentence), Context(title), None
    for previous, mention, following in zip([None, *mentions], mentions, [*mentions[1:], None], strict=False):
        before = sentence[previous.end if previous else 0 : mention.start]
        after = sentence[mention.end : following.start if following else None][:_NEAR]
        context.read(before)
        standing, reviewed = context.weigh(mention.dimension, after)
        words = Words(before[-_NEAR:], after)
        field = None if standing is None else field_of(mention.dimension, words, field, context.builds)
        if field is None or standing is None:
            continue
        # Figures side by side are a table's row, and only its header says which is which.
        in_row = following is not None and following.dimension == mention.dimension and not after.strip(" |")
        is_old = before.endswith(("由", "从", "from ")) or (
            standing == Standing.SUBMITTED and _CHANGED.search(sentence, mention.end, mention.end + _NEAR)
        )
        is_detail = context.in_breakdown and mention.dimension != "money"
        count = transformers(words, mention.text) if field == "capacity_mva" else 1
        if count and not (in_row or is_old or is_detail) and (figure := mention.figure()):
            figure = replace(figure, amount=figure.amount * count)
            yield _Statement(Finding(field, figure, "", "", standing, reviewed), figure, mention, words.clause)


def _whole_length(lengths: list[_Statement]) -> list[_Statement]:
    """A stated total, else the sum of a sentence's overhead and cable sections or of the lines that it builds."""
    if totals := [one for one in lengths if _TOTAL.search(one.clause) and not _SECTION.search(one.clause)]:
        return totals
    # One section said to be "this project's" is no likelier than another to be the whole.
    lengths = [
        replace(one, finding=replace(one.finding, standing=min(one.finding.standing, Standing.STATED)))
        for one in lengths
    ]
    figures = [one.figure for one in lengths]
    if len(lengths) > 2 and figures[0].agrees(added_up(figures[1:])):
        return lengths[:1]
    if len(lengths) > 1 and all(_SECTION.search(one.clause) or "新建" in one.clause for one in lengths):
        return [replace(lengths[0], finding=replace(lengths[0].finding, value=added_up(figures)))]
    return lengths


def _locate(mention: Mention, said: str, sentence: str) -> int:
    """Where a figure of the tidied sentence stands in the printed one."""
    digits = re.search(r"\d+", mention.text)
    guess = mention.start * len(sentence) // len(said)
    places = [match.start() for match in re.finditer(digits[0], sentence)] if digits else []
    return min(places, key=lambda place: abs(place - guess), default=guess)


def phrase_around(sentence: str, at: int) -> str:
    chinese = wording.is_chinese(sentence)
    reach = 50 if chinese else 120
    start, end = max(0, at - reach), at + reach // 2
    phrase = " ".join(sentence[start:end].replace("\n", "" if chinese else " ").split())
    return "…" * (start > 0) + phrase + "…" * (end < len(sentence))
