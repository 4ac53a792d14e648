"""From an upload to a plan, through the pages."""

import io
import json
import threading
from uuid import uuid4

import openpyxl
import polars as pl
import pytest
import xlsxwriter

from gridfolio import clusters

BILLING, TABLETS, ROOF, WALL = "Billing system", "Crew tablets", "Depot roof", "Flood wall"


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, table in sheets.items():
            table.write_excel(book, name)
    return content.getvalue()


def test_the_demo_is_one_click_and_leaves_nothing_on_a_real_register(planner, small):
    assert "Try the demo" in planner.text("/")
    planner.do("/register/demo")
    assert "Projects funded" in planner.text("/")
    assert len(planner.names()) == 50
    planner.upload("register", "own.csv", small.write_csv().encode())
    setup = planner.desk.workspace.setup()
    assert (list(setup.files), setup.changes) == (["register"], {})


def test_a_sheet_and_a_column_are_chosen_on_the_page_and_kept_for_the_next_quarter(planner, small):
    odd = small.rename({"Cost ($M)": "Outlay X"})
    planner.upload("register", "q1.xlsx", workbook(East=odd, West=odd.head(2)))
    asked = planner.text("/register")
    assert "Several sheets" in asked
    assert "--sheet" not in asked
    planner.do("/register/reading", sheet="East")
    assert "Outlay X" in planner.page("/register").get_element_by_id("column-cost").value_options
    planner.do("/register/reading", field="cost", header="Outlay X")
    planner.do("/register/reading", cost_unit="$M")
    assert "Total cost$100 M" in planner.text("/register")
    planner.upload("register", "q2.xlsx", workbook(West=odd, East=odd.head(3)))
    assert "Total cost$60.0 M" in planner.text("/register")
    planner.upload("register", "other.xlsx", workbook(All=small.head(2)))
    assert "Total cost$30.0 M" in planner.text("/register")


def test_a_file_that_cannot_be_read_is_explained_under_its_own_name(planner):
    planner.upload("register", "我的 表.xlsx", b"PK\x03\x04 cut short")
    page = planner.text("/register")
    assert "Error我的 表.xlsx" in page
    assert "Start with your register" in planner.text("/plan")


def test_a_file_that_cannot_be_opened_does_not_replace_the_register(planned):
    planned.put(batch := uuid4(), "cut.xlsx", b"PK\x03\x04 cut short")
    assert "cut.xlsx" in planned.refusal("/register/files", role="register", batch=str(batch))
    assert planned.funded() == {BILLING, TABLETS}


def test_a_new_budget_shows_what_came_and_left_and_redoes_no_earlier_stage(planned):
    assert planned.funded() == {BILLING, TABLETS}
    planned.do("/plan/budget", budget="$40M")
    changed = planned.text("/plan", "changed")
    assert f"In 1$30.0 M {ROOF}" in changed
    assert f"Out 1$20.0 M {TABLETS}" in changed
    assert set(planned.desk.plan.result.seconds) == {"portfolio"}


def test_a_pin_redoes_no_earlier_stage_and_can_be_undone(planned):
    answer = planned.do("/plan/pin", project=ROOF, verdict="in")
    assert planned.funded() == {ROOF}
    assert set(planned.desk.plan.result.seconds) == {"portfolio"}
    planned.do("/decisions/undo", action=answer["undo"])
    assert planned.funded() == {BILLING, TABLETS}


def test_a_step_of_the_budget_scales_what_was_typed(planned):
    planned.do("/plan/budget", budget="$0.05bn", scale="1.2")
    assert planned.page("/plan").get_element_by_id("budget").value == "60"
    assert planned.funded() == {BILLING, TABLETS, ROOF}


@pytest.mark.parametrize(
    ("fields", "funded"),
    [
        ({"limit_column": "crews", "limit_year": "", "limit_most": "2"}, {BILLING, ROOF}),
        (
            {"rule_column": "region", "rule_value": "North", "rule_year": "", "rule_floor": "", "rule_cap": "25%"},
            {BILLING, ROOF},
        ),
        ({"period": "yearly", "year": ["2030", "2031", "2032"], "amount": ["10", "20", ""]}, {BILLING, TABLETS}),
    ],
)
def test_limits_and_years_bind_and_the_form_sends_them_back_unchanged(planned, fields, funded):
    planned.do("/plan/budget", budget="60", **fields)
    assert planned.funded() == funded
    before, form = planned.desk.workspace.setup(), planned.page("/plan").get_element_by_id("budgeting")
    for template in form.findall(".//template"):
        template.drop_tree()
    again = {}
    for name, value in form.form_values():
        again.setdefault(name, []).append(value)
    planned.do("/plan/budget", **again)
    assert planned.desk.workspace.setup() == before


def test_a_bad_amount_or_year_is_refused_and_the_plan_stays(planned):
    assert "not an amount" in planned.refusal("/plan/budget", budget="lots")
    assert "Type a budget" in planned.refusal("/plan/budget", budget=" ")
    assert "each year once" in planned.refusal("/plan/budget", period="yearly", year=["2030"] * 2, amount=["1", "2"])
    assert "number from 0" in planned.refusal("/plan/weights", indicator="need", weight="-1")
    assert planned.funded() == {BILLING, TABLETS}


def test_pins_that_cannot_fit_are_named(planned):
    planned.do("/plan/pin", project=WALL, verdict="in")
    outcome = planned.text("/plan", "outcome")
    assert "No plan meets all your demands" in outcome
    assert WALL in outcome
    assert "no funded plan" in planned.refusal("/scenarios/save", name="Impossible")


