"""Titles, headers, totals, sections and notes: each gives the projects of the clean sheet."""

import pytest

HEADER = ["序号", "项目名称", "所属地区", "总投资(万元)"]
ROWS = [
    [1, "青岭220千伏输变电工程", "河北", 12000],
    [2, "白沙湾110千伏线路工程", "河北", 3400.5],
    [3, "石门坳110千伏变电站扩建工程", "河南", 900],
]
CLEAN = [(name, region, cost) for _, name, region, cost in ROWS]


def projects(register):
    return register.projects.select("name", "region", "cost").rows()


def skipped(register):
    return [(row.row, row.reason.en) for row in register.sources[0].skipped]


def test_titles_totals_sections_repeats_and_notes_are_skipped_and_listed(saved, read):
    rows = [
        ["2027年电网项目储备表"],
        [None, None, None, "填报单位：某供电公司"],
        [],
        HEADER,
        [None, "合 计", None, 16300.5],
        ["一", "220千伏项目", None, 12000],
        ROWS[0],
        ["二、110千伏项目"],
        ROWS[1],
        HEADER,
        ROWS[2],
        [None, "110千伏小计", None, 4300.5],
        ["注：1.投资为动态投资。"],
        ["2.数据截至上月"],
        ["制表人：某某", None, "审核人：某某"],
    ]
    register = read(saved(rows))
    assert projects(register) == CLEAN
    assert register.projects["row"].to_list() == [7, 9, 11]
    assert register.sources[0].header_row == 4
    assert skipped(register) == [
        (5, "a total"),
        (6, "a section heading"),
        (8, "a section heading"),
        (10, "the header again"),
        (12, "a total"),
        *[(row, "a note") for row in (13, 14, 15)],
    ]
    assert register.problems == ()


def test_english_totals_sections_and_notes(saved, read):
    rows = [
        ["Name", "Owner", "Cost ($M)"],
        ["Northern region"],
        ["Total Energy wind connection", "Acme", 5],
        ["Elm - Oak 138 kV rebuild, 12 km in total", "Acme", 7],
        ["Total North", None, 12],
        ["B. Other projects"],
        ["Ash relay", None, None],
        ["Total rebuild of Fir", "Bolt", 3],
        ["Bolt Total", None, 3],
        ["Grand Total", None, 15],
        [],
        ["Costs are planning estimates"],
    ]
    register = read(saved(rows))
    assert register.projects["row"].to_list() == [3, 4, 7, 8]
    assert register.total_cost == 15


def test_a_list_of_names_alone_is_all_projects(saved, read):
    names = ["Northern zone", "Replace the relays at Elm Street.", "A. Smith tap"]
    assert read(saved([["name"], *[[name] for name in names]])).projects["name"].to_list() == names


@pytest.mark.parametrize("merges", [(), ("A2:A4", "B2:B4", "C2:D2", "C3:C4", "D3:D4", "E2:G2", "E3:E4", "F3:G3")])
def test_three_header_rows(xlsx, read, merges):
    rows = [
        ["储备项目表"],
        ["项目名称", "地区", "建设规模", None, "投资（万元）"],
        [None, None, "变电容量", "线路长度", "合计", "其中"],
        [None, None, None, None, None, "变电", "线路"],
        ["青岭220千伏输变电工程", "河北", "2×240", "2×2.3+40.7", 12000, 9000, 3000],
    ]
    register = read(xlsx(rows, merges))
    assert register.projects.select("cost", "capacity_mva", "length_km").rows() == [(12000, 480, 45.3)]
    assert register.cost_unit.label.zh == "万元"


def test_sub_headers_qualify_their_group(saved, read):
    rows = [["序号", "项目名称", "投资（万元）", None], [None, None, "静态", "动态"], [1, "青岭工程", 100, 103]]
    register = read(saved(rows))
    assert register.projects["cost"].to_list() == [103]
    assert "静态" in register.problems[0].message.zh


def test_a_row_of_units_and_a_row_of_column_numbers(saved, read):
    rows = [["Project", "Length", "Cost"], [None, "miles", "$M"], ["(1)", "(2)", "(3)"], ["Elm line", 10, 4]]
    register = read(saved(rows))
    assert register.projects.select("name", "length_km", "cost").rows() == [("Elm line", 16.09344, 4)]
    assert register.cost_unit.scale == 1e6


def test_a_group_above_the_header_gives_the_unit(xlsx, read):
    rows = [["Project", None, "Costs (€ million)"], ["ID", "Name", "CAPEX", "OPEX"], ["a", "Elm line", 4, 0.1]]
    assert read(xlsx(rows, ["A1:B1", "C1:D1"])).cost_unit.label.en == "€M"


