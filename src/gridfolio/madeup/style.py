"""How one company words and fills in its register."""

from dataclasses import dataclass
from random import Random

from gridfolio.madeup.vocabulary import WORKS, Vocabulary

_OPTIONAL_FIELDS = ("description", "category", "driver", "voltage_kv", "owner", "from_station", "in_service", "parent")


@dataclass(frozen=True)
class Style:
    voltage: str
    dash: str
    prefix: str
    patterns: dict[str, int]
    """The place of each work's usual name among its names."""
    untidiness: float
    """How often a writer departs from the usual spelling."""
    blank_fields: tuple[str, ...]


def draw_style(vocabulary: Vocabulary, seed: int, random: Random) -> Style:
    """Seed 0 is tidy and fills every field. Any other has habits and gaps of its own."""
    if seed == 0:
        usual = dict.fromkeys(WORKS, 0)
        return Style(vocabulary.voltage_spellings[0], vocabulary.dashes[0], vocabulary.prefixes[0], usual, 0, ())
    blank = [field for field in _OPTIONAL_FIELDS if random.random() < 0.3]
    return Style(
        voltage=random.choice(vocabulary.voltage_spellings),
        dash=random.choice(vocabulary.dashes),
        prefix=random.choice(vocabulary.prefixes),
        patterns={work: random.randrange(len(texts) - 1) for work, texts in vocabulary.works.items()},
        untidiness=random.uniform(0.1, 0.8),
        blank_fields=(*blank, "to_station") if "from_station" in blank else tuple(blank),
    )
