"""Which field a figure in a sentence belongs to, by the words next to it."""

import re
from dataclasses import dataclass

from gridfolio.documents.facts import wording
from gridfolio.documents.findings import DIMENSIONS, TOTALS, Dimension

_LINK_ZH = (
    r"估算|概算|估计|预计|总额|金额|合计|总计|共计|大约|达到|可达|人民币|每年|年均|送审|审定|核定|经评审|经审核|核[减增]后"
    r"|(?:调整|核减|核增|调减|调增|控制)[为至到在]|[额共计约为是达将由从的在值年]"
)
_LINK_EN = (
    r"\b(?:including|excluding|incl\.|excl\.|before|with|without)(?: [a-z-]+,?){1,8}"
    r"|\bin (?:[a-z]+ )?(?:\d{4} )?(?:dollars|prices|terms)"
    r"|\b(?:is|are|was|will|would|be|has|been|of|for|at|to|from|this|the|project|estimated?|expected|projected"
    r"|amounts?|accounts?|comes?|stands?|totals?|totall?ing|approximately|approx\.|about|around|roughly|some|now"
    r"|submitted|approved|reviewed|revised|reduced|as|after review|per year|a year|annually|therefore)(?!\w)"
)
_LINK = re.compile(rf"(?:\([^()]{{0,60}}\)|[ ,:=~()]|{_LINK_ZH}|{_LINK_EN})*+")
"""All that may stand between a label and its figure."""
_LINK_AFTER = re.compile(r"(?: (?:a|per) year| annually|/年|/a|/yr|/year)?(?: (?:is|are|of|for|in|on|the)\b)* ?的?")
_PLAIN_LEAD = re.compile(
    r"(?:^|[,;:()、 \d]|工程|项目|估算|概算|估计|预计|计划|本期|方案|送审|审定|核定|核准|批复|后|的|算|[，结论资况])$"
)
_NOT_A_TOTAL = re.compile(
    r"(?:单位|核减|核增|审减|调减|增加|减少|节[约省]|降低|超出?|高于|低于|占)了?(?:工程)?$"
    r"|\b(?:annual|yearly|unit|operating|land|labou?r|engineering|environmental|line|substation|transformer|lifetime"
    r"|incremental|additional|avoided|contingency|civil|of the|in the|spare|test|protection) $"
)
_REVISION = re.compile(
    rf"[ ,、(;]*(?:to |为|至|到"
    rf"|(?:经[评审核]{{2}},?)?(?:and |but )?(?:was |is )?(?:{wording.REVIEWED}|{wording.SUBMITTED}))"
)
_PROJECT_COSTS = re.compile(r"\b(?:project|it) (?:is (?:estimated|expected|projected) to|will|would) cost")

_TRANSFORMER = re.compile(r"主变|变压器|变电容量|本期|transformer|substation")
_NOT_CAPACITY = re.compile(
    r"短路|负荷|输送|载流|电容器|达到|将达|增至|电抗|无功|站用|接地变"
    r"|\b(?:load|demand|fault|line rating|mobile|spare)\b"
)
_LINE = re.compile(r"线路|架空|电缆|路径|\b(?:lines?|route|circuits?|cables?|overhead|underground|feeders?)\b")
_MEASURED = re.compile(r"全长|长度|长约?$|\b(?:long|length)\b")
_NOT_LENGTH = re.compile(
    r"光缆|opgw|adss|地线|距|道路|公路|半径|航空|走廊|隧道|排管|管[道沟线]|折单|跨|林区|山地|丘陵|平地|利旧|利用|海拔|以[东南西北内外]|每"
    r"|\b(?:fib(?:er|re)|road|access|away|within|radius|crosses|crossing|through|parallel|located|lies|per)\b"
    r"|^ ?(?:north|south|east|west|from the)"
)
_COUNTS = {"一": 1, "两": 2, "二": 2, "三": 3, "四": 4, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4}
_COUNT = re.compile(
    r"(?<![第#\d.])([1-9一两二三四])[台组]|(?<![#\d.,/-])\b(an?|one|two|three|four|[1-6])\b(?![.,/]\d|[号#])"
)
_EACH = re.compile(r"单台|每台|每组|均为|各|\beach\b")
_ALTOGETHER = re.compile(r"总容量|新增(?:主变|变电)?容量|变电容量|共|合计|\b(?:total\w*|combined|adds?|adding)\b")


