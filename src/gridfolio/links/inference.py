"""From the model's probabilities to links with a status and evidence."""

import numpy as np
import polars as pl

from gridfolio.links.comparison import a, b, differ, same
from gridfolio.links.consistency import consistent
from gridfolio.links.contradictions import numbered
from gridfolio.links.evidence import evidence
from gridfolio.links.features import Matrix
from gridfolio.links.graph import PAIRS_AT_ONCE
from gridfolio.links.linkages import BINDING, links_table
from gridfolio.links.model import LinkModel
from gridfolio.links.passes import Reading, score
from gridfolio.links.profiles import Profiles
from gridfolio.links.rgcn import OUTCOMES
from gridfolio.links.signs import ORDERS, REESTIMATED, SIGNS
from gridfolio.neighbours import Pairs
from gridfolio.register import Register
from gridfolio.settings.links import LinkSettings

FAINTEST = 0.02
"""Links less probable than this are not kept."""

# Two stations may differ by one character too, so a typo needs more: a cost of their own, or one plant's county.
_SURE_TYPO = SIGNS["mistyped"] & (
    (same("cost") & (a("cost_size") == 2)) | ((a("work") == "delivery") & same("county") & ~differ("cost"))
)
_GROUNDS = {
    # Two approved projects stay two, however closely they touch.
    "coexists": ~differ("parent"),
    "precedes": pl.any_horizontal(order > 0 for order in ORDERS.values()) & ~b("status").is_in(["built", "committed"]),
    "excludes": (
        SIGNS["repeated"] | REESTIMATED | _SURE_TYPO | SIGNS["overlap"] | (SIGNS["alternatives"] & ~pl.col("staged"))
    )
    & ~((a("status") == "committed") & (b("status") == "committed")),
}
"""What a link needs besides its probability before it may bind a plan."""


def inferred_links(
    register: Register, declared: pl.DataFrame, settings: LinkSettings, model: LinkModel
) -> pl.DataFrame:
    """Rows for ``Linkages.links``, on the pairs where the user's ``declared`` links leave the question open."""
    reading = Reading.of(Profiles.of(register))
    ids = reading.profiles.table["id"]
    declared = numbered(declared, ids)
    binding = declared.filter(pl.col("status").is_in(BINDING))
    links = _open(probable_links(*score(model, reading, binding)), declared)
    parent = pl.lit(reading.profiles.table["parent"])
    links = links.filter((parent.gather("i") != parent.gather("j")).fill_null(True))
    staged = _staged(reading.profiles, binding)
    links = pl.concat(_explained(part, reading, staged) for part in [links.clear(), *links.iter_slices(PAIRS_AT_ONCE)])
    probability = pl.col("probability")
    links = consistent(
        links.with_columns(sure=pl.col("grounded") & (probability > settings.apply_from)), declared, len(ids)
    )
    return links_table(
        links.sort("probability", "i", "j", descending=[True, False, False]),
        source=pl.lit(ids).gather("i"),
        target=pl.lit(ids).gather("j"),
        status=pl.when("applied")
        .then(pl.lit("applied"))
        .when(probability >= settings.suggest_from)
        .then(pl.lit("suggested"))
        .otherwise(pl.lit("unlikely")),
    )


def probable_links(pairs: Pairs, probabilities: Matrix) -> pl.DataFrame:
    """Rows of i, j, kind and probability, with the source of a `precedes` first."""
    row, outcome = np.nonzero(probabilities[:, 1:] >= FAINTEST)
    kind = np.array(OUTCOMES[1:])[outcome]
    backwards, first, second = kind == "follows", pairs.first[row], pairs.second[row]
    return pl.DataFrame(
        {
            "i": np.where(backwards, second, first),
            "j": np.where(backwards, first, second),
            "kind": np.where(backwards, "precedes", kind),
            # Only the user's word is certain.
            "probability": probabilities[row, outcome + 1].astype(np.float64).round(4).clip(FAINTEST, 0.9999),
        },
        {"i": pl.Int32, "j": pl.Int32, "kind": pl.String, "probability": pl.Float64},
    )


def _open(links: pl.DataFrame, declared: pl.DataFrame) -> pl.DataFrame:
    """A declared link settles its pair. A rejection settles only its own kind."""
    either_way = pl.concat([declared, declared.with_columns(i="j", j="i")])
    settled = either_way.filter(pl.col("status").is_in(BINDING))
    return links.join(settled, ["i", "j"], "anti").join(either_way, ["i", "j", "kind"], "anti").sort("i", "j", "kind")


def _staged(profiles: Profiles, binding: pl.DataFrame) -> pl.Series:
    """Where one option of a work requires another, the register's "options" are stages and not rivals."""
    stems = profiles.table["stem"]
    needs = binding.filter(kind="precedes")
    return stems.is_in(stems.gather(needs["i"]).implode())


def _explained(links: pl.DataFrame, reading: Reading, staged: pl.Series) -> pl.DataFrame:
    pairs = Pairs(links["i"].to_numpy(), links["j"].to_numpy())
    compared = reading.comparison.of(pairs).with_columns(links["kind"], staged=staged.gather(pairs.first))
    grounded = pl.any_horizontal((pl.col("kind") == kind) & grounds for kind, grounds in _GROUNDS.items())
    live = (a("status") != "cancelled") & (b("status") != "cancelled")
    return links.hstack(compared.select(grounded=(grounded & live).fill_null(False))).hstack(
        evidence(reading.profiles, pairs, compared)
    )
