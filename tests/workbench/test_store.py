import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridfolio.errors import InputError
from gridfolio.workbench.store import Workspace
from gridfolio.workbench.store.decisions import Change, OvertakenError, Subject

LINK = Subject("coexists", 1, 2)


@pytest.fixture
def decisions(tmp_path):
    return Workspace(tmp_path, create=True).decisions


def standing(decisions):
    return {Subject(*row[:3]): row[3] for row in decisions.standing().rows()}


def test_a_decision_has_its_time(decisions):
    decisions.make([Change(LINK, None, "confirmed")])
    made_at = datetime.fromisoformat(decisions.standing()["made_at"].item())
    assert 0 <= (datetime.now(UTC) - made_at).total_seconds() < 60


def test_only_precedes_has_a_direction(decisions):
    decisions.make(Change(Subject(kind, 2, 1), None, "confirmed") for kind in ("coexists", "precedes"))
    assert decisions.verdict(LINK) == "confirmed"
    assert decisions.verdict(Subject("precedes", 1, 2)) is None


def test_an_action_that_is_overtaken_in_part_changes_nothing(decisions):
    decisions.make([Change(LINK, None, "confirmed")])
    with pytest.raises(OvertakenError):
        decisions.make([Change(Subject("excludes", 1, 2), None, "confirmed"), Change(LINK, None, "rejected")])
    assert standing(decisions) == {LINK: "confirmed"}


def test_undo_does_not_remove_a_later_decision(decisions):
    first = decisions.make([Change(LINK, None, "confirmed")])
    decisions.make([Change(LINK, "confirmed", "rejected")])
    with pytest.raises(OvertakenError):
        decisions.make(decisions.reversal(first))


def test_of_many_writers_at_once_one_decides_a_link_and_none_loses_its_own(tmp_path):
    def write(number):
        decisions = Workspace(tmp_path, create=True).decisions
        decisions.make([Change(Subject("pin", number, number), None, "in")])
        try:
            return decisions.make([Change(LINK, None, "confirmed")])
        except OvertakenError:
            return None

    with ThreadPoolExecutor(8) as threads:
        assert len(list(filter(None, threads.map(write, range(8))))) == 1
    assert len(Workspace(tmp_path).decisions.standing()) == 9


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 3), st.sampled_from(["in", "out", None])), max_size=5))
def test_undoing_in_turn_passes_through_every_earlier_state(tmp_path_factory, pins):
    decisions, history = Workspace(tmp_path_factory.mktemp("undo"), create=True).decisions, []
    for key, verdict in pins:
        subject, before = Subject("pin", key, key), standing(decisions)
        history.append((before, decisions.make([Change(subject, before.get(subject), verdict)])))
        assert standing(decisions).get(subject) == verdict
    for before, action in reversed(history):
        decisions.make(decisions.reversal(action))
        assert standing(decisions) == before


KILLED = """
import sys
from pathlib import Path
from gridfolio.workbench.store import Workspace
from gridfolio.workbench.store.decisions import Change, Subject

def half_saved():
    # More than SQLite's cache holds, so that some of it is in the file when the kill comes.
    yield from (Change(Subject("pin", key, key), None, "out") for key in range(100, 40_000))
    print("saving", flush=True)
    sys.stdin.read()

decisions = Workspace(Path(sys.argv[1]), create=True).decisions
for key in range(5):
    decisions.make([Change(Subject("pin", key, key), None, "in")])
decisions.make(half_saved())
"""


def test_a_kill_in_the_middle_of_a_save_keeps_what_was_acknowledged_and_nothing_else(tmp_path):
    with subprocess.Popen([sys.executable, "-c", KILLED, tmp_path], stdin=-1, stdout=-1) as writer:
        assert writer.stdout.readline().strip() == b"saving"
        writer.kill()
    assert (tmp_path / "workspace.sqlite-journal").exists()
    assert standing(Workspace(tmp_path).decisions) == {Subject("pin", key, key): "in" for key in range(5)}


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "workspace.sqlite")) as connection:
        connection.execute(statement)


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    Workspace(tmp_path, create=True)
    execute(tmp_path, "PRAGMA user_version = 2")
    before = (tmp_path / "workspace.sqlite").read_bytes()
    with pytest.raises(InputError, match=r"newer Gridfolio .* format 2"):
        Workspace(tmp_path, create=True)
    assert (tmp_path / "workspace.sqlite").read_bytes() == before


def test_another_programs_database_is_refused(tmp_path):
    execute(tmp_path, "CREATE TABLE invoices (total)")
    with pytest.raises(InputError, match="not a Gridfolio workspace"):
        Workspace(tmp_path, create=True)


def test_a_damaged_database_and_a_file_for_a_folder_are_explained(tmp_path):
    (file := tmp_path / "workspace.sqlite").write_bytes(b"not a database at all" * 20)
    with pytest.raises(InputError, match="restore the file"):
        Workspace(tmp_path, create=True)
    with pytest.raises(InputError, match="Choose a folder"):
        Workspace(file, create=True)
