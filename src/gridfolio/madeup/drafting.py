"""Projects and their true links, drawn scheme by scheme."""

import itertools
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from gridfolio.madeup.style import Style
from gridfolio.madeup.territory import County, Territory
from gridfolio.madeup.vocabulary import SCHEMES, WORKS, Scheme, Vocabulary
from gridfolio.text import Text

FIRST_YEAR = 2027

# By voltage level. Money is in 10,000 yuan.
_TRANSFORMER_MVA = ((1,), (10, 20), (50,), (180, 240), (750, 1000))
_COST_PER_MVA = (0, 90, 60, 29, 16)
_COST_PER_KM = (28, 55, 110, 190, 380)
_LUMP_SCALE = (0.25, 0.5, 1, 1.6, 3.5)

_RECORDED_TWICE = 0.03
_DECLARED = 0.3


@dataclass(slots=True)
class Draft:
    """A project before its figures are filled in."""

    name: str
    description: str
    work: str
    driver: str
    region: str
    place: str
    owner: str
    voltage_kv: float | None
    from_station: str | None
    to_station: str | None
    capacity_mva: float | None
    length_km: float | None
    standard_cost: float
    year: int
    scheme: int = 0
    """Works of one scheme share this number, and with it their fate."""
    open: bool = False
    """It has a rival or an order to keep, so no decision on it has been taken."""
    parent: str | None = None
    requires: str | None = None


