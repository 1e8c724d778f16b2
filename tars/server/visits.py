"""Noting who makes each MCP request."""

from typing import Any

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext

from tars.app.clients import MOST_KEPT, Guestbook
from tars.tools.specs import TOOLS


class Visits:
    """Middleware for one persona's server."""

    def __init__(self, guestbook: Guestbook) -> None:
        self._guestbook = guestbook
        # Over HTTP an older client gives its name only in the handshake, and is then known by its User-Agent.
        self._names: dict[str, str] = {}

    async def __call__(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        result = await call_next(ctx)  # first, so that only a well-formed request counts
        params, introduced = ctx.params or {}, ctx.session.client_params
        agent = ctx.request.headers.get("user-agent", "") if ctx.request else ""
        if ctx.method == "initialize":
            self._names = dict([*self._names.items(), (agent, params["clientInfo"]["name"])][-MOST_KEPT:])
        if ctx.request_id is not None:
            name = introduced.client_info.name if introduced else self._names.get(agent, agent)
            tool = params["name"] if ctx.method == "tools/call" and params["name"] in TOOLS else ""
            self._guestbook.sign(name, "http" if ctx.request else "stdio", tool)
        return result
