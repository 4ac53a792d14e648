"""The links and mandatory projects that the user stated."""

import polars as pl

from gridfolio.errors import InputError, Problem
from gridfolio.links.contradictions import contradictions
from gridfolio.links.families import family_links
from gridfolio.links.linkages import Linkages, links_table, named
from gridfolio.links.mandatory import declared_mandatory
from gridfolio.links.prerequisites import prerequisite_links
from gridfolio.links.references import References
from gridfolio.register import Register
from gridfolio.text import Text

_LINK = ("source", "target", "kind")
_EVIDENCE = {
    "declared": Text("given in the links file", "关联文件中已声明"),
    "confirmed": Text("confirmed in review", "审核时已确认"),
    "rejected": Text("rejected in review", "审核时已否决"),
}


def declared_linkages(register: Register, known: pl.DataFrame | None = None) -> Linkages:
    """What the register's `parent`, `requires`, descriptions and `mandatory` say, and the ``known`` links.

    Raises `InputError` if they contradict each other.
    """
    references = References(register)
    families, parts, parent_problems = family_links(references)
    prerequisites, prerequisite_problems = prerequisite_links(references)
    links, errors = pl.concat([families, prerequisites]), []
    if known is not None:
        reviewed = _known_links(known)
        errors = _confirmed_and_rejected(reviewed, register)
        # Confirming one side of an "A or B" does not make it the only way.
        alternatives = links.filter(pl.col("choice").is_not_null())
        repeats = reviewed.filter(status="confirmed").join(alternatives, _LINK, "semi")
        reviewed = reviewed.join(repeats, [*_LINK, "status"], "anti")
        links = pl.concat([reviewed, links.join(reviewed.filter(status="rejected"), _LINK, "anti")])
    links = links.unique([*_LINK, "choice"], keep="first", maintain_order=True).sort(
        "kind", "source", "target", "choice"
    )
    linkages = Linkages(links, declared_mandatory(register), parts)
    problems = [*errors, *parent_problems, *prerequisite_problems, *contradictions(linkages, register.projects)]
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise InputError(errors, register.language)
    return Linkages(links, linkages.mandatory, parts, tuple(problems))


def _known_links(known: pl.DataFrame) -> pl.DataFrame:
    """A review comes before a declaration of the same link."""
    status = pl.col("status") if "status" in known else pl.lit("declared")
    links = links_table(
        known.with_columns(status=status).select(pl.col(*_LINK, "status").cast(pl.String)),
        probability=(pl.col("status") != "rejected").cast(pl.Float64),
        evidence=pl.col("status").replace({key: text.en for key, text in _EVIDENCE.items()}),
        evidence_zh=pl.col("status").replace({key: text.zh for key, text in _EVIDENCE.items()}),
    )
    return links.sort(pl.col("status") == "declared", maintain_order=True)


def _confirmed_and_rejected(links: pl.DataFrame, register: Register) -> list[Problem]:
    both = links.filter(status="confirmed").join(links.filter(status="rejected"), _LINK, "semi").unique(_LINK)
    names = dict(register.projects.select("id", "name").iter_rows()) if len(both) else {}
    pairs = [named(list(pair), names) for pair in both.select("source", "target").sort(pl.all()).iter_rows()]
    return [
        Problem(
            Text(
                f"The link between these projects is both confirmed and rejected: {pair.en}. Keep one of the marks.",
                f"以下项目之间的关联既被确认又被否决：{pair.zh}。请只保留一条审核意见。",
            )
        )
        for pair in pairs
    ]
