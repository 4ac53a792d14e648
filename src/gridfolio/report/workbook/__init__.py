"""``plan.xlsx``, the result for planners."""

from pathlib import Path

from gridfolio.register import review
from gridfolio.report import outcome, tables
from gridfolio.report.labels import money_decimals
from gridfolio.report.tables import Table
from gridfolio.report.workbook.marks import review_table, typed_reviews
from gridfolio.report.workbook.names import SHEETS
from gridfolio.report.workbook.sheets import Extras, Style, worksheet, xlsx
from gridfolio.report.workbook.summary import summary_sheet
from gridfolio.result import Result
from gridfolio.text import Text


def workbook_bytes(result: Result, earlier: Path | None = None) -> bytes:
    """The workbook, with every review that was typed into an ``earlier`` one. A sheet with no rows is left out."""
    language = result.language
    found, extras = _plan_sheets(result)
    found |= {
        "projects": tables.projects(result),
        "clusters": tables.clusters(result),
        "layout": tables.layout(result),
        "review": review_table(result, typed_reviews(earlier)),
        "weights": tables.weights(result),
        "need": tables.need_policy(result),
        "problems": tables.problems(result),
    }
    extras["review"] = Extras(choices={"mark": [mark[language] for mark in review.MARKS.values()], "comment": []})
    # Even with no rows, the review sheet lets the workbook be given as --links, and lets users add links of their own.
    found = {key: found[key] for key in SHEETS if key in found and (len(found[key].rows) or key == "review")}
    style = Style(language, result.register.cost_unit.label, money_decimals(result))
    sheets = [worksheet(SHEETS[key][0][language], one, style, extras.get(key, Extras())) for key, one in found.items()]
    return xlsx([summary_sheet(result, found, style), *sheets])


def _plan_sheets(result: Result) -> tuple[dict[str, Table], dict[str, Extras]]:
    if not (plan := result.portfolio):
        return {}, {}
    from gridfolio.report import plan_tables
    from gridfolio.report.workbook.submission import submission

    found = {
        "budgets": plan_tables.budgets(plan, result),
        "drivers": plan_tables.drivers(plan, result),
        "limits": plan_tables.limits(plan, result),
        "frontier": plan_tables.frontier(plan, result),
    }
    if plan.conflict:
        found["conflict"] = plan_tables.rules(plan.conflict.rules, result)
    if not plan.decisions["selected"].any():
        return found, {}
    found["submission"], sums = submission(plan, result)
    banner = [Text("Investment plan", "项目投资计划表")[result.language], outcome.decision(result)[result.language]]
    return found, {"submission": Extras(banner, sums)}
