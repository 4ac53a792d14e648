"""The strategy glossary: the terms that tie a project to the company's strategy."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from gridfolio.text import Language

_BUILT_IN = {
    "en": "reliability|interconnection|renewable|wind|solar|storage|rebuild|reconductor|load growth|resilience",
    "zh": "新能源|风电|光伏|储能|特高压|牵引站|数字化|智能|供电可靠性|配电自动化",
}


@dataclass(frozen=True)
class Glossary:
    terms: tuple[str, ...]
    weights: tuple[float, ...]
    key_tasks: tuple[bool, ...]

    def match(self, texts: Sequence[str]) -> csr_array:
        """Which terms each text holds: texts by terms, 0 or 1."""
        folded = [unicodedata.normalize("NFKC", text or "").casefold() for text in texts]
        found = np.array([[term.casefold() in text for term in self.terms] for text in folded], dtype=float)
        return csr_array(found.reshape(len(texts), len(self.terms)))


def read_glossary(path: str | Path | None, language: Language = "en") -> Glossary:
    """The glossary in a file, or the built-in one of a language."""
    terms = _BUILT_IN[language].split("|") if path is None else Path(path).read_text(encoding="utf-8").splitlines()
    terms = [term.split(",")[0] for term in terms if term and not term.startswith("term,")]
    return Glossary(tuple(terms), (1.0,) * len(terms), (False,) * len(terms))
