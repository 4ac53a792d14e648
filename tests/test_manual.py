"""The manual's examples run, and its references hold."""

import re
import runpy
import shlex
import tomllib
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from gridfolio import Settings
from gridfolio.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]}


def read(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", read(page))


def test_the_tutorial_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "years.toml").write_text(blocks("tutorial.md", "toml")[0], encoding="utf-8")
    lines = [line for block in blocks("tutorial.md", "sh") for line in block.replace("\\\n", " ").splitlines()]
    assert len(lines) > 5
    for program, *arguments in map(shlex.split, lines):
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert (program, done.exit_code) == ("gridfolio", 0), (arguments, done.output)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_in_the_manual_has_the_options_shown(page):
    commands = get_command(app).commands
    for name, rest in re.findall(r"(?m)(?:^|`)gridfolio (\w+)([^`#\n]*)", read(page)):
        known = (
            {option for parameter in commands[name].params for option in parameter.opts} if name.islower() else set()
        )
        assert set(re.findall(r"--[a-z-]+", rest)) <= {*known, "--help"}, (name, rest)


def test_the_api_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("api.md", "python")[0], {})
    assert (tmp_path / "results" / "plan.xlsx").exists()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_settings_are_valid(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", read(page))
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []
    for block in blocks(page, "toml"):
        assert Settings().changed(tomllib.loads(block)) != Settings()


def test_the_settings_page_is_current():
    rewrite = runpy.run_path(str(ROOT / "tools" / "document_settings.py"))["with_current_settings"]
    assert rewrite(read("settings.md")) == read("settings.md"), "run tools/document_settings.py"


def test_every_command_and_public_name_is_documented():
    assert [name for name in get_command(app).commands if f"| `{name}" not in read("commands.md")] == []
    assert [name for name in import_module("gridfolio").__all__ if name not in read("api.md")] == []


def test_every_equation_names_a_function_that_exists():
    table = read("method.md").split("## ")[1]
    assert len([resolve_name(f"gridfolio.{name}") for name in re.findall(r"`([\w.]+)`", table)]) >= 12
