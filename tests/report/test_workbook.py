import io
from dataclasses import replace

import openpyxl
import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import gridfolio
from gridfolio.report import links
from gridfolio.report.labels import Column
from gridfolio.report.tables import Table
from gridfolio.report.workbook import marks, workbook_bytes
from gridfolio.report.workbook.sheets import Extras, Style, worksheet, xlsx
from gridfolio.text import Text


@pytest.fixture(scope="module")
def book(small):
    return io.BytesIO(workbook_bytes(small))


def test_the_summary_opens_with_the_decision_and_holds_its_figures_as_numbers(book):
    workbook = openpyxl.load_workbook(book)
    assert workbook.sheetnames[:3] == ["Summary", "Submission", "Projects"]
    assert workbook["Summary"]["A3"].value.startswith("5 of 7 projects funded in 2027–2028")
    figures = dict(workbook["Summary"].iter_rows(values_only=True))
    assert figures["Budget ($M)"] == 150
    assert figures["Planned spend ($M)"] == 50 + 30 + 15 + 40 + 10
    assert figures["Left over ($M)"] == 5
    assert figures["Cost of duplicates ($M)"] == 25


def test_the_submission_sums_by_owner_voltage_and_new_or_continuing(book, read_sheet):
    rows = read_sheet(book, "Submission", header_row=4)
    assert [(row["Name"], row["Cost ($M)"]) for row in rows] == [
        ("Total (5)", 150),
        ("North Grid subtotal (3)", 100),
        ("220 kV · New (1)", 50),
        ("Alder substation", 50),
        ("110 kV · Continuing (1)", 20),
        ("Birch rebuild", 20),
        ("110 kV · New (1)", 30),
        ("Alder outlet line", 30),
        ("South Grid subtotal (1)", 40),
        ("110 kV · New (1)", 40),
        ("Cedar option 1", 40),
        ("Not stated subtotal (1)", 10),
        ("New (1)", 10),
        ("Dogwood phase 2", 10),
    ]
    parts = ["Spent before ($M)", "2027 ($M)", "2028 ($M)", "Later years ($M)"]
    assert [rows[0][part] for part in parts] == [5, 25 + 15 + 40, 25 + 30 + 10, 0]
    assert all(sum(row[part] for part in parts) == row["Cost ($M)"] for row in rows)


def test_a_one_year_plan_shows_what_it_leaves_for_later(plan_of, small_register, read_sheet):
    result = plan_of(small_register[:1], {2027: 30})
    total = read_sheet(io.BytesIO(workbook_bytes(result)), "Submission", header_row=4)[0]
    assert (total["2027 ($M)"], total["Later years ($M)"]) == (25, 25)


def test_every_project_has_its_decision_its_reason_and_the_users_own_columns(book, read_sheet):
    rows = {row["ID"]: row for row in read_sheet(book, "Projects")}
    assert {key for key, row in rows.items() if row["Decision"] == "Funded"} == set("ABCDF")
    assert all(row["Reason"] for row in rows.values())
    assert [row["Rank"] for row in rows.values()] == list(range(1, 9))
    assert rows["A"]["Rank (2)"] == "Kim's"
    assert rows["G"]["Cost ($M)"] is None


def test_tables_are_frozen_filtered_and_formatted(book):
    for sheet in openpyxl.load_workbook(book).worksheets[1:]:
        assert sheet.freeze_panes and sheet.auto_filter.ref and sheet.print_title_rows
    assert openpyxl.load_workbook(book)["Summary"].row_dimensions[1].height > 30
    projects = openpyxl.load_workbook(book)["Projects"]
    cost = next(column for column in projects.columns if column[0].value == "Cost ($M)")
    assert cost[1].number_format.startswith("#,##0")


def test_links_come_most_money_first_with_a_drop_down(book, read_sheet):
    rows = read_sheet(book, "Links to review")
    stakes = [(row["Source ID"], row["Target ID"], row["Money at stake ($M)"]) for row in rows]
    assert stakes == [("A", "B", 80), ("D", "E", 25), ("C", "F", 10)]
    assert all(row["Evidence"] for row in rows)
    (choice,) = openpyxl.load_workbook(book)["Links to review"].data_validations.dataValidation
    assert (choice.formula1, str(choice.sqref)) == ('"confirm,reject"', "A2:A4")


