"""MCP over HTTP, for each persona and dialect: Streamable HTTP, and the SSE transport that older clients have."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import anyio
import anyio.to_thread
from anyio.abc import TaskStatus
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from tars.app.tars import Tars
from tars.errors import TarsError
from tars.server import framing
from tars.server.access import grant_in, refusal
from tars.server.framing import LARGEST_BODY, Fault
from tars.server.protocol import mcp_server
from tars.server.visits import SESSION_HEADER, session_id

_ADDRESSES = ("/mcp/{persona}", "/mcp/{persona}/{dialect}")


class _Endpoint(NamedTuple):
    server: Server[Any]
    streamable: StreamableHTTPSessionManager
    sse: SseServerTransport


class Endpoints:
    """Each is started when it is first asked for, since personas can be added at any time."""

    def __init__(self, tars: Tars) -> None:
        self._tars = tars
        self._started: dict[tuple[str, str | None], _Endpoint] = {}
        self._starting = anyio.Lock()
        self._streams: set[anyio.CancelScope] = set()

    def routes(self) -> list[Route]:
        return [Route(address + end, self) for end in ("/sse", "/messages", "") for address in _ADDRESSES]

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._tasks:
            yield
            self._tasks.cancel_scope.cancel()

    def hang_up(self) -> None:
        """End the SSE streams, which would keep the server from stopping."""
        for stream in self._streams:
            stream.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        persona = request.path_params["persona"]
        if not grant_in(scope).reaches(persona):
            message = f"This token is for the persona {grant_in(scope).persona}, and reaches no other."
            return await refusal(403, message)(scope, receive, send)
        try:
            endpoint = await self._endpoint(persona, request.path_params.get("dialect"))
        except TarsError as error:
            return await refusal(404, str(error))(scope, receive, send)
        if request.method == "POST":
            return await _post(endpoint, request, send)
        if _wants_sse(request):
            return await self._stream(endpoint, request, send)
        return await endpoint.streamable.handle_request(scope, receive, send)

    async def _endpoint(self, persona: str, dialect: str | None) -> _Endpoint:
        async with self._starting:
            if (persona, dialect) not in self._started:
                self._tars.persona(persona)
                server = await anyio.to_thread.run_sync(mcp_server, self._tars, persona, dialect)
                sse = SseServerTransport("/".join(filter(None, ("/mcp", persona, dialect, "messages"))))
                self._started[persona, dialect] = _Endpoint(server, await self._tasks.start(_run, server), sse)
        return self._started[persona, dialect]

    async def _stream(self, endpoint: _Endpoint, request: Request, send: Send) -> None:
        with anyio.CancelScope() as stream:
            self._streams.add(stream)
            try:
                async with endpoint.sse.connect_sse(request.scope, request.receive, send) as (incoming, outgoing):
                    await endpoint.server.run(incoming, outgoing, endpoint.server.create_initialization_options())
            finally:
                self._streams.remove(stream)
        if stream.cancelled_caught:
            await send({"type": "http.response.body"})


async def _run(server: Server[Any], *, task_status: TaskStatus[StreamableHTTPSessionManager]) -> None:
    # Stateless, so that a client carries on when the TUI is closed and opened again.
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    async with manager.run():
        task_status.started(manager)
        await anyio.sleep_forever()


def _wants_sse(request: Request) -> bool:
    """At the plain address, a Streamable HTTP client also sends GET, but only after its handshake."""
    has_shaken_hands = SESSION_HEADER in request.headers or "mcp-protocol-version" in request.headers
    is_asking = "text/event-stream" in request.headers.get("accept", "") and not has_shaken_hands
    return request.method == "GET" and (is_asking or request.scope["path"].endswith("/sse"))


async def _post(endpoint: _Endpoint, request: Request, send: Send) -> None:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                fault = framing.too_large(LARGEST_BODY, bytes(body))
                return await JSONResponse(fault.reply(), 413)(request.scope, request.receive, send)
    except ClientDisconnect:
        return await Response(status_code=400)(request.scope, request.receive, send)
    if isinstance(message := framing.read(bytes(body)), Fault):
        return await JSONResponse(message.reply(), 400)(request.scope, request.receive, send)
    unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    if "session_id" in request.query_params:
        return await endpoint.sse.handle_post_message(request.scope, receive, send)
    return await endpoint.streamable.handle_request(request.scope, receive, _naming(message, send))


def _naming(message: types.JSONRPCMessage, send: Send) -> Send:
    """Adds a session id to the answer to a handshake."""
    match message:
        case types.JSONRPCRequest(method="initialize", params={"clientInfo": {"name": str(name)}}):

            async def send_with_id(event: Message) -> None:
                if event["type"] == "http.response.start":
                    MutableHeaders(scope=event)[SESSION_HEADER] = session_id(name)
                await send(event)

            return send_with_id
    return send
