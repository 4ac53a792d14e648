"""How a register is read and its projects placed."""

from typing import Literal

from gridfolio.settings.section import Section

Status = Literal["candidate", "committed", "built", "stalled", "cancelled"]


class ReadingSettings(Section):
    sheets: tuple[str, ...] = ()
    """Sheets to read. By default, the one that is clearly the register."""
    columns: dict[str, str] = {}
    """The header to read for a field, where the reader would choose another. An empty header reads none."""
    statuses: dict[str, Status] = {}
    """What your own status words mean."""
    cost_unit: str | None = None
    """The unit of the cost column, such as `$M` or `万元`, where the register does not state it."""
    decimal_mark: Literal[".", ","] | None = None
    """The decimal mark of numbers such as `1.234`. By default, what the file's other numbers show."""
    date_order: Literal["dmy", "mdy"] | None = None
    """The order of dates such as `01/02/2027`. By default, what the file's other dates show."""
    datum: Literal["wgs84", "gcj02", "bd09"] = "wgs84"
    """The datum of coordinates whose header names none."""
    stations: str | None = None
    """A table of your stations' names, latitudes and longitudes. It comes before any other way of finding a place."""
    geocoder: Literal["offline", "baidu"] = "offline"
    """`baidu` sends places and station names to Baidu Maps, with the key in `BAIDU_MAP_AK`."""
    geocoder_cache: str = "~/.cache/gridfolio/baidu.jsonl"
    """Where Baidu's answers are kept, so that no address is sent twice."""
