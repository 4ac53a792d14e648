"""From one document's bytes to its findings. This is the job that workers run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from gridfolio.documents.facts.particulars import read_particulars
from gridfolio.documents.facts.sentences import phrase_around, read_sentences
from gridfolio.documents.facts.tables import read_tables
from gridfolio.documents.facts.titles import find_stage, find_title, names_several
from gridfolio.documents.facts.wording import is_chinese, tidy
from gridfolio.documents.findings import Finding, Study
from gridfolio.documents.formats.content import Content, Page
from gridfolio.documents.formats.pdf import read_pdf
from gridfolio.documents.formats.sheets import read_sheets
from gridfolio.documents.formats.word import read_word
from gridfolio.register import Glossary, read_glossary

READERS = {".pdf": read_pdf, ".docx": read_word} | dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), read_sheets)


def read_study(file_name: str, data: bytes, glossary: Glossary | None = None) -> Study:
    """With no glossary, the built-in one of the document's language is used."""
    file = PurePath(file_name)
    content: Content = READERS[file.suffix.lower()](data)
    pages = [page for page in content.pages if page.text.strip()]
    if not pages:
        return Study(None, find_stage(pages, file.stem), (), content.scanned, has_text=False)
    title = find_title(pages, file.stem)
    several = title is not None and names_several(str(title.value))
    name = "" if title is None or several else str(title.value)

    findings = read_tables(content, name)
    listed = {finding.project: finding for finding in findings if finding.project}
    if several or len(listed) > 1:
        # Nothing says which project a sentence is about, so only the rows that name one count.
        names = [Finding("name", project, row.page, project, project=project) for project, row in listed.items()]
        findings = [*names, *(finding for finding in findings if finding.project)]
        return Study(None, find_stage(pages, file.stem), tuple(findings), content.scanned)
    for name, row in listed.items():
        title = Finding("name", name, row.page, name)
    findings = [replace(finding, project=None) for finding in findings]
    findings += read_sentences(pages, str(title.value) if title else "")
    findings += [*read_particulars(pages), *_terms(pages, glossary)]
    return Study(title, find_stage(pages, file.stem), tuple(findings), content.scanned)


def _terms(pages: list[Page], glossary: Glossary | None) -> Iterator[Finding]:
    """Each glossary term, where it first occurs."""
    chinese = is_chinese(pages[0].text)
    glossary = glossary or read_glossary(None, "zh" if chinese else "en")
    texts = [page.text.replace("\n", "" if chinese else " ") for page in pages]
    found = glossary.match(texts).tocsc()
    for at, term in enumerate(glossary.terms):
        if len(places := found.indices[found.indptr[at] : found.indptr[at + 1]]):
            first = places.min()
            text = texts[first] if term in texts[first] else tidy(texts[first])
            where = re.search(re.escape(term), text, re.IGNORECASE)
            yield Finding(
                "strategy_terms", term, pages[first].name, phrase_around(text, where.start()) if where else term
            )