def test_a_long_review_sheet_stops_but_keeps_every_mark(plan_of, small_register, small_links, read_sheet, monkeypatch):
    monkeypatch.setattr(marks, "MOST_LINKS", 1)
    known = small_links.with_columns(status=pl.Series(["confirmed", "declared", "confirmed"]))
    rows = read_sheet(io.BytesIO(workbook_bytes(plan_of(small_register, links=known))), "Links to review")
    assert [(row["Source ID"], row["Your review"]) for row in rows] == [("A", "confirm"), ("C", "confirm")]


@pytest.mark.parametrize(
    ("rivals", "wasted"),
    [
        (["AB", "AC", "BC"], "BC"),
        (["AB", "BC"], "B"),
        (["AH"], "A"),
        (["AG"], ""),
    ],
)
def test_duplicates_count_each_project_once(small_register, rivals, wasted):
    known = pl.DataFrame([(*pair, "excludes") for pair in rivals], ["source", "target", "kind"], orient="row")
    register = small_register.with_columns(pl.col("status").replace("committed", "candidate"))
    result = gridfolio.find_links(register, links=known, settings={"links": {"infer": False}})
    assert "".join(links.duplicates(result)["id"]) == wasted


def test_a_sub_work_listed_beside_its_parent_is_a_duplicate(plan_of):
    register = pl.DataFrame({"id": ["P", "a", "b"], "name": list("Pab"), "cost": [9, 4, 5], "parent": [None, "P", "P"]})
    assert links.duplicates(plan_of(register, 20))["cost"].sum() == 9


def test_input_problems_and_skipped_rows_get_a_sheet(plan_of, tmp_path, read_sheet):
    (tmp_path / "r.csv").write_text("name,cost\nAlder line,TBD\nBirch line,4\nCedar line,3\nTotal,7\n")
    rows = read_sheet(io.BytesIO(workbook_bytes(plan_of(tmp_path / "r.csv"))), "Input problems")
    by_row = {row["Row"]: row for row in rows}
    assert "TBD" in by_row[2]["What was found"]
    assert "Total" in by_row[5]["The row as typed"]


def test_an_impossible_plan_names_its_conflict_and_funds_nothing(plan_of, small_register, read_sheet):
    book = io.BytesIO(workbook_bytes(plan_of(small_register, 10)))
    assert "Submission" not in openpyxl.load_workbook(book).sheetnames
    assert any("Birch rebuild" in row["Rule"] for row in read_sheet(book, "Conflict"))
    assert "Decision" not in read_sheet(book, "Projects")[0]


def test_a_chinese_workbook_has_no_english_headers(made_up):
    workbook = openpyxl.load_workbook(io.BytesIO(workbook_bytes(made_up)))
    assert not any(name.isascii() for name in workbook.sheetnames)
    headers = [cell.value for sheet in workbook.worksheets[2:] for cell in sheet[1]]
    assert [header for header in headers if header.isascii()] == []


def test_priority_weighted_spend_is_never_called_a_benefit(small, read_sheet):
    assert "Priority-weighted spend ($M)" in read_sheet(io.BytesIO(workbook_bytes(small)), "Projects")[0]
    assert not any("benefit" in line.en.lower() for line in gridfolio.report.headlines(small))
    earning = replace(small, portfolio=replace(small.portfolio, basis="benefit"))
    assert "Benefit earned ($M)" in read_sheet(io.BytesIO(workbook_bytes(earning)), "Projects")[0]


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufffe\uffff"), min_size=1))
@example('=HYPERLINK("x")')
@example("_x0041_ <b>&amp;")
@example("00123")
def test_any_text_comes_back_as_the_same_text(text):
    assert _written(text) == text


@pytest.mark.parametrize(
    ("text", "cell"),
    [("a\x00\x1bb\uffff", "a  b "), ("长" * 40_000, "长" * 32_767), ("🌲" * 20_000, "🌲" * 16_383)],
    ids=["control", "long", "wide"],
)
def test_text_that_no_cell_can_hold_is_cleaned_and_cut(text, cell):
    assert _written(text) == cell


def _written(text):
    table = Table(pl.DataFrame({"name": [text]}), {"name": Column(Text(text, text))})
    content = xlsx([worksheet("S", table, Style("en", Text("", ""), 0), Extras())])
    assert openpyxl.load_workbook(io.BytesIO(content))["S"]["A2"].data_type == "s"
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()[1][0]
    )