def test_a_table_that_starts_far_from_the_corner(saved, read):
    register = read(saved([[]] * 70 + [[None, None, *row] for row in [HEADER, *ROWS]]))
    assert projects(register) == CLEAN
    assert register.sources[0].positions["name"] == 3


def test_a_merged_cell_applies_to_each_row(xlsx, read):
    rows = [HEADER, ROWS[0], [2, ROWS[1][1], None, ROWS[1][3]], ROWS[2]]
    assert projects(read(xlsx(rows, ["C2:C3"]))) == CLEAN


def test_a_project_merged_over_rows_is_counted_once(xlsx, read):
    rows = [["ID", "Name", "Scope", "Cost"], ["a", "Elm", "Line", 5], [None, None, "Bay", None], ["b", "Oak", "Bay", 2]]
    register = read(xlsx(rows, ["A2:A3", "B2:B3", "D2:D3"]))
    assert register.projects.select("id", "cost").rows() == [("a", 5), ("b", 2)]


def test_a_cost_merged_over_projects_is_counted_once_and_reported(xlsx, read):
    register = read(xlsx([["Name", "Cost"], ["Elm", 5], ["Oak", None]], ["B2:B3"]))
    assert register.projects["cost"].to_list() == [5, None]
    assert any(problem.row == 3 and "merged" in problem.message.en for problem in register.problems)


def test_nested_numbering_gives_parents_and_counts_each_cost_once(saved, read):
    rows = [
        ["序号", "项目名称", "总投资(万元)"],
        ["一", "青岭220千伏输变电工程", 100],
        ["1", "变电工程", 70],
        ["1)", "青岭220千伏变电站新建工程", 60],
        ["2)", "石门坳220千伏间隔扩建工程", 10],
        ["2", "线路工程", 30],
        ["1)", "青岭-石门坳220千伏线路工程", 30],
        ["二", "白沙湾110千伏线路工程", 8],
    ]
    register = read(saved(rows))
    parent = "青岭220千伏输变电工程"
    assert register.projects.select("cost", "parent").rows() == [
        (100, None),
        (60, parent),
        (10, parent),
        (30, parent),
        (8, None),
    ]
    assert register.total_cost == 108


def test_areas_that_head_numbered_projects_are_sections_not_parents(saved, read):
    rows = [["No.", "Name", "Cost"], ["1", "Lakeside", 9], ["1.1", "Elm line", 4], ["1.2", "Oak line", 5]]
    assert read(saved(rows)).projects.select("name", "parent").rows() == [("Elm line", None), ("Oak line", None)]
    rows = [HEADER, [None, "石家庄市", None, 15400.5], *ROWS]
    assert projects(read(saved(rows))) == CLEAN


def test_names_on_rows_of_their_own_are_parents(saved, read):
    rows = [
        ["Project name", "From", "To", "Description"],
        ["Hill corridor"],
        [None, "Elm", "Oak", "New line"],
        [None, "Oak", "Ash", "New cable"],
    ]
    register = read(saved(rows))
    assert register.projects.select("name", "parent").rows() == [
        ("New line", "Hill corridor"),
        ("New cable", "Hill corridor"),
    ]


def test_a_total_that_disagrees_is_reported(saved, read):
    (problem,) = read(saved([HEADER, *ROWS, [None, "合计", None, 20000]])).problems
    assert (problem.row, problem.severity) == (5, "warning")
    assert "16,300.50" in problem.message.en


def test_a_cost_without_a_name_is_reported(saved, read):
    register = read(saved([["Name", "Cost"], ["Elm", 4], [None, 5], ["Oak", 6]]))
    assert register.projects["name"].to_list() == ["Elm", "Oak"]
    assert [(problem.row, problem.column) for problem in register.problems] == [(3, "Cost")]


def test_a_second_table_in_another_unit_is_refused(saved, refusal):
    rows = [HEADER, ROWS[0], [], [*HEADER[:3], "总投资(亿元)"], ROWS[1]]
    assert [problem.row for problem in refusal(saved(rows))] == [4]


def test_a_row_with_a_cost_is_never_dropped_in_silence(saved, read):
    register = read(saved([HEADER, *ROWS, [None, "其他工程", None, 77], [None, "?", None, 5]]))
    assert register.projects["cost"].to_list() == [12000, 3400.5, 900, 5]
    assert [problem.row for problem in register.problems] == [5]


@pytest.mark.parametrize("text", ["name,cost\nElm,5\nOak,1,200\n", "name,cost,note\nElm,5,\nOak,1,200,\n"])
def test_an_unquoted_separator_is_refused(text_file, refusal, text):
    (problem,) = refusal(text_file(text))
    assert problem.row == 3
