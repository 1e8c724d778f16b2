"""The token check, in front of every route."""

import re
import secrets

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from tars.app import tokens
from tars.app.tokens import OWNER, Grant
from tars.errors import TarsError
from tars.home import Home

_TOKEN_BASE = re.compile(r"/t/([^/]+)")


def grant_in(scope: Scope) -> Grant:
    """What this request's token allows. Each route holds the request to it."""
    grant: Grant = scope["auth"]
    return grant


def refusal(status: int, message: str) -> JSONResponse:
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"error": message, "status": status}, status, challenge)


def bearer(header: str) -> str:
    scheme, _, token = header.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def is_same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


class TokenCheck:
    """Takes the token from a base URL, `/t/TOKEN/…`, or else from the Authorization header."""

    def __init__(self, app: ASGIApp, home: Home, owner_token: str) -> None:
        self._app = app
        self._home = home
        self._owner_token = owner_token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        token = bearer(Headers(scope=scope).get("authorization", ""))
        if base := _TOKEN_BASE.match(scope["path"]):
            # As the root, it is left out of routing and kept in every address that a route gives back.
            scope["root_path"], token = base[0], base[1]
        if scope["path"].removeprefix(scope.get("root_path", "")) == "/health":
            return await self._app(scope, receive, send)
        try:
            scope["auth"] = OWNER if is_same(token, self._owner_token) else tokens.grant_of(self._home, token)
        except TarsError:  # its words name the home, and the caller may be anyone
            return await refusal(401, "The list of tokens cannot be read: `tars connect` says why.")(
                scope, receive, send
            )
        if scope["auth"]:
            return await self._app(scope, receive, send)
        message = "Send `Authorization: Bearer TOKEN`, with a token from `tars connect` or the file `token`."
        return await refusal(401, message)(scope, receive, send)
