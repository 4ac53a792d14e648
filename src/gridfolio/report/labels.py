"""What the columns and codes of a result are called, wherever a person sees them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl

from gridfolio.register import review
from gridfolio.register.notation import statuses
from gridfolio.register.schema import EXTRA, FIELDS
from gridfolio.result import Result
from gridfolio.text import Language, Text, in_language

Kind = Literal["text", "prose", "ordinal", "count", "number", "money", "score", "share", "fine_share", "date"]
"""How a column is shown. An ordinal, such as a rank or a year, takes no thousands separator."""


@dataclass(frozen=True, slots=True)
class Column:
    label: Text
    kind: Kind = "text"

    def header(self, money: Text) -> Text:
        """The label, with the unit of costs if it is money."""
        if self.kind != "money" or not money.en:
            return self.label
        return Text(f"{self.label.en} ({money.en})", f"{self.label.zh}（{money.zh}）")


def _columns(kind: Kind, **labels: tuple[str, str]) -> dict[str, Column]:
    return {name: Column(Text(*label), kind) for name, label in labels.items()}


COLUMNS = {
    **{name: Column(label) for name, label in review.HEADERS.items()},
    **_columns(
        "text",
        selected=("Decision", "安排结果"),
        continuing=("New or continuing", "建设性质"),
        mandatory_reason=("Why mandatory", "必建原因"),
        in_baseline=("On the ranked list", "按排名是否入选"),
        hub=("Hub", "核心项目"),
        province=("Province or state", "省份"),
        place_precision=("Placed to", "定位精度"),
        file=("File", "文件"),
        sheet=("Sheet", "工作表"),
        column=("Column", "列"),
        severity=("Level", "级别"),
        theme=("In common", "共同特征"),
        pattern=("Structure", "结构类型"),
        hubs=("Hubs", "核心项目"),
        bridge=("Bridge", "桥接项目"),
        link_status=("Status", "状态"),
        comment=("Your comment", "备注"),
        mode=("Network", "网络"),
        level=("Level", "层级"),
        label=("Indicator", "指标"),
        dimension=("Dimension", "维度"),
        metric=("Level-1 metric", "一级指标"),
        better=("Better when", "指标方向"),
        weight_source=("Weight from", "权重来源"),
        limit=("Limit", "约束"),
        is_floor=("Type", "类型"),
    ),
    **_columns(
        "prose",
        reason=("Reason", "理由"),
        evidence=("Evidence", "依据"),
        rule=("Rule", "要求"),
        message=("What was found", "问题说明"),
        cells=("The row as typed", "该行内容"),
    ),
    **_columns(
        "ordinal",
        rank=("Rank", "排名"),
        layout=("Cluster-first order", "按群排序"),
        cluster=("Cluster", "项目群"),
        tier=("Tier", "群内层级"),
        bridge_to=("Bridge to cluster", "桥接至项目群"),
        year=("Year", "年份"),
        start_year=("Start", "开工年份"),
        finish_year=("Finish", "完工年份"),
        years_late=("Years late", "推迟年数"),
        row=("Row", "行"),
    ),
    **_columns(
        "count",
        projects=("Projects", "项目数"),
        funded=("Funded", "安排数"),
        clusters=("Clusters", "项目群数"),
        broken=("Rules broken", "违反要求数"),
    ),
    **_columns("number", need=("Need", "必要性"), bound=("Bound", "限值"), used=("Plan uses", "方案用量")),
    **_columns(
        "money",
        budget=("Budget", "预算"),
        spend=("Planned spend", "安排投资"),
        unspent=("Left over", "结余"),
        asked=("Asked for", "申请投资"),
        spent_before=("Spent before", "已完成投资"),
        planned_cost=("Cost to fund", "待安排投资"),
        funded_cost=("Of which funded", "其中已安排"),
        later=("Later years", "以后年度"),
        entry_budget=("Funded from a budget of", "入选所需预算"),
        at_stake=("Money at stake", "涉及投资"),
        extra_money=("Extra money needed", "需追加预算"),
    ),
    **_columns(
        "score",
        score=("Score", "得分"),
        priority=("Priority", "优先级"),
        fusion_weight=("Fusion weight", "融合权重"),
        modularity=("Modularity", "模块度"),
        modularity_contribution=("Modularity contribution", "模块度贡献"),
        conductance=("Conductance", "传导率"),
        balance=("Balance", "规模均衡度"),
        loss=("Loss", "损失函数"),
        default_weight=("Default weight", "默认权重"),
    ),
    **_columns(
        "share",
        probability=("Probability", "置信度"),
        robustness=("Robustness", "稳健性"),
        share=("Share funded", "安排比例"),
        scale=("Of this budget", "占本预算比例"),
        coverage=("Data coverage", "数据覆盖率"),
    ),
    **_columns(
        "fine_share",
        standalone_share=("Standalone", "独立项目占比"),
        weight=("Weight", "权重"),
        importance=("Forest importance", "随机森林重要性"),
    ),
}
_FIELD_KINDS: dict[str, Kind] = {"money": "money", "number": "number", "whole": "ordinal", "date": "date"}


def _words(**words: tuple[str, str]) -> dict[str, Text]:
    return {code: Text(*word) for code, word in words.items()}


_YES_NO = {True: Text("yes", "是"), False: Text("no", "否")}
CODES: dict[str, Mapping[Any, Text]] = {
    "selected": {True: Text("Funded", "安排"), False: Text("Not funded", "未安排")},
    "continuing": {True: Text("Continuing", "续建"), False: Text("New", "新开工")},
    "is_floor": {True: Text("at least", "下限"), False: Text("at most", "上限")},
    "kind": review.KINDS,
    "mark": review.MARKS,
    "status": statuses.LABELS,
    "link_status": _words(
        declared=("declared", "已声明"),
        confirmed=("confirmed", "已确认"),
        applied=("applied", "已采用"),
        suggested=("suggested", "待审核"),
        rejected=("rejected", "已否决"),
        unlikely=("unlikely", "可能性低"),
        lapsed=("project not found", "项目已不在库中"),
    ),
    "place_precision": _words(
        site=("site", "站址"),
        county=("county", "区县"),
        city=("city", "城市"),
        prefecture=("prefecture", "地市"),
        province=("province or state", "省"),
    ),
    "severity": _words(error=("Error", "错误"), warning=("Warning", "注意"), note=("Note", "说明")),
    "pattern": _words(compact=("compact", "紧凑型"), decentralised=("decentralised", "分散型")),
    "mode": _words(within=("Within categories", "类内网络"), cross=("Across categories", "跨类网络")),
    "layer": _words(
        strategy=("Strategy", "战略关联"), geography=("Geography", "地理关联"), semantics=("Semantics", "语义关联")
    ),
    "level": _words(project=("Projects", "项目"), cluster=("Clusters", "项目群")),
    "better": _words(high=("high", "越高越好"), low=("low", "越低越好")),
    "weight_source": _words(
        default=("default", "默认值"),
        learned=("history", "历史数据学习"),
        held=("history, held down", "历史方向相反，未提高"),
        user=("your settings", "用户设置"),
        absent=("not used", "未采用"),
    ),
}
"""The words for coded values, by column. ``link_status`` is a link's ``status``, ``weight_source`` a weight's
``source``."""

NOT_STATED = Text("Not stated", "未填写")


def value_label(result: Result) -> Text:
    """What the portfolio maximises. Priority-weighted spend is never called a benefit."""
    if result.portfolio and result.portfolio.basis == "benefit":
        return Text("Benefit earned", "方案效益")
    return Text("Priority-weighted spend", "优先级加权投资")


def column(name: str, result: Result) -> Column:
    """How to head and show a column of any of a result's tables."""
    if name.startswith(EXTRA):
        header = name.removeprefix(EXTRA)
        return Column(Text(header, header), "number" if result.register.projects[name].dtype.is_numeric() else "text")
    if name == "value":
        return Column(value_label(result), "money")
    if name in COLUMNS:
        return COLUMNS[name]
    field = FIELDS[name]
    return Column(field.header(), _FIELD_KINDS.get(field.type, "text"))


