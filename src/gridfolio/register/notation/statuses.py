"""Status words. Committed and built force money into or out of a plan, so only words that can mean nothing else do."""

import re

from gridfolio.register.notation.spelling import BLANKS, folded, plain
from gridfolio.settings.reading import Status
from gridfolio.text import Text

LABELS: dict[Status, Text] = {
    "candidate": Text("candidate", "候选"),
    "committed": Text("committed", "在建"),
    "built": Text("built", "已投产"),
    "stalled": Text("stalled", "长期搁置"),
    "cancelled": Text("cancelled", "已取消"),
}

# In the order in which they win, where a cell holds two: "Under construction - delayed" is committed.
_WORDS: dict[Status, str] = {
    "cancelled": "canceled|cancel|withdrawn|retracted|annulled|abandoned|terminated|rejected|superseded|dropped|"
    "discontinued|deactivated|retired|decommissioned|not proceeding|no longer needed|no longer required|removed|"
    "rescinded|退库|已退库|已调出|"
    "取消|撤销|已撤销|终止|已终止|作废|已作废|废止|出库取消|不再实施|不予实施|退役|已退役|否决",
    "candidate": "proposed|planned|planning|plan|in planning|conceptual|concept|active|new|open|pending|future|draft|"
    "submitted|identified|recommended|approved|board approved|appendix a approved|confirmed|anticipated|actionable|"
    "potential|under consideration|under consultation|under review|under study|in study|study|scoping|feasibility|"
    "design|in design|engineering|engineering and procurement|permitting|in permitting|permitted|consented|"
    "design and permitting|planned not yet permitting|planned but not yet permitting|in planning but not permitting|"
    "in development|development|pre construction|not started|not yet started|"
    "on schedule|on track|on time|under bidding|ep|pl|"
    "规划|规划中|已规划|储备|储备中|已储备|在库|入库|已入库|拟建|待建|未开工|计划|计划中|计划开工|新开工|新建|前期|前期工作|"
    "可研|可研中|可研完成|可研批复|已批复|核准|已核准|待核准|初设|施工图|投资计划|已立项|立项|申报|已申报|待审批|备选|未投产",
    "committed": "under construction|in construction|construction|construction started|construction underway|uc|"
    "partially in service|under way|execution|in execution|"
    "在建中|已开工|续建|建设中|施工中|实施中|正在建设|正在施工|正在实施|已承诺",
    "built": "in service|is|completed|complete|commissioned|energized|energised|operational|in operation|operating|"
    "constructed|finished|done|delivered|placed in service|closed out|已验收|竣工验收|已转资|"
    "投产|已投运|投运|已建成|建成|建成投产|建成投运|已建|已竣工|竣工|已完工|完工|已完成|在运|运行中|已送电|已结算|已决算",
    "stalled": "delayed|delay|deferred|on hold|hold|suspended|postponed|paused|shelved|dormant|mothballed|"
    "搁置|已搁置|停滞|暂停|已暂停|暂缓|缓建|停建|停工|延期|推迟|滞留|长期储备|长期滞留|长期未出库|长期未安排",
}
_MEANINGS = {
    plain(word): status
    for status, words in _WORDS.items()
    for word in (*words.split("|"), LABELS[status].en, LABELS[status].zh)
}
_SAFE_FROM_A_PREFIX = ("cancelled", "candidate", "stalled")
_SHEET_WORDS = (
    r"\b(projects?|generation|transmission|upgrades?|list|register|sheet)\b|项目|工程|清单|列表|明细|[表库\d_年]"
)
_YES = frozenset(
    [
        "yes",
        "y",
        "true",
        "t",
        "1",
        "x",
        "√",
        "✓",
        "✔",
        "是",
        "有",
        "对",
        "必须",
        "必建",
        "必选",
        "具备",
        "已具备",
        "已纳入",
        "mandatory",
        "required",
        "ready",
    ]
)
_NO = frozenset(
    ["no", "n", "false", "f", "0", "×", "✗", "否", "不是", "无", "没有", "不具备", "未纳入", "optional", "not ready"]
)


def parse_status(text: str, own: dict[str, Status]) -> Status | None:
    """``own`` holds the user's words in ``plain`` form. None for a blank; ValueError for an unknown word."""
    if status := own.get(plain(text)) or _MEANINGS.get(plain(text)):
        return status
    if plain(text) in BLANKS:
        return None
    # Codes and dates say nothing: "M4_In Service", "Completed (2021)".
    text = re.sub(r"^[a-z]?\d+\W*_?|\d+[年月日]?", "", folded(text).replace("&", " and "))
    if status := _MEANINGS.get(plain(text)):
        return status
    parts = [_MEANINGS.get(plain(part)) for part in re.split(r" - |[–—/;,:()、，\n]", text) if plain(part)]
    if parts and all(parts):
        return next(status for status in _WORDS if status in parts)
    if parts and parts[0] in _SAFE_FROM_A_PREFIX:
        return parts[0]
    raise ValueError(text)


def is_status(text: str) -> bool:
    """Whether a cell is a status spelled out, as under a header "State". PL and IS are countries too."""
    return plain(text) in _MEANINGS and not (text.isascii() and len(text) == 2)


def header_legend(header: str) -> dict[str, Status]:
    """Codes that a header explains: "Status (1: Planned, 2: Under construction)"."""
    entries = re.findall(r"(?<!\d)(\d{1,4}) ?[:=-] ?([^\d,;\n)]+)", folded(header))
    return {code: _MEANINGS[plain(words)] for code, words in entries if plain(words) in _MEANINGS}


def named_status(name: str, own: dict[str, Status]) -> Status | None:
    """The status that a sheet's name gives its rows: "Withdrawn projects", but not "Complete list"."""
    word = plain(re.sub(_SHEET_WORDS, "", folded(name).replace("_", " ")))
    doubtful = word in (
        "complete",
        "done",
        "finished",
        "construction",
        "operational",
        "operating",
        "is",
        "投产",
        "竣工",
    )
    return own.get(plain(name)) or own.get(word) or (None if doubtful else _MEANINGS.get(word))


def parse_yes_or_no(text: str) -> bool | None:
    word = folded(text).removesuffix(".0").strip(".。!")
    if word in _YES or word in _NO:
        return word in _YES
    if plain(text) in BLANKS:
        return None
    raise ValueError(text)
