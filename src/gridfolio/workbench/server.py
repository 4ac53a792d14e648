"""The web application, and the loopback socket that it listens on."""

import secrets
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from gridfolio.errors import InputError
from gridfolio.report.page import plotly_script
from gridfolio.text import Language, Text
from gridfolio.workbench import uploads
from gridfolio.workbench.desk import Desk
from gridfolio.workbench.guard import Guard
from gridfolio.workbench.pages import ACTIONS, FETCHED, PAGES, frame
from gridfolio.workbench.rendering import advice
from gridfolio.workbench.store import Workspace
from gridfolio.workbench.store.decisions import OvertakenError
from gridfolio.workbench.visit import NotReadyError, Visit

_LOOPBACK = "127.0.0.1"
_FORM_BYTES = 2**20
# Windows takes these from its registry, where other programs set them wrong.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
Handler = Callable[[Visit], Response]


def application(desk: Desk, token: str, port: int) -> ASGIApp:
    def visit_of(request: Request, body: bytes = b"") -> Visit:
        preferred: Language = "zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en"
        fields = QueryParams([*request.query_params.multi_items(), *QueryParams(body).multi_items()])
        return Visit(desk, token, desk.workspace.language() or preferred, request.url.path, fields, desk.stamp)

    def route(path: str, handler: Handler, method: str) -> Route:
        async def endpoint(request: Request) -> Response:
            body = await request.body()
            return await run_in_threadpool(lambda: _answer(handler, visit_of(request, body), path in PAGES))

        return Route(path, endpoint, methods=[method], max_body_size=_FORM_BYTES)

    async def upload(request: Request) -> Response:
        visit = visit_of(request)
        try:
            return await uploads.receive(visit, request)
        except (InputError, OSError) as error:
            return _refusal(visit, error, as_page=False)

    routes: list[BaseRoute] = [
        *(route(path, handler, "GET") for path, handler in (PAGES | FETCHED).items()),
        *(route(path, handler, "POST") for path, handler in ACTIONS.items()),
        Route("/upload", upload, methods=["PUT"]),
        *(_static(file) for file in (*Path(__file__).with_name("static").glob("*.*"), plotly_script())),
    ]
    return Guard(Starlette(routes=routes), token, port)


def _static(file: Path) -> Route:
    """Its address holds the token, so a cached copy lasts only until the next start."""
    headers = {"Cache-Control": "private, max-age=86400"}
    return Route(f"/static/{file.name}", lambda _: FileResponse(file, headers=headers, media_type=_TYPES[file.suffix]))


def _answer(handler: Handler, visit: Visit, as_page: bool) -> Response:
    try:
        return handler(visit)
    except (InputError, OSError) as error:
        return _refusal(visit, error, as_page)


def _refusal(visit: Visit, error: InputError | OSError, as_page: bool) -> Response:
    if isinstance(error, OSError):
        error = InputError(
            Text(
                f"A file in the workspace could not be used ({error.strerror}). Check the disk, and try again.",
                f"无法读写工作区中的文件（{error.strerror}）。请检查磁盘后重试。",
            )
        )
    if not as_page:
        problems = [advice(problem, visit.language) for problem in error.problems]
        return JSONResponse({"problems": problems}, 409 if isinstance(error, OvertakenError) else 400)
    if isinstance(error, NotReadyError):
        return frame.waiting(visit)
    return visit.page("refusal.html", 400, problems=error.problems)


class Server:
    """Listens from the moment that it is made, so that its address works as soon as it is shown."""

    def __init__(self, folder: Path, port: int = 0) -> None:
        workspace = Workspace(folder, create=True)
        try:
            self._socket = socket.create_server((_LOOPBACK, port))
        except OSError:
            raise InputError(
                Text(
                    f"Port {port} is in use or reserved. Leave --port out, and a free one is chosen.",
                    f"端口 {port} 已被占用或不可使用。不指定 --port 时会自动选择空闲端口。",
                )
            ) from None
        self.desk = Desk(workspace)
        token, port = secrets.token_urlsafe(32), self._socket.getsockname()[1]
        self.url = f"http://{_LOOPBACK}:{port}/?token={token}"
        # An access log would hold the token.
        config = uvicorn.Config(
            application(self.desk, token, port),
            ws="none",
            lifespan="off",
            log_level="error",
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until ``stop`` or Ctrl-C."""
        try:
            self._server.run([self._socket])
        finally:
            self._socket.close()
            self.desk.close()

    def stop(self) -> None:
        self._server.should_exit = True
