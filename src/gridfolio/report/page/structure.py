"""The report's sections on how projects hang together: their links, the networks and the clusters."""

import polars as pl

from gridfolio.report import figures, outcome, tables
from gridfolio.report.figures.networks import NETWORK_POINTS
from gridfolio.report.figures.sites import MAP_POINTS
from gridfolio.report.labels import CODES, Column
from gridfolio.report.links import duplicates, to_review
from gridfolio.report.page.blocks import Block, Section, first_of
from gridfolio.report.tables import Table
from gridfolio.result import Result
from gridfolio.text import Text, in_language

_LISTED = 10
_CLUSTERS_LISTED = 12
_KIND_MEANINGS = {
    "coexists": Text("Both or neither", "同时建设或均不建设"),
    "precedes": Text("One must finish first", "前项完工后，后项方可开工"),
    "excludes": Text("At most one", "至多安排其一"),
}


def links(result: Result) -> Section:
    found, twice = to_review(result), duplicates(result)
    inferred = found.filter(pl.col("link_status").is_in(["applied", "suggested"]))
    title = Text("Inferred links with most at stake", "涉及投资最大的推断关联")
    if inferred.is_empty():
        inferred, title = found, Text("Links with most at stake", "涉及投资最大的关联")
    listed = Table.of(inferred.head(_LISTED).drop("choice"), result)
    kept = {"kept": Column(Text("Already covered by", "与之重复的项目"))}
    blocks = [
        Block(Text("Links by kind", "各类关联的数量"), table=_counts(found, result)),
        Block(
            title,
            Text("Confirm or reject them in the workbook.", "可在工作簿中确认或否决。"),
            table=listed.only("source_name", "kind", "target_name", "at_stake", "link_status", "evidence"),
        ),
        Block(
            Text("Not paid for twice", "避免的重复投资"),
            first_of(_LISTED, len(twice)),
            table=Table.of(twice.head(_LISTED).select("name", "kept", "cost"), result, kept),
        ),
        Block(Text("Mandatory projects", "必建项目"), table=_mandatory(result)),
    ]
    lead = [outcome.links_found(result), outcome.waste_avoided(result)]
    return Section("links", Text("Links", "项目关联"), lead, blocks)


def _counts(found: pl.DataFrame, result: Result) -> Table:
    statuses = {key: word for key, word in CODES["link_status"].items() if key in found["link_status"]}
    meanings = {kind: meaning[result.language] for kind, meaning in _KIND_MEANINGS.items()}
    rows = found.group_by("kind").agg((pl.col("link_status") == key).sum().alias(key) for key in statuses)
    rows = rows.select("kind", pl.col("kind").replace(meanings).alias("meaning"), *statuses).sort("kind")
    own = {key: Column(Text(word.en.capitalize(), word.zh), "count") for key, word in statuses.items()}
    return Table.of(rows, result, own | {"meaning": Column(Text("In a plan", "含义"))})


def _mandatory(result: Result) -> Table:
    reason = pl.col(in_language("mandatory_reason", result.language)).alias("mandatory_reason")
    rows = (
        result.projects.filter("mandatory")
        .group_by(reason)
        .agg(projects=pl.len(), cost=pl.when(pl.col("cost").count() > 0).then(pl.sum("cost")))
        .sort("projects", "mandatory_reason", descending=[True, False])
    )
    return Table.of(rows.head(_LISTED), result)


