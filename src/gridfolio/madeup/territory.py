"""Real counties with invented stations and companies."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from gridfolio.madeup.vocabulary import Vocabulary, read_data
from gridfolio.text import Language


@dataclass(eq=False)
class County:
    region: str
    words: dict[str, str]
    """What names may say of it: its province, district, county, owner and place."""
    district: list["County"]
    stations: dict[int, list[str]] = field(default_factory=dict)
    """Its existing stations, by voltage level."""


class Territory:
    """The area of one register. A larger register covers more districts, and has more stations in each."""

    def __init__(self, projects: int, language: Language, vocabulary: Vocabulary, random: Random) -> None:
        self.language = language
        self._random = random
        self._names = _station_names(vocabulary, random)
        provinces = list(read_data(f"places_{language}").items())
        random.shuffle(provinces)
        districts = [(province, *district) for province, within in provinces for district in within.items()]
        self.counties: list[County] = []
        for province, district, counties in districts[: max(3, round(projects**0.55 / 5))]:
            company, together = self.new_station(), list[County]()
            for county in counties.split(","):
                full = {"province": province, "district": district, "county": county}
                # A Chinese division's last character is its rank, which names leave out.
                words = {key: name[:-1] if language == "zh" else name for key, name in full.items()}
                words |= {"company": company, "district_in_full": district, "county_in_full": county}
                words |= {key: getattr(vocabulary, key).format(**words) for key in ("owner", "local_owner", "place")}
                together.append(County(province, words, together))
            self.counties += together
        self._stations_a_level = max(2, round(projects / len(self.counties) / 7))

    def new_station(self) -> str:
        return next(self._names)

    def station(self, county: County, level: int) -> str:
        """One of a county's existing stations."""
        if level not in county.stations:
            county.stations[level] = [self.new_station() for _ in range(self._stations_a_level)]
        return self._random.choice(county.stations[level])

    def neighbours(self, county: County, level: int) -> list[str]:
        """Existing stations in three other counties of the district."""
        others = [other for other in county.district if other is not county]
        return [self.station(other, level) for other in self._random.sample(others, 3)]


def _station_names(vocabulary: Vocabulary, random: Random) -> Iterator[str]:
    """Names without end and without repeat, the shortest first."""
    first, second, further = (line.split() for line in vocabulary.syllables)
    names = [start + end for start in first for end in second]
    for length in itertools.count():
        endings = ["".join(parts).replace("_", " ") for parts in itertools.product(further, repeat=length)]
        longer = [name + ending for name in names for ending in endings]
        random.shuffle(longer)
        yield from longer
