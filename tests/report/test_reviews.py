import openpyxl
import polars as pl
import pytest

import gridfolio
from gridfolio import InputError
from gridfolio.register import read_links, read_register
from gridfolio.report import earlier_reviews, save

SHEET = "Links to review"
NO_INFERENCE = {"links": {"infer": False}}


def type_in(path, **cells):
    workbook = openpyxl.load_workbook(path)
    for address, value in cells.items():
        workbook[SHEET][address] = value
    workbook.save(path)


@pytest.fixture
def reviewed(out):
    """A-B is confirmed with a comment, D-E rejected with a remark in an added column, and C-F only commented on."""
    type_in(out / "plan.xlsx", A2="confirm", I2="=same site", A3="Reject", M3="ask Kim", I4="unsure")
    workbook = openpyxl.load_workbook(out / "plan.xlsx")
    workbook[SHEET]["I2"].data_type = "s"
    workbook.save(out / "plan.xlsx")
    return out


@pytest.fixture
def typed(read_sheet):
    def read(folder):
        rows = read_sheet(folder / "plan.xlsx", SHEET)
        return {(row["Source ID"], row["Target ID"]): (row["Your review"], row["Your comment"]) for row in rows}

    return read


ALL_TYPED = {("A", "B"): ("confirm", "=same site"), ("D", "E"): ("reject", "ask Kim"), ("C", "F"): (None, "unsure")}
MARKED = [("A", "B", "coexists", "confirmed"), ("D", "E", "excludes", "rejected")]


def test_marks_read_back_the_same_from_the_folder_and_as_links(reviewed, small):
    assert earlier_reviews(reviewed, small.register).rows() == MARKED
    assert read_links(reviewed / "plan.xlsx", small.register).rows() == MARKED


def test_an_unmarked_workbook_or_none_gives_no_reviews(small, plan_of, small_register, tmp_path):
    assert earlier_reviews(tmp_path, small.register) is None
    save(plan_of(small_register), tmp_path)
    assert earlier_reviews(tmp_path, small.register) is None
    assert read_links(tmp_path / "plan.xlsx", small.register).is_empty()


def test_marks_and_comments_outlive_every_job_and_language(reviewed, small, small_register, typed):
    save(gridfolio.find_clusters(small_register, settings={"language": "zh"}), reviewed)
    assert earlier_reviews(reviewed, small.register).rows() == MARKED
    save(gridfolio.find_links(small_register, settings=NO_INFERENCE), reviewed)
    save(small, reviewed)
    assert typed(reviewed) == ALL_TYPED


def test_the_reviewed_workbook_may_be_both_input_and_output(reviewed, plan_of, small_register, typed):
    result = plan_of(small_register, 500, links=reviewed / "plan.xlsx")
    save(result, reviewed)
    assert result.projects.filter(pl.col("id").is_in(["D", "E"]))["selected"].all()
    assert typed(reviewed) == ALL_TYPED


def test_a_mark_whose_project_has_gone_waits_for_its_return(reviewed, small, plan_of, small_register, typed):
    without = plan_of(small_register.filter(pl.col("id") != "B"))
    assert earlier_reviews(reviewed, without.register).rows() == MARKED[1:]
    save(without, reviewed)
    save(without, reviewed)
    assert typed(reviewed) == ALL_TYPED
    assert sorted(earlier_reviews(reviewed, small.register).rows()) == MARKED


def test_a_mark_follows_its_projects_and_not_their_serial_numbers(reviewed, small_register):
    renumbered = small_register.with_columns(pl.col("id").reverse())
    assert earlier_reviews(reviewed, read_register(renumbered)).rows() == [
        ("H", "G", "coexists", "confirmed"),
        ("E", "D", "excludes", "rejected"),
    ]
    others = small_register.with_columns(pl.col("name") + " west")
    assert earlier_reviews(reviewed, read_register(others)) is None


def test_a_link_that_the_user_added_or_retyped_is_kept(reviewed, small, typed):
    type_in(reviewed / "plan.xlsx", C2="precedes", A6="confirm", B6="Elm relay", C6="excludes", D6="Alder substation")
    save(small, reviewed)
    assert sorted(earlier_reviews(reviewed, small.register).rows()) == [
        ("A", "B", "precedes", "confirmed"),
        ("A", "G", "excludes", "confirmed"),
        ("D", "E", "excludes", "rejected"),
    ]


def test_a_later_word_replaces_a_mark_only_once_that_was_taken_in(
    reviewed, plan_of, small_register, small_links, typed
):
    changed = plan_of(small_register, links=small_links[:1].with_columns(status=pl.lit("rejected")))
    save(changed, reviewed)
    assert typed(reviewed)["A", "B"][0] == "confirm"
    save(plan_of(small_register, links=reviewed / "plan.xlsx"), reviewed)
    save(changed, reviewed)
    assert typed(reviewed)["A", "B"] == ("reject", "=same site")


def test_a_mark_that_means_nothing_is_refused_by_row_and_never_dropped(reviewed, small, typed):
    type_in(reviewed / "plan.xlsx", A4="perhaps")
    with pytest.raises(InputError, match=r"plan.xlsx, sheet 'Links to review', row 4: .*perhaps"):
        earlier_reviews(reviewed, small.register)
    save(small, reviewed)
    assert typed(reviewed)["C", "F"] == ("perhaps", "unsure")


def test_marks_are_found_after_rows_and_columns_are_moved(reviewed, small):
    workbook = openpyxl.load_workbook(reviewed / "plan.xlsx")
    workbook[SHEET].insert_rows(1, 2)
    workbook[SHEET].insert_cols(1)
    workbook[SHEET].sheet_state = "hidden"
    workbook.save(reviewed / "plan.xlsx")
    assert earlier_reviews(reviewed, small.register).rows() == MARKED


def test_declared_links_do_not_bury_those_to_review(read_sheet, tmp_path):
    names = ["Fir station", "Fir line", "青枫220千伏输变电工程", "青枫220千伏变电站110千伏配套工程"]
    register = pl.DataFrame({"name": names, "cost": [900, 800, 20, 10], "parent": ["Fir", "Fir", None, None]})
    save(gridfolio.find_links(register, settings={"language": "en"}), tmp_path)
    assert [row["Status"] for row in read_sheet(tmp_path / "plan.xlsx", SHEET)] == ["applied", "declared"]
