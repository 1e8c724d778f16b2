"""The HTTP application: health, MCP and REST, behind the checks of origin and token."""

from datetime import UTC, datetime

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from tars import __version__, hurry
from tars.app.tars import Tars
from tars.errors import TarsError
from tars.personas import DEFAULT_PERSONA
from tars.server import rest
from tars.server.access import TokenCheck, grant_in, refusal
from tars.server.endpoints import Endpoints
from tars.server.origins import OriginCheck


def application(tars: Tars, token: str) -> Starlette:
    async def health(_: Request) -> JSONResponse:
        return JSONResponse(_health(tars, "healthy"))

    def ready(request: Request) -> JSONResponse:
        """Whether the token's persona can be opened and read. A search works by keyword until the embedder is there."""
        try:
            with hurry.within(tars.patience):
                tars.open(grant_in(request.scope).persona or DEFAULT_PERSONA).space.size()
        except TarsError as error:
            return JSONResponse(_health(tars, "unavailable") | {"error": str(error)}, 503)
        return JSONResponse(_health(tars, "ready") | {"embedder_available": bool(tars.shelf.embedder.get(patience=0))})

    endpoints = Endpoints(tars)
    app = Starlette(
        routes=[Route("/health", health), Route("/health/ready", ready), *endpoints.routes(), *rest.routes(tars)],
        middleware=[Middleware(OriginCheck, tars.config.server.origins), Middleware(TokenCheck, tars.home, token)],
        exception_handlers={HTTPException: _refuse},
        lifespan=endpoints.lifespan,
    )
    app.state.hang_up = endpoints.hang_up
    return app


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    """An unknown route, a wrong method or a body that is too large, in the same shape as any other refusal."""
    assert isinstance(error, HTTPException)
    response = refusal(error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response


def _health(tars: Tars, status: str) -> dict[str, object]:
    """In the shape that Cortex's clients read."""
    return {
        "status": status,
        "service": "tars",
        "version": __version__,
        "llm_available": bool(tars.config.llm.model),
        "timestamp": datetime.now(UTC).isoformat(),
    }
