"""Which web pages may call the server. A browser names the page in `Origin`; other clients send none."""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from tars.server.access import refusal
from tars.server.http import is_loopback
from tars.server.visits import SESSION_HEADER


class OriginCheck(CORSMiddleware):
    """Admits this machine's pages, the server's own, desktop applications and the listed ones. All need a token too."""

    def __init__(self, app: ASGIApp, listed: Sequence[str]) -> None:
        origins = [origin.rstrip("/").lower() for origin in listed]
        super().__init__(app, origins, ["*"], ["*"], allow_private_network=True, expose_headers=[SESSION_HEADER])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "http" else Headers()
        origin = headers.get("origin")
        if origin is None or self.is_allowed_origin(origin) or _is_own(origin, headers.get("host")):
            return await super().__call__(scope, receive, send)
        message = "Pages from this origin may not call TARS: add it to origins under [server] in config.toml."
        return await refusal(403, message)(scope, receive, send)

    def is_allowed_origin(self, origin: str) -> bool:
        with suppress(ValueError):
            page = urlsplit(origin)
            if page.scheme not in ("", "http", "https") or is_loopback(page.hostname or ""):
                return True
        return super().is_allowed_origin(origin.lower())


def _is_own(origin: str, host: str | None) -> bool:
    """Only by a number: any site can point its name at this machine, and would then seem to be the server's own."""
    try:
        page = urlsplit(origin)
        ip_address(page.hostname or "")
    except ValueError:
        return False
    return page.netloc == host
