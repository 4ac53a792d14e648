"""The report's sections on the ranking: what the scores rest on, the order that they give, and the inputs."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from gridfolio.report import figures, outcome, tables
from gridfolio.report.figures.scoring import scorecards
from gridfolio.report.labels import CODES, Column
from gridfolio.report.page.blocks import Block, Group, Member, Section, first_of
from gridfolio.report.tables import Table
from gridfolio.result import Result
from gridfolio.text import Text

_LAYOUT_PROJECTS, _LAYOUT_MEMBERS = 800, 60
"""The layout of a larger register keeps to about as many projects, and to the first members of each cluster."""
_LISTED = 10


def scoring(result: Result) -> Section:
    language, share = result.language, result.settings.scoring.cluster_share
    priority = Text(
        f"A project's priority is {1 - share:.0%} its own score and {share:.0%} its cluster's.",
        f"项目优先级中，项目得分占 {1 - share:.0%}，所在项目群得分占 {share:.0%}。",
    )
    policy = Text(
        "These values, and the weights of need and urgency, are policy. Change them in the settings file.",
        "这些取值以及必要性、紧迫性的权重属于管理政策，可在设置文件中修改。",
    )
    measured = Text(
        "The number of projects (dark) or clusters (light) at each value, before scaling.",
        "归一化之前，各取值上的项目数（深色）或项目群数（浅色）。",
    )
    unseen = Text(
        "Each row is judged by the trees that did not see it.", "每条样本只由未使用它的决策树预测（袋外估计）。"
    )
    blocks = [
        Block(Text("Project weights", "项目指标权重"), width="half", figure=figures.weights(result, language)),
        Block(
            Text("Cluster weights", "项目群指标权重"), width="half", figure=figures.weights(result, language, "cluster")
        ),
        Block(Text("Weights by dimension", "各维度的权重"), width="half", table=tables.weights_by_metric(result)),
        Block(Text("Need by driver", "必要性取值"), policy, "half", table=tables.need_policy(result)),
        Block(Text("The indicators", "指标分布"), measured, figure=figures.indicator_distributions(result, language)),
        Block(
            Text("How well history is predicted", "对历史结果的预测能力（ROC）"),
            unseen,
            "half",
            figures.roc(result, language),
        ),
        Block(Text("Confusion matrix and accuracy", "混淆矩阵与准确率"), width="half", table=_validation(result)),
    ]
    lead = [priority, *(note.message for note in outcome.scoring_notes(result))]
    return Section("scoring", Text("Scoring", "评价指标"), lead, blocks)


def _validation(result: Result) -> Table:
    forests = {level: card.forest for level, card in scorecards(result).items() if card.forest}
    measures = (
        Text("Went ahead, and predicted to", "已实施，预测为实施"),
        Text("Went ahead, but predicted not to", "已实施，预测为不实施"),
        Text("Did not, but predicted to", "未实施，预测为实施"),
        Text("Did not, and predicted not to", "未实施，预测为不实施"),
        Text("Accuracy", "准确率"),
        Text("Always guessing the commoner outcome", "多数类基准"),
        Text("AUC", "AUC"),
    )
    rows = {"measure": [measure[result.language] for measure in measures]}
    for level, forest in forests.items():
        counts = [f"{count:,}" for row in forest.confusion[::-1] for count in row[::-1]]
        rows[f"of {level}"] = [*counts, f"{forest.accuracy:.0%}", f"{forest.majority_rate:.0%}", f"{forest.auc:.2f}"]
    own = {f"of {level}": Column(CODES["level"][level], "number") for level in forests}
    return Table.of(pl.DataFrame(rows), result, own | {"measure": Column(Text("", ""))}) if forests else Table()


def layout(result: Result) -> Section:
    """CNMI-PGPC Table 5."""
    groups, planned = list(_groups(result)), bool(result.portfolio and result.portfolio.has_plan)
    lead = [
        Text(
            "Clusters by score, the projects inside each, then the standalone projects. Hubs are in bold.",
            "先按项目群得分、再按群内项目得分排列，独立项目在后。核心项目以粗体显示。",
        ),
        Text("A filled dot marks a funded project.", "实心圆点表示已安排。") if planned else None,
    ]
    if (shown := sum(len(group.members) for group in groups)) < len(result.projects):
        lead.append(
            Text(
                f"{shown:,} projects are shown, and the workbook has all.",
                f"此处列出 {shown:,} 个项目，全部项目见工作簿。",
            )
        )
    return Section("layout", Text("Ranked layout", "按群排序"), lead, [Block(groups=groups)])


def _groups(result: Result) -> Iterator[Group]:
    planned = bool(result.portfolio and result.portfolio.has_plan)
    most = _LAYOUT_MEMBERS if len(result.projects) > _LAYOUT_PROJECTS else _LAYOUT_PROJECTS
    member = pl.struct("name", funded=pl.when(planned).then("selected"), hub="hub")
    groups = (
        result.projects.sort("layout")
        .group_by("cluster", maintain_order=True)
        .agg(size=pl.len(), funded=pl.sum("selected"), members=member.head(most))
    )
    before = pl.col("members").list.len().cum_sum().shift(fill_value=0)
    shown = groups.filter((before < _LAYOUT_PROJECTS) | pl.col("cluster").is_null())
    descriptions = result.clusters.head(len(shown)).select("theme", "score").rows()
    for number, size, funded, members in shown.iter_rows():
        heading, theme = Text("Standalone", "独立项目"), ""
        detail = Text(outcome.counted(size, "project"), f"{size:,} 个项目")
        if planned:
            detail = Text(f"{funded:,} of {size:,} funded", f"{size:,} 个项目，安排 {funded:,} 个")
        if number is not None:
            theme, score = descriptions[number - 1]
            heading = Text(f"Cluster {number}", f"项目群 {number}")
            detail = Text(f"Score {score:.3f} · {detail}", f"得分 {score:.3f} · {detail.zh}")
        yield Group(heading, theme or "", detail, [Member(**one) for one in members], size - len(members))


def inputs(result: Result) -> Section:
    register = result.register
    files = pl.DataFrame(
        [
            (one.file, one.sheet, len(one.skipped), one.sha256 and one.sha256[:16])
            for one in register.sources
            if one.file
        ],
        {"file": pl.String, "sheet": pl.String, "skipped": pl.Int64, "digest": pl.String},
        orient="row",
    )
    changed = pl.DataFrame(
        list(_flattened(result.settings.model_dump(mode="json", exclude_defaults=True))),
        ["setting", "given"],
        orient="row",
    )
    own = {
        "skipped": Column(Text("Rows skipped", "跳过行数"), "count"),
        "digest": Column(Text("SHA-256 begins", "SHA-256 前 16 位")),
        "setting": Column(Text("Setting", "设置项")),
        "given": Column(Text("Value", "取值")),
    }
    problems = tables.problems(result)
    blocks = [
        Block(Text("The register", "项目库"), table=Table.of(files, result, own)),
        Block(
            Text("Input problems", "输入问题"),
            first_of(_LISTED, len(problems.rows)),
            table=problems.only("severity", "row", "column", "message", most=_LISTED),
        ),
        Block(Text("Settings that are not the defaults", "与默认值不同的设置"), table=Table.of(changed, result, own)),
    ]
    return Section("inputs", Text("Inputs", "输入与设置"), [], blocks)


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _typed(value)


def _typed(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_typed, value))
    if isinstance(value, Mapping):
        return ", ".join(f"{key} = {text}" for key, text in _flattened(value))
    return (
        f"{value:,.15g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)
    )
