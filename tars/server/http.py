"""Serving HTTP on a thread of its own, so that it neither holds up a screen nor takes its signals."""

import errno
import socket
import threading
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Literal
from urllib.parse import quote

from starlette.types import ASGIApp

from tars.app.tars import Tars
from tars.app.tokens import owner_token
from tars.errors import TarsError

LOOPBACK = "127.0.0.1"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class HttpServer:
    def __init__(self, tars: Tars, host: str = LOOPBACK, port: int | None = None, tui: Sequence[str] = ()) -> None:
        """Starts serving, or raises a TarsError that says why not. Takes a second: call it off the screen's thread.

        With `tui`, a browser is shown what that command draws. The server's address becomes its last argument.
        """
        import uvicorn

        from tars.server.routes import application

        token = owner_token(tars.home)
        routes = application(tars, token)
        app: ASGIApp = routes
        listener = _listen(host, tars.config.server.port if port is None else port)
        self.port: int = listener.getsockname()[1]
        self.address = f"http://{f'[{host}]' if ':' in host else host}:{self.port}"
        if tui:
            from tars.server.web import WebView

            app = WebView(app, token, [*tui, self.address])
        ws: Literal["auto", "none"] = "auto" if tui else "none"
        # No access log: a path may hold a token.
        settings = uvicorn.Config(app, log_config=None, access_log=False, ws=ws, timeout_graceful_shutdown=1)

        class Server(uvicorn.Server):
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                routes.state.hang_up()
                await super().shutdown(sockets)

        self._server = Server(settings)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), name="http", daemon=True)
        self._thread.start()

    def url(self, persona: str) -> str:
        return f"{self.address}/mcp/{quote(persona)}"

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join(3)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise TarsError(
                f"Port {port} is taken, perhaps by another TARS, so MCP is not served here: "
                "choose another port under [server] in config.toml."
            ) from error
        raise TarsError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    # Accepted connections inherit this. Without it each small reply waits some 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
