"""A whole made-up register."""

from dataclasses import dataclass
from random import Random

import numpy as np
import polars as pl

from gridfolio.madeup.drafting import Drafter
from gridfolio.madeup.figures import fill_in
from gridfolio.madeup.style import draw_style
from gridfolio.madeup.territory import Territory
from gridfolio.madeup.vocabulary import read_vocabulary
from gridfolio.register import Glossary
from gridfolio.text import Language


@dataclass(frozen=True)
class MadeUpRegister:
    table: pl.DataFrame
    """Headed by field names. Money is in 10,000 yuan in Chinese, and in $M in English."""
    links: pl.DataFrame
    """Every true link as ``source``, ``target`` and ``kind``. The table declares only a few of them."""
    glossary: Glossary
    language: Language

    @property
    def budget(self) -> int:
        """A round budget that forces choices: three fifths of what is neither built nor cancelled."""
        open_cost = self.table.filter(~pl.col("status").is_in(["built", "cancelled"]))["cost"]
        return max(round(float(f"{0.6 * open_cost.drop_nulls().to_numpy().sum():.2g}")), 1)


def make_register(projects: int, language: Language = "en", seed: int = 0) -> MadeUpRegister:
    """A register of invented projects in real places. Seed 0 is tidy; others vary the wording and leave fields out."""
    random, numbers = Random(seed), np.random.default_rng(seed)
    vocabulary = read_vocabulary(language)
    style = draw_style(vocabulary, seed, random)
    drafter = Drafter(Territory(projects, language, vocabulary, random), vocabulary, style, random)
    while len(drafter.drafts) < projects:
        drafter.add_scheme()

    # Ids are dealt at random, so that neither they nor the order of the rows give a link away.
    ids = [f"P{number + 1:0{max(4, len(str(projects)))}}" for number in numbers.permutation(projects)]
    table = fill_in(drafter.drafts[:projects], vocabulary, numbers)
    table = table.with_columns(table[field].clear(projects) for field in style.blank_fields)
    links = [(ids[source], ids[target], kind) for source, target, kind in drafter.links if target < projects]
    weights, key_tasks, _ = zip(*vocabulary.glossary.values(), strict=True)
    return MadeUpRegister(
        table=table.insert_column(0, pl.Series("id", ids)).sort("id"),
        links=pl.DataFrame(links, dict.fromkeys(("source", "target", "kind"), pl.String), orient="row"),
        glossary=Glossary(tuple(vocabulary.glossary), tuple(map(float, weights)), key_tasks),
        language=language,
    )
