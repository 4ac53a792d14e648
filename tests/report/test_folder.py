import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from openpyxl.comments import Comment

import gridfolio
from gridfolio import InputError
from gridfolio.register.schema import FIELDS
from gridfolio.report import earlier_reviews, save
from gridfolio.report.workbook.names import SHEETS

PLAN_TABLES = {
    f"tables/{name}.parquet" for name in ("projects", "links", "clusters", "weights", "spending", "frontier")
}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def links_only(small_register):
    return gridfolio.find_links(small_register, settings={"links": {"infer": False}})


def test_a_plan_writes_the_documented_files(out):
    assert contents(out).keys() == {"plan.xlsx", "report.html", "summary.json", "tables", *PLAN_TABLES}
    summary = json.loads((out / "summary.json").read_text(encoding="utf-8"))
    assert (summary["format"], summary["projects"], summary["spend"]) == (1, 8, 145)
    assert pl.read_parquet_metadata(out / "tables/links.parquet")["gridfolio.format"] == "links/1"


def test_the_manual_names_every_key_column_and_sheet(made_up):
    manual = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")
    indicators = set(made_up.evaluation.weights["indicator"])
    names = {*made_up.summary(), *(name for table in made_up.tables().values() for name in table.columns)}
    assert {name for name in names - FIELDS.keys() - indicators if f"`{name}`" not in manual} == set()
    assert [name for name, _ in SHEETS.values() if f"| {name.en} | {name.zh} |" not in manual] == []


def test_a_smaller_job_leaves_nothing_stale_and_nothing_of_the_users_changed(out, links_only):
    own = {"register.xlsx": b"mine", "tables/mine.parquet": b"mine"}
    own["tables/last year.parquet"] = (out / "tables/projects.parquet").read_bytes()
    for name, content in own.items():
        (out / name).write_bytes(content)
    assert save(links_only, out) == [out / "plan.xlsx"]
    after = contents(out)
    assert after.keys() == {
        "plan.xlsx",
        "summary.json",
        "tables",
        "tables/projects.parquet",
        "tables/links.parquet",
        *own,
    }
    assert {name: after[name] for name in own} == own


def test_a_report_that_is_not_ours_is_neither_removed_nor_overwritten(small, links_only, tmp_path):
    (tmp_path / "report.html").write_text("<p>Mine</p>")
    save(links_only, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"report\.html: Gridfolio did not write it"):
        save(small, tmp_path)
    assert contents(tmp_path) == before and before["report.html"] == b"<p>Mine</p>"


def spoil(path, how):
    if how == "damaged":
        return path.write_bytes(path.read_bytes()[:2000])
    workbook = openpyxl.Workbook() if how == "foreign" else openpyxl.load_workbook(path)
    if how == "foreign":
        workbook.active.title, workbook.active["A1"] = "Summary", "My plan"
    elif how == "added sheet":
        workbook.create_sheet("Notes")["A1"] = "mine"
    elif how == "cell note":
        workbook["Projects"]["C2"].comment = Comment("Ask the owner", "planner")
    else:
        workbook["Links to review"].delete_rows(1)
    return workbook.save(path)


@pytest.mark.parametrize("how", ["damaged", "foreign", "added sheet", "cell note", "no header"])
def test_a_workbook_that_could_lose_anything_is_not_overwritten(out, small, links_only, how):
    spoil(out / "plan.xlsx", how)
    before = contents(out)
    for attempt in (lambda: earlier_reviews(out, small.register), lambda: save(links_only, out)):
        with pytest.raises(InputError, match="left as it is"):
            attempt()
    assert contents(out) == before


@pytest.mark.parametrize(("name", "options"), [("plan.xlsx", {"sheet": "Projects"}), ("tables/projects.parquet", {})])
def test_the_register_is_never_overwritten(plan_of, small_register, tmp_path, name, options):
    save(plan_of(small_register.select("id", "name")), tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="an input of this run"):
        save(gridfolio.find_clusters(tmp_path / name, **options), tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("locked", ["plan.xlsx", "report.html", "summary.json", "weights.parquet"])
def test_a_locked_file_leaves_everything_as_it_was(out, links_only, monkeypatch, locked):
    before, replace = contents(out), Path.replace

    def as_on_windows(source, target):
        if any(path.name == locked and path.parent in (out, out / "tables") for path in (source, target)):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(InputError, match="open in Excel"):
        save(links_only, out)
    assert contents(out) == before


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_first_save_leaves_no_folder(links_only, tmp_path, monkeypatch, failure):
    def fail(*_):
        raise failure

    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        save(links_only, tmp_path / "new" / "out")
    assert contents(tmp_path) == {}


def test_a_folder_that_is_a_file_is_refused(links_only, tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="cannot be written"):
        save(links_only, tmp_path / "out")
    assert contents(tmp_path) == {"out": b"mine"}


def test_clusters_are_saved_without_the_libraries_of_the_report(tmp_path):
    script = (
        "import sys, gridfolio, polars as pl;"
        "gridfolio.save(gridfolio.find_clusters(pl.DataFrame({'name': ['Alder line', 'Alder bay']})), sys.argv[1]);"
        "print(sorted({'plotly', 'jinja2', 'highspy'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).strip() == "[]"
    assert not (tmp_path / "report.html").exists()