@dataclass(frozen=True, slots=True)
class Words:
    """What stands between a figure and those on either side of it."""

    before: str
    after: str

    @property
    def lead(self) -> str:
        return re.split("[,;]", self.before)[-1]

    @property
    def tail(self) -> str:
        return re.split(r"[,;]|\band\b|[和及与]", self.after, maxsplit=1)[0]

    @property
    def clause(self) -> str:
        return f"{self.lead} {self.tail}"


def field_of(dimension: Dimension, words: Words, last_field: str | None, builds: bool) -> str | None:
    """``last_field`` is that of the figure before, and ``builds`` whether the sentence says that something is built."""
    field = _named_before(dimension, words.before)
    if field is None and last_field and DIMENSIONS[last_field] == dimension:
        if _is_revision(words.before):
            return last_field
        if last_field in TOTALS and words.before.endswith((" or ", "(")) and on_its_basis(words.tail) != "cost":
            return on_its_basis(words.tail)
    field = field or _named_after(dimension, words.after)
    match dimension:
        case "money" if field == "cost":
            return on_its_basis(f"{words.before} {words.after}")
        case "power":
            is_built = builds and _TRANSFORMER.search(f"{words.before} {words.tail}")
            return "capacity_mva" if (field or is_built) and not _NOT_CAPACITY.search(words.clause) else None
        case "length":
            is_other = _NOT_LENGTH.search(words.lead) or _NOT_LENGTH.search(words.tail)
            return "length_km" if (field or _is_of_line(words, builds)) and not is_other else None
    return field


def _is_of_line(words: Words, builds: bool) -> bool:
    if _MEASURED.search(words.lead) or _MEASURED.search(words.tail):
        return bool(_LINE.search(f"{words.before} {words.tail}")) and not _NOT_LENGTH.search(words.before)
    return builds and bool(_LINE.search(words.clause))


def _named_before(dimension: Dimension, before: str) -> str | None:
    named = [
        (-label.end(), label.start(), field)
        for field, pattern in wording.LABELS.items()
        if DIMENSIONS[field] == dimension
        for label in pattern.finditer(before)
        if _LINK.fullmatch(before, label.end())
    ]
    if not named:
        spoken = dimension == "money" and _PROJECT_COSTS.search(before)
        return "cost" if spoken and _LINK.fullmatch(before, spoken.end()) else None
    # "The static investment estimate" holds a plain total's label too, and the more exact one counts.
    _, start, field = min(named, key=lambda label: (label[2] == "cost", label))
    lead = before[:start]
    if dimension == "money" and _NOT_A_TOTAL.search(lead):
        return None
    return field if field != "cost" or _PLAIN_LEAD.search(lead) else None


def _named_after(dimension: Dimension, after: str) -> str | None:
    """As in "12 GWh of additional supply" or "$4M is for equipment"."""
    link = _LINK_AFTER.match(after)
    if link is None or not link[0].strip():
        return None
    named = (field for field, label in wording.LABELS.items() if label.match(after, link.end()))
    return next((field for field in named if DIMENSIONS[field] == dimension and field != "cost"), None)


def _is_revision(before: str) -> bool:
    """As the second figure of "was submitted at $52M and approved at $48M"."""
    revision = _REVISION.match(before)
    return revision is not None and bool(_LINK.fullmatch(before, revision.end()))


def on_its_basis(words: str) -> str:
    static, dynamic = wording.STATIC_BASIS.search(words), wording.DYNAMIC_BASIS.search(words)
    if static and (not dynamic or static.start() < dynamic.start()):
        return "static_investment"
    return "dynamic_investment" if dynamic else "cost"


def transformers(words: Words, figure: str) -> int | None:
    """How many times a rating counts, or None where the words leave it open."""
    before, tail = words.before, words.tail
    if re.search(r"[×x*+]", figure):
        return 1
    counts = list(_COUNT.finditer(before))
    if not counts and (counted := re.match(r"的?(?:主变压?器?|变压器)([1-9一两二三四])[台组]", tail)):
        return _number(counted)
    if not counts:
        return None if _EACH.search(f"{before} {tail}") or "transformers" in tail else 1
    count, between = _number(counts[-1]), before[counts[-1].end() :]
    if _EACH.search(f"{between} {tail}") or not re.search(r"[,;]\D*$|主变|变压器|transformer", between.rstrip(", ")):
        return count
    return 1 if count == 1 or _ALTOGETHER.search(f"{between} {tail}") else None


def _number(count: re.Match[str]) -> int:
    word = count[count.lastindex or 0]
    return _COUNTS.get(word) or int(word)
