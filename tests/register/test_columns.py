"""Which column is read for each field, and the values that come of it."""

from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridfolio.errors import InputError
from gridfolio.register.schema import FIELDS
from gridfolio.register.tables.headers import fits

ORDINARY = {
    "id": "Project #|Project No.|ProjectID|PROJECT_ID|Ref|Scheme ID|Project Reference Number|Upgrade ID|项目编码",
    "name": "Project Title|Name of project|projectName|Scheme|Project Name *|工程名称|项 目 名 称|储备项目名称",
    "cost": "Est. Cost|Estimated Cost ($M)|Total Project Cost (2025$)|Current Cost Estimate|Budget|Cost $000|"
    "Planning Level Cost Estimate|Estimated Capital Cost, £m|CAPEX [MEUR]|cost_usd|EstimatedCost|Cost 2025 $M|"
    "Total Estimated Cost in millions|Project Cost Estimate¹|Estimated Project Costs|"
    "总投资（万元）|动态投资/万元|项目总投资|估算总投资\n（万元）|投资估算(含税)|可研估算（万元）|计划总投资万元",
    "in_service": "In-Service Date|Projected In Service Date|Expected ISD|Planned Commissioning Year|Need Date|"
    "Target completion date|Proposed In-Service|Estimated Date of Completion|计划投产时间|预计投运年份|拟投产年度",
    "voltage_kv": "Voltage (kV)|kV|Voltage Level|Nominal Voltage kV|电压等级/kV|电压等级（千伏）",
    "status": "Project Status|Current Status|Planning Status|项目状态|建设状态",
    "owner": "Transmission Owner|TO|Utility|Project Sponsor|建设单位|项目单位|所属单位",
    "length_km": "Line Length (miles)|Length km|Route Length|线路长度(km)",
    "description": "Project Description|Scope of Work|Description of project|主要建设内容|项目概况",
}


@pytest.mark.parametrize(("field", "header"), [(f, h) for f, headers in ORDINARY.items() for h in headers.split("|")])
def test_ordinary_headers(field, header):
    assert field in fits(header)


@pytest.mark.parametrize(
    "header",
    [
        "Unit Cost",
        "Annual O&M Cost",
        "Cost Allocation",
        "Cost estimate class",
        "Cost per km",
        "Cost ($/kW)",
        "单位造价",
        "线路投资",
        "造价(万元/km)",
    ],
)
def test_headers_that_are_not_the_cost(header):
    assert "cost" not in fits(header)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_label_and_field_name_maps_to_its_field(read, language):
    for headers in ([field.header()[language] for field in FIELDS.values()], list(FIELDS)):
        table = pl.DataFrame(
            {header: ["Elm" if name == "name" else None] for name, header in zip(FIELDS, headers, strict=True)}
        )
        assert read(table).sources[0].columns == dict(zip(FIELDS, headers, strict=True))


