"""Who makes each MCP request."""

import secrets
from collections.abc import Collection
from typing import Any
from urllib.parse import quote, unquote

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext

from tars.app.clients import LONGEST_NAME, Guestbook
from tars.text import one_line, printable

Request = ServerRequestContext[Any, Any]

SESSION_HEADER = "mcp-session-id"


def is_read_only(request: Request) -> bool:
    return request.request is not None and bool(request.request.auth.read_only)


def is_owner(request: Request) -> bool:
    return request.request is None or request.request.auth.persona is None


def client_name(request: Request) -> str:
    """Its token's label, which the user chose; else what it calls itself; else its User-Agent."""
    http, introduced = request.request, request.session.client_params
    name = introduced.client_info.name if introduced else ""
    if request.method == "initialize" and request.params:
        name = request.params["clientInfo"]["name"]
    if http is not None:
        in_session = unquote(http.headers.get(SESSION_HEADER, "").partition(".")[2])
        name = http.auth.label or name or in_session or http.headers.get("user-agent", "")
    return one_line(printable(name[:LONGEST_NAME]))


def session_id(name: str) -> str:
    """The server keeps no sessions. A client gives its name only in the handshake, and sends it back inside this."""
    return f"{secrets.token_hex(16)}.{quote(name[:LONGEST_NAME], safe='')}"


class Visits:
    """Middleware that notes each client of one persona's server."""

    def __init__(self, guestbook: Guestbook, tools: Collection[str]) -> None:
        self._guestbook = guestbook
        self._tools = tools

    async def __call__(self, ctx: Request, call_next: CallNext) -> HandlerResult:
        result = await call_next(ctx)  # first, so that only a well-formed request counts
        if ctx.request_id is not None:
            tool = ctx.params["name"] if ctx.method == "tools/call" and ctx.params else ""
            self._guestbook.sign(client_name(ctx), "http" if ctx.request else "stdio", tool * (tool in self._tools))
        return result
