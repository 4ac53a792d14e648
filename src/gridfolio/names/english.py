"""Stations in names and cells written in Latin script.

A text is first reduced to proper names and marks: ``¤`` for a voltage, ``§`` for a word such as "substation", ``-``
for whatever joins line ends, ``@`` for "at" and ``|`` for any other word. The marks then say which names are stations.
"""

import polars as pl

from gridfolio.names import english_words as words
from gridfolio.names.voltage import VOLTAGE

_WORD = r"(?:[A-Z][A-Za-z']*|[0-9]{1,3}(?:st|nd|rd|th))"
_NAME = rf"{_WORD}(?: {_WORD}){{0,4}}"
_ENDS = rf"{_NAME}(?: [¤§])*(?: - {_NAME}(?: [¤§])*)+"
_CUED = rf"(?:@ )?{_ENDS}|@ {_NAME}(?: , {_NAME})*|{_NAME}(?: , {_NAME})* [¤§]"
_COMMON_LEVELS = "34|35|46|66|69|110|115|120|132|138|161|220|230|275|330|345|380|400|500|765"


def marked(text: pl.Expr) -> pl.Expr:
    """The text as proper names and marks, separated by single spaces."""
    text = _unaccented(text)
    uncased = pl.when(text.str.contains("[A-Z]")).then(text).otherwise(text.str.to_titlecase())
    return (
        uncased.str.replace_many({f" {word} ": f" {word.title()} " for word in words.PARTICLES.split()})
        .str.replace_all(VOLTAGE, " ¤ ")
        .str.replace_all(r"(?-u)\b(?:Sub(?:station)?|Station)\.? ([0-9]{1,3}|[A-Z])\b", "No$1 §")
        .str.replace_all(r"(?i-u)\b(?:between|from|into|at)\b", " @ ")
        .str.replace_all(r"(?i-u)\bto\b|-+|~", " - ")
        .str.replace_all(r"(?i-u)\band\b|[,&]", " , ")
        .str.replace_all(_any_of(words.STATION), "§")
        .str.replace_all(r"(?-u)\b[Tt]he\b|'s\b|\.", " ")
        .str.replace_all(_any_of(words.GRAMMAR, words.WORKS, words.EQUIPMENT), "|")
        .str.replace_all(r"(?-u)\b(?:[a-z][A-Za-z0-9']*|(?:[A-MO-Z][A-Za-z]*)?[0-9]+[A-Z0-9]*)\b", "|")
        .str.replace_all(r"[^A-Za-z0-9'¤§@, -]+", " | ")
        .str.replace_all(r" {2,}", " ")
        # "Sub 39" has no name but its number, which then passes as an ordinal.
        .str.replace_all(r"No([0-9]+)", "${1}th")
    )


def stations(marks: pl.Expr) -> pl.Expr:
    """The proper names that stand where a station would."""
    return mentions(marks.str.extract_all(_CUED).list.join("|"))


def ends(marks: pl.Expr) -> pl.Expr:
    """The stations of the first "A - B"."""
    return mentions(marks.str.extract(_ENDS, 0).fill_null(""))


def mentions(marks: pl.Expr) -> pl.Expr:
    """Every proper name, station or not."""
    return _keys(marks.str.extract_all(_NAME).list.join("|"), shortest=3)


def without_state(cell: pl.Expr) -> pl.Expr:
    """The state or country in "Rock Springs, WY" is no second station."""
    return cell.str.replace(r"([a-z]), ?[A-Z]{2}\s*$", "$1")


def cell_stations(cell: pl.Expr) -> pl.Expr:
    """The stations of a cell such as "Alder SS", "Alder-Birch, Cedar (new)" or "various"."""
    text = (
        _unaccented(cell)
        .str.to_lowercase()
        .str.replace_all(r"\{[^{}]*\}|\([^()a-z]*\)|\([a-z]{2}\)", "|")
        .str.replace_all(VOLTAGE, " ")
        .str.replace_all(rf"(?-u)\b(?:[0-9]+\.[0-9]+|{_COMMON_LEVELS})\b|# ?[0-9]+|'s\b", " ")
        .str.replace_all(r"(?-u)\b(?:sub(?:station)?|station)\.? ([0-9]{1,3})\b", "${1}th")
        .str.replace_all(r"(?-u)\b(?:sub(?:station)?|station)\.? ([a-z])\b", "no$1")
        .str.replace_all(r"(?-u)\b(?:to|and)\b|[-,;/&~()\n]", "|")
        .str.replace_all(_any_of(words.STATION, words.FILLER), " ")
        .str.replace_all(r"[^a-z0-9|]+", " ")
    )
    return _keys(text, shortest=1)


def codes(text: pl.Expr) -> pl.Expr:
    """Queue positions and line numbers, such as J1144, X-17 and #2054."""
    found = text.str.replace_all(rf"{VOLTAGE}|T2-?[0-9]+|TPL-?[0-9]+|SF6", " ").str.extract_all(
        r"(?-u)\b[A-Z]{1,3}-?[0-9]{2,6}(?:-[0-9]{2,4})?\b|\b[A-Z]{1,2}[0-9]-[0-9]{2,4}\b"
        r"|(?i:\b(?:line|circuit|ckt)s? (?:no\.? ?|#)?)[0-9]{2,6}\b|#[0-9]{3,6}\b|\b[0-9]{4,6} (?i:line|circuit|ckt)\b"
    )
    bare = pl.element().str.to_lowercase().str.replace_all(r"(?:line|circuit|ckt)s?|no\.?|[ #-]", "")
    return found.list.eval(bare).list.unique(maintain_order=True)


def _any_of(*vocabularies: str) -> str:
    """Longest first, since the first alternative that fits wins."""
    unique = {word for vocabulary in vocabularies for word in vocabulary.split()}
    return rf"(?i-u)\b(?:{'|'.join(sorted(unique, key=lambda word: (-len(word), word)))})\b"


def _unaccented(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFD").str.replace_all(r"\p{Mn}", "").str.replace_many(list("øØłŁß"), list("oOlLs"))


def _keys(names: pl.Expr, shortest: int) -> pl.Expr:
    """One key for each of the ``|``-separated names."""
    padded = pl.concat_str(pl.lit(" "), names, pl.lit(" ")).str.to_lowercase()
    spaced = padded.str.replace_many([" ", "|", "'"], ["  ", " | ", ""])
    spelled = spaced.str.replace_many({f" {short} ": f" {full} " for short, full in words.SPELLINGS.items()})
    keys = spelled.str.replace_all(" +", " ").str.extract_all(r"[a-z0-9](?:[a-z0-9 ]*[a-z0-9])?")
    return keys.list.filter(pl.element().str.len_bytes() >= shortest)
