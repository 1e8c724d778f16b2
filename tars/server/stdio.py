"""MCP on standard input and output."""

import os
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, BinaryIO, cast

import anyio.to_thread
from mcp import types
from mcp.os.win32.utilities import rebind_std_handle_to_fd
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from tars.app.tars import Tars
from tars.server import framing
from tars.server.framing import LARGEST_LINE, Fault
from tars.server.protocol import mcp_server


async def serve_stdio(tars: Tars, persona: str, dialect: str | None = None, read_only: bool = False) -> None:
    server = mcp_server(tars, persona, dialect, read_only=read_only)

    wire = _take_input()

    async def messages() -> AsyncIterator[bytes]:
        while line := await anyio.to_thread.run_sync(_next_line, wire):
            if isinstance(line, Fault):
                await outgoing.send(SessionMessage(types.JSONRPCError.model_validate(line.reply())))
            else:
                yield line

    # While this is open, the SDK points descriptor 1 at standard error, so no library can print into the protocol.
    async with stdio_server(stdin=cast(Any, messages())) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _take_input() -> BinaryIO:
    """As the SDK does for its own reader. On Windows, a library that is loading hangs while standard input is read."""
    wire = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    rebind_std_handle_to_fd(sys.stdin.fileno())
    return wire


def _next_line(stream: BinaryIO) -> bytes | Fault:
    """A message, or what is wrong with the line. Empty at the end."""
    while (line := stream.readline(LARGEST_LINE + 1)).isspace():
        pass
    if len(line) <= LARGEST_LINE or line.endswith(b"\n"):
        return fault if line and isinstance(fault := framing.read(line), Fault) else line
    end = line
    while not end.endswith(b"\n") and (more := stream.readline(2**20)):
        end = end[-(2**10) :] + more
    return framing.too_large(LARGEST_LINE, line, end)
