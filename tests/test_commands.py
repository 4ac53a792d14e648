"""The command line, as a script sees it."""

import json
import os
import subprocess
import sys

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from gridfolio.cli import app


def gridfolio(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def process(*arguments, **environment):
    command = [sys.executable, "-m", "gridfolio", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def register(tmp_path):
    file = tmp_path / "项目 register.csv"
    file.write_text("id,name,cost,mandatory,requires\nA,alpha,6,yes,\nB,beta,3,,C\nC,gamma,4,,\n", encoding="utf-8")
    return file


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_demo_plans_within_its_budget(language, tmp_path):
    assert gridfolio("demo", "--lang", language, "--projects", 80, "--out", tmp_path).exit_code == 0
    summary = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))
    assert summary["projects"] == 80
    assert 0.9 * summary["budget"] < summary["spend"] <= summary["budget"]
    assert {"register.xlsx", "plan.xlsx", "report.html", "tables/weights.parquet"} <= contents(tmp_path).keys()


def test_string_hashing_changes_nothing(tmp_path):
    for seed in "12":
        process("demo", "--lang", "zh", "--projects", 100, "--out", tmp_path / seed, PYTHONHASHSEED=seed)
    for table in ("projects", "links", "clusters", "weights"):
        assert_frame_equal(*(pl.read_parquet(tmp_path / seed / "tables" / f"{table}.parquet") for seed in "12"))


def test_declared_demands_shape_the_plan(register, tmp_path):
    assert gridfolio("plan", register, "--budget", 9.5, "--out", tmp_path / "out").exit_code == 0
    projects = pl.read_parquet(tmp_path / "out" / "tables" / "projects.parquet")
    assert projects.select("id", "mandatory", "selected").rows() == [
        ("A", True, True),
        ("B", False, False),
        ("C", False, False),
    ]


def test_demands_that_cannot_fit_exit_3_and_still_rank(register, tmp_path):
    done = gridfolio("plan", register, "--budget", 5, "--out", tmp_path / "out")
    assert done.exit_code == 3
    assert "alpha" in done.output
    assert pl.read_parquet(tmp_path / "out" / "tables" / "projects.parquet")["rank"].null_count() == 0


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--budget", "lots"], "lots"),
        (["--budget", "5", "--budget", "6"], "2027=5e8"),
        (["--budget", "2027=5", "--budget", "2027=6"], "twice"),
        (["--budget", "soon=5"], "soon"),
        (["--budget", "-5"], "-5"),
        (["--budget", "10", "--limit", "crews=3"], "crews"),
        (["--limit", "cost=3"], "--budget"),
        (["--budget", "9", "--gap", "2"], "gap"),
        (["--column", "cost"], "cost=Estimate"),
        (["--strategy", "absent.txt"], "absent.txt"),
        (["--links", "absent.csv"], "absent.csv"),
        (["--settings", "absent.toml"], "absent.toml"),
        (["--model", "absent.npz"], "absent.npz"),
    ],
)
def test_bad_input_exits_2_and_leaves_earlier_results(options, said, register, tmp_path):
    out = tmp_path / "out"
    gridfolio("links", register, "--no-infer", "--out", out)
    before = contents(out)
    done = gridfolio("plan", register, "--no-infer", *options, "--out", out)
    assert done.exit_code == 2
    assert said in done.output
    assert contents(out) == before


def test_options_override_the_settings_file_and_the_preset(register, tmp_path):
    settings = tmp_path / "settings.toml"
    settings.write_text('mode = "cross"\n[network]\nword_weights = "tfidf"\n', encoding="utf-8")
    gridfolio("clusters", register, "--settings", settings, "--preset", "paper", "--mode", "within", "--out", tmp_path)
    used = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))["settings"]
    assert (used["mode"], used["network"]["word_weights"], used["network"]["boundary"]) == ("within", "tfidf", "names")


def test_names_cannot_drive_the_terminal_or_crash_a_gbk_console(tmp_path):
    file = tmp_path / "register.csv"
    file.write_text("name,cost,mandatory\n\x1b[2J[bold]😀变电站,9,yes\n", encoding="utf-8")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        process("plan", file, "--no-infer", "--budget", 1, "--out", tmp_path / "out", PYTHONIOENCODING="gbk")
    assert failure.value.returncode == 3
    assert b"\x1b" not in failure.value.stderr + failure.value.stdout
    assert "[bold]?变电站" in failure.value.stderr.decode("gbk")


def test_help_needs_no_numerical_library():
    imported = process("plan", "--help", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    assert "typer" in imported
    assert not any(f" {library}\n" in imported for library in ("numpy", "polars", "scipy"))
