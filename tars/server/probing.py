"""Being a client for a moment, to see whether a server of TARS's answers."""

import tempfile
from pathlib import Path
from typing import Any, cast

import anyio
import httpx2
from mcp import Client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

from tars import __version__
from tars.errors import TarsError
from tars.text import clip, one_line

PATIENCE = 30  # seconds

_DOCTOR = Implementation(name="tars doctor", version=__version__)


def probe_command(command: list[str], environment: dict[str, str], folder: Path) -> int:
    """How many tools it lists."""
    server = StdioServerParameters(command=command[0], args=command[1:], env=environment, cwd=folder)
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            return anyio.run(_count_tools, Client(stdio_client(server, cast(Any, log)), client_info=_DOCTOR))
        except Exception as error:  # the SDK wraps whatever went wrong in groups, and the server knows best
            log.seek(0)
            raise _failure(log.read().strip().rpartition("\n")[2]) from error


def probe_address(url: str, token: str) -> int | None:
    """How many tools it lists; None if nothing listens there."""
    return anyio.run(_probe_address, url, token)


async def _probe_address(url: str, token: str) -> int | None:
    statuses: list[int] = []

    async def note(response: httpx2.Response) -> None:
        statuses.append(response.status_code)

    try:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # No proxy, which would be given the token.
        async with httpx2.AsyncClient(headers=headers, trust_env=False, event_hooks={"response": [note]}) as http:
            return await _count_tools(Client(streamable_http_client(url, http_client=http), client_info=_DOCTOR))
    except Exception as error:
        if ExceptionGroup("", [error]).subgroup(httpx2.ConnectError):
            return None
        reasons = {401: "Its token is refused.", 403: "Its token is for another persona.", 404: "It is not served."}
        raise _failure(next((reasons[status] for status in statuses if status in reasons), "")) from error


async def _count_tools(client: Client) -> int:
    with anyio.fail_after(PATIENCE):
        async with client:
            return len((await client.list_tools()).tools)


def _failure(reason: str) -> TarsError:
    return TarsError(clip(one_line(reason), 80) or "It does not answer the handshake.")