class Drafter:
    """Adds schemes to ``drafts``, and to ``links`` their true links as positions in ``drafts``."""

    def __init__(self, territory: Territory, vocabulary: Vocabulary, style: Style, random: Random) -> None:
        self.drafts: list[Draft] = []
        self.links: list[tuple[int, int, str]] = []
        self._territory, self._vocabulary, self._style, self._random = territory, vocabulary, style, random
        self._stop = Text(". ", "，")[territory.language], Text(".", "。")[territory.language]
        self._shares = list(itertools.accumulate(scheme.share for scheme in SCHEMES))
        self._taken: set[object] = set()
        self._terms = {
            driver: [term for term, (_, _, drivers) in vocabulary.glossary.items() if driver in drivers.split()]
            for driver in vocabulary.drivers
        }

    def add_scheme(self) -> None:
        """Add one scheme, unless it would repeat a work and so make a duplicate that ``links`` does not know."""
        random = self._random
        scheme = random.choices(SCHEMES, cum_weights=self._shares)[0]
        county, level = random.choice(self._territory.counties), random.choice(scheme.levels)
        driver = random.choice(scheme.drivers)
        words = self._words(scheme, county, level, driver)
        chosen = [entry.removesuffix("?") for entry in scheme.works if entry[-1] != "?" or random.random() < 0.5]
        works = [(work, _moved(words, station)) for work, _, station in (entry.partition("@") for entry in chosen)]
        drafts = [self._draft(work, said, county, level, driver) for work, said in works]

        subjects = {_subject(work, said) for work, said in works} | {draft.name for draft in drafts}
        if not self._taken.isdisjoint(subjects):
            return
        self._taken |= subjects
        link = scheme.link
        if len(drafts) == 1 and random.random() < _RECORDED_TWICE:
            drafts.append(replace(drafts[0], name=self._retyped(drafts[0], words)))
            link = "excludes"
        elif random.random() < _DECLARED:
            self._declare(scheme, drafts, words)
        self._record(drafts, link)

    def _words(self, scheme: Scheme, county: County, level: int, driver: str) -> dict[str, Any]:
        """Everything that the names and descriptions of one scheme may mention."""
        random, vocabulary, territory = self._random, self._vocabulary, self._territory
        words: dict[str, Any] = {key: random.choice(choices) for key, choices in vocabulary.choices.items()}
        words |= county.words
        spelling = self._usual(self._style.voltage, vocabulary.voltage_spellings)
        terms = random.sample(self._terms[driver], random.choice((0, 1, 1, 2, 2)))
        words["b"], words["c"], words["d"] = territory.neighbours(county, level)
        return words | {
            "a": territory.new_station() if scheme.new else territory.station(county, level or 2),
            "new": territory.new_station() if "feeder" in scheme.works else "",
            "kv": spelling.format(vocabulary.voltages[level]),
            "low": spelling.format(vocabulary.voltages[level - 1]),
            "dash": self._usual(self._style.dash, vocabulary.dashes),
            "at": self._usual(self._style.prefix, vocabulary.prefixes).format_map(words),
            "aims": [words["aim"].format(term=Text(" and ", "和")[territory.language].join(terms))] if terms else [],
            "year": FIRST_YEAR + random.choice((0, 1, 1, 2, 2, 3, 4)),
            "mw": 50 * level * random.randint(1, 2),
            "number": random.randint(1000, 5999),
            "tower": random.randint(2, 90),
        }

    def _draft(self, kind: str, words: dict[str, Any], county: County, level: int, driver: str) -> Draft:
        random, work = self._random, WORKS[kind]
        level -= work.lower
        mva = work.transformers * random.choice(_TRANSFORMER_MVA[level])
        km = round(random.uniform(*work.km), 1)
        words = words | {"mva": mva, "km": km, "miles": round(km / 1.609, 1)}
        between, end = self._stop
        ends = [words[station] for station in work.ends] + [None, None]
        return Draft(
            name=self._name(kind, words),
            description=between.join([self._vocabulary.works[kind][0].format_map(words), *words["aims"]]) + end,
            work=kind,
            driver=driver,
            region=county.region,
            place=words["place"],
            owner=words["owner"],
            voltage_kv=self._vocabulary.voltages[level] if work.ends else None,
            from_station=ends[0],
            to_station=ends[1],
            capacity_mva=mva or None,
            length_km=km or None,
            standard_cost=work.rate * (mva * _COST_PER_MVA[level] + km * _COST_PER_KM[level])
            + random.uniform(*work.lump) * _LUMP_SCALE[level],
            year=words["year"] + work.later,
        )

    def _name(self, work: str, words: dict[str, Any]) -> str:
        patterns = self._vocabulary.works[work][1:]
        return self._usual(patterns[self._style.patterns[work]], patterns).format_map(words)

    def _usual(self, usual: str, spellings: list[str]) -> str:
        return self._random.choice(spellings) if self._random.random() < self._style.untidiness else usual

    def _retyped(self, draft: Draft, words: dict[str, Any]) -> str:
        """A project's name as a second person would enter it."""
        random, name, station, voltage = self._random, draft.name, words["a"], words["kv"]
        prefix = self._vocabulary.duplicate_prefix.format_map(words)
        names = [name.removeprefix(prefix) if name.startswith(prefix) else prefix + name]
        if station in name:
            at = random.randrange(1, len(station))
            names.append(
                name.replace(station, station[:at] + random.choice(self._vocabulary.typos) + station[at + 1 :])
            )
        if voltage in name:
            names.append(
                name.replace(voltage, random.choice(self._vocabulary.voltage_spellings).format(draft.voltage_kv))
            )
            gap = Text(" ", "")[self._territory.language]
            names.append(gap.join([voltage, *name.replace(voltage, "", 1).split()]))
        return random.choice([other for other in names if other != name])

    def _declare(self, scheme: Scheme, drafts: list[Draft], words: dict[str, Any]) -> None:
        """State in the register what would otherwise have to be inferred."""
        if scheme.whole:
            parent = self._name(scheme.whole, words)
            for draft in drafts:
                draft.parent = parent
        elif scheme.link == "precedes":
            for earlier, later in itertools.pairwise(drafts):
                later.requires = earlier.name

    def _record(self, drafts: list[Draft], link: str | None) -> None:
        first = len(self.drafts)
        for place, draft in enumerate(drafts):
            draft.scheme = first if link else first + place
            draft.open = link in ("precedes", "excludes")
        self.drafts += drafts
        if link:
            self.links += [(*pair, link) for pair in itertools.combinations(range(first, len(self.drafts)), 2)]


def _moved(words: dict[str, Any], station: str) -> dict[str, Any]:
    """The same scheme as seen from another of its stations."""
    return words | {station: words["a"], "a": words[station], "b": words["a"]} if station else words


def _subject(kind: str, words: dict[str, Any]) -> object:
    """What a work is about, whatever it is called. Two works with one subject would be related."""
    work = WORKS[kind]
    if not work.ends:
        return words["local_owner"], words["system"]
    if work.ends == "ab":
        return frozenset((words["a"], words["b"]))
    if work.transformers:
        return words["a"], "transformer"
    detail = {"equipment": "equipment", "smart_station": "sensor", "feeder": "new", "bay": "b", "terminal": "b"}
    return words["a"], kind, words.get(detail.get(kind, ""))
