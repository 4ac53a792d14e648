"""The figures that a study states in prose."""

import itertools
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from gridfolio.documents.facts import wording
from gridfolio.documents.facts.context import Context
from gridfolio.documents.facts.figures import UNIT_HINT, Mention, mentions_in
from gridfolio.documents.facts.phrases import field_of, transformers
from gridfolio.documents.findings import DIMENSIONS, Figure, Finding, Standing
from gridfolio.documents.formats.content import Page

_END = re.compile(r"[。！？]|\.\s+(?=[A-Z]|\d+(?:\.\d+)*\.? [A-Z])")
_NEAR = 160
"""Characters around a figure that can name it."""
_CLAUSE_END = re.compile(r"[,;]|\band\b|[和及与]")
_STATIC_AND_DYNAMIC = re.compile(
    r"(静态)总?(?:投资)?[和、及与/](动态)总?投资(?:分别)?(?:约?为|是|:)?约?([\d,.]+)(万元|亿元)?[和、及与/,](?=[\d,.]+(万元|亿元))"
)
_MARK_AFTER = re.compile(rf" ?\((?:{wording.SUBMITTED}|{wording.REVIEWED}|{wording.ULTIMATE}|本期)[值数]?\)")
_CHANGED = re.compile(f"{wording.REVIEWED}|{wording.CHANGE}")
_KIND_OF_LINE = re.compile(r"架空|电缆|overhead|underground|cable")


def read_sentences(pages: list[Page], title: str) -> list[Finding]:
    text = "\n".join(page.text for page in pages)
    starts = list(itertools.accumulate(len(page.text) + 1 for page in pages))
    findings, at = [], 0
    for end in [*(match.end() for match in _END.finditer(text)), len(text)]:
        sentence = text[at:end]
        if UNIT_HINT.search(sentence.replace("\n", "")):
            said = _STATIC_AND_DYNAMIC.sub(_one_by_one, wording.with_own_name_marked(wording.tidy(sentence), title))
            for finding, mention in _read_sentence(said, title):
                where = _locate(mention, said, sentence)
                page = pages[min(bisect_right(starts, at + where), len(pages) - 1)]
                findings.append(replace(finding, page=page.name, phrase=phrase_around(sentence, where)))
        at = end
    return findings


def _one_by_one(pair: re.Match[str]) -> str:
    return f"静态投资{pair[3]}{pair[4] or pair[5]},动态投资"


def _read_sentence(sentence: str, title: str) -> Iterator[tuple[Finding, Mention]]:
    mentions = mentions_in(sentence)
    context, last_field = Context(title), None
    lengths: list[tuple[Finding, Mention, str]] = []
    for at, mention in enumerate(mentions):
        start = mentions[at - 1].end if at else 0
        following = mentions[at + 1] if at + 1 < len(mentions) else None
        before, after = sentence[start : mention.start], sentence[mention.end : following.start if following else None]
        mark = _MARK_AFTER.match(after)
        context.read(before)
        if mark:
            context.read(mark[0][:-1])
        standing = context.standing(mention.dimension)
        reviewed = context.reviewed
        if mark:
            context.read(")")
        before, tail = before[-_NEAR:], _CLAUSE_END.split(after[:_NEAR], maxsplit=1)[0]
        field = last_field = field_of(mention.dimension, before, after[:_NEAR], tail, last_field, context.builds)
        # Figures side by side are a table's row, and only its header says which is which.
        in_row = following is not None and following.dimension == mention.dimension and not after.strip(" |")
        if field is None or standing is None or in_row:
            continue
        if field == "capacity_mva":
            count = transformers(before, tail, mention.text)
            if count is None:
                continue
            mention = replace(mention, figure=Figure(mention.figure.amount * count, mention.figure.margin))
        if before.endswith(("由", "从", "from ")) and DIMENSIONS[field] == "money":
            standing, reviewed = Standing.SUBMITTED, False
        if standing == Standing.SUBMITTED and _CHANGED.search(sentence):
            continue
        if context.in_breakdown and field != "equipment_cost" and DIMENSIONS[field] != "money":
            continue
        finding = Finding(field, mention.figure, "", "", standing, reviewed)
        if field == "length_km":
            lengths.append((finding, mention, f"{re.split(r'[,;]', before)[-1]} {tail}"))
        else:
            yield finding, mention
    yield from _whole_length(lengths)


def _whole_length(lengths: list[tuple[Finding, Mention, str]]) -> list[tuple[Finding, Mention]]:
    """A stated total, else the sum of a sentence's overhead and cable sections or of the lines that it builds."""
    totals = [
        (finding, mention)
        for finding, mention, words in lengths
        if re.search(wording.TOTAL, words) and not _KIND_OF_LINE.search(words)
    ]
    if totals:
        return totals
    # One section said to be "this project's" is no likelier than another to be the whole.
    found = [(replace(finding, standing=min(finding.standing, Standing.STATED)), at) for finding, at, _ in lengths]
    sections = [_KIND_OF_LINE.search(words) or re.search("新建", words) for _, _, words in lengths]
    if len(found) < 2 or len({finding.standing == Standing.SUBMITTED for finding, _ in found}) > 1:
        return found
    first, *others = (mention.figure for _, mention in found)
    rest = sum(others[1:], others[0])
    if len(others) > 1 and first.agrees(rest):
        return found[:1]
    return [(replace(found[0][0], value=first + rest), found[0][1])] if all(sections) else found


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
