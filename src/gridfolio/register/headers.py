"""Which field a header means."""

import re
import unicodedata

from gridfolio.register.schema import FIELDS


def plain(text: str) -> str:
    """Text without case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def header_key(header: str) -> str:
    """A header without its brackets and qualifying words."""
    text = re.sub(r"\(.*?\)", "", unicodedata.normalize("NFKC", header).casefold())
    return plain(re.sub(r"\b(project|estimated|expected|projected)\b|项目|工程", "", text)) or plain(text)


def map_headers(headers: list[str]) -> dict[str, str]:
    chosen: dict[str, str] = {name: name for name in FIELDS if name in headers}
    if "Other Type" in headers and "Project Type" in headers:
        chosen["driver"] = "Project Type"
    for name, field in FIELDS.items():
        for spelling in (*field.headers, name, field.label.en, field.label.zh, *field.fallbacks):
            for header in headers:
                if name not in chosen and header not in chosen.values() and header_key(header) == header_key(spelling):
                    chosen[name] = header
    return chosen