def test_weights_reorder_the_ranking_until_they_are_reset(planned):
    before = planned.names()
    planned.do("/plan/weights", indicator="crews", weight="900")
    assert planned.names()[0] == TABLETS != before[0]
    assert set(planned.desk.plan.result.seconds) == {"scoring", "portfolio"}
    planned.do("/plan/weights", reset="all")
    assert planned.names() == before


def test_there_is_a_way_out_when_a_weight_names_a_column_that_is_gone(planned, small):
    planned.do("/plan/weights", indicator="crews", weight="50")
    assert "No plan could be made" in planned.plan(small.drop("crews")).text_content()
    planned.do("/plan/reset")
    assert "4 projects are linked" in planned.text("/plan")


def test_a_bare_budget_is_not_carried_into_another_unit(planned, small):
    page = planned.plan(small.rename({"Cost ($M)": "Cost ($bn)"}))
    assert page.get_element_by_id("budget").value == ""


def test_a_run_shows_its_step_and_can_be_stopped_and_run_again(planner, small, monkeypatch):
    reached, release, find = threading.Event(), threading.Event(), clusters.find_clusters
    monkeypatch.setattr(clusters, "find_clusters", lambda *given: (reached.set(), release.wait(), find(*given))[-1])
    planner.upload("register", "r.csv", small.write_csv().encode())
    planner.page("/register")
    planner.do("/register/start")
    assert reached.wait(60)
    assert "Finding within-category clusters" in planner.get("/status").json()["bar"]
    planner.do("/cancel")
    assert "The run was stopped" in planner.text("/plan")
    release.set()
    planner.do("/update")
    assert "4 projects are linked" in planner.text("/plan")


def test_a_plan_that_lacks_the_latest_change_is_never_downloaded(planned):
    rule = {"rule_column": "region", "rule_value": "Nowhere", "rule_year": "", "rule_floor": "", "rule_cap": "soon"}
    planned.do("/plan/budget", budget="40", **rule)
    assert "could not be planned" in planned.text("/plan", "failure")
    assert "latest changes" in " ".join(planned.get("/download", file="plan.xlsx").json()["problems"])


def test_the_table_is_searched_sorted_and_paged(planner):
    names = [f"Feeder {number} (a+b)" if number % 2 else f"Relay {number}" for number in range(120)]
    planner.plan(pl.DataFrame({"id": names, "name": names, "cost": range(1, 121)}))
    by_cost = [planner.names(sort="cost", descending=True, page=page) for page in (1, 2, 3, 99)]
    assert by_cost[0] + by_cost[1] + by_cost[2] == names[::-1]
    assert by_cost[3] == by_cost[2]
    assert sorted(planner.names(q="(A+B) ｆｅｅｄｅｒ 11")) == sorted(n for n in names[1::2] if "11" in n)
    assert planner.names(q=".*") == []


def test_points_picked_in_one_chart_filter_the_table_and_stand_out_in_both(planner, made_up):
    planner.plan(made_up)
    placed = planner.desk.plan.projects.drop_nulls(["latitude", "cluster"]).head(3)
    go = planner.do("/projects/pick", ids=json.dumps(placed["id"].to_list()))["go"]
    picked = go.split("picked=")[1].split("&")[0]
    assert sorted(planner.names(picked=picked)) == sorted(placed["name"])
    for name in ("map", "network"):
        traces = planner.get("/chart", name=name, picked=picked).json()["data"]
        marked = {trace["customdata"][at] for trace in traces for at in trace.get("selectedpoints", ())}
        assert marked == set(placed["id"])


def test_a_projects_page_adds_up_to_its_score_and_says_what_funding_it_would_take(planned):
    page = planned.page("/project", key=planned.key(ROOF))
    adds = [float(text) for text in page.xpath("//table[@class='scores']//tr/td[last()]/text()")]
    assert sum(adds) == pytest.approx(planned.desk.plan.projects.filter(name=ROOF)["score"].item(), abs=0.002)
    assert "Not funded" in page.get_element_by_id("decision").text_content()
    explanation = planned.do("/project/explanation", key=planned.key(ROOF))["html"]
    assert BILLING in explanation
    assert TABLETS in explanation
    assert "$40.0 M" in explanation


def test_studies_fill_a_blank_cost(planner):
    docx = pytest.importorskip("docx")
    name, study, content = "青禾110千伏输变电工程", docx.Document(), io.BytesIO()
    for paragraph in (f"{name}可行性研究报告", "本工程静态投资5200万元，动态投资5300万元。"):
        study.add_paragraph(paragraph)
    study.save(content)
    planner.upload("register", "r.csv", f"项目名称,总投资（万元）\n{name},\n白沙35千伏线路改造工程,100\n".encode())
    planner.upload("studies", "可研.docx", content.getvalue())
    planner.do("/register/extract")
    assert "Values filled in" in planner.text("/register")
    assert sorted(planner.desk.reading.inputs.register.projects["cost"]) == [100, 5300]
    assert openpyxl.load_workbook(io.BytesIO(planner.get("/register/filled").content)).sheetnames
    planner.do("/register/files", role="filled")
    assert "1 with no cost" in planner.text("/register")


def test_the_real_miso_register_plans_once_its_sheet_is_chosen(planner, real_data):
    planner.upload("register", "mtep23.xlsx", (real_data / "registers" / "miso-mtep23.xlsx").read_bytes())
    planner.do("/register/reading", sheet="MTEP23 Appendix A")
    assert "Projects572" in planner.text("/register")
    planner.do("/register/start")
    assert "572 projects are linked" in planner.text("/plan")
