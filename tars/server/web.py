"""The TUI in a browser: textual-serve's terminal and process, on TARS's own port and behind the owner's token."""

import os
import secrets
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from tars.server.access import bearer, is_same

LARGEST_SIDE = 1000  # cells

_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Frame-Options": "DENY"}
_ASK = """<!DOCTYPE html><title>TARS</title>
<form action="/" style="font: 16px monospace; margin: 20vh auto; width: 36em">
<p>This needs the owner's token, which is in the file <code>token</code> in TARS's home.</p>
<input type="password" name="token" aria-label="Token" size="48" autofocus> <button>Open</button></form>"""


class WebView:
    """Answers `/` and `/web/…`, and passes all else on to `rest`. Each tab gets a process that runs `command`."""

    def __init__(self, rest: ASGIApp, token: str, command: Sequence[str]) -> None:
        self._rest = rest
        self._token = token
        self._command = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)  # for a shell
        # A browser sends a cookie to every port of a host, so the cookie is not the token, and ends with this process.
        self._cookie, self._pass = f"tars-{secrets.token_hex(4)}", secrets.token_urlsafe(32)
        self._pages = Starlette(
            routes=[
                Route("/", self._page),
                WebSocketRoute("/web/ws", self._terminal),
                Mount("/web/static", StaticFiles(packages=[("textual_serve", "static")])),
            ]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not (scope["path"] == "/" or scope["path"].startswith("/web/")):
            await self._rest(scope, receive, send)
        elif self._admits(HTTPConnection(scope)):
            await self._pages(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocket(scope, receive, send).close()
        else:
            await HTMLResponse(_ASK, 401, _HEADERS | {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def _admits(self, asker: HTTPConnection) -> bool:
        # A page from another port of this host would be sent the cookie too.
        if (origin := asker.headers.get("origin")) and urlsplit(origin).netloc != asker.headers.get("host"):
            return False
        return (
            is_same(asker.cookies.get(self._cookie, ""), self._pass)
            or is_same(asker.query_params.get("token", ""), self._token)
            or is_same(bearer(asker.headers.get("authorization", "")), self._token)
        )

    async def _page(self, request: Request) -> Response:
        response: Response
        if request.query_params:  # so that the token does not stay in the address bar
            response = RedirectResponse("/", 303, _HEADERS)
        else:
            response = HTMLResponse((files(__package__) / "web.html").read_bytes(), headers=_HEADERS)
        response.set_cookie(self._cookie, self._pass, httponly=True, samesite="strict")
        return response

    async def _terminal(self, socket: WebSocket) -> None:
        async def write(data: bytes) -> None:
            with suppress(WebSocketDisconnect, RuntimeError):  # the tab has gone, and the TUI must get to its end
                await socket.send_bytes(data)

        async def close() -> None:
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.close()

        await socket.accept()
        tui = AppService(
            self._command,
            write_bytes=write,
            write_str=socket.send_text,
            close=close,
            download_manager=DownloadManager(),
        )
        await tui.start(*(_side(socket.query_params.get(side)) for side in ("width", "height")))
        try:
            with suppress(ValueError, KeyError, RuntimeError):  # what is not the page's protocol ends the visit
                async for message in socket.iter_json():
                    await _pass_on(message, tui)
        finally:
            await tui.stop()


async def _pass_on(message: object, tui: AppService) -> None:
    match message:
        case ["stdin", str(keys)]:
            await tui.send_bytes(keys.encode())
        case ["resize", {"width": width, "height": height}]:
            await tui.set_terminal_size(_side(width), _side(height))
        case ["focus"]:
            await tui.focus()
        case ["blur"]:
            await tui.blur()


def _side(cells: object) -> int:
    return min(int(str(cells)), LARGEST_SIDE) if str(cells).isdecimal() else 80
