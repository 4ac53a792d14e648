"""How linkages and mandatory projects are found."""

from gridfolio.settings.section import Section


class LinkSettings(Section):
    infer: bool = True
    """Infer links and mandatory classes. When false, only what the user declared counts."""
