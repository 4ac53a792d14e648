"""Keeps other users of the machine, and other pages in the browser, out of the workspace.

Every request carries the start-up token in its address. A cookie would not do: a browser sends it to every port of a
host, and so to any server that another user starts there.
"""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gridfolio.text import Text

_HEADERS = {
    # Plotly styles its figures inline, and draws its PNG downloads from blobs.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = Text(
    "Open the workbench with the whole address that it printed when it started. The address changes at every start.",
    "请使用工作台启动时显示的完整地址打开。每次启动，地址都会变化。",
)


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        # A browser leaves HTTP's own port out.
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = PlainTextResponse(f"{_REFUSAL.en}\n{_REFUSAL.zh}\n", 403)
        await (self._app if self._admits(HTTPConnection(scope)) else refusal)(scope, receive, send_with_headers)

    def _admits(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host")
        return (
            host in self._hosts
            and request.headers.get("origin", f"http://{host}") == f"http://{host}"
            and secrets.compare_digest(request.query_params.get("token", "").encode(errors="replace"), self._token)
        )
