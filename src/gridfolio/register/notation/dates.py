"""Dates as people type them. A year, half, quarter or month is read as its first day."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal

import polars as pl

from gridfolio.register.notation.numerals import Ambiguous
from gridfolio.register.notation.spelling import folded

DateOrder = Literal["dmy", "mdy"]

_YEARS = range(1950, 2151)
_SERIALS = range(18_000, 90_000)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_YEAR = r"(?<!\d)(?:19|20|21)\d\d(?!\d)"
_TIME = re.compile(r"[ t,]+\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?$")
_YEAR_FIRST = re.compile(rf"({_YEAR}) ?[-/.年 ] ?(\d\d?)(?: ?[-/.月 ] ?(?:(\d\d?)[日号]?)?)?[份底前末初]*\.?")
_COMPACT = re.compile(r"((?:19|20|21)\d\d)(\d\d)(\d\d)?")
_YEAR_LAST = re.compile(r"(\d\d?) ?([-/.]) ?(\d\d?) ?[-/.] ?(\d{4}|\d\d)")
_MONTH_AND_YEAR = re.compile(rf"(\d\d?) ?[-/.] ?({_YEAR})")
_HAN_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_PERIODS = {
    "q2|2q|2季度|spring": 4,
    "q3|3q|3季度|h2|下半年|summer|mid[- ]?2|年中": 7,
    "q4|4q|4季度|autumn|fall": 10,
    r"年[底末]|\bend\b": 12,
}


def parse_date(text: str, order: DateOrder | None, epoch: date) -> date:
    """Raises ValueError if there is no date, and Ambiguous, holding its year, if it takes an order to tell which."""
    text = _tidy(text)
    if (serial := re.fullmatch(r"(\d{5})([.,]\d+)?", text)) and int(serial[1]) in _SERIALS:
        return epoch + timedelta(int(serial[1]))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), _full_year(match[4])
        order = _order(text) or order or ("dmy" if match[2] == "." else None)
        if order is None and first != second:
            raise Ambiguous(_checked(year, 1, 1))
        return _checked(year, second, first) if order == "dmy" else _checked(year, first, second)
    if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        year, month = int(match[1]), int(match[2])
        # 2027/28 is a financial year, and 2027.0 a year that went through a float.
        if match[3] is None and (month == 0 or (month > 12 and 0 < month - year % 100 < 20)):
            return _checked(year // 100 * 100 + month if month else year, 1, 1)
        return _checked(year, month, int(match[3] or 1))
    if match := _MONTH_AND_YEAR.fullmatch(text):
        return _checked(int(match[2]), int(match[1]), 1)
    return _in_words(text)


def order_shown(columns: Iterable[pl.Series]) -> DateOrder | None:
    """The one order that some of the columns' dates prove, if they agree."""
    dates = (cells.str.extract(rf"^({_YEAR_LAST.pattern})\b").drop_nulls().unique() for cells in columns)
    orders = {order for texts in dates for text in texts if (order := _order(text))}
    return orders.pop() if len(orders) == 1 else None


def _tidy(text: str) -> str:
    text = re.sub("十(?![一二三四五六七八九])", "十〇", " ".join(folded(text).split()))
    text = re.sub("(?<![二三])十", "1", text).replace("十", "")
    return _TIME.sub("", text.translate(_HAN_DIGITS))


def _order(text: str) -> DateOrder | None:
    if not (match := _YEAR_LAST.fullmatch(text)):
        return None
    return "dmy" if int(match[1]) > 12 else "mdy" if int(match[3]) > 12 else None


def _in_words(text: str) -> date:
    """1 June 2027, Dec-28, Q3 2027, 2027年底, FY27, or the last year of 2025-2027."""
    years = re.findall(_YEAR, text)
    month = re.search(rf"(?<![a-z])({_MONTHS})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])", text)
    if month and len(years) < 2:
        numbers = re.findall(r"(?<!\d)\d\d?(?!\d)", text)
        if not years and not numbers:
            raise ValueError(text)
        year = int(years[0]) if years else _full_year(numbers.pop())
        return _checked(year, _MONTHS.split("|").index(month[1]) + 1, int(numbers[0]) if numbers else 1)
    if not years and (short := re.fullmatch(r"(?:fy|q[1-4][ -]|[1-4]q) ?'?(\d\d)", text)):
        years = [short[1]]
    if not years:
        raise ValueError(text)
    if spelled := re.search(rf"{max(years)}年(\d\d?)月", text):
        return _checked(int(max(years)), int(spelled[1]), 1)
    start = next((start for words, start in _PERIODS.items() if re.search(words, text)), 1)
    return _checked(_full_year(max(years)), start, 1)


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else int(digits) + (2000 if int(digits) < 80 else 1900)


def _checked(year: int, month: int, day: int) -> date:
    if year not in _YEARS:
        raise ValueError(year)
    return date(year, month, day)
