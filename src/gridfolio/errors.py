"""What can be wrong with a user's input."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from gridfolio.text import Language, Text


@dataclass(frozen=True, slots=True)
class Problem:
    """Something found in an input: where it is, what it is and what to do. ``row`` is as Excel shows it."""

    message: Text
    severity: Literal["error", "warning", "note"] = "error"
    file: str | None = None
    sheet: str | None = None
    row: int | None = None
    column: str | None = None

    def describe(self, language: Language = "en") -> str:
        """The location and the message on one line."""
        parts = [
            (self.file, Text(f"{self.file}", f"{self.file}")),
            (self.sheet, Text(f"sheet '{self.sheet}'", f"工作表“{self.sheet}”")),
            (self.row, Text(f"row {self.row}", f"第 {self.row} 行")),
            (self.column, Text(f"column '{self.column}'", f"列“{self.column}”")),
        ]
        where = Text(", ", "，")[language].join(text[language] for value, text in parts if value is not None)
        return Text(": ", "：")[language].join(filter(None, [where, self.message[language]]))


class InputError(ValueError):
    """Input that cannot be used, with all its problems. Commands exit with status 2."""

    def __init__(self, problems: Text | Problem | Iterable[Problem], language: Language | None = None) -> None:
        if isinstance(problems, Text):
            problems = Problem(problems)
        self.problems = (problems,) if isinstance(problems, Problem) else tuple(problems)
        self.language = language
        """The language of the input, where reading got far enough to tell."""
        super().__init__(self.problems, language)

    def __str__(self) -> str:
        return "\n".join(problem.describe() for problem in self.problems)
