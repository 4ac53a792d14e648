"""One column of a table, on its way from text to values. It collects the problems that it meets."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from gridfolio.errors import Problem
from gridfolio.register.notation.numerals import Ambiguous, DecimalMark, marks_shown
from gridfolio.register.notation.spelling import BLANKS, plain, quoted
from gridfolio.register.sheets.sheet import Severity, Sheet
from gridfolio.register.tables.layout import Heading
from gridfolio.text import Text

_PLAIN_NUMBER = r"^-?[0-9]{1,300}(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?$"
_LIKE_THOUSANDS = r"(^|\D)[1-9]\d{0,2}[.,]\d{3}(\D|$)"
_LONGEST_VALUE = 200
_LISTED = 200
"""Problems of one kind that are listed for a column. The rest are counted."""


@dataclass(frozen=True)
class Cells:
    sheet: Sheet
    number: int
    heading: Heading
    texts: pl.Series
    rows: pl.Series
    problems: list[Problem]
    decimal_mark: Callable[[pl.Series], DecimalMark | None]
    """The mark to read a column's 1.234 with."""

    @property
    def number_format(self) -> str:
        """How Excel shows the column's first number."""
        rows = self.rows.filter(self.texts.str.contains(_PLAIN_NUMBER))
        return self.sheet.number_format(rows[0], self.number) if len(rows) else ""

    def report(self, where: pl.Series, message: Callable[[str], Text], severity: Severity = "warning") -> None:
        """A problem for each row ``where`` is true, from its cell's text."""
        rows, texts = self.rows.filter(where), self.texts.filter(where)
        messages = [message(quoted(text or "")) for text in texts.head(_LISTED)]
        if (more := len(rows) - _LISTED) > 0:
            messages.append(
                Text(f"Likewise in {more:,} more rows from here on.", f"从此行起另有 {more:,} 行同样如此。")
            )
        self.problems.extend(
            self.sheet.problem(text, severity, row, self.heading.text)
            for row, text in zip(rows, messages, strict=False)
        )

    def remark(self, message: Text, severity: Severity = "note", row: int | None = None) -> None:
        self.problems.append(self.sheet.problem(message, severity, row, self.heading.text))

    def parsed(self, parse: Callable[[str], Any], dtype: pl.DataType, texts: pl.Series | None = None) -> "Parsed":
        """Each distinct text through ``parse``, which raises ValueError or Ambiguous."""
        texts = self.texts if texts is None else texts
        distinct = texts.drop_nulls().unique()
        values, unread, ambiguous = [], [], {}
        for text in distinct:
            try:
                if len(text) > _LONGEST_VALUE:
                    raise ValueError(text)
                values.append(parse(text))
            except ValueError as error:
                values.append(None)
                if isinstance(error, Ambiguous):
                    ambiguous[text] = error.args[0]
                else:
                    unread.append(text)
        positions = texts.replace_strict(distinct, pl.int_range(len(distinct), eager=True), default=None)
        column = pl.Series(values, dtype=dtype).gather(positions.cast(pl.Int64))
        return Parsed(column, texts, unread, ambiguous)

    def numbers(self, parse: Callable[[str, DecimalMark | None], float], factor: float = 1) -> "Parsed":
        """Plain numbers at once, times ``factor``, and only the others through ``parse``."""
        doubtful = self.texts.str.normalize("NFKC").str.contains(_LIKE_THOUSANDS) & ~self.texts.is_in(
            list(self.sheet.stored_numbers)
        )
        mark = self.decimal_mark(self.texts) if doubtful.any() else "."
        is_plain = self.texts.str.contains(_PLAIN_NUMBER) & (~doubtful | (mark == "."))
        others = pl.select(pl.when(~is_plain).then(self.texts)).to_series()
        parsed = self.parsed(lambda text: parse(text, mark), pl.Float64(), others)
        numbers = self.texts.cast(pl.Float64, strict=False)
        numbers = numbers if factor == 1 else (numbers * factor).round_sig_figs(15)
        values = pl.select(pl.when(is_plain & numbers.is_finite()).then(numbers).otherwise(parsed.values)).to_series()
        return Parsed(values, others, parsed.unread, parsed.ambiguous)

    def report_ambiguous_numbers(self, parsed: "Parsed") -> None:
        self.report(
            self.texts.is_in(list(parsed.ambiguous)),
            lambda text: Text(
                f"'{text}' may have a decimal mark or a thousands mark, and the file's other numbers do not show "
                'which. Retype it without a thousands mark, or set reading.decimal_mark to "." or ",".',
                f"无法判断“{text}”中的符号是小数点还是千位分隔符。请去掉千位分隔符，"
                '或将 reading.decimal_mark 设为 "." 或 ","。',
            ),
            "error",
        )


@dataclass(frozen=True)
class Parsed:
    values: pl.Series
    texts: pl.Series
    unread: list[str]
    ambiguous: dict[str, Any]
    """What is certain of each text that has two readings."""

    @property
    def unreadable(self) -> pl.Series:
        """The cells that hold something, but no value."""
        return self.texts.is_in([text for text in self.unread if plain(text) not in BLANKS]).fill_null(False)


def decimal_marks(
    sheet: Sheet, numeric: Sequence[pl.Series], chosen: DecimalMark | None
) -> Callable[[pl.Series], DecimalMark | None]:
    """A column's own numbers decide, then the sheet's. With no sign, only a semicolon file is in doubt."""

    def mark(texts: pl.Series) -> DecimalMark | None:
        if chosen:
            return chosen
        shown = marks_shown(texts) or sum(map(marks_shown, numeric), Counter[DecimalMark]())
        if not shown:
            return None if sheet.delimiter == ";" else "."
        # Outside a semicolon file, one slip such as 12,50 must not turn a column of 1,200s into 1.2s.
        scant = sheet.delimiter != ";" and 2 * shown[","] < texts.str.contains(_LIKE_THOUSANDS).sum()
        return "." if "," not in shown else None if "." in shown or scant else ","

    return mark
