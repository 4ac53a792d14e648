"""How studies word their facts, in Chinese and English. The patterns match what ``tidy`` returns."""

import re
import unicodedata
from functools import lru_cache

_HAN = re.compile("[\u4e00-\u9fff]")
_GAP_IN_CHINESE = re.compile(" (?:(?<=[\u3000-\u9fff] )|(?=[\u3000-\u9fff]))")
_GAP_IN_VOLTAGE = re.compile(r"[ -]kv\b(?<=\d.kv)")


def tidy(text: str) -> str:
    """Half-width and lower case, on one line. A Chinese line may break anywhere, even inside a number."""
    if is_chinese(text := unicodedata.normalize("NFKC", text).lower()):
        text = _GAP_IN_CHINESE.sub("", " ".join(text.replace("\n", "").split())).replace("千伏安", "kva")
    return _GAP_IN_VOLTAGE.sub("kv", " ".join(text.split())).replace("千伏", "kv")


def is_chinese(text: str) -> bool:
    return not text.isascii() and bool(_HAN.search(text))


_COST = r"(?:costs?|investment|expenditure|capex|cost estimate|estimate)"
_KIND = r"(?:(?:total|overall|estimated|project|capital|installed|construction|investment|approved|reviewed) )"
_LOSSES = r"(?:(?:annual|network|line|system|energy|transmission|technical|electrical|grid) ){0,3}loss(?:es)?"
_OF_ENERGY = r"(?:annual )?(?:(?:energy|electricity|power) )?(?:supply|supplied|energy|served|delivered|sales)"
_BARE = r"(?:^ ?|(?<=[,;])|(?<=[,;] ))"

_LABELS = {
    "static_investment": rf"静态(?:工程)?总?(?:投资|造价)|总?投资\(静态\)|(?:static|base|overnight) {_KIND}*{_COST}",
    "dynamic_investment": rf"动态(?:工程)?总?(?:投资|造价)|总?投资\(动态\)"
    rf"|(?:dynamic|escalated|nominal|outturn|as-spent) {_KIND}*{_COST}",
    "equipment_cost": r"设备(?:及工器具)?(?:购置费用?|费用?|投资|购置)"
    r"|equipment (?:purchase |procurement |supply )?costs?|costs? of (?:the )?equipment"
    r"|equipment(?: purchases?| procurement| supply)?",
    "cost": rf"总投资|总造价|投资总额|(?:估算|概算)总?投资|投资估算|{_KIND}+{_COST}|cost estimate|capex"
    rf"|{_BARE}(?:投资|costs?|investment)(?=:)",
    "capacity_mva": r"(?:主变压?器?|变压器|变电)(?:总?容量|规模)|(?:新增|建设)容量"
    r"|(?:transformer|transformation|substation|installed|added|new|additional) capacity"
    rf"|{_BARE}(?:容量|capacity)(?=:)",
    "length_km": r"(?:线路|路径)(?:路径)?(?:总?长度?|全长)|(?:line|route|circuit) length|length of (?:new )?lines?"
    rf"|{_BARE}(?:长度|length)(?=:)",
    "added_supply_mwh": r"(?:增供|增售|多供)电量?|(?:新增|增加)的?年?[供售]电量|[供售]电量将?可?(?:增加|新增)"
    rf"|(?:additional|added|extra|incremental|increased|increase in) {_OF_ENERGY}(?: supplied| served| delivered)?"
    rf"|supply (?:gain|increase)|(?:supply|supplies|deliver|delivers|serve|serves) an (?:additional|extra)"
    rf"|(?:increases?|raises?) (?:the )?{_OF_ENERGY}(?: supplied| served)? by",
    "loss_reduction_mwh": r"降损(?:电量)?|节电量?|节约电量"
    r"|(?:降低|减少)年?(?:电网|线路|网络|电能|系统)?(?:线损|网损|损耗|损失)(?:电量)?"
    r"|(?:线损|网损|损耗)(?:电量)?每?年?将?可?(?:降低|减少|下降)"
    rf"|loss (?:reduction|savings?)|(?:reduction|savings?) (?:in|of) {_LOSSES}|(?:avoided|reduced) {_LOSSES}"
    rf"|(?:reduces?|reducing|cuts?|cutting|lowers?) {_LOSSES} by"
    rf"|{_LOSSES} (?:\w+ ){{0,4}}(?:falls?|drops?|decreases?|reduced|cut) by|losses (?:saved|avoided)",
}
LABELS = {field: re.compile(label) for field, label in _LABELS.items()}

STATIC_BASIS = re.compile(
    r"(?:excluding|excl\.|before|without) (?:price )?(?:escalation|interest|afudc|financing|inflation)"
    r"|\b(?:real|constant|(?:19|20)\d\d) (?:\d{4} )?(?:dollars|prices|terms)"
)
DYNAMIC_BASIS = re.compile(
    r"(?:including|incl\.|with) (?:price )?(?:escalation|interest|afudc|financing|inflation)"
    r"|\b(?:nominal|outturn|as-spent|year-of-occurrence)\b"
)

SUBMITTED = r"送审|报审|申报|上报|报送|原报|原估算|原可研|评审前|审[查核]前|\b(?:submitted|requested|original(?:ly)?)\b"
REVIEWED = (
    r"审定|核定|核准|批复|审后|经[评审核]{2}|经审查|审[查核]后|核[减增]后|(?:调整|核减|核增|调减|调增|审减)[为至到]"
    r"|\b(?:approved?s?|reviewed|revised|after review|endorsed|allowed|(?:reduced|cut|adjusted) to)\b"
)
CHANGE = r"核减|核增|审减|增减|调[减增]|差额|差值|变化|\b(?:difference|change|variance|adjustment)\b"

