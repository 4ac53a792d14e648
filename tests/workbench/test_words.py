"""Users' text stays text, and every page has both languages."""

import re

import polars as pl

MARKUP = """</title></script><img src=x id="planted">{{ 7*7 }}'"""


def every_page(planner):
    planner.do("/scenarios/save", name="1")
    pages = [planner.page(path) for path in ("/register", "/projects", "/review", "/plan", "/scenarios", "/decisions")]
    return [*pages, planner.page("/project", key=1), planner.page("/scenarios/comparison", first=1, second=0)]


def test_markup_in_any_cell_header_or_field_is_shown_as_typed(planner, small):
    texts = {name: pl.col(name) + MARKUP for name in ("id", "name", "region")}
    planner.plan(small.with_columns(**texts, description=pl.lit(MARKUP)).rename({"crews": MARKUP}), "30")
    planner.do("/review/add", source=f"1{MARKUP}", kind="coexists", target=f"3{MARKUP}")
    planner.do("/plan/pin", project=f"4{MARKUP}", verdict="out")
    planner.page("/plan")
    pages = every_page(planner)
    planner.do("/scenarios/save", name=MARKUP)
    for page in (*pages, planner.page("/projects", q=MARKUP), planner.page("/scenarios")):
        assert not page.xpath("//*[@id='planted'] | //script[not(@src)]")
    assert f"Depot roof{MARKUP}" in planner.names(q=MARKUP)
    assert "<img" not in planner.get("/chart", name="region").text


def test_chinese_pages_hold_no_english(planner):
    names = ["青禾110千伏输变电工程", "青禾变电站35千伏送出工程", "白沙线路改造工程"]
    planner.plan(pl.DataFrame({"编号": ["1", "2", "3"], "项目名称": names, "总投资（万元）": [30, 20, 10]}), "55")
    planner.do("/plan/pin", project="3", verdict="out")
    planner.do("/language", language="zh")
    planner.page("/plan")
    allowed = {
        "Gridfolio",
        "English",
        "Excel",
        "Word",
        "PDF",
        "TOML",
        "csv",
        "quick",
        "toml",
        "MWh",
        "MVA",
        "WGS",
        "GCJ",
    }
    for page in every_page(planner):
        shown = " ".join(page.xpath("//body//text() | //@placeholder | //@aria-label | //@title | //@data-confirm"))
        assert set(re.findall("[A-Za-z]{3,}", shown)) <= allowed


def test_the_browsers_language_is_the_default_until_one_is_chosen(planner):
    planner.client.headers["accept-language"] = "zh-CN,zh;q=0.9"
    assert "试用示例" in planner.text("/")
    planner.do("/language", language="en")
    assert not re.search("[一-鿿]", planner.text("/").split("Your files")[0])
