"""Reading what the user hands in: the register, the glossary, known links and settings."""

from gridfolio.register.glossary import Glossary, read_glossary
from gridfolio.register.known_links import read_links
from gridfolio.register.model import Register, Source
from gridfolio.register.notation.money import CostUnit
from gridfolio.register.reading import read_register
from gridfolio.register.settings_file import read_settings
from gridfolio.register.survey import SheetSurvey, survey
from gridfolio.register.template import write_template

__all__ = [
    "CostUnit",
    "Glossary",
    "Register",
    "SheetSurvey",
    "Source",
    "read_glossary",
    "read_links",
    "read_register",
    "read_settings",
    "survey",
    "write_template",
]
