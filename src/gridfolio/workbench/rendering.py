"""Templates to HTML. Every value is escaped, and a ``Text`` shows in the page's language."""

import re
from datetime import datetime
from functools import cache
from typing import Any

import jinja2

from gridfolio.errors import Problem
from gridfolio.register.schema import FIELDS
from gridfolio.report import labels
from gridfolio.text import Language, Text, in_language
from gridfolio.workbench.store.applying import VERDICTS

_TERMINAL_ADVICE = re.compile(
    r"(?:(?<=\. )|(?<=。))(?:(?!\. |。).){0,80}--(?:sheet|column|budget|links|time-limit)\b.*", re.DOTALL
)


def advice(problem: Problem, language: Language) -> str:
    """A problem without its last sentence, if that is about an option of the command line."""
    return _TERMINAL_ADVICE.sub("", problem.describe(language)).strip()


def render(template: str, language: Language, **context: Any) -> str:
    return _environment(language).get_template(template).render(context)


@cache
def _environment(language: Language) -> jinja2.Environment:
    def finalized(value: object) -> object:
        return value[language] if isinstance(value, Text) else "" if value is None else value

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("gridfolio.workbench"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=finalized,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "language": language,
        "t": lambda en, zh: Text(en, zh)[language],
        "prose": lambda row, column: row[in_language(column, language)],
        "by_year": lambda amounts: amounts if isinstance(amounts, dict) else {} if amounts is None else {"": amounts},
        "labels": labels,
        "CODES": labels.CODES,
        "FIELDS": FIELDS,
        "VERDICTS": VERDICTS,
    }
    environment.filters |= {
        "advice": lambda problem: advice(problem, language),
        "shown": labels.shown,
        "typed": lambda value: f"{value:.15g}" if isinstance(value, float) else value,
        "grouped": "{:,}".format,
        "local_time": lambda time: f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}",
    }
    return environment