@settings(max_examples=15)
@given(st.lists(st.tuples(st.floats(0.01, 1e11), st.floats(-1e6, 1e6)), min_size=1, max_size=30))
def test_plain_numbers_read_exactly(read, tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "plain.csv"
    lines = [f"{n},项目{n},{cost!r},{cost:.3f},{other!r}" for n, (cost, other) in enumerate(rows)]
    path.write_text("\n".join(["id,name,cost,benefit,r1", *lines]), encoding="utf-8")
    expected = [(str(n), cost, float(f"{cost:.3f}"), other) for n, (cost, other) in enumerate(rows)]
    assert read(path).projects.select("id", "cost", "benefit", "extra:r1").rows() == expected


def test_a_type_and_a_subtype_make_the_driver(saved, read):
    rows = [
        ["Name", "Planning Region", "State", "Project Type", "Other Type"],
        ["Elm", "West", "IA", "Other", "Reliability"],
    ]
    register = read(saved([*rows, ["Oak", "West", "MN", "BRP", None]]))
    assert register.projects.select("driver", "category", "region").rows() == [
        ("Other / Reliability", None, "IA"),
        ("BRP", None, "MN"),
    ]


def test_without_names_the_description_or_the_terminals_name_a_project(saved, read):
    assert read(saved([["ID", "Description"], ["b1", "Rebuild Elm"]])).projects["name"].to_list() == ["Rebuild Elm"]
    rows = [["From Terminal", "To Terminal"], ["Elm", "Oak"], ["Ash", None]]
    assert read(saved(rows)).projects["name"].to_list() == ["Elm - Oak", "Ash"]


def test_two_equal_cost_columns_are_refused_until_one_is_chosen(saved, read, refusal):
    path = saved([["Name", "Cost (low)", "Cost (high)"], ["Elm", 4, 6]])
    (problem,) = refusal(path)
    assert '--column "cost=Cost (high)"' in problem.message.en
    assert read(path, columns={"cost": "cost high"}).projects["cost"].to_list() == [6]


@pytest.mark.parametrize(
    ("headers", "chosen"),
    [
        (["Original Cost Estimate", "Current Cost Estimate"], 6),
        (["动态投资", "静态投资"], 4),
        (["送审投资", "审定投资"], 6),
        (["2027年计划投资", "总投资"], 6),
        (["cost", "Estimated cost"], 4),
        (["Cost Estimate", "Board Cost"], 4),
    ],
)
def test_a_choice_between_cost_columns_is_never_silent(text_file, read, headers, chosen):
    register = read(text_file([["name", *headers], ["Elm", 4, 6]]))
    assert register.projects["cost"].to_list() == [chosen]
    assert all(header in register.problems[0].message.en for header in headers)


@pytest.mark.parametrize("header", ["Outage cost", "Total Cots", "Estimatd Cost"])
def test_a_near_miss_is_suggested_but_not_read(text_file, read, header):
    register = read(text_file([["name", header], ["Elm", 4]]))
    assert register.projects["cost"].to_list() == [None]
    assert f'--column "cost={header}"' in register.problems[0].message.en


def test_columns_chosen_by_the_user_find_the_header_too(saved, read, refusal):
    path = saved([["Übersicht"], ["Vorhaben", "Kosten (Mio. €)"], ["Elm", 4]])
    assert "Vorhaben" in refusal(path)[0].message.en
    register = read(path, columns={"name": "vorhaben", "总投资": "Kosten"})
    assert (register.projects["cost"][0], register.cost_unit.label.en) == (4, "€M")
    assert "Kosten" in refusal(path, columns={"name": "Vorhaben", "cost": "Kasten"})[0].message.en
    assert "no field 'price'" in refusal(path, columns={"price": "Kosten"})[0].message.en


def test_costs_in_any_notation_come_out_in_the_columns_unit(saved, read):
    typed = ["1,234.5", "1.234,5", "１２３４", "1.2亿元", 0, "待定", "10-15", "$3M", None]
    register = read(saved([["项目名称", "总投资(万元)"], *[[f"工程{n}", cost] for n, cost in enumerate(typed)]]))
    assert register.projects["cost"].to_list() == [1234.5, 1234.5, 1234, 12000, 0, None, None, None, None]
    assert [(problem.row, problem.column) for problem in register.problems] == [
        (n, "总投资(万元)") for n in (7, 8, 9, 10)
    ]


@pytest.mark.parametrize(
    ("typed", "costs", "scale"),
    [
        (["$3.4M", "$850,000", "1,200,000"], [3.4e6, 850_000, 1.2e6], 1),
        (["1.2亿元", "800万元"], [12000, 800], 1e4),
        (["12000", "9000", "1.2亿元"], [12000, 9000, None], None),
        (["60.5", "0.25"], [60.5, 0.25], None),
    ],
)
def test_without_a_stated_unit_the_cells_may_reveal_it(text_file, read, typed, costs, scale):
    register = read(text_file([["name", "cost"], *[[f"工程{n}", cost] for n, cost in enumerate(typed)]]))
    assert (register.projects["cost"].to_list(), register.cost_unit.scale) == (costs, scale)


def test_the_unit_may_come_from_a_title_a_format_or_the_settings(xlsx, read):
    assert read(xlsx([[None, "单位：万元"], ["项目名称", "总投资"], ["青岭", 5]])).cost_unit.scale == 1e4
    assert read(xlsx([["Name", "Cost"], ["Elm", (5e6, '"$"#,##0')]])).cost_unit.label.en == "$"
    assert read(xlsx([["Name", "Cost ($M)"], ["Elm", (5e6, "0.0,,")]])).cost_unit.scale == 1
    assert read(xlsx([["Name", "Cost"], ["Elm", 5]]), cost_unit="$M").cost_unit.amount("1bn") == 1000


def test_other_money_is_converted_to_the_costs_unit(saved, read, refusal):
    register = read(saved([["项目名称", "总投资(万元)", "效益(亿元)", "设备购置费"], ["青岭", 5, 1.1, 3]]))
    assert register.projects.select("benefit", "equipment_cost").rows() == [(11000, 3)]
    assert refusal(saved([["Name", "Cost (€M)", "Benefit ($M)"], ["Elm", 5, 6]]))[0].column == "Benefit ($M)"


def test_the_decimal_mark_comes_from_the_column_then_the_file_then_the_settings(text_file, xlsx, read, refusal):
    def costs(path, **settings):
        return read(path, **settings).projects["cost"].to_list()

    assert costs(text_file("name;cost\nElm;1.234\nOak;12,5\n")) == [1234, 12.5]
    assert costs(text_file("name;cost;length\nElm;1.234;2,5\n")) == [1234]
    assert costs(text_file("name;cost;length\nElm;1.234;2.5\n")) == [1.234]
    assert costs(text_file('name,cost\nElm,"1,234"\nOak,1.234\n')) == [1234, 1.234]
    assert costs(xlsx([["name", "cost"], ["Elm", 1.234], ["Oak", "1.234,5"]])) == [1.234, 1234.5]
    assert costs(text_file('name,cost,kV\nElm,"1,200","138,69"\n')) == [1200]
    assert len(refusal(text_file('name,cost\nElm,"1,200"\nOak,"3,400"\nAsh,"5,600"\nFir,"12,50"\n'))) == 3
    doubtful = text_file("name;cost\nElm;1.234\nOak;12\n")
    assert [(problem.row, problem.column) for problem in refusal(doubtful)] == [(2, "cost")]
    assert costs(doubtful, decimal_mark=",") == [1234, 12]


def test_the_order_of_day_and_month_is_never_guessed(text_file, read):
    def dates(*typed, **settings):
        register = read(text_file([["name", "in_service"], *[["Elm", day] for day in typed]]), **settings)
        return register.projects["in_service"][0], len(register.problems)

    assert dates("01/02/2027", "25/02/2027") == (date(2027, 2, 1), 0)
    assert dates("01/02/2027", "02/25/2027") == (date(2027, 1, 2), 0)
    assert dates("03/02/2027") == (date(2027, 1, 1), 1)
    assert dates("03/02/2027", date_order="dmy") == (date(2027, 2, 3), 0)


@pytest.mark.parametrize(("in_1904", "serial"), [(False, 46553), (True, 45091)])
def test_dates_and_serials_under_either_epoch(xlsx, read, in_1904, serial):
    path = xlsx([["name", "in_service"], ["Elm", date(2027, 6, 15)], ["Oak", serial]], date_1904=in_1904)
    assert read(path).projects["in_service"].to_list() == [date(2027, 6, 15)] * 2


def test_percentages(xlsx, read):
    def complete(*cells):
        return (
            read(xlsx([["name", "% complete"], *[["Elm", cell] for cell in cells]]))
            .projects["percent_complete"]
            .to_list()
        )

    assert complete(40, "25%", 1) == [40, 25, 1]
    assert complete(0.4, 1) == [40, 100]
    assert complete((1, "0%"), (0, "0%")) == [100, 0]


def test_statuses_by_word_legend_and_setting(saved, read):
    rows = [
        ["Name", "Status (1: Planned, 2: Under construction)"],
        ["a", 2],
        ["b", "Gate 5"],
        ["c", None],
        ["d", "已投产"],
    ]
    register = read(saved(rows))
    assert register.projects["status"].to_list() == ["committed", "candidate", "candidate", "built"]
    assert [problem.row for problem in register.problems] == [3]
    assert read(saved(rows), statuses={"gate 5": "built"}).projects["status"][1] == "built"


def test_impossible_values_are_blank_and_reported(saved, read):
    register = read(
        saved([["name", "latitude", "longitude", "mandatory", "voltage_kv"], ["Elm 69 kV", 116.4, 39.9, "maybe", 0]])
    )
    assert register.projects.select("latitude", "longitude", "mandatory", "voltage_kv").rows() == [
        (None, None, None, 69)
    ]
    assert sorted(problem.column for problem in register.problems) == ["latitude", "mandatory"]


def test_all_errors_are_listed_together_with_their_cells(xlsx, refusal):
    problems = refusal(xlsx({"Plan": [["id", "name", "cost"], ["a", "Elm", -4], ["a", "Oak", 5], ["b", "Ash", "(7)"]]}))
    assert [(p.sheet, p.row, p.column) for p in problems] == [
        ("Plan", 2, "cost"),
        ("Plan", 3, "id"),
        ("Plan", 4, "cost"),
    ]


def test_unknown_columns_are_carried_and_found_by_the_users_header(saved, read):
    rows = [
        ["Name", "Crew days (d)", "Account", "Length (miles)"],
        ["Elm", "1,200", "007", 10],
        ["Oak", "n/a", "012", "varies"],
    ]
    register = read(saved(rows))
    assert register.numbers("crew days").to_list() == [1200, None]
    assert register.column("ACCOUNT").to_list() == ["007", "012"]
    assert (register.numbers("Length (miles)")[0], register.numbers("length_km")[0]) == (10, 16.09344)
    with pytest.raises(InputError, match="Crew days"):
        register.column("crew dais")
    with pytest.raises(InputError, match="numbers"):
        register.numbers("Account")


def test_names_stay_text(saved, read):
    names = ["=SUM(A1:A9)", "<script>alert(1)</script>", "+1 bay", "None", "007"]
    assert read(saved([["name", "cost"], *[[name, 1] for name in names]])).projects["name"].to_list() == names


def test_a_label_has_one_spelling(text_file, read):
    typed = ["Lines", "LINES", "Lines", "Ｌines.", "Re\u0301seau", "Réseau", None]
    register = read(text_file([["name", "category"], *[["Elm", label] for label in typed]]))
    assert register.projects["category"].to_list() == ["Lines"] * 4 + ["Réseau"] * 2 + [None]


@pytest.mark.parametrize(
    ("field", "header"),
    [
        ("id", "Utility Project Number"),
        ("name", "Name of the Transmission Scheme"),
        ("cost", "Estimated Regional Costs"),
        ("cost", "Total Capex (£m) 2023/24 prices"),
        ("cost", "可研批复金额（万元）"),
        ("status", "Delivery Status"),
        ("owner", "Primary Equipment Owner"),
        ("from_station", "From Bus Name"),
        ("in_service", "Owner Indicated In-Service Date"),
        ("in_service", "建设起止年限"),
        ("spent_to_date", "截至2026年底累计完成投资"),
    ],
)
def test_headers_that_only_a_pattern_foresees(field, header):
    assert list(fits(header)) == [field]


def test_the_status_of_a_study_is_not_the_projects(text_file, read):
    register = read(text_file([["name", "Feasibility Study Status", "Progress"], ["Elm", "Complete", "going well"]]))
    assert register.projects["status"].to_list() == ["candidate"]
    assert [problem.column for problem in register.problems] == ["Feasibility Study Status"]


def test_values_that_sound_like_headers_are_not_the_header(text_file, read):
    rows = [["name", "a", "b", "c"], ["Elm", "Substation", "In service", "138 kV"]]
    assert read(text_file(rows)).projects["name"].to_list() == ["Elm"]


def test_a_prefecture_column_settles_the_county(text_file, read):
    register = read(
        text_file([["工程名称", "所在地市", "所在区县"], ["青岭工程", "长春", "朝阳区"], ["白沙湾工程", "四平", None]])
    )
    assert register.projects["place"].to_list() == ["吉林省 / 长春市 / 朝阳区", "吉林省 / 四平市"]
