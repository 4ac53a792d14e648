"""What a user's links can teach, and the part of them that is kept back to test the result."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gridfolio.links.consistency import LARGEST_GROUP
from gridfolio.links.contradictions import components, numbered
from gridfolio.links.features import Matrix
from gridfolio.links.fitting import Lesson
from gridfolio.links.labels import lesson, outcomes
from gridfolio.links.linkages import BINDING, Linkages
from gridfolio.links.model import LinkModel
from gridfolio.links.passes import Reading, as_probabilities, shipped_logits
from gridfolio.neighbours import Pairs
from gridfolio.register import Register

HELD_OUT_SHARE = 0.3
_SHARES_GIVEN = (0, 0.5)
"""A model is used both with and without known links, so it learns both ways."""
_BOTH_DIRECTIONS = np.array([[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 1], [0, 0, 0, 1, 1]])


@dataclass(frozen=True)
class Labels:
    """Rows of ``i``, ``j``, ``kind`` and ``status``."""

    links: pl.DataFrame
    rejected: pl.DataFrame

    @classmethod
    def of(cls, declared: Linkages, ids: pl.Series) -> Self:
        """Coexistence is closed over each group. A parent is taught as what it is undeclared: an overlap."""
        stated = numbered(declared.links, ids).select("i", "j", "kind", "status")
        parts = numbered(declared.parts.select(source="parent", target="id"), ids)
        parent = pl.any_horizontal(pl.col("i", "j").is_in(parts["i"].implode()))
        links = stated.filter(pl.col("status").is_in(BINDING), ~(parent & (pl.col("kind") == "coexists")))
        together = links.filter(kind="coexists")
        members = pl.DataFrame({"group": components(together, len(ids))})
        members = members.with_columns(i=pl.int_range(pl.len(), dtype=pl.Int32)).filter(
            pl.len().over("group") <= LARGEST_GROUP
        )
        mates = members.join(members.rename({"i": "j"}), "group").filter(pl.col("i") < pl.col("j"))
        family = pl.lit(pl.Series(components(together.filter(status="declared"), len(ids))))
        status = pl.when(family.gather("i") == family.gather("j")).then(pl.lit("declared"))
        implied = [
            mates.select("i", "j").with_columns(kind=pl.lit("coexists"), status=status.fill_null("confirmed")),
            parts.select("i", "j").with_columns(kind=pl.lit("excludes"), status=pl.lit("declared")),
        ]
        links = pl.concat([links, *implied]).unique(["i", "j", "kind"], keep="first", maintain_order=True)
        return cls(links.sort("i", "j", "kind"), stated.filter(status="rejected"))

    def held_out_projects(self, projects: int, random: np.random.Generator) -> NDArray[np.bool_]:
        """Whole linked groups, since one link of a group gives the others away."""
        group = components(pl.concat([self.links, self.rejected]), projects)
        linked = random.permutation(np.flatnonzero(np.bincount(group) > 1))
        held = random.random(group.max() + 1) < HELD_OUT_SHARE
        held[linked] = np.arange(len(linked)) < int(HELD_OUT_SHARE * len(linked) + 0.5)
        return np.asarray(held[group])

    def among(self, projects: NDArray[np.bool_]) -> Self:
        return type(self)(*(table.filter(projects[table["i"].to_numpy()]) for table in (self.links, self.rejected)))


def excerpt(register: Register, declared: Linkages, size: int) -> tuple[Register, Linkages]:
    """The reviewed projects, and then whole owners, those with the most links first."""
    links = declared.links
    reviewed = links.filter(pl.col("status") != "declared")
    linked, seen = (
        pl.col("id").is_in(pl.concat([rows["source"], rows["target"]]).implode()) for rows in (links, reviewed)
    )
    company = pl.coalesce("owner", "region", pl.lit(""))
    projects = register.projects.sort(~seen, -linked.mean().over(company), company, ~linked, "parent", "id").head(size)
    kept = projects["id"].implode()
    return replace(register, projects=projects), Linkages(
        links.filter(pl.all_horizontal(pl.col("source", "target").is_in(kept))),
        parts=declared.parts.filter(pl.all_horizontal(pl.all().is_in(kept))),
    )


def touching(projects: NDArray[np.bool_], pairs: Pairs) -> NDArray[np.bool_]:
    return projects[pairs.first] | projects[pairs.second]


def lessons(
    model: LinkModel, reading: Reading, labels: Labels, held_out: NDArray[np.bool_], random: np.random.Generator
) -> list[Lesson]:
    """Corrections to ``model``. No pair that touches a ``held_out`` project is a message, a link or a non-link."""
    labels, taught = labels.among(~held_out), []
    for share in _SHARES_GIVEN:
        given = labels.links.filter(random.random(len(labels.links)) < share)
        graph, logits = shipped_logits(model, reading, given)
        pairs = graph.described.pairs
        untaught = touching(held_out, pairs) | outcomes(pairs, given).any(axis=1)
        taught.append(lesson(graph, _targets(pairs, as_probabilities(logits), labels, ~untaught), untaught, logits))
    return taught


def _targets(pairs: Pairs, prior: Matrix, labels: Labels, taught: NDArray[np.bool_]) -> Matrix:
    """A pair that the user left unlinked is a non-link only as far as their declarations are complete.

    That is estimated for each kind, as the share that they declared of the links that the model expects
    (Elkan and Noto, 2008). A pair that was merely not reviewed keeps the model's opinion.
    """
    linked, rejected = outcomes(pairs, labels.links), outcomes(pairs, labels.rejected) @ _BOTH_DIRECTIONS
    declared = outcomes(pairs, labels.links.filter(status="declared"))
    expected = (prior > 0.5) & taught[:, None]
    found, foreseen = ((values * expected).sum(axis=0) @ _BOTH_DIRECTIONS for values in (declared, prior))
    completeness = ((found + 1) / (foreseen + 1)).clip(0, 1) * (declared.sum(axis=0) @ _BOTH_DIRECTIONS > 0)
    posterior = np.where(linked.any(axis=1, keepdims=True), linked, prior * (1 - completeness) * (rejected == 0))
    targets: Matrix = (posterior / posterior.sum(axis=1, keepdims=True)).astype(np.float32)
    return targets
