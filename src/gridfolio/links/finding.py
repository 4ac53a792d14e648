"""All the linkages of a register: declared, then inferred."""

from dataclasses import replace

import polars as pl

from gridfolio.links.declared import declared_linkages
from gridfolio.links.linkages import Linkages
from gridfolio.links.mandatory import inferred_mandatory
from gridfolio.links.model import LinkModel, shipped_model
from gridfolio.register import Register
from gridfolio.settings.links import LinkSettings


def find_linkages(
    register: Register, known: pl.DataFrame | None, settings: LinkSettings, model: LinkModel | None = None
) -> Linkages:
    """What the user declared and, unless ``settings.infer`` is off, what ``model`` (else the shipped one) infers."""
    declared = declared_linkages(register, known)
    if not settings.infer:
        return declared
    from gridfolio.links.inference import inferred_links

    inferred = inferred_links(register, declared.links, settings, model or shipped_model())
    return replace(
        declared,
        links=pl.concat([declared.links, inferred]),
        mandatory=pl.concat([declared.mandatory, inferred_mandatory(register, settings)]),
    )
