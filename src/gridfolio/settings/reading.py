"""How a register is read and its projects placed."""

from gridfolio.settings.section import Section


class ReadingSettings(Section):
    sheets: tuple[str, ...] = ()
    """Sheets to read. By default, the one that is clearly the register."""
    columns: dict[str, str] = {}
    """The header to read for a field, where the reader would choose another."""
