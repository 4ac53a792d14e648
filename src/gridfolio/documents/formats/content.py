"""What a document holds, whatever its format, and the limits on it."""

from dataclasses import dataclass

from gridfolio.errors import InputError
from gridfolio.text import Text

MOST_PAGES = 5_000
MOST_MEGABYTES = 500
MOST_XML_MEGABYTES = 100
"""Of a Word document's text and formatting, unpacked. A hundred pages take about 3."""
MOST_COLUMNS = 64
"""Read of a table. An estimate has about fifteen."""


@dataclass(frozen=True, slots=True)
class Page:
    name: str
    """Its number, counted from the first page of the file, or a sheet's name."""
    text: str
    """A tab parts the cells of a table's row, where the format tells them apart."""


@dataclass(frozen=True, slots=True)
class Row:
    page: str
    cells: list[str]
    """A merged cell's text stands in every position that it covers."""


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    """The few lines above it, which name it and give its units."""
    rows: list[Row]


@dataclass(frozen=True, slots=True)
class Content:
    pages: list[Page]
    tables: list[Table]
    scanned: tuple[int, ...] = ()
    """Pages that hold a picture and no text."""


def too_large() -> InputError:
    return InputError(
        Text(
            f"It is over the limit of {MOST_PAGES:,} pages, {MOST_MEGABYTES} MB, or {MOST_XML_MEGABYTES} MB of "
            "unpacked text. Split it, or save it without its drawings.",
            f"超过上限（{MOST_PAGES:,} 页、{MOST_MEGABYTES} MB，或解压后正文 {MOST_XML_MEGABYTES} MB）。"
            "请拆分文件，或去掉图纸后另存。",
        )
    )


def damaged() -> InputError:
    return InputError(
        Text(
            "It is damaged or needs a password. Open it, and save a copy without one.",
            "文件已损坏或设有密码。请打开后另存一份不带密码的副本。",
        )
    )
