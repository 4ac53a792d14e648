"""What the heading of a table's row or column says of its figures."""

import re
from dataclasses import dataclass

from gridfolio.documents.facts import wording
from gridfolio.documents.facts.figures import without_units
from gridfolio.documents.facts.phrases import on_its_basis

_AROUND = re.compile(
    rf"^(?:其中:?|of which:? ?|本工程|本项目|本期|工程|项目|估算|预计|新增(?=主变|变电)|新建|年均?|每年|建设规模|\W"
    rf"|(?:annual|new|estimated|expected|total(?= static| dynamic| equipment| line| route)) |{wording.SUBMITTED}|{wording.REVIEWED})+"
    rf"|(?:合计|总计|总额|金额|估算|额|\W|{wording.SUBMITTED}|{wording.REVIEWED}| total| per year|,? (?:in|ex)cl.*|,? in .*)+$"
)
_LABELS = {field: re.compile(label) for field, label in wording.LABELS.items()}
# These mean something only above an estimate's columns.
_SHORT_LABELS = {
    "static_investment": re.compile(r"静态|static"),
    "dynamic_investment": re.compile(r"动态|dynamic"),
    "capacity_mva": re.compile(r"变电|主变|容量|capacity|transformers?|transformation|substation"),
    "length_km": re.compile(
        r"线路|长度|(?:架空|电缆)(?:线路?)?(?:长度)?|length|lines?|(?:overhead(?: lines?)?|(?:underground )?cables?|underground)(?: length)?"
    ),
    "cost": re.compile(r"投资"),
}
_AMOUNT = re.compile(
    r"合计|总计|小计|金额|费用|数值|数量|指标|指标值|内容|规模|值|投资|估算|估算值|本期|本工程|推荐方案|amount|total|value|costs?|figure|quantity|estimate|"
)
_NOT_OURS = re.compile(
    rf"{wording.CHANGE}|{wording.FOREIGN}|{wording.EXISTING}|{wording.ULTIMATE}|%|占|比例|单位投资|单位造价|单价|备注|序号"
    r"|\b(?:share|per (?!year|annum)|unit cost|remarks?|notes?)"
)


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    field: str | None
    is_amount: bool
    """It says no more than "total" or "approved", and leaves the field to the other axis."""
    ours: bool
    submitted: bool
    reviewed: bool


def read_heading(tiers: list[str], of_column: bool) -> Heading:
    """The lowest tier that says more than "total" names the field."""
    text = " ".join(tiers)
    cores = [_core(tier) for tier in tiers]
    telling = [core for core in cores if not _AMOUNT.fullmatch(core)]
    labels = [*_LABELS.items(), *_SHORT_LABELS.items()] if of_column else _LABELS.items()
    # An unruled table prints a long heading on two lines.
    readings = [_core(text), _core("".join(tiers)), *telling[-1:], *(cores[-1:] if not telling else [])]
    field = next((field for core in readings for field, label in labels if label.fullmatch(core)), None)
    reviewed = bool(re.search(wording.REVIEWED, text))
    return Heading(
        text=text,
        field=on_its_basis(text) if field == "cost" else field,
        is_amount=not telling or bool(re.search("推荐|recommended|preferred", text)),
        ours=not _NOT_OURS.search(text) or bool(re.search("推荐|recommended|preferred", text)),
        submitted=not reviewed and bool(re.search(wording.SUBMITTED, text)),
        reviewed=reviewed,
    )


def _core(heading: str) -> str:
    bare = re.sub(r"\((?!静态\)|动态\))[^()]*\)", "", heading)
    core = _AROUND.sub("", without_units(bare)[:80])
    return core + ")" * core.endswith(("(静态", "(动态"))
