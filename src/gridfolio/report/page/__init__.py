"""``report.html``, the result for managers: one file that asks the network for nothing."""

import base64
import hashlib
from dataclasses import replace
from datetime import date
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from gridfolio.report import outcome
from gridfolio.report.characters import shortened, visible
from gridfolio.report.figures import CONFIG
from gridfolio.report.labels import CODES, money_decimals, shown
from gridfolio.report.page import decision, ranking, structure
from gridfolio.report.page.blocks import Section
from gridfolio.result import Result
from gridfolio.text import Text

_LONGEST_TEXT = 1200


def plotly_script() -> Path:
    """plotly.js, as the Python package ships it."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def page_html(result: Result) -> str:
    """The report on a result that has been scored."""
    language, sections = result.language, _sections(result)
    drawn = any(block.figure for section in sections for block in section.blocks)
    scripts = [plotly_script().read_text(encoding="utf-8"), _asset("report.js")] if drawn else []

    def as_text(value: object) -> object:
        text = value[language] if isinstance(value, Text) else value
        return shortened(visible(text), _LONGEST_TEXT) if type(text) is str else text

    pages = Environment(
        autoescape=True, undefined=StrictUndefined, finalize=as_text, trim_blocks=True, lstrip_blocks=True
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    return pages.from_string(_asset("report.html")).render(
        language=language,
        title=outcome.title(result),
        source=outcome.source_files(result),
        headline=outcome.decision(result),
        sections=sections,
        today=date.today(),
        version=version("gridfolio"),
        money=result.register.cost_unit.label,
        decimals=money_decimals(result),
        severities=CODES["severity"],
        config=CONFIG,
        style=Markup(_asset("report.css")),
        scripts=[Markup(script) for script in scripts],
        allowed_scripts=Markup(" ".join(map(_hash_source, scripts)) or "'none'"),
        shown=shown,
        Text=Text,
    )


def _sections(result: Result) -> list[Section]:
    plan = result.portfolio
    sections = [
        decision.decision(result),
        *([decision.spending(plan, result), decision.alternatives(plan, result)] if plan else []),
        structure.links(result),
        structure.clusters(result),
        ranking.scoring(result),
        structure.network(result),
        ranking.layout(result),
        ranking.inputs(result),
    ]
    trimmed = (replace(section, blocks=[block for block in section.blocks if block]) for section in sections)
    return [section for section in trimmed if section.blocks or section.anchor in ("clusters", "scoring")]


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _hash_source(script: str) -> str:
    """How a content security policy names one inline script."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
