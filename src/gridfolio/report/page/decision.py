"""The report's first sections: what was decided, where the money goes, and what else could have been done."""

import polars as pl

from gridfolio.portfolio.result import Portfolio
from gridfolio.report import figures, outcome, plan_tables, tables
from gridfolio.report.figures.portfolio import GANTT_ROWS
from gridfolio.report.labels import column, value_label
from gridfolio.report.links import OPEN
from gridfolio.report.page.blocks import Block, Section, Tile, first_of
from gridfolio.result import Result
from gridfolio.text import Text

_LISTED = 10
_RULES_LISTED = 40
_SURE = 0.8
_BREAKDOWNS = {
    "driver": Text("Funding by driver", "按建设原因"),
    "category": Text("Funding by category", "按项目类别"),
    "region": Text("Funding by region", "按地区"),
    "owner": Text("Funding by owner", "按建设单位"),
}


def decision(result: Result) -> Section:
    plan, notes = result.portfolio, outcome.attention(result)
    blocks = [Block(tiles=_plan_tiles(plan, result) if plan and plan.has_plan else _register_tiles(result))]
    if plan and plan.conflict:
        blocks += _conflict(plan, plan.conflict.rules, result)
        notes = [note for note in notes if note.severity != "error"]
    blocks.append(Block(Text("Needs attention", "需要关注"), notes=notes))
    if not (plan and plan.has_plan):
        best = tables.projects(result, result.projects.sort("rank").head(2 * _LISTED))
        shown = best.only("rank", "name", "driver", "cost", "priority", "cluster")
        blocks.append(Block(Text("The top of the ranking", "排名靠前的项目"), table=shown))
    return Section("decision", Text("Decision", "结论"), [outcome.worth(result)], blocks)


def _plan_tiles(plan: Portfolio, result: Result) -> list[Tile]:
    language, money, projects = result.language, result.register.cost_unit.format, result.projects.filter(OPEN)
    funded, budget, asked = int(projects["selected"].sum()), money(plan.budget), float(projects["planned_cost"].sum())
    granted = float(projects.filter("selected")["planned_cost"].sum()) / asked if asked else None
    tiles = [
        Tile(
            Text("Projects funded", "安排项目数"),
            f"{funded:,}",
            Text(f"of {len(projects):,}", f"共 {len(projects):,} 个"),
            funded / max(len(projects), 1),
        ),
        Tile(
            column("spend", result).label,
            money(plan.spend)[language],
            Text(f"of a {budget} budget", f"预算 {budget.zh}"),
            plan.spend / plan.budget if plan.budget else None,
        ),
    ]
    if granted is not None:
        of_asked = Text(f"of the {money(asked)} asked for", f"申请投资 {money(asked).zh}")
        tiles.append(Tile(Text("Requests met", "投资满足率"), f"{granted:.0%}", of_asked, granted))
    if count := len(obliged := projects.filter(pl.col("mandatory") | pl.col("continuing"), "selected")):
        cost, label = float(obliged["spend"].sum()), Text("Mandatory or continuing", "必建及续建投资")
        detail = Text(f"on {outcome.counted(count, 'project')}", f"{count:,} 个项目")
        tiles.append(Tile(label, money(cost)[language], detail, cost / plan.spend if plan.spend else None))
    return tiles


def _register_tiles(result: Result) -> list[Tile]:
    projects, money = result.projects, result.register.cost_unit.format
    tiles = [Tile(column("projects", result).label, f"{len(projects):,}")]
    if projects["cost"].count():
        tiles.append(Tile(Text("Total cost", "总投资"), money(float(projects["cost"].sum()))[result.language]))
    if (plan := result.portfolio) is None:
        return [*tiles, Tile(column("clusters", result).label, f"{len(result.clusters):,}")]
    tiles.append(Tile(column("budget", result).label, money(plan.budget)[result.language]))
    if plan.conflict and (extra := float(plan.conflict.extra["amount"].sum())):
        tiles.append(Tile(column("extra_money", result).label, money(extra)[result.language]))
    return tiles


def _conflict(plan: Portfolio, rules: pl.DataFrame, result: Result) -> list[Block]:
    extra, more = plan_tables.extra_money(plan, result), first_of(_RULES_LISTED, len(rules))
    remedy = Text("Drop one of them, or add the money shown.", "请取消其中之一，或按所列金额追加预算。")
    if extra.rows.is_empty():
        remedy = Text("More money would not help: change one of them.", "追加预算无法解决，请修改其中之一。")
    caption = Text(f"These cannot all hold. {remedy}{more}", f"以下要求无法同时满足。{remedy.zh}{more.zh}")
    return [
        Block(
            Text("The conflict", "冲突的要求"), caption, "half", table=plan_tables.rules(rules[:_RULES_LISTED], result)
        ),
        Block(Text("The least extra money that gives a plan", "至少需追加的预算"), width="half", table=extra),
    ]


