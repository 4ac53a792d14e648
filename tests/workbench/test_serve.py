"""The command, as a process of its own."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import webbrowser
from contextlib import contextmanager
from itertools import count
from urllib.parse import urlsplit
from uuid import uuid4

import httpx2
import pytest
from typer.testing import CliRunner

from gridfolio.cli import app
from gridfolio.cli.serve import open_privately
from gridfolio.workbench.store import Workspace


@contextmanager
def serving(folder):
    command = [sys.executable, "-m", "gridfolio", "serve", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = urlsplit(next(line for line in process.stdout if line.startswith("http")).strip())
            with httpx2.Client(base_url=f"http://{url.netloc}", params=url.query, trust_env=False, timeout=60) as web:
                yield process, web
        finally:
            process.kill()


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_it_prints_a_loopback_address_that_needs_its_token_and_ends_quietly(tmp_path):
    with serving(tmp_path) as (process, web):
        assert web.base_url.host == "127.0.0.1"
        assert len(web.params["token"]) >= 32
        assert web.get("/register").status_code == 200
        assert web.get("/register", params={"token": ""}).status_code == 403
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == ""
        assert process.returncode == 0


def test_a_killed_server_loses_no_acknowledged_decision(tmp_path):
    acknowledged = set()
    with serving(tmp_path) as (process, web):
        register, batch = "name\n" + "".join(f"Depot {number}\n" for number in range(2000)), str(uuid4())
        web.put("/upload", params={"batch": batch, "name": "r.csv"}, content=register).raise_for_status()
        web.post("/register/files", data={"role": "register", "batch": batch}).raise_for_status()
        while "In force" not in web.get("/decisions").text:
            web.post("/plan/pin", data={"project": "Depot 0", "verdict": "in"})
        with pytest.raises(httpx2.TransportError):
            for key in count(2):
                changes = json.dumps([[["excludes", 1, key], None, "rejected"]])
                web.post("/decide", data={"changes": changes}).raise_for_status()
                acknowledged.add(key)
                if key == 20:
                    threading.Timer(0.01, process.kill).start()
    saved = set(Workspace(tmp_path).decisions.standing().filter(kind="excludes")["target"])
    assert acknowledged <= saved <= acknowledged | {key}


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = CliRunner().invoke(app, ["serve", str(tmp_path), "--port", str(taken.getsockname()[1])])
    assert ran.exit_code == 2
    assert "Leave --port out" in ran.output


def test_the_token_is_not_on_the_browsers_command_line(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    open_privately("http://127.0.0.1:1/?token=s3cr3t", tmp_path)
    (page,) = tmp_path.iterdir()
    assert opened == [page.as_uri()]
    assert "?token=s3cr3t" in page.read_text(encoding="utf-8")
