"""Chinese divisions, found in a project's region, place, name, owner and parent.

Each clue may only narrow what the clues before it established. That keeps a project inside its stated province, and
keeps a station named like a faraway county from moving it there.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import polars as pl
from ahocorasick_rs import AhoCorasick, MatchKind

from gridfolio.places.found import FOUND, PATH
from gridfolio.places.gazetteer import table

_COUNTRY = 0
_MAJORITY = 0.8
"""The share of a register's placed projects that must lie in one province for the others to be looked up there."""

# Short names that are everyday words in a project's name or the name of a station anywhere. Their full names count.
_EVERYDAY = re.compile(
    "新建|新城|新市|新华|新兴|新站|城[东西南北中关]|[东西老古]城|市[中南北]|江[南北]|[东西南]湖|[东西南青]山|[铁桥河][东西]|"
    "和平|太平|长安|向阳|前进|工农|红旗|解放|开发|中心|中山|中原|友谊|互助|合作|资源|公安|通道|城口|双塔|普安|光明|经开|江城"
)
_LEAD_IN = re.compile(r"(?:国网|国家电网|南网|南方电网|中国|[\W\d]|年度?|千伏|k?v|[交直]流)*", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class _Division:
    name: str
    short: str
    level: str
    lineage: tuple[int, ...]
    """Codes from the country down to this division."""
    seat: tuple[float, float] | None

    def holds(self, other: "_Division") -> bool:
        return self.lineage[-1] in other.lineage


@dataclass(frozen=True, slots=True)
class _Mention:
    meanings: tuple[_Division, ...]
    full: bool
    leading: bool


@dataclass(frozen=True)
class _Index:
    divisions: dict[int, _Division]
    meanings: dict[str, tuple[_Division, ...]]
    finder: AhoCorasick


@cache
def _index() -> _Index:
    divisions = {_COUNTRY: _Division("", "", "country", (_COUNTRY,), None)}
    meanings: dict[str, tuple[_Division, ...]] = {}
    for code, name, short, level, parent, _, north, east in table("china").iter_rows():
        lineage = (*divisions[parent or _COUNTRY].lineage, code)
        divisions[code] = _Division(name, short, level, lineage, None if north is None else (north, east))
        spellings = {name, short, *([short + "州"] if name.endswith("自治州") else [])}
        for spelling in spellings:
            meanings[spelling] = (*meanings.get(spelling, ()), divisions[code])
    return _Index(divisions, meanings, AhoCorasick(list(meanings), matchkind=MatchKind.LeftmostLongest))


def place_in_china(projects: pl.DataFrame) -> pl.DataFrame:
    """One ``FOUND`` row for each project. ``parent`` holds the parent's name."""
    mentions, country = cache(_mentions), _index().divisions[_COUNTRY]
    texts = projects.select(pl.col("region", "place", "name", "owner", "parent").str.replace_all(r"\s", ""))
    clues = [tuple(mentions(text) for text in row) for row in texts.iter_rows()]
    locate = cache(_locate)
    located = [locate(row, country) for row in clues]
    provinces = Counter(division.lineage[1] for division, _, _ in located if division is not country)
    for code, count in provinces.most_common(1):
        if count >= max(2, _MAJORITY * provinces.total()):
            home = _index().divisions[code]
            located = [_at_home(row, found, home) for row, found in zip(clues, located, strict=True)]
    located = _by_shared_stations(located, projects["stations"].to_list())
    distinct = {found: position for position, found in enumerate(dict.fromkeys(located))}
    rows = pl.DataFrame([_row(*found) for found in distinct], schema=FOUND, orient="row")
    return rows[[distinct[found] for found in located]]


_Clues = tuple[tuple[_Mention, ...], ...]
_Located = tuple[_Division, str | None, tuple[_Division, ...]]


def _mentions(text: str | None) -> tuple[_Mention, ...]:
    if not text:
        return ()
    index, found = _index(), []
    for _, start, end in index.finder.find_matches_as_indexes(text):
        word = text[start:end]
        # 南京路 is a street, and 开发区 is not 开发 followed by 区.
        if text[end : end + 1] in ("路", "街") or (_EVERYDAY.fullmatch(word) and word != text):
            continue
        full = len(word) > 2 and any(division.name == word for division in index.meanings[word])
        found.append(_Mention(index.meanings[word], full, _LEAD_IN.fullmatch(text, 0, start) is not None))
    return tuple(found)


def _locate(clues: _Clues, start: _Division) -> _Located:
    region, place, name, owner, parent = clues
    at, source = start, None
    # A short county name alone may be a station's, so it waits until the owner and the parent have spoken.
    for clue, mentions, narrow in (
        ("region", region, _as_stated),
        ("place", place, _as_stated),
        ("name", name, _where_evident),
        ("owner", owner, _as_stated),
        ("parent", parent, _to_prefecture),
        ("name", name, _by_short_name),
        ("parent", parent, _by_short_name),
    ):
        if mentions and (finer := narrow(at, mentions)) is not at:
            at, source = finer, clue
    unmet = (m.meanings for m in place if not any(division.holds(at) for division in m.meanings))
    return at, source, () if source == "place" and at.level != "province" else next(unmet, ())


def _as_stated(at: _Division, mentions: tuple[_Mention, ...]) -> _Division:
    return _narrow(at, mentions, lambda division, mention: True)


def _where_evident(at: _Division, mentions: tuple[_Mention, ...]) -> _Division:
    bounded = at.level != "country"
    return _narrow(at, mentions, lambda division, mention: division.level != "county" and (bounded or mention.leading))


def _to_prefecture(at: _Division, mentions: tuple[_Mention, ...]) -> _Division:
    """A parent's county is only a guess for its sub-works, whose own names may know better."""
    found = _where_evident(at, mentions)
    return _index().divisions[found.lineage[-2]] if found.level == "county" and found is not at else found


def _by_short_name(at: _Division, mentions: tuple[_Mention, ...]) -> _Division:
    """Stations are often named as counties are, and as urban districts above all.

    So a district must open the name, and across the whole country a county must also have a long name.
    """
    if at.level == "country":
        return _narrow(at, mentions, lambda division, mention: mention.leading and len(division.short) > 2)
    return _narrow(at, mentions, lambda division, mention: mention.leading or not division.name.endswith("区"))


def _narrow(
    at: _Division, mentions: tuple[_Mention, ...], believed: Callable[[_Division, _Mention], bool]
) -> _Division:
    """Follow a text's mentions down from ``at``. A full name, or one that a later name lies inside, always counts."""
    previous = None
    for position, mention in enumerate(mentions):
        inside = [division for division in mention.meanings if at.holds(division) and division is not at]
        # 长沙 is the city and not its county too, but 吉林吉林 is the city in the province.
        if not inside or (at in mention.meanings and (previous != mention.meanings or at.level != "province")):
            continue
        later = [division for other in mentions[position + 1 :] for division in other.meanings]
        backed = [one for one in inside if any(one.holds(other) and other is not one for other in later)]
        best = _highest(backed or inside)
        if best and (previous or backed or mention.full or believed(best, mention)):
            at, previous = best, mention.meanings
    return at


def _highest(divisions: list[_Division]) -> _Division | None:
    """朝阳 is the city rather than its county, but between two equals there is no choosing."""
    first, *others = sorted(divisions, key=lambda division: (division.level == "county", len(division.lineage)))
    return None if any(other.level == first.level for other in others) else first


def _at_home(clues: _Clues, found: _Located, home: _Division) -> _Located:
    """Look a project up in the register's province, unless more than one short name puts it in another."""
    at, source, _ = found
    if home.holds(at):
        return found
    naming = [mention for mentions in clues for mention in mentions if any(d.holds(at) for d in mention.meanings)]
    doubtful = len(naming) == 1 and not naming[0].full and at.level != "province" and source in ("name", "parent")
    if at.level != "country" and not doubtful:
        return found
    again = _locate(clues, home)
    return (_index().divisions[_COUNTRY], None, found[2]) if again[0] is home else again


def _by_shared_stations(located: list[_Located], stations: list[list[str]]) -> list[_Located]:
    """A project known only by its province is in the prefecture of the others that name its stations, if they agree."""
    prefectures = defaultdict(set)
    for (at, _, _), keys in zip(located, stations, strict=True):
        for key in keys if len(at.lineage) > 2 else ():
            prefectures[at.lineage[:2], key].add(at.lineage[2])

    def narrowed(found: _Located, keys: list[str]) -> _Located:
        codes = {code for key in keys for code in prefectures.get((found[0].lineage, key), ())}
        prefecture = _index().divisions[codes.pop()] if len(codes) == 1 else None
        return (prefecture, "shared station", found[2]) if prefecture and prefecture.level == "prefecture" else found

    return [narrowed(found, keys) for found, keys in zip(located, stations, strict=True)]


def _path(division: _Division) -> str:
    return PATH.join(_index().divisions[code].name for code in division.lineage[1:])


def _row(division: _Division, source: str | None, rivals: tuple[_Division, ...]) -> tuple[object, ...]:
    paths = [_path(rival) for rival in rivals] or None
    if source is None:
        return None, None, None, None, None, None, paths
    province, *below = (_index().divisions[code] for code in division.lineage[1:])
    seated = next((finer for finer in reversed(below) if finer.seat), province)
    seat = seated.seat if seated is not province and seated.seat else (None, None)
    return _path(division), province.name, *seat, source, seated.level, paths