def clusters(result: Result) -> Section:
    language, size, listed = result.language, len(result.projects), tables.clusters(result)
    more = first_of(_CLUSTERS_LISTED, len(listed.rows))
    roles = Text(
        f"By score. A hub is a cluster's best connected project, and a bridge ties it to another cluster.{more}",
        f"按得分排列。核心项目是群内联系最多的项目，桥接项目把本群与其他项目群相连。{more.zh}",
    )
    names = "cluster", "theme", "projects", "funded", "cost", "score", "hubs", "bridge", "bridge_to"
    drawn = Text("", "")
    if size > NETWORK_POINTS:
        drawn = Text(
            f" Up to {NETWORK_POINTS:,} of the {size:,} projects are drawn, from the first clusters.",
            f"共 {size:,} 个项目，图中至多绘出靠前项目群中的 {NETWORK_POINTS:,} 个。",
        )
    reading = Text(
        f"A point is a project, coloured by cluster, and a line a strong association. Hubs are larger. "
        f"Grey points stand alone.{drawn}",
        f"每个点是一个项目，按项目群着色；连线表示较强的关联。核心项目的点较大，灰色点为独立项目。{drawn.zh}",
    )
    mode = CODES["mode"][result.settings.mode]
    blocks = [
        Block(
            Text(f"The network that orders the projects: {mode.en.lower()}", f"用于排序的关联网络：{mode.zh}"),
            reading,
            figure=figures.network(result, language),
        ),
        Block(
            Text("The leading clusters", "排名靠前的项目群"), roles, table=listed.only(*names, most=_CLUSTERS_LISTED)
        ),
        Block(Text("Map", "项目分布"), _placing(result), figure=figures.project_map(result, language)),
    ]
    return Section("clusters", Text("Clusters", "项目群"), [outcome.clusters_found(result)], blocks)


def _placing(result: Result) -> Text:
    size, placed = len(result.projects), result.projects["latitude"].count()
    part = Text("", "")
    if placed > MAP_POINTS:
        part = Text(f" The {MAP_POINTS:,} costliest are drawn.", f"图中绘出投资最大的 {MAP_POINTS:,} 个。")
    return Text(
        f"{placed:,} of {size:,} projects are placed.{part} A point's area follows its cost. Those placed only to a "
        "town or county are spread about its centre.",
        f"{size:,} 个项目中有 {placed:,} 个已定位。{part.zh}点的面积表示投资额；只定位到市县的项目散布在其中心附近。",
    )


def network(result: Result) -> Section:
    language, layers = result.language, figures.layers(result)
    meanings = {
        "strategy": Text("Shared glossary terms", "含有相同的战略关键词"),
        "geography": Text("Nearness, or one station", "位置相近或涉及同一变电站"),
        "semantics": Text("Similar names", "名称相似"),
    }
    lead = [
        Text(
            "Clusters come from three layers of association, fused into one network.",
            "项目群由三层关联融合而成的网络划分得到。",
        )
    ]
    absent = (word for name, word in CODES["layer"].items() if name not in layers)
    lead += [Text(f"The {word.en.lower()} layer has no edges.", f"{word.zh}层没有连边。") for word in absent]
    if result.layers and not result.layers.exact:
        lead.append(Text("At this size its edges are sampled.", "项目数量较多，连边经过抽样。"))
    quality = Text(
        "Higher modularity is better. Lower conductance, balance and loss are better.",
        "模块度越高越好；传导率、规模均衡度和损失函数越低越好。",
    )
    search = Text(
        "The weight of geography against strategy. The large point is the one chosen.",
        "融合权重是地理关联相对战略关联的权重，大圆点为选定值。",
    )
    each = Text("A point is a cluster, sized by its projects.", "每个点是一个项目群，大小表示项目数。")
    others = [mode for mode in result.clusterings if mode != result.settings.mode]
    for_comparison = Text("For comparison. Its clusters have numbers of their own.", "供对比，其项目群另行编号。")
    blocks = [
        *(Block(CODES["layer"][name], meanings[name], "third", drawn) for name, drawn in layers.items()),
        Block(
            Text("Strength of the edges, before and after scaling", "归一化前后的关联强度"),
            figure=figures.layer_scaling(result, language),
        ),
        *(
            Block(CODES["mode"][mode], for_comparison, figure=figures.network(result, language, mode))
            for mode in others
        ),
        Block(Text("Quality of the clusters", "划分质量"), quality, table=tables.networks(result)),
        Block(
            Text("The search for the fusion weight", "融合权重的搜索"),
            search,
            "half",
            figures.fusion_search(result, language),
        ),
        Block(
            Text("Each cluster's quality", "各项目群的质量"), each, "half", figures.cluster_quality(result, language)
        ),
    ]
    return Section("network", Text("Network", "关联网络"), lead, blocks)
