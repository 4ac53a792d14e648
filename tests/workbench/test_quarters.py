"""Scenarios and decisions across restarts, across registers, and in the commands."""

import io
from urllib.parse import unquote

import openpyxl
import polars as pl
import pytest
from typer.testing import CliRunner

from gridfolio.cli import app

BILLING, TABLETS, ROOF, WALL = "Billing system", "Crew tablets", "Depot roof", "Flood wall"


@pytest.fixture
def next_quarter(small):
    """Renumbered, and the flood wall's place is taken by another project."""
    return small.with_columns(pl.col("id").reverse(), pl.col("name").replace(WALL, "Data centre"))


@pytest.fixture
def decided(planned):
    """With 'Base' saved, and then 'Wider', which funds the tablets and the roof."""
    planned.do("/scenarios/save", name="Base")
    planned.do("/review/add", source=TABLETS, kind="excludes", target=BILLING)
    planned.do("/plan/pin", project=WALL, verdict="out")
    planned.do("/plan/pin", project=ROOF, verdict="in")
    planned.do("/plan/budget", budget="70")
    assert planned.funded() == {TABLETS, ROOF}
    planned.do("/scenarios/save", name="Wider")
    return planned


def test_after_a_restart_the_plan_returns_and_scenarios_compare_and_download(decided, start):
    again = start()
    changed = again.text("/scenarios/comparison", "changed", first=1, second=2)
    assert f"In 1$30.0 M {ROOF}" in changed
    assert f"Out 1$10.0 M {BILLING}" in changed
    book = openpyxl.load_workbook(io.BytesIO(again.get("/download", scenario=1, file="plan.xlsx").content))
    assert any(BILLING in row for sheet in book for row in sheet.values)
    assert b"<html" in again.get("/download", scenario=2, file="report.html").content
    assert again.funded() == {TABLETS, ROOF}


def test_decisions_follow_their_projects_and_the_unmatched_are_listed_until_they_return(decided, small, next_quarter):
    assert "match no project of this register: 1" in decided.plan(next_quarter).text_content()
    assert decided.funded() == {TABLETS, ROOF}
    assert WALL in decided.text("/decisions", "unmatched")
    assert decided.names(show="pinned") == [ROOF]
    assert "In 0" in decided.text("/scenarios/comparison", "changed", first=2, second=0)
    decided.plan(small)
    assert set(decided.names(show="pinned")) == {ROOF, WALL}


def test_an_unmatched_decision_is_moved_or_withdrawn_by_hand(decided, next_quarter):
    decided.plan(next_quarter)
    action = decided.do("/decisions/move", key=decided.key(WALL), project="Data centre")["undo"]
    assert set(decided.names(show="pinned")) == {ROOF, "Data centre"}
    decided.do("/decisions/undo", action=action)
    decided.do("/decisions/forget")
    assert WALL not in decided.text("/decisions")
    assert len(decided.desk.workspace.decisions.standing()) == 2


def test_a_pin_on_a_project_that_is_now_built_does_not_stop_the_plan(decided, small):
    decided.plan(small.with_columns(status=pl.Series(["candidate", "candidate", "built", "candidate"])))
    assert decided.funded() == {TABLETS}


def test_loading_a_scenario_brings_back_its_budget_and_pins_but_keeps_the_reviews(decided, next_quarter):
    decided.do("/scenarios/restore", scenario=1)
    assert decided.names(show="pinned") == []
    assert decided.desk.plan.result.portfolio.budget == 30
    decided.plan(next_quarter)
    decided.do("/scenarios/restore", scenario=2)
    assert decided.funded() == {TABLETS, ROOF}


def test_a_scenarios_name_is_only_text_and_is_never_overwritten(planned):
    name = '../"; DROP TABLE scenarios;\r\nX: 方案'
    planned.do("/scenarios/save", name=name)
    assert "already named" in planned.refusal("/scenarios/save", name=name)
    header = planned.get("/download", scenario=1, file="plan.xlsx").headers["content-disposition"]
    assert unquote(header.removeprefix("attachment; filename*=utf-8''")).endswith("方案 - plan.xlsx")
    assert not {'"', "\r", "/"} & set(unquote(header))
    planned.do("/scenarios/remove", scenario=1)
    assert not list(planned.desk.workspace.scenarios.batches.root.iterdir())


def command(planner, table, tmp_path, *options):
    table.write_csv(register := tmp_path / "next.csv")
    folder, out = planner.desk.workspace.folder, tmp_path / "out"
    before = (folder / "workspace.sqlite").read_bytes()
    ran = CliRunner().invoke(
        app, ["plan", str(register), "--workspace", str(folder), "--out", str(out), *options], catch_exceptions=False
    )
    assert (folder / "workspace.sqlite").read_bytes() == before
    funded = ran.exit_code == 0 and set(pl.read_parquet(out / "tables" / "projects.parquet").filter("selected")["name"])
    return ran, funded


def test_a_command_uses_the_reviews_and_pins_and_names_the_unmatched(decided, next_quarter, tmp_path):
    ran, funded = command(decided, next_quarter, tmp_path, "--budget", "40")
    assert funded == {BILLING, ROOF}
    assert WALL in ran.output
    book = openpyxl.load_workbook(tmp_path / "out" / "plan.xlsx")
    assert any(WALL in str(cell) for row in book["Input problems"].values for cell in row)
    assert command(decided, next_quarter, tmp_path, "--budget", "40", "--pin-out", ROOF)[1] == {TABLETS}


def test_a_command_starts_from_a_scenario(decided, next_quarter, tmp_path):
    assert command(decided, next_quarter, tmp_path, "--scenario", "Wider")[1] == {TABLETS, ROOF}
    assert command(decided, next_quarter, tmp_path, "--scenario", "Base", "--budget", "20")[1] == {TABLETS}
    unknown, _ = command(decided, next_quarter, tmp_path, "--scenario", "Widest")
    assert unknown.exit_code == 2
    assert "Wider, Base" in unknown.output
    other_unit, _ = command(decided, next_quarter.rename({"Cost ($M)": "Cost ($k)"}), tmp_path, "--scenario", "Base")
    assert "another unit" in other_unit.output


def test_a_command_does_not_make_a_workspace_of_a_mistyped_folder(small, tmp_path):
    small.write_csv(register := tmp_path / "r.csv")
    ran = CliRunner().invoke(app, ["links", str(register), "--workspace", str(tmp_path / "typo")])
    assert ran.exit_code == 2
    assert not (tmp_path / "typo").exists()
