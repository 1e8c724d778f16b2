"""JSON-RPC's own errors for what is not a message. The SDK answers some of these in plain text, or never."""

import json
import re
from itertools import islice
from typing import Any, NamedTuple

from mcp import types

LARGEST_BODY = 4 * 2**20  # bytes, over HTTP
LARGEST_LINE = 32 * 2**20  # over stdio
MOST_VALUES = 100_000  # in a message. Parsed, the millions that fit in one would take gigabytes

# A string, the start of a list or an object, or any other value. They are counted before anything is built of them.
_VALUE = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[{]|[\w.+-]+')

# Clients write a request's id before its parameters or after them.
_ID = rb'"id"\s*:\s*(\d{1,18}|"[\w.:-]{1,100}")\s*'
_ID_FIRST = re.compile(rb'\s*\{\s*(?:"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,\s*)*' + _ID + b",")
_ID_LAST = re.compile(_ID + rb'(?:,\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*)*\}\s*$')
_END = 300  # bytes


class Fault(NamedTuple):
    code: int
    message: str
    id: int | str | None = None

    def reply(self) -> dict[str, Any]:
        return {"jsonrpc": "2.0", "id": self.id, "error": {"code": self.code, "message": self.message}}


def too_large(limit: int, start: bytes = b"", end: bytes = b"") -> Fault:
    return _too_much(f"{limit // 2**20} MiB", start, end)


def _too_much(limit: str, start: bytes, end: bytes) -> Fault:
    """With the request's id if either end shows it, so that its client stops waiting."""
    found = _ID_FIRST.match(start[:_END]) or _ID_LAST.search(end[-_END:])
    id = None if not found else int(found[1]) if found[1].isdigit() else found[1].strip(b'"').decode()
    return Fault(types.INVALID_REQUEST, f"A message may have {limit} at most: send less at a time.", id)


def read(raw: bytes) -> types.JSONRPCMessage | Fault:
    if any(islice(_VALUE.finditer(raw), MOST_VALUES, None)):
        return _too_much(f"{MOST_VALUES:,} keys and values", raw, raw)
    try:
        decoded = json.loads(raw)
    except (ValueError, RecursionError):
        return Fault(types.PARSE_ERROR, "Parse error: a message must be JSON, in UTF-8.")
    id = decoded.get("id") if isinstance(decoded, dict) and "method" in decoded else None
    is_usable = type(id) is int or (isinstance(id, str) and id.isprintable())
    invalid = Fault(types.INVALID_REQUEST, "Invalid request: send one JSON-RPC 2.0 message.", id if is_usable else None)
    try:
        message = types.jsonrpc_message_adapter.validate_json(raw, by_name=False)
    except ValueError:
        return invalid
    # A request whose id cannot be one would pass for a notification, and get no answer.
    if isinstance(message, types.JSONRPCNotification) and "id" in decoded:
        return message if message.method.startswith("notifications/") else invalid
    return message
