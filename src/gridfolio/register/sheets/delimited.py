"""CSV and its kin, in any of the encodings and with any of the separators that spreadsheets write."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

import chardet
import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.register.sheets import limits
from gridfolio.register.sheets.sheet import Sheet, trimmed
from gridfolio.text import Text

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_DELIMITERS = ",\t;|"
_SAMPLE_RECORDS = 200


def decoded(content: bytes, file: str) -> str:
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeError:
        message = Text(
            "This is neither a workbook nor text in a known encoding. Save it again as xlsx, or as UTF-8 text.",
            "该文件既不是工作簿，也不是已知编码的文本。请另存为 xlsx 或 UTF-8 文本。",
        )
        raise InputError(Problem(message, file=file)) from None


def delimited_sheet(content: bytes, file: str) -> Sheet:
    text = decoded(content, file)
    if re.match(r"(?i)\s*<(\?xml|!doctype|html|table|meta|head)", text):
        message = Text(
            "This is a web page or XML under a spreadsheet's name. Open it in Excel and save it as xlsx.",
            "该文件实际是网页或 XML。请用 Excel 打开后另存为 xlsx。",
        )
        raise InputError(Problem(message, file=file))
    if declared := re.match(r'"?sep=([,\t;|])"?[\r\n]+', text):
        text = text[declared.end() :]
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda mark: _regularity(text, mark))
    records: list[list[str]] = []
    width = 0
    try:
        for record in _records(text, delimiter, strict=True):
            records.append(record)
            width = max(width, len(record))
            limits.refuse_above(limits.ROWS, len(records), "rows", file)
            limits.refuse_above(limits.CELLS, len(records) * width, "cells", file)
    except csv.Error:
        message = Text(
            "A cell opens with a quotation mark that does not close where the cell ends, or is far too long. "
            'Put the whole cell in quotation marks and double those inside it ("").',
            '单元格以引号开头却没有在结尾处闭合，或内容过长。请用引号括起整个单元格，其中的引号写两次（""）。',
        )
        raise InputError(Problem(message, file=file, row=len(records) + 1)) from None
    # Excel keeps the zeros of ="00123", so programs write ids that way.
    columns = (pl.Series(cells, dtype=pl.String).str.replace(r'^="(\w*)"$', "$1") for cells in zip_longest(*records))
    lengths = [len(record) for record in records]
    return Sheet(file, None, trimmed(enumerate(columns)), delimiter=delimiter, record_lengths=lengths)


def _records(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many records agree on a width above one, then that width.

    Decimal commas can outnumber the real separators, but they never split the header as they split the rows.
    """
    sample = islice(_records(text[: csv.field_size_limit()], delimiter, strict=False), _SAMPLE_RECORDS)
    widths = Counter(len(record) for record in sample if len(record) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