OWN = (
    r"本期|本工程|本项目|本次|整个工程|全部工程|推荐方案|方案.\(推荐(?:方案)?\)"
    r"|\b(?:this project|the (?:proposed |whole |overall )?project|(?:recommended|preferred) (?:option|alternative))\b"
    r"|\b(?:option|alternative) \w \((?:recommended|preferred)\)"
)
"""Says that what follows is about the project itself."""

_OTHER_PROJECT = (
    r"同类|类似|相似|参考(?:工程|造价|项目)|年(?:建成|投[产运])的|已建成?的|已投[产运]的|kv[^,;]{0,6}[输送]变电工程"
    r"|其他工程|另[行一]|不含在|前期工程|上期"
    r"|\b(?:similar|comparable|reference (?:project|cost)|completed in 20[012]\d|had an?|previous(?:ly)?|earlier"
    r"|another|separate|neighbou?ring|nearby|for comparison)\b"
)
_OTHER_OPTION = (
    r"(?<!推荐)方案[一二三四1-4a-d](?![(,]?推荐)|备选|比选方案|比较方案"
    r"|\b(?:(?:option|alternative) [1-9a-e]\b(?![ (,]+(?:recommended|preferred))|an alternative|rejected"
    r"|do[- ]nothing|would have)\b"
)
_YARDSTICK = r"通用造价|典型|标准造价|控制线|限额|\b(?:typical(?:ly)?|benchmark)\b"
_WHOLE_GRID = (
    r"[全我][市县省区]|十[三四五六]五|截[至止]|累计|去年|上年"
    r"|\b(?:last year|programme|program|portfolio|region-wide|statewide)\b"
)
_OTHER_SUM = (
    r"年度|第[一二三1-3]年|20\d\d年(?:计划|安排|完成)|环保|水保|环境保护|水土保持|运[行维]|\b(?:maintenance|o&m)\b"
)
FOREIGN = "|".join([_OTHER_PROJECT, _OTHER_OPTION, _YARDSTICK, _WHOLE_GRID, _OTHER_SUM])
"""Turns to other projects or other sums, until the sentence names its own project again."""

EXISTING = (
    r"现有|已有|已建|已投|现状|目前|现为|原有|既有|在运|拆除|退役|[一前]期已"
    r"|\b(?:existing|current(?:ly)?(?! (?:cost|estimate))|at present|today|retir\w+|remov\w+|replac\w+)\b"
)
ULTIMATE = (
    r"远期|终期|远景|最终|终极|规划(?=[新建主容规装变为线])|预留|(?:扩建|改造|增容)后"
    r"|\b(?:ultimate(?:ly)?|future|final build|eventual(?:ly)?|later|(?:provision|space|room) for|bringing)\b"
)

SERVED = (
    r"装机|风电场|光伏|电厂|储能|相邻|邻近|周边|产业园|园区|铁路"
    r"|\b(?:wind farm|solar farm|power plant|data cent(?:er|re)|factory)\b"
)
"""Describes a neighbour, or the customer or generator that the project serves."""

BUILDS = (
    r"新建|新增|扩建|增设|装设|安装|建设(?!期|单位|地点)|架设|敷设|改造线路"
    r"|\b(?:new|install\w*|add(?:s|ed|ing)?|build\w*|construct\w*|rebuil\w+"
    r"|reconductor\w*|compris\w+|consists?|will have|will include)\b"
)

PART = (
    r"(?:变电站?|线路|间隔|通信|光缆|电缆|架空|保护|土建|对侧|新建|扩建|改造|单项|配套)(?:工程|部分)|变电站本体"
    r"|\b(?:substation|station|line|cable|bay|telecom\w*|civil) (?:works?|portion|component|part|package)\b"
)
RECOMMENDED = r"推荐|\b(?:recommended|preferred)\b"
SECTION_OF_LINE = r"架空|电缆|overhead|underground|cable"
OF_WHICH = r"其中|\bof which\b"
TOTAL = r"合计|总计|共计|总长|全长|共新建|\b(?:total|in all|overall)\b"

WHOLE_PROJECT = re.compile(r"[输送]变电工程|送出工程|供电工程|配套工程|项目$|\bproject$")


def with_own_name_marked(text: str, title: str) -> str:
    """Tidy text in which the project's name, with or without its place, reads "this project"."""
    return _own_name(title).sub("本工程" if is_chinese(title) else "this project", text) if title else text


@lru_cache(maxsize=8)
def _own_name(title: str) -> re.Pattern[str]:
    name = tidy(title)
    if not is_chinese(name):
        return re.compile(rf"(?:the )?{re.escape(name.removesuffix(' project'))}(?: project)?")
    voltage = re.search(r"\d+kv", name)
    short = name[voltage.start() - 2 :] if voltage and voltage.start() > 2 else name
    return re.compile(f"{re.escape(name)}|{re.escape(short)}")


def is_only_work(part: str, title: str) -> bool:
    """Whether a part such as "the line works" is all that a project of this name consists of."""
    return not WHOLE_PROJECT.search(tidy(title)) and part[:2] in title and is_chinese(part)
