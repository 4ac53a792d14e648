"""The figures in a study's tables, weighed by what their captions say."""

import itertools
import re
from dataclasses import replace

from gridfolio.documents.facts import wording
from gridfolio.documents.facts.estimates import read_estimate
from gridfolio.documents.facts.headed_tables import HeadedTable, headed_tables
from gridfolio.documents.facts.headings import read_heading
from gridfolio.documents.facts.labelled_rows import read_labelled_rows
from gridfolio.documents.findings import Finding, Standing
from gridfolio.documents.formats.content import Content, Row

_PROSE = re.compile(r"[\u4e00-\u9fff],|。|\.$|[a-z]{4}\. ")
_LABEL_WITH_UNIT = re.compile(r"(?m)^([^\n:：，。]{2,50}[)）])[:：] *([^\n]{1,30}?)[。；.;]? *$")
_POINTS_DOWN = re.compile("下表|如下|见表|below|following")
_ELSEWHERE = re.compile(
    r"同类|类似|规划(?!院|研究|设计)|现状|现有|通用造价|\b(?:similar|comparable|existing|benchmarks?|other projects)\b"
)


def read_tables(content: Content, title: str) -> list[Finding]:
    """With no ``title``, a table may list several projects."""
    findings: list[Finding] = []
    for table in [*headed_tables(content.tables), _listed(content)]:
        lines = itertools.takewhile(_is_about_table, reversed(table.caption.split(";")))
        caption = wording.with_own_name_marked(";".join(lines), title)
        if not _ELSEWHERE.search(caption):
            found = (*read_labelled_rows(table), *read_estimate(table, title))
            findings += [_under_caption(finding, caption, title) for finding in found]
    return findings


def _listed(content: Content) -> HeadedTable:
    """Lines such as "Static investment ($M): 12.4" are rows in all but their layout."""
    pages = (page for page in content.pages if "):" in page.text or "）：" in page.text)
    rows = [Row(page.name, list(line)) for page in pages for line in _LABEL_WITH_UNIT.findall(page.text)]
    return HeadedTable("", [read_heading([], of_column=True)] * 2, rows)


def _is_about_table(line: str) -> bool:
    return not _PROSE.search(line) or bool(_POINTS_DOWN.search(line))


def _under_caption(finding: Finding, caption: str, title: str) -> Finding:
    """A caption may give a table to one of the project's works, or to one side of a review."""
    if (part := re.search(wording.PART, caption)) and not finding.project:
        most = Standing.STATED if wording.is_only_work(part[0], title) else Standing.PART
        finding = replace(finding, standing=min(finding.standing, most))
    submitted, reviewed = re.search(wording.SUBMITTED, caption), re.search(wording.REVIEWED, caption)
    if submitted and not reviewed and not finding.reviewed:
        return replace(finding, standing=Standing.SUBMITTED)
    return replace(finding, reviewed=True) if reviewed and not submitted else finding
