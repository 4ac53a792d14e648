"""Rewrite the tables in docs/settings.md from the settings' own descriptions.

python tools/document_settings.py
"""

import json
import re
from pathlib import Path

from gridfolio.settings import PAPER, Settings
from gridfolio.settings.section import Section

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"


def _table(heading: str, section: Section, paper: dict) -> str:
    lines = [f"## {heading}", "", "| Setting | Default | Meaning |", "|---|---|---|"]
    for name, default in section.model_dump(mode="json").items():
        if not isinstance(getattr(section, name), Section):
            shown = "" if default in (None, [], {}) else f"`{json.dumps(default, ensure_ascii=False)}`"
            shown += f" (paper: `{json.dumps(paper[name])}`)" if name in paper else ""
            meaning = " ".join(type(section).model_fields[name].description.split())
            lines.append(f"| `{name}` | {shown.strip()} | {meaning} |")
    return "\n".join(lines) + "\n\n"


def with_current_settings(page: str) -> str:
    defaults = Settings()
    tables = _table("Top level", defaults, {}) + "".join(
        _table(f"`[{name}]`", value, PAPER.get(name, {})) for name, value in defaults if isinstance(value, Section)
    )
    return re.sub(r"(?s)(?<=<!-- settings -->\n).*(?=<!-- /settings -->)", lambda _: tables, page)


if __name__ == "__main__":
    PAGE.write_text(with_current_settings(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
