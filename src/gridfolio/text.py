"""Words for users, in both languages at once, so that nothing can be left untranslated."""

import locale
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Language = Literal["en", "zh"]


@dataclass(frozen=True, slots=True)
class Text:
    """One message in English and Chinese. ``text[language]`` picks one, and ``str(text)`` is the English."""

    en: str
    zh: str

    def __getitem__(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en

    def __str__(self) -> str:
        return self.en


def system_language() -> Language:
    """The language of help, and of what is said before a register is read."""
    name = os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


def listed(items: Iterable[str | Text], most: int = 5) -> Text:
    """The first few items as a list in prose, with a count of the others."""
    texts = [item if isinstance(item, Text) else Text(item, item) for item in items]
    en = ", ".join(text.en for text in texts[:most])
    zh = "、".join(text.zh for text in texts[:most])
    if len(texts) <= most:
        return Text(en, zh)
    return Text(f"{en} and {len(texts) - most:,} more", f"{zh}等 {len(texts):,} 项")


def in_language(column: str, language: Language) -> str:
    """Which column of a table holds ``column``'s prose in a language: ``reason`` has its Chinese in ``reason_zh``."""
    return f"{column}_zh" if language == "zh" else column
