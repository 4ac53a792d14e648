"""The workbook's sheets: what each is called and what it holds. Their names also tell our workbook from another."""

from gridfolio.register import review
from gridfolio.text import Text

FILE = "plan.xlsx"
FORMAT = 1
SIGNATURE = "Gridfolio"
"""What the line under the summary's title starts with."""

SUMMARY = Text("Summary", "概要")
SHEETS = {
    "conflict": (
        Text("Conflict", "冲突"),
        Text("The demands that cannot all be met.", "无法同时满足的各项要求。"),
    ),
    "submission": (
        Text("Submission", "投资计划表"),
        Text(
            "The funded projects by owner, voltage and new or continuing.", "按单位、电压等级和建设性质汇总的安排项目。"
        ),
    ),
    "projects": (
        Text("Projects", "项目"),
        Text("Every project: what became of it, then the register's columns.", "全部项目的结果及项目库中的各列。"),
    ),
    "budgets": (
        Text("Years", "年度投资"),
        Text("Each year's spending against its budget.", "各年度的安排投资与预算。"),
    ),
    "drivers": (
        Text("Drivers", "分类安排"),
        Text("How much of what each driver asks for is funded.", "各类项目申请的投资及安排比例。"),
    ),
    "limits": (
        Text("Limits", "约束"),
        Text("Each limit, floor and cap beside what the plan uses.", "各项上下限及本方案的用量。"),
    ),
    "frontier": (
        Text("Other budgets", "预算分析"),
        Text("The best plan at smaller and larger budgets.", "预算增减时的最优方案。"),
    ),
    "clusters": (
        Text("Clusters", "项目群"),
        Text("Projects that belong together, with their hubs and bridges.", "各项目群及其核心项目、桥接项目。"),
    ),
    "layout": (
        Text("Layout", "按群排序"),
        Text(
            "Clusters by score, their projects, then standalone ones. Indicators run from 0 (worst) to 1 (best).",
            "先按项目群得分、再按群内项目排序，独立项目在后。各指标取值从 0（最差）到 1（最好）。",
        ),
    ),
    "review": (
        review.SHEET,
        Text(
            "Links, most money at stake first. Confirm or reject them in the first column, save, and run again.",
            "项目关联，按涉及投资从大到小排列。请在第一列选择确认或否决，保存后重新运行即可生效。",
        ),
    ),
    "weights": (
        Text("Weights", "指标权重"),
        Text("Each indicator's weight and where it comes from.", "各指标的权重及其来源。"),
    ),
    "need": (
        Text("Need policy", "必要性取值"),
        Text(
            "What each driver scores. This is policy: change it in the settings.",
            "各类建设原因的得分，可在设置中修改。",
        ),
    ),
    "problems": (
        Text("Input problems", "输入问题"),
        Text("What was wrong with the input, and the rows that were skipped.", "输入数据的问题及跳过的行。"),
    ),
}
"""Each sheet's name and meaning, in their order after the summary."""
