"""``serve``: the workbench in the browser."""

import sys
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from gridfolio.cli.options import argument, option
from gridfolio.cli.terminal import help_text, show
from gridfolio.text import Text, system_language


def serve(
    workspace: Annotated[
        Path, argument("The folder for your files and decisions.", "保存文件和各项决定的文件夹。", "WORKSPACE")
    ] = Path("workspace"),
    port: Annotated[
        int,
        typer.Option(min=0, max=65535, metavar="N", help=help_text("0 takes a free one.", "端口，0 表示自动选择。")),
    ] = 0,
    no_browser: Annotated[
        bool, option("Only print the address.", "只显示地址，不打开浏览器。", None, "--no-browser")
    ] = False,
) -> None:
    from gridfolio.workbench.server import Server

    server, language = Server(workspace, port), system_language()
    show(Text(f"Workspace: {workspace.absolute()}", f"工作区：{workspace.absolute()}")[language])
    show(Text("Open this address, and keep it to yourself:", "请打开以下地址，不要转发给他人：")[language])
    show(server.url, bold=True)
    show(Text("Leave this window open. Ctrl-C stops the workbench.", "请保持本窗口开启。按 Ctrl-C 退出。")[language])
    with tempfile.TemporaryDirectory() as private, suppress(KeyboardInterrupt):
        if sys.stdout.isatty() and not no_browser:
            threading.Thread(target=open_privately, args=(server.url, Path(private)), daemon=True).start()
        server.run()


def open_privately(url: str, private: Path) -> None:
    """Through a page in a private folder, since every user of a machine can read a browser's command line."""
    page = private / "workbench.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={url}">', encoding="utf-8")
    webbrowser.open(page.as_uri())
