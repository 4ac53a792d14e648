"""Where a project is, and of what category."""

import re

from gridfolio.documents.findings import Finding, Standing
from gridfolio.documents.formats.content import Page
from gridfolio.register.tables.headers import fits

_RANK = "自治[区州县旗]|街道|[省市盟县区旗镇乡村]"
_DIVISIONS = rf"(?:(?:(?![境侧的紧距及与]|内[^江蒙黄乡丘])[\u4e00-\u9fff]){{1,9}}?(?:{_RANK})[区县市]?){{1,6}}+"
_PROPER = r"[A-Z][\w'-]{1,30}(?:\.(?<=St\.))?(?:\s[A-Z][\w'-]{1,30}){0,3}"
_CATEGORIES = "电网基建|生产技术?改造?|技术改造|(?:电网)?数字化"

_LABELS = {
    "place": r"(?:项目|工程)?建设地[点址]|(?:项目|工程|实施)(?:地[点址]|所在地|位置)"
    r"|地理位置|(?:站址|地点|所在地)(?=[:：\t])"
    r"|(?:Project|Site) [Ll]ocation|(?<![a-z] )Location|Site(?=[:\t])",
    "category": r"(?:项目|工程|专项|专业)(?:类[别型]|分类)|类别(?=[:：\t])"
    r"|(?:Project|Investment) [Cc]ategory|(?<![a-z] )Category|Project [Tt]ype",
}
_LABELLED = {
    field: re.compile(rf"(?m)(?:^[\W\d]{{0,8}}|[\t，。； ])(?:{label})[\t :：|]++(?P<value>[^\t\n，。；|]{{2,80}})")
    for field, label in _LABELS.items()
}
_IN_PROSE = {
    "place": re.compile(
        r"(?:(?:本工程|本项目|(?<!备选)(?<!比选)站址|拟建[^，。]{0,14}站|建设地点)[^，。；距\d]{0,8}?"
        rf"(?:位于|选址[于在]|坐落于|地处)|建设地点[为在])(?P<value>{_DIVISIONS})"
        r"|[Tt]h(?:e|is) (?:proposed |new )?(?:[Pp]roject|site|substation|station)(?: site)? (?:is|will be|lies)"
        rf"(?: (?:located|situated|sited|built))? (?:in|near) (?P<english>{_PROPER}(?:, {_PROPER}){{0,2}})"
    ),
    "category": re.compile(
        rf"(?:本工程|本项目)(?:属于?|为|类别为|列入)(?P<value>{_CATEGORIES})"
        r"|(?:It|project) is an? (?P<english>grid infrastructure|technical renovation|digitali[sz]ation) project"
    ),
}
# The patterns are slow on a hundred pages, so they see only those with one of these.
_HINTS = {
    "place": "位于|地点|地址|所在地|位置|站址|选址|坐落|地处|ocat|Site|situated|sited|lies in|lies near|be built|is in",
    "category": "类别|类型|分类|基建|技改|技术改造|数字化|ategory|t type|t Type|ure project|ion project",
}
_NEXT_LABEL = re.compile(r"(?<=[\u4e00-\u9fff])\s.*|\s+\S+(?: \S+)?[:：].*|\.(?<!St\.)(?:\s.*)?$")
_NOT_A_VALUE = re.compile(
    r"投资|单位|名称|规模|^\W*$|\.{3}|…|^[\d.]+$|^(?:城市|[市城该园山地]区)$|^(?i:cost|of|and|map|name|status)\b"
)


def read_particulars(pages: list[Page]) -> list[Finding]:
    """The first that a label gives, else the first that a sentence gives."""
    findings = []
    for field, hints in _HINTS.items():
        likely = [page for page in pages if any(hint in page.text for hint in hints.split("|"))]
        if finding := _labelled(field, likely) or _in_prose(field, likely):
            findings.append(finding)
    return findings


def _labelled(field: str, pages: list[Page]) -> Finding | None:
    for page in pages:
        for match in _LABELLED[field].finditer(page.text):
            value = _NEXT_LABEL.sub("", match["value"]).strip()
            if field == "place" and (divisions := re.match(rf"(?:.*?位于)?({_DIVISIONS})", value)):
                value = divisions[1]
            # In a table's header, what follows a label is the next label.
            if not _NOT_A_VALUE.search(value) and not fits(value):
                return Finding(field, value, page.name, " ".join(match[0].split()), Standing.OWN)
    return None


def _in_prose(field: str, pages: list[Page]) -> Finding | None:
    for page in pages:
        match = _IN_PROSE[field].search(page.text.replace("\n", "" if "。" in page.text else " "))
        if match and not _NOT_A_VALUE.search(value := match["value"] or match["english"]):
            return Finding(field, value, page.name, match[0])
    return None