def spending(plan: Portfolio, result: Result) -> Section:
    language = result.language
    funded = result.projects.filter("selected", pl.col("planned_cost") > 0).sort(-pl.col("planned_cost"), "id")
    refused = result.projects.filter(OPEN, ~pl.col("selected"), plan.has_plan).sort("rank")
    share = Text(
        "Each bar is what is asked for. The figure is the share funded.", "条形全长为申请投资，数字为安排比例。"
    )
    shares = [
        Block(title, share, "full" if field == "driver" else "half", figures.spending_by(result, language, field))
        for field, title in _BREAKDOWNS.items()
    ]
    more = first_of(GANTT_ROWS, len(funded))
    schedule = Text(f"Funded projects, picked by cost.{more}", f"按投资额选取的安排项目。{more.zh}")
    largest, nearest = (tables.projects(result, rows.head(_LISTED)) for rows in (funded, refused))
    blocks = [
        Block(Text("Spending by year", "分年投资"), width="half", figure=figures.spending_by_year(result, language)),
        Block(Text("Against the budgets", "与年度预算对比"), width="half", table=plan_tables.budgets(plan, result)),
        *shares,
        Block(Text("Limits", "约束使用情况"), table=plan_tables.limits(plan, result).only(most=_RULES_LISTED)),
        Block(Text("Schedule", "建设时序"), schedule, figure=figures.gantt(result, language)),
        Block(
            Text("The largest funded projects", "投资最大的安排项目"),
            table=largest.only("rank", "name", "cost", "planned_cost", "reason"),
        ),
        Block(
            Text("The best ranked that are not funded", "排名靠前但未安排的项目"),
            table=nearest.only("rank", "name", "cost", "reason", "entry_budget"),
        ),
    ]
    return Section("spending", Text("Where the money goes", "资金安排"), [], blocks)


def alternatives(plan: Portfolio, result: Result) -> Section:
    language, portfolio = result.language, result.settings.portfolio
    broken = plan.baseline.broken if plan.baseline else plan.set_aside.clear()
    ranking = Text(
        "The usual way: mandatory projects first, then each by rank until the money runs out.",
        "常规做法：先安排必建项目，再按排名依次安排，直到资金用完。",
    )
    varied = Text(
        f"The plan was made {plan.robustness_runs:,} more times, with each cost varied by up to "
        f"{portfolio.cost_range:.0%} and each weight by up to {portfolio.weight_range:.0%}.",
        f"将各项目投资在 ±{portfolio.cost_range:.0%}、各权重在 ±{portfolio.weight_range:.0%} 范围内随机扰动，"
        f"重新求解 {plan.robustness_runs:,} 次。",
    )
    doubtful = result.projects.filter("selected", pl.col("robustness") < _SURE).sort(-pl.col("planned_cost"), "id")
    more = first_of(_LISTED, len(doubtful))
    close = Text(
        f"Funded here, but in under {_SURE:.0%} of the varied plans. Costliest first.{more}",
        f"本方案已安排，但在扰动方案中入选频率低于 {_SURE:.0%}，按投资额排列。{more.zh}",
    )
    blocks = [
        Block(
            Text("Value against budget", "不同预算下的方案价值"),
            _meaning(result),
            figure=figures.frontier(result, language),
        ),
        Block(
            Text("Beside going down the ranking", "与按排名依次安排对比"),
            ranking,
            table=plan_tables.against_baseline(plan, result),
        ),
        Block(
            Text("What that list would break", "按排名依次安排会违反的要求"),
            first_of(_LISTED, len(broken)),
            table=plan_tables.rules(broken[:_LISTED], result),
        ),
        Block(Text("Robustness", "稳健性"), varied, "half", figures.robustness(result, language)),
        Block(
            Text("Close calls", "入选不稳定的项目"),
            close,
            "half",
            table=tables.projects(result, doubtful.head(_LISTED)).only("name", "cost", "robustness"),
        ),
    ]
    return Section(
        "alternatives", Text("Alternatives", "方案对比"), [_more_money(plan, result), _down_the_ranking(plan)], blocks
    )


def _meaning(result: Result) -> Text | None:
    if result.portfolio and result.portfolio.basis == "benefit":
        return None
    return Text(
        "Priority-weighted spend is each funded project's cost times its priority. It compares plans, "
        "and is not money earned.",
        "优先级加权投资是各安排项目的投资与优先级的乘积之和，仅用于比较方案，不代表投资回报。",
    )


def _down_the_ranking(plan: Portfolio) -> Text | None:
    if not (plan.has_plan and plan.baseline and plan.value > 0):
        return None
    if count := len(plan.baseline.broken):
        return Text(
            f"Going down the ranking would break {outcome.counted(count, 'rule')}, so that list could not be built.",
            f"按排名依次安排会违反 {count:,} 条要求，无法照此实施。",
        )
    if (loss := 1 - plan.baseline.value / plan.value) < 0.0005:
        return Text("Going down the ranking would do as well.", "按排名依次安排的效果与本方案相当。")
    return Text(f"Going down the ranking would be worth {loss:.1%} less.", f"按排名依次安排的方案价值低 {loss:.1%}。")


def _more_money(plan: Portfolio, result: Result) -> Text | None:
    """What the next budget up the frontier would buy."""
    larger = plan.frontier.filter(pl.col("scale") > 1, pl.col("value") > plan.value)
    if larger.is_empty() or not plan.has_plan or plan.value <= 0:
        return None
    step = larger.sort((pl.col("scale") - 1.1).abs()).row(0, named=True)
    extra, label = result.register.cost_unit.format(step["budget"] - plan.budget), value_label(result)
    rise, gain = step["scale"] - 1, step["value"] / plan.value - 1
    return Text(
        f"A budget {rise:.0%} larger ({extra} more) would raise the {label.en.lower()} by {gain:.1%}.",
        f"预算增加 {rise:.0%}（{extra.zh}），{label.zh}可提高 {gain:.1%}。",
    )
