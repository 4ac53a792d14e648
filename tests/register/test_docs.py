import re
import runpy
from pathlib import Path

import pytest

from gridfolio.register import read_settings
from gridfolio.settings import Settings

ROOT = Path(__file__).parents[2]


def test_the_table_of_fields_is_current():
    page = (ROOT / "docs" / "register.md").read_text(encoding="utf-8")
    rewrite = runpy.run_path(str(ROOT / "tools" / "document_fields.py"))["with_current_fields"]
    assert "| `cost` |" in page
    assert rewrite(page) == page, "run tools/document_fields.py"


@pytest.mark.parametrize("page", ["register.md", "places.md"])
def test_the_settings_shown_are_valid(text_file, page):
    examples = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))
    assert examples
    for example in examples:
        assert Settings().changed(read_settings(text_file(example))) != Settings()
