"""Rewrite the table of fields in docs/register.md from the schema.

python tools/document_fields.py
"""

import re
from pathlib import Path

from gridfolio.register.schema import FIELDS

PAGE = Path(__file__).parents[1] / "docs" / "register.md"


def with_current_fields(page: str) -> str:
    lines = ["| Field | Header | Type | Meaning |", "|---|---|---|---|"]
    for name, field in FIELDS.items():
        kind = f"{field.type}, {field.unit}" if field.unit else field.type
        lines.append(f"| `{name}` | {field.label.en}, {field.label.zh} | {kind} | {field.meaning.en} |")
    return re.sub(r"(?s)(?<=<!-- fields -->\n).*(?=<!-- /fields -->)", lambda _: "\n".join(lines) + "\n", page)


if __name__ == "__main__":
    PAGE.write_text(with_current_fields(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
