"""TARS as an entry among a client's servers: writing one, and recognising one."""

import re
import shutil
import sys
import sysconfig
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

import msgspec

from tars.connect.clients import Client
from tars.connect.syntaxes import Data

_ADDRESS = re.compile(r"https?://[^/]+(?:/t/(?P<token>[^/]+))?/mcp/[^/]+(?:/\w+)?/?")
_MODULE = ["-P", "-m", "tars"]  # -P, or a folder called tars where the client starts it would be run instead


class Command(NamedTuple):
    program: str
    arguments: list[str]  # those after `mcp`
    environment: dict[str, str]


class Address(NamedTuple):
    url: str
    token: str


def launcher() -> list[str]:
    """What starts this installation of TARS, whatever the PATH."""
    script = shutil.which("tars", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, *_MODULE]


def stdio_entry(client: Client, arguments: list[str], environment: dict[str, str], before: Data) -> Data:
    program, *leading = launcher()
    environment = _table(before.get("env")) | environment
    fields = {**client.stdio, "command": program, "args": [*leading, "mcp", *arguments], "env": environment}
    return _over(before, fields, (*(client.http or ()), client.url, client.headers[0]))


def http_entry(client: Client, address: Address, before: Data) -> Data:
    headers = _nested(before, client.headers, {"Authorization": f"Bearer {address.token}"})
    fields = {**(client.http or {}), client.url: address.url, client.headers[0]: headers[client.headers[0]]}
    return _over(before, fields, (*client.stdio, "command", "args", "env", "cwd"))


def recognise(client: Client, name: str, entry: Data) -> Command | Address | None:
    """None for any other server."""
    if isinstance(url := entry.get(client.url), str) and (found := _ADDRESS.fullmatch(url)):
        headers = entry
        for key in client.headers:
            headers = _table(headers.get(key))
        token = found["token"] or str(headers.get("Authorization", "")).removeprefix("Bearer ")
        return Address(url, token) if token.startswith("tars_") or name.split("-")[0] == "tars" else None
    try:
        program, *arguments = msgspec.convert([entry.get("command"), *entry.get("args", ())], list[str])
    except (msgspec.ValidationError, TypeError):
        return None
    if "mcp" not in arguments:
        return None
    at = arguments.index("mcp")
    # A Windows path, since that takes either kind of slash.
    if arguments[:at] in (_MODULE, _MODULE[1:]) or (not at and PureWindowsPath(program).stem == "tars"):
        return Command(
            program, arguments[at + 1 :], {key: str(value) for key, value in _table(entry.get("env")).items()}
        )
    return None


def _over(before: Data, fields: Data, other_transport: tuple[str, ...]) -> Data:
    """What the user added to the entry stays, such as the tools that need no approval."""
    return {key: value for key, value in before.items() if key not in other_transport} | fields


def _nested(table: Data, keys: tuple[str, ...], values: Data) -> Data:
    return table | ({keys[0]: _nested(_table(table.get(keys[0])), keys[1:], values)} if keys else values)


def _table(value: Any) -> Data:
    return value if isinstance(value, dict) else {}
