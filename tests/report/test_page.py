import html
import json
import re
import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from plotly.graph_objects import Figure
from scipy.spatial.distance import pdist

from gridfolio.report import figures, save
from gridfolio.report.figures.arrangement import arrange
from gridfolio.report.page import page_html, ranking

HOSTILE = [
    "</script><script>document.title='run'</script>",
    '<img src="mine.png" onerror="document.title=1">',
    '<a href="mine.html">link</a> <b>%{x}</b> &amp;',
    "=1+1 {{ 7 * 7 }} \x00\x1b <!--",
    "very long " * 5000,
]


def charts(page):
    return [json.loads(text) for text in re.findall(r'<script type="application/json">(.*?)</script>', page)]


def words(page):
    return html.unescape(re.sub(r"<[^>]+>", " ", re.sub(r"<(script|style).*?</\1>", "", page, flags=re.S)))


def in_english(result):
    return replace(result, settings=result.settings.changed({"language": "en"}))


def test_a_full_report_has_every_section_and_figures_that_plotly_accepts(made_up):
    page = page_html(in_english(made_up))
    anchors = "decision spending alternatives links clusters scoring network layout inputs"
    assert re.findall(r'<section id="(\w+)"', page) == anchors.split()
    titles = set(re.findall(r'class="chart" role="img" aria-label="([^"]+)"', page))
    assert titles >= {
        *("Spending by year", "Funding by driver", "Funding by category", "Schedule", "Value against budget"),
        *("Robustness", "Map", "Strategy", "Geography", "Semantics", "Across categories", "The indicators"),
        *("Project weights", "How well history is predicted", "The search for the fusion weight"),
    }
    for chart in charts(page):
        Figure(chart["data"], chart["layout"])
    forest = made_up.evaluation.of_projects.forest
    assert re.search(rf"commoner outcome\s+{forest.majority_rate:.0%}", words(page))


def test_a_chinese_report_has_no_english_prose(made_up):
    text = re.sub(r"\S*[._]\S*", "", words(page_html(made_up)))
    assert set(re.findall(r"\b[A-Za-z][a-z]{3,}", text)) <= {"Gridfolio", "false"}


def test_the_layout_lists_clusters_by_score_then_standalone_projects(made_up):
    (block,) = ranking.layout(made_up).blocks
    order = made_up.projects.sort("cluster", -pl.col("score"), "tier", "id", nulls_last=True)
    assert [(one.name, one.funded) for group in block.groups for one in group.members] == order[
        "name", "selected"
    ].rows()


def test_figures_add_up_to_the_plan(small):
    years = figures.spending_by_year(small, "en")["data"]
    assert {trace["name"]: dict(zip(trace["x"], trace["y"], strict=True)) for trace in years[:2]} == {
        "Continuing": {2027: 15},
        "New": {2027: 65, 2028: 65},
    }
    owners = figures.spending_by(small, "en", "owner")
    assert owners["layout"]["yaxis"]["ticktext"] == ["North Grid", "South Grid", "Not stated"]
    assert [trace["x"] for trace in owners["data"]] == [[95, 40, 10], [0, 25, 0]]
    bars = [trace for trace in figures.gantt(small, "en")["data"] if trace["type"] == "bar"]
    spans = {
        key: (round(start), round(start + length))
        for bar in bars
        for key, start, length in zip(bar["customdata"], bar["base"], bar["x"], strict=True)
    }
    assert spans == {"A": (2027, 2028), "B": (2028, 2028), "C": (2027, 2027), "D": (2027, 2027), "F": (2028, 2028)}


@pytest.mark.parametrize("draw", [figures.network, figures.project_map])
def test_points_carry_their_ids_and_can_be_limited(made_up, draw):
    def ids(**options):
        return sorted(key for trace in draw(made_up, "zh", **options)["data"] for key in trace.get("customdata", ()))

    every = made_up.register.projects["id"].to_list()
    assert ids() == every
    assert ids(ids=every[:7]) == every[:7]
    assert 0 < len(ids(most=50)) <= 50


def test_no_two_projects_are_drawn_on_top_of_each_other(made_up):
    for clustering in made_up.clusterings.values():
        assert pdist(arrange(clustering, 1000).select("x", "y").to_numpy()).min() > 1


SPARSE = {
    "one project": ({"name": ["Alder"], "cost": [5.0]}, 10, "1 of 1 project funded"),
    "no budget": ({"name": ["Alder line", "Alder bay"], "cost": [5, 6]}, None, "No budget was given"),
    "no costs": ({"name": ["Alder line", "Alder bay"]}, None, "Ranked 2 projects."),
    "no edges": ({"name": ["Alder", "Birch", "Cedar"], "cost": [1, 2, 3]}, 3, "each stands alone"),
    "nothing fits": ({"name": ["Alder", "Birch"], "cost": [4, 5]}, {2027: 1}, "0 of 2 projects funded in 2027"),
    "no money": ({"name": ["Alder", "Birch"], "cost": [0, 5]}, {2027: 0}, "of 2 projects funded"),
    "all built": ({"name": ["Alder", "Birch"], "cost": [4, 5], "status": ["built"] * 2}, 5, "0 of 0 projects funded"),
    "infeasible": ({"name": ["Alder"], "cost": [9], "mandatory": [True]}, 2, "'Alder' is mandatory"),
}


@pytest.mark.parametrize(("columns", "budget", "says"), SPARSE.values(), ids=SPARSE)
def test_a_sparse_result_gives_a_sensible_page_with_no_empty_chart(plan_of, tmp_path, columns, budget, says):
    save(plan_of(pl.DataFrame(columns), budget, frontier=None, robustness_runs=2), tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert says in words(page) and "Ranked layout" in words(page)
    assert not re.search(r"\b(None|nan|null)\b", words(page))
    for chart in charts(page):
        assert any(np.any([value for value in trace["x"] + trace["y"] if value]) for trace in chart["data"])


def test_in_a_browser_users_text_stays_text_and_nothing_is_requested(plan_of, tmp_path):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    register = pl.DataFrame(dict.fromkeys(("name", "driver", "owner", "<i>extra</i>"), HOSTILE))
    register = register.with_columns(cost=1, latitude=pl.int_range(30, 35), longitude=104)
    report = save(plan_of(register, {2027: 9}), tmp_path)[-1]
    seen = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("request", lambda request: seen.append(request.url))
        page.on("console", lambda message: seen.append(message.text))
        page.on("pageerror", seen.append)
        page.goto(report.as_uri(), timeout=0)
        page.wait_for_selector("body[data-drawn]", timeout=120_000)
        assert page.title() == "Investment plan"
        assert page.locator("main img, main a, .chart:not(:has(svg))").count() == 0
        assert set(page.locator("#layout li").all_text_contents()) >= set(HOSTILE[:3])
        assert set(page.locator(".ytick").all_text_contents()) >= set(HOSTILE[:3])
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
        assert page.evaluate("window.ran") is None
    assert seen[0] == report.as_uri() and all("Content Security Policy" in line for line in seen[1:]) and len(seen) <= 2
