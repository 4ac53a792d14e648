"""Where a project stands among its siblings: phase, circuit, lot, portion and option."""

import polars as pl

_CHINESE = "一二三四五六七八九"
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi")
_WORDS = ("one", "two", "three", "four", "five", "six")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_VALUES = {"首": 1} | {
    numeral: value for numerals in (_CHINESE, _ROMAN, _WORDS, _ORDINALS) for value, numeral in enumerate(numerals, 1)
}
_HAN_NUMBER = rf"(?:[{_CHINESE}]|[0-9]{{1,2}}|I{{1,3}}|IV)"
_LATIN_NUMBER = rf"(?:[1-9]|{'|'.join(_WORDS)}|{'|'.join(reversed(_ROMAN))})"
_LATIN_ORDINAL = rf"(?:[1-6](?:st|nd|rd|th)|{'|'.join(_ORDINALS)})"


def _numbered(nouns: str) -> str:
    return rf"(?i-u:\b(?:{nouns})\.? ?(?:no\.? ?|#|-)?{_LATIN_NUMBER}\b|\b{_LATIN_ORDINAL} (?:{nouns})\b)"


PHASE = rf"第?(?:{_HAN_NUMBER}|首)(?:期|阶段)|{_numbered('phase|stage|ph')}"
CIRCUIT = (
    rf"第?(?:[{_CHINESE}]、?[{_CHINESE}]?|(?:I{{1,3}}|IV)(?:、I{{2,3}})?)(?:回线?|线)"
    rf"|第[1-4]回|{_numbered('circuit|ckt')}"
)
LOT = rf"第?{_HAN_NUMBER}(?:标段?|批)|标段{_HAN_NUMBER}|{_numbered('lot|section|segment|part|package')}"
OPTION = (
    rf"方案(?:{_HAN_NUMBER}|[A-D])|(?:架空|电缆|推荐|备选|比选)方案"
    r"|(?i-u:\b(?:overhead|underground|preferred) (?:option|alternative)\b)"
    r"|(?i-u:\b(?:option|alternative|variant|alt)\.? ?(?:[0-9]{1,2}[a-z]{0,2}|[a-d])\b)"
)
PORTION = (
    r"\(\p{Han}{1,6}(?:段|部分|侧|境内)\)|(?:架空|电缆|土建|电气|安装|[东南西北中])(?:段|部分)$"
    r"|(?i-u:\b[a-z&]+ portion\b"
    r"|\b(?:(?:north|south|east|west)(?:ern)?|overhead|underground) (?:section|segment|half)\b)"
)
_NUMERAL = rf"[首{_CHINESE}]|[0-9]+|(?-u:\b(?:{'|'.join(_ROMAN + _WORDS + _ORDINALS)})\b)"


def number(text: pl.Expr, marker: str) -> pl.Expr:
    """The number in the first ``marker`` of the text: 2 for 二期, II线 and "Phase Two"."""
    numeral = text.str.extract(marker, 0).str.to_lowercase().str.extract(_NUMERAL, 0)
    return pl.coalesce(numeral.cast(pl.Int64, strict=False), numeral.replace_strict(_VALUES, default=None))


def option(text: pl.Expr) -> pl.Expr:
    """The label of an alternative: "2b" for "Option 2b"."""
    label = text.str.extract(OPTION, 0).str.to_lowercase()
    return label.str.replace(r"方案| ?(?:option|alternative|variant|alt)\.? ?", "")


def portion(text: pl.Expr) -> pl.Expr:
    """The share of a work that is listed in several: "湖南段", or "iowa portion"."""
    return text.str.extract(PORTION, 0).str.strip_chars("()").str.to_lowercase()
