"""All the linkages of a register: declared, then inferred."""

from dataclasses import replace

import polars as pl

from gridfolio.links.declared import declared_linkages
from gridfolio.links.linkages import Linkages
from gridfolio.links.mandatory import inferred_mandatory
from gridfolio.register import Register
from gridfolio.settings.links import LinkSettings


def find_linkages(
    register: Register, known: pl.DataFrame | None, settings: LinkSettings, model: None = None
) -> Linkages:
    """Declared links and mandatory projects, and unless ``settings.infer`` is off, inferred ones."""
    declared = declared_linkages(register, known)
    if not settings.infer:
        return declared
    return replace(declared, mandatory=pl.concat([declared.mandatory, inferred_mandatory(register, settings)]))
