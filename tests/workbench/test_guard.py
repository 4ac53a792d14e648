import os
import stat
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridfolio.workbench import uploads
from gridfolio.workbench.pages import ACTIONS, FETCHED, PAGES
from gridfolio.workbench.store import Workspace
from gridfolio.workbench.store.files import safe_name

from .planner import PORT, TOKEN

posix_only = pytest.mark.skipif(os.name != "posix", reason="permission bits")


@pytest.mark.parametrize("query", ["", "?token=", "?token=t0ke", "?token=t0ken0", "?token=%FF%E4%B8%AD"])
def test_every_path_is_refused_without_the_token(planner, query):
    for path in (
        *PAGES,
        *FETCHED,
        *ACTIONS,
        "/upload",
        "/static/plotly.min.js",
        "/static/page.js",
        "/favicon.ico",
        "/plan/",
    ):
        for method in ("GET", "POST", "PUT", "OPTIONS"):
            assert planner.client.request(method, path + query).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"host": f"rebound.example:{PORT}"},
        {"host": f"127.0.0.1.example:{PORT}"},
        {"host": "127.0.0.1"},
        {"origin": "http://other.example"},
        {"origin": f"http://127.0.0.1:{PORT + 1}"},
        {"origin": "null"},
    ],
)
def test_the_token_is_no_use_from_another_host_or_origin(planner, headers):
    response = planner.client.post(f"/language?token={TOKEN}", data={"language": "zh"}, headers=headers)
    assert response.status_code == 403
    assert planner.desk.workspace.language() is None


def test_its_own_origin_is_admitted_under_either_name(planner):
    for host in (f"127.0.0.1:{PORT}", f"localhost:{PORT}"):
        headers = {"host": host, "origin": f"http://{host}"}
        assert planner.client.get(f"/status?token={TOKEN}", headers=headers).status_code == 200


def test_pages_set_no_cookie_and_keep_their_address_from_other_sites(planner):
    response = planner.get("/")
    assert response.status_code == 200
    assert not planner.client.cookies
    assert response.headers["referrer-policy"] == "same-origin"
    assert response.headers["cache-control"] == "no-store"
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize(
    "name", ["../../out.csv", "..\\..\\out.csv", "/out.csv", "C:out.csv", "..", "a\0b", "长" * 400]
)
def test_an_upload_stays_in_its_batch(planner, tmp_path, name):
    batch = uuid4()
    assert planner.put(batch, name, b"marker").status_code == 200
    written = [file for file in tmp_path.rglob("*") if file.is_file() and file.read_bytes() == b"marker"]
    assert [file.parent for file in written] == [planner.desk.workspace.batches.folder(batch)]


def test_a_batch_cannot_be_a_path(planner):
    assert planner.put("../elsewhere", "a.csv", b"x").status_code == 400


@given(st.text())
def test_a_safe_name_is_one_plain_file_on_windows_too(typed):
    name = safe_name(typed)
    assert name.strip(". ") == name != ""
    assert len(name.encode()) <= 200
    assert not set(name) & set('<>:"/\\|?*\0\n')


def test_a_safe_name_keeps_what_it_can():
    assert safe_name("2027 项目库 (终稿).xlsx") == "2027 项目库 (终稿).xlsx"
    assert safe_name("NUL.csv") == "_NUL.csv"
    assert safe_name("x" * 300 + ".xlsx").endswith("x.xlsx")


@pytest.mark.parametrize(
    "content", [lambda: b"x" * 101, lambda: iter([b"x" * 60, b"x" * 60])], ids=["sized", "chunked"]
)
def test_too_large_an_upload_is_refused_and_leaves_nothing(planner, monkeypatch, content):
    monkeypatch.setattr(uploads, "MOST_BYTES", 100)
    response = planner.put(uuid4(), "big.csv", content())
    assert "MB at most" in response.json()["problems"][0]
    assert not list(planner.desk.workspace.folder.rglob("*.csv"))


def test_too_large_a_form_is_refused(planner):
    assert planner.post("/scenarios/save", name="x" * 2**21).status_code == 413


def test_an_upload_cannot_spoil_the_files_in_use(planner):
    planner.upload("glossary", "terms.txt", b"wind")
    batch = planner.desk.workspace.setup().files["glossary"]
    assert planner.put(batch, "terms.txt", b"other").status_code == 400
    assert [file.read_bytes() for file in planner.desk.workspace.batches.files(batch)] == [b"wind"]


def test_a_settings_file_reaches_no_file_outside_the_workspace(planner, small, tmp_path):
    planner.upload("register", "r.csv", small.write_csv().encode())
    planner.upload("settings", "s.toml", f"[reading]\nstations = '{tmp_path / 'mine.csv'}'".encode())
    assert "Upload it too" in planner.text("/register")


@posix_only
def test_a_new_workspace_is_private(tmp_path):
    (empty := tmp_path / "empty").mkdir(0o755)
    for folder in (empty, tmp_path / "new"):
        assert stat.S_IMODE(Workspace(folder, create=True).folder.stat().st_mode) == 0o700


@posix_only
def test_in_a_folder_that_others_use_only_the_workspace_is_made_private(tmp_path):
    (tmp_path / "theirs.txt").touch()
    tmp_path.chmod(0o755)
    workspace = Workspace(tmp_path, create=True)
    workspace.batches.opened(uuid4())
    workspace.scenarios.batches.opened(uuid4())
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o755
    assert [file.name for file in tmp_path.iterdir() if file.stat().st_mode & 0o077] == ["theirs.txt"]
