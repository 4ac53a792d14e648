"""Which project a document is about, and at what stage."""

import re
import unicodedata

from gridfolio.documents.facts.wording import is_chinese, tidy
from gridfolio.documents.findings import Finding, Stage, Standing
from gridfolio.documents.formats.content import Page

_OPENING_PAGES = 8
_OPENING_LINES = 14
_LONGEST_NAME = 160

_KIND_ZH = re.compile(
    r"[的之]?[（(《]?(?:预?可行性研究|可研|初步设计|初设|项目建议书|项目申请报告"
    r"|(?:建设规模[及和])?(?:投资|总)?[估概]算|评审意见|审查意见|核准|批复).*"
)
_KIND = (
    r"(?:(?:draft|final|preliminary|technical|independent|^project|capital|detailed) )?"
    r"(?:(?:pre-?)?feasibility (?:study|report|assessment)|(?:cost|investment) estimate|(?:cost |estimate )?review"
    r"|business case|planning study|study report|approval|estimate)"
    r"(?: (?:report|summary|opinion|findings|memo|review))*"
)
_KIND_EN = re.compile(rf"(?i)[\s:,(|–—-]*\b{_KIND}\b\)?(?: (?:for|of|on)\b(?: the\b)?)?[\s:,|–—-]*")
_LABELLED = re.compile(
    r"(?im)(?:^[\W\d]{0,8}|[\t，。；])(?:(?:建设)?(?:项\s*目|工\s*程)\s*名\s*称"
    r"|project (?:name|title)|name of (?:the )?project|project(?= ?[:\t]))"
    r"[ \t]*[:：\t |][ \t:：|]*(?P<name>[^\t\n，。；]{1,300})(?:\n(?P<next>[^\t\n:：]{1,30}$))?"
)
_NEXT_LABEL = re.compile(
    r"\s+(?:(?:项目|工程|建设|编制|金额)?(?:编[号码]|单位|地点|类别|性质|阶段)|电压等级)\b.*|\s+\|.*"
)
_NOT_A_NAME = re.compile(
    r"(?i)[:：。\t]|(?:公司|院|局|中心|委员会|委|文件|号|[卷册稿密]|目\s*录|附件\d*)[）)]?$"
    r"|^[\W\d年月日]*$|^[a-z]*[\d-][a-z\d./-]*$"
    r"|\.$|^(?:prepared|submitted|volume|rev|version|issue|draft"
    r"|final|confidential|contents|page|for( the)?$|of$|table)\b"
    r"|\b(?:inc|ltd|llc|company|cooperative|consult\w+|engineer\w+|associates|department|power|energy|utilities)\W*$"
    r"|^[a-z]+ (?:\d+, )?\d{4}$"
)
_ENDS_NAME = re.compile(r"(?:工程|项目|改造|建设|更换|治理|系统|平台|应用|服务|大修|提升|完善)(?:[（(][^（(]*[）)])?$")
_WORK = (
    "project|substation|station|line|upgrade|replacement|rebuild|reinforcement|expansion|system|platform"
    "|interconnection|feeder|circuit|scheme|addition|extension"
)
_GRID_WORD = re.compile(rf"(?i)\d[ -]?kv|\b(?:{_WORK})\b")
_GENERIC = re.compile(
    r"(?i)(?:国家电网|南方电网|电网|基建|生产|技术?改造?|数字化|[输送]?变电|线路|通信|建设|工程|项目|本|该"
    r"|[\W\d_]|the|project|cost|total)*"
)
_REST_OF_NAME = re.compile(rf"(?i)(?:(?:{_WORK}|and|transmission|\d+|kv|phase) ?)+")
_FILE_PREFIX = re.compile(r"^(?:[A-Za-z]*-?\d+[-_ .、]+(?!\s*(?i:kv|千伏))|[（(【][^）)】]*[）)】])+")
_SEVERAL = re.compile(
    r"等[\d两二三四五六七八九十]+[项个]|等(?:工程|项目)|工程等|第.批|[输送]变电工程[、及和]|、[^、]*[输送]变电"
)


def find_title(pages: list[Page], file_stem: str) -> Finding | None:
    """The name after a label, else the one in the heading, else the one in the file's name."""
    for page in pages[:1]:
        if name := _labelled(page.text) or _in_heading(page.text, pages, file_stem):
            return Finding("name", name, page.name, name, Standing.OWN)
    for page in pages[1:_OPENING_PAGES]:
        if name := _labelled(page.text):
            return Finding("name", name, page.name, name)
    name = name_in_file_name(file_stem)
    return Finding("name", name, "", file_stem, Standing.PART) if name else None


def name_in_file_name(stem: str) -> str:
    """Without the serial number or id before it. Empty if there is none."""
    name = _in_line(_FILE_PREFIX.sub("", stem).replace("_", " "))
    return name if is_name(name) and not names_several(name) else ""


def find_stage(pages: list[Page], file_stem: str) -> Stage:
    lines = [line for line in _opening(pages[0].text if pages else "")[:6] if not re.search(r"[，。:：]|\.$", line)]
    heading = tidy("\n".join([*lines, " ", file_stem]))
    if re.search(r"的批复|核准的|可研批复|批复 ?$|\bapproval (?:of|letter|decision)\b", heading):
        return Stage.APPROVAL
    is_review = re.search(r"(?:评审|审查|审核|评估)(?:意见|报告|纪要)|(?<!for )(?<!under )\breview\b", heading)
    return Stage.REVIEW if is_review else Stage.STUDY


