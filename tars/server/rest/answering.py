"""From a request to an operation, and from what it returns or raises to Cortex's envelope."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

import anyio.to_thread
import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from tars import hurry
from tars.app.tars import Tars
from tars.errors import InputError, InUseError, LockedError, NotFoundError, TarsError
from tars.server.access import grant_in, refusal
from tars.server.complaints import abridged
from tars.server.rest.base import Operation
from tars.server.rest.tenants import Caller, ForbiddenError

T = TypeVar("T")

TENANT_HEADER = "X-Tenant-ID"
MAX_BODY = 2_000_000  # bytes: the longest message fits, however it is escaped

# The first that fits. Any other failure is the server's.
STATUSES: dict[type[Exception], int] = {
    NotFoundError: 404,
    InputError: 400,
    ForbiddenError: 403,
    TimeoutError: 408,
    InUseError: 409,
    LockedError: 423,
}


class Envelope(msgspec.Struct, Generic[T]):
    success: bool
    data: T
    error: None
    timestamp: datetime


async def answer(tars: Tars, by_method: Mapping[str, type[Operation]], request: Request) -> Response:
    operation, grant = by_method["GET" if request.method == "HEAD" else request.method], grant_in(request.scope)
    caller = Caller(tars, grant, request.headers.get(TENANT_HEADER, ""), writes=operation.EFFECT != "reads")
    try:
        if caller.writes and grant.read_only:
            raise ForbiddenError("This token is read-only: `tars connect` issues one that can write.")
        given = await _body(request) if operation.METHOD == "POST" else request.query_params
        with hurry.within(None if caller.writes else tars.patience):
            data = await anyio.to_thread.run_sync(operation.parse({**given, **request.path_params}).data, caller)
    except (TarsError, TimeoutError) as error:
        status = next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 500)
        return refusal(status, abridged(error))
    return Response(msgspec.json.encode(Envelope(True, data, None, datetime.now(UTC))), media_type="application/json")


async def _body(request: Request) -> dict[str, Any]:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY:
                raise HTTPException(413, f"The request is over {MAX_BODY:,} bytes: send less at a time.")
        return msgspec.json.decode(body.strip() or b"{}", type=dict[str, Any] | None) or {}
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, ClientDisconnect) as error:
        raise InputError("The body must be a JSON object, in UTF-8.") from error