def money_decimals(result: Result) -> int:
    """The fewest decimals that show every amount in full, or a typical project's cost to about four digits."""
    costs = result.register.projects["cost"]
    if not len(costs := costs.filter(costs > 0)):
        return 0
    amounts = pl.concat([costs, result.portfolio.spending["amount"]] if result.portfolio else [costs]).to_numpy()
    most = int(np.clip(3 - np.floor(np.log10(np.median(costs.to_numpy()))), 0, 6))
    # Three decimals read as thousands.
    most -= most == 3
    return next((places for places in range(most) if np.allclose(amounts, amounts.round(places), 1e-12, 1e-9)), most)


def shown(value: Any, kind: Kind, decimals: int = 0) -> str:
    """A cell as text. ``decimals`` are those of money."""
    if value is None or isinstance(value, str):
        return value or ""
    if kind == "number":
        return f"{value:,.2f}".rstrip("0").rstrip(".")
    formats = {"count": ",", "money": f",.{decimals}f", "score": ",.3f", "share": ".0%", "fine_share": ".1%"}
    return format(value, formats.get(kind, ""))


def worded(table: pl.DataFrame, language: Language) -> pl.DataFrame:
    """A table in one language: its prose chosen, its codes and Booleans as words, and its lists joined."""
    prose = {name for name in table.columns if f"{name}_zh" in table.columns and not name.startswith(EXTRA)}
    chinese = {f"{name}_zh" for name in prose}
    return table.select(
        pl.col(in_language(name, language)).alias(name) if name in prose else _worded(name, dtype, language)
        for name, dtype in table.schema.items()
        if name not in chinese
    )


def _worded(name: str, dtype: pl.DataType, language: Language) -> pl.Expr:
    values = pl.col(name)
    if isinstance(dtype, pl.List):
        items = values.list.eval(pl.element().round(3)) if dtype.inner.is_float() else values
        return items.cast(pl.List(pl.String)).list.join(Text("; ", "；")[language])
    if words := CODES.get(name, _YES_NO if dtype == pl.Boolean else None):
        return values.cast(pl.String).replace({str(code).lower(): word[language] for code, word in words.items()})
    return values
