"""One of a client's files: reading its servers, and changing one with nothing else disturbed."""

import copy
import stat
from itertools import count
from pathlib import Path
from typing import Any

from tars.connect.clients import Client
from tars.connect.syntaxes import Data
from tars.errors import ConfigError
from tars.files import write_text

BOM = "\ufeff"


class Settings:
    def __init__(self, client: Client, path: Path) -> None:
        self._client = client
        self.path = path
        try:
            self._stored = self._read()
            self._text = self._stored.removeprefix(BOM).replace("\r\n", "\n")
            self._data = client.syntax.parse(self._text)
            self.servers = self._by_name(_servers_in(client, copy.deepcopy(self._data)))
        except (ValueError, RecursionError) as error:
            problem = f"is not valid {client.syntax.name} for {client.title} ({error})"
            raise ConfigError(f"{path} {problem}, and was left as it is: correct it, then try again.") from error

    def put(self, name: str, entry: Data) -> Path | None:
        """Returns the backup, if there was a file to back up."""
        client = self._client
        data = with_server(client, self._data, name, entry)
        if not (text := self._holding(data)):
            raise ConfigError(
                f"{self.path} is laid out in a way that TARS cannot add to: leave out --write, and paste."
            )
        if "\r\n" in self._stored:
            text = text.replace("\n", "\r\n")
        if self._read() != self._stored:
            raise ConfigError(f"{self.path} has just been changed by something else: try again.")
        backup, mode = None, 0o600
        if self.path.exists():
            names = (self.path.with_name(f"{self.path.name}{f'.{n}' * (n > 1)}.bak") for n in count(1))
            backup = next(each for each in names if not (each.exists() or each.is_symlink()))
            write_text(backup, self._stored)
            mode = stat.S_IMODE(self.path.stat().st_mode)
        write_text(self.path, BOM * self._stored.startswith(BOM) + text, mode=mode)
        return backup

    def _read(self) -> str:
        try:
            return self.path.read_bytes().decode() if self.path.exists() else ""
        except OSError as error:
            raise ConfigError(f"Cannot read {self.path}: {error.strerror}.") from error

    def _holding(self, data: Data) -> str | None:
        """The file's text with this data, if it reads back the same."""
        syntax = self._client.syntax
        try:
            text = syntax.rewrite(self._text, data)
            return text if syntax.parse(text) == data else None
        except (ValueError, RecursionError):
            return None

    def _by_name(self, servers: Any) -> dict[str, Data]:
        if self._client.is_list:
            return {str(each.get("name")): each for each in servers if isinstance(each, dict)}
        return {name: each for name, each in servers.items() if isinstance(each, dict)}


def with_server(client: Client, data: Data, name: str, entry: Data) -> Data:
    data = copy.deepcopy(data) or dict(client.heading)
    servers = _servers_in(client, data)
    if client.is_list:
        places = (at for at, each in enumerate(servers) if isinstance(each, dict) and each.get("name") == name)
        at = next(places, len(servers))
        servers[at : at + 1] = [{"name": name, **entry}]
    else:
        servers[name] = entry
    return data


def _servers_in(client: Client, data: Any) -> Any:
    """Added to the data if it has none."""
    if not isinstance(data, dict):
        raise ValueError("it is not a table of settings")
    for key in client.servers:
        shape = list if client.is_list and key == client.servers[-1] else dict
        if data.get(key) is None:
            data[key] = shape()
        if not isinstance(data := data[key], shape):
            raise ValueError(f"`{key}` is not a {'list' if shape is list else 'table'}")
    return data