def names_several(title: str) -> bool:
    return bool(_SEVERAL.search(title))


def is_name(text: str) -> bool:
    """Whether a text could name one particular project."""
    if not 4 < len(text) <= _LONGEST_NAME or _GENERIC.fullmatch(re.sub(r"(?i)kv|千伏", "", text)):
        return False
    return bool((_ENDS_NAME if is_chinese(text) else _GRID_WORD).search(text) or re.search(r"\dkv", tidy(text)))


def _labelled(text: str) -> str | None:
    for match in _LABELLED.finditer(text):
        name = _in_line(_NEXT_LABEL.sub("", match["name"]))
        if match["next"] and is_chinese(name) and not _ENDS_NAME.search(name):
            whole = _in_line(name + match["next"])
            name = whole if _ENDS_NAME.search(whole) else name
        if is_name(name) or (re.search(r"[:：]", match[0]) and 3 < len(name) <= _LONGEST_NAME):
            return name
    return None


def _opening(text: str) -> list[str]:
    lines = (line.strip() for line in text.split("\n", 100))
    return [line[: 2 * _LONGEST_NAME] for line in lines if line][:_OPENING_LINES]


def _in_heading(text: str, pages: list[Page], file_stem: str) -> str | None:
    """The name stands on or beside the line that says what kind of document it is, and may take several lines."""
    lines = _with_kind_unbroken([_closed_up(line) for line in _opening(text)])
    kind = next((at for at, line in enumerate(lines) if _kind_in(line) and not re.search("[，。]", line)), None)
    if kind is None:
        names = [line for line in lines[:2] if is_name(line) and not (_NOT_A_NAME.search(line) or line[-1].isdigit())]
        return names[0] if names else None
    in_file_name, in_text = tidy(file_stem), tidy("\n".join(page.text for page in pages[:_OPENING_PAGES]))
    for readings in _ever_longer_readings(lines, kind):
        if names := [name for name in map(_in_line, readings) if is_name(name)]:
            repeated = [name for name in names if tidy(name) in in_file_name or in_text.count(tidy(name)) > 1]
            return max([*repeated[-1:], next(filter(_is_complete, names), names[0])], key=len)
    return None


def _ever_longer_readings(lines: list[str], kind: int) -> tuple[list[str], list[str]]:
    """What the kind's line says besides the kind: with more and more of the lines above it, then of those below."""
    above, below = _run(lines[:kind][::-1]), _run(lines[kind + 1 :], skip=True)
    own, joiner = _in_line(lines[kind]), "" if is_chinese(lines[kind]) else " "
    follows_kind = bool(own and _KIND_EN.match(lines[kind]))
    if follows_kind and below and _REST_OF_NAME.fullmatch(below[0]):
        own = f"{own} {below.pop(0)}"
    upwards = [joiner.join([*reversed(above[:count]), own]) for count in range(len(above) + 1)]
    downwards = [joiner.join([own, *below[:count]]) for count in range(len(below) + 1)]
    return [] if follows_kind else upwards, downwards if follows_kind or not own else []


def _with_kind_unbroken(lines: list[str]) -> list[str]:
    """A long heading may wrap in the middle of "feasibility study"."""
    for at in range(len(lines) - 1):
        joined = ("" if is_chinese(lines[at]) else " ").join(lines[at : at + 2])
        kind = _kind_in(joined)
        if _kind_in(lines[at]):
            break
        if kind and kind.start() + (kind[0][0] in " 的") < len(lines[at]):
            return [*lines[:at], joined, *lines[at + 2 :]]
    return lines


def _kind_in(line: str) -> re.Match[str] | None:
    return (_KIND_ZH if is_chinese(line) else _KIND_EN).search(line)


def _run(lines: list[str], skip: bool = False) -> list[str]:
    """The lines, up to three, that could be pieces of a name."""
    run: list[str] = []
    for line in lines:
        if not (_NOT_A_NAME.search(line) or _kind_in(line)) or "关于" in line:
            run.append(re.sub(r"(?i)^(?:for|of) (?:the )?", "", line))
        elif run or not skip:
            break
    return run[:3]


def _is_complete(name: str) -> bool:
    """It has a voltage, and something beside it that is not a kind of work."""
    rest = re.sub(
        r"变电站|送出|配套|扩建|新建|间隔|主变|外部供电|改造|\b(?:substation|line|transmission|and)\b", "", tidy(name)
    )
    return (
        "kv" in rest
        and not _GENERIC.fullmatch(rest.replace("kv", ""))
        and not re.match(r"\d+kv(?:变电站|线路| )", tidy(name))
    )


def _in_line(line: str) -> str:
    """A line without the words that say what kind of document it is."""
    if is_chinese(line):
        line = _KIND_ZH.sub("", re.sub(r"^.*关于(?:印发|报送|核准)?|^附?表[\d一二三.-]*\s", "", _closed_up(line)))
        return re.sub(r"(?<=工程)项目$", "", line.strip(' 《》“”"-—_'))
    return " ".join(_KIND_EN.sub(" ", line).split()).strip('"“”.').removeprefix("The ")


def _closed_up(line: str) -> str:
    """Chinese headings are often spaced out, and PDFs put spaces around their numbers."""
    line = "".join(character for character in line if character == "\t" or unicodedata.category(character) != "Cc")
    return re.sub(r"[ \u3000]+", "", line) if is_chinese(line) else line


def plain_name(cell: str) -> str:
    """A name from a table's cell, on one line."""
    return _closed_up(cell.replace("\n", " ")).strip()
