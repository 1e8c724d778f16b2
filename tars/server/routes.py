"""The HTTP application: /health, and MCP for each persona behind the token."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskStatus
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from tars import __version__
from tars.app.tars import Tars
from tars.errors import TarsError
from tars.server import rest
from tars.server.access import TokenCheck, grant_in, refusal
from tars.server.protocol import mcp_server


def application(tars: Tars, token: str) -> Starlette:
    personas = PersonaEndpoints(tars)
    routes = [
        Route("/health", _health),
        Route("/mcp/{persona}", personas),
        Route("/mcp/{persona}/{dialect}", personas),
        *rest.routes(tars),
    ]
    return Starlette(routes=routes, middleware=[Middleware(TokenCheck, tars.home, token)], lifespan=personas.lifespan)


async def _health(_: Request) -> JSONResponse:
    return JSONResponse({"status": "healthy", "service": "tars", "version": __version__})


class PersonaEndpoints:
    """An MCP endpoint for each persona, started when it is first asked for, since personas can be added at any time."""

    def __init__(self, tars: Tars) -> None:
        self._tars = tars
        self._managers: dict[tuple[str, str | None], StreamableHTTPSessionManager] = {}
        self._starting = anyio.Lock()

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._tasks:
            yield
            self._tasks.cancel_scope.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name, dialect = key = scope["path_params"]["persona"], scope["path_params"].get("dialect")
        if not grant_in(scope).reaches(name):
            await refusal(403, "This token is for another persona.")(scope, receive, send)
            return
        try:
            async with self._starting:
                if key not in self._managers:
                    self._tars.persona(name)
                    self._managers[key] = await self._tasks.start(self._run, name, dialect)
        except TarsError as error:
            await JSONResponse({"error": str(error)}, 404)(scope, receive, send)
            return
        await self._managers[key].handle_request(scope, receive, send)

    async def _run(
        self, name: str, dialect: str | None, *, task_status: TaskStatus[StreamableHTTPSessionManager]
    ) -> None:
        # Stateless, so that a client carries on when the TUI is closed and opened again.
        manager = StreamableHTTPSessionManager(
            mcp_server(self._tars, name, dialect), json_response=True, stateless=True
        )
        async with manager.run():
            task_status.started(manager)
            await anyio.sleep_forever()
