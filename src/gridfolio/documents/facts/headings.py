"""What the heading of a table's row or column says of its figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gridfolio.documents.facts import wording
from gridfolio.documents.facts.figures import without_units
from gridfolio.documents.facts.phrases import on_its_basis
from gridfolio.documents.findings import TOTALS, Figure, Finding, Standing

_LONGEST_HEADING = 120
_LONGEST_PHRASE = 300

_SIDE = f"{wording.SUBMITTED}|{wording.REVIEWED}"
_BEFORE_LABEL = re.compile(
    rf"(?:其中|of which|本工程|本项目|本期|工程|项目|估算|预计|新增(?=主变|变电)|新建|年均?|每年|建设规模|\W|{_SIDE}"
    r"|(?:annual|new|estimated|expected|total(?= static| dynamic| equipment| line| route)) )*+"
)
_AFTER_LABEL = re.compile(rf"(?:合计|总计|总额|金额|估算|额|\W|{_SIDE}|total|per year|(?:\b(?:in|ex)cl|\bin ).*+)*+$")
# These mean something only in a table.
_ROW_LABELS = {
    "capacity_mva": re.compile("容量|capacity"),
    "length_km": re.compile("长度|length"),
    "cost": re.compile("investment|cost"),
}
_COLUMN_LABELS = {
    "static_investment": re.compile(r"静态|static"),
    "dynamic_investment": re.compile(r"动态|dynamic"),
    "capacity_mva": re.compile(r"变电|主变|容量|capacity|transformers?|transformation|substation"),
    "length_km": re.compile(
        r"线路|长度|(?:架空|电缆)(?:线路?)?(?:长度)?|length|lines?"
        r"|(?:overhead(?: lines?)?|(?:underground )?cables?|underground)(?: length)?"
    ),
    "cost": re.compile(r"投资"),
}
_AMOUNT = re.compile(
    r"小计|费用|数值|数量|指标|指标值|内容|规模|值|投资|推荐方案|amount|value|costs?|figure|quantity|estimate|"
)
_TOTAL = re.compile(r"(?:工程|项目|投资)?[合总]计|(?:grand |project )?totals?|total project")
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

    @property
    def is_total(self) -> bool:
        return self.field in TOTALS or bool(_TOTAL.fullmatch(self.text))


def read_heading(tiers: Sequence[str], of_column: bool) -> Heading:
    """Tidy tiers from the top. The lowest that says more than "total" names the field."""
    text = wording.tidy(" ".join(tiers))[:_LONGEST_HEADING]
    cores = [_core(tier) for tier in tiers]
    telling = [core for core in cores if not _AMOUNT.fullmatch(core)]
    labels = [*wording.LABELS.items(), *(_COLUMN_LABELS if of_column else _ROW_LABELS).items()]
    # The tiers are read as one first, since an unruled table prints a long heading on two lines.
    readings = [_core(text), *(telling or cores)[-1:]]
    field = next((field for core in readings for field, label in labels if label.fullmatch(core)), None)
    reviewed, recommended = (bool(re.search(words, text)) for words in (wording.REVIEWED, wording.RECOMMENDED))
    return Heading(
        text=text,
        field=on_its_basis(text) if field == "cost" else field,
        is_amount=recommended or not telling or (of_column and field == "cost"),
        ours=recommended or not _NOT_OURS.search(text),
        submitted=not reviewed and bool(re.search(wording.SUBMITTED, text)),
        reviewed=reviewed,
    )


def cell_finding(field: str, figure: Figure, page: str, said: str, standing: Standing, *headings: Heading) -> Finding:
    """A figure under its row's and its column's heading."""
    if any(heading.submitted for heading in headings):
        standing = Standing.SUBMITTED
    phrase = " ".join(said.split())[:_LONGEST_PHRASE]
    return Finding(field, figure, page, phrase, standing, any(heading.reviewed for heading in headings))


def _core(heading: str) -> str:
    """A heading without its unit, its remarks and the words that only qualify it."""
    reordered = re.sub(r"(.*)\((静态|动态)\)", r"\2\1", heading[:_LONGEST_HEADING])
    bare = without_units(re.sub(r"\([^()]*\)", "", reordered))
    return _AFTER_LABEL.sub("", _BEFORE_LABEL.sub("", bare, count=1), count=1)
