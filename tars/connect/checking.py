"""Shaking hands with each registration of TARS. A file may have come with a clone, so nothing it names is run."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from tars.app.health import Finding
from tars.connect.clients import Client, clients
from tars.connect.entries import Address, Command, launcher, recognise
from tars.connect.settings import Settings
from tars.errors import TarsError
from tars.home import Home
from tars.text import plural

_PASSED_ON = ("TARS_HOME", "TARS_CACHE")


def check_registrations() -> list[Finding]:
    project = home.root.parent if (home := Home.of_project()) else Path.cwd()
    findings = [finding for key, client in clients().items() for finding in _check_client(key, client, project)]
    return findings or [Finding("clients", "ok", "none is registered; `tars connect` registers one")]


def _check_client(key: str, client: Client, project: Path) -> Iterator[Finding]:
    places: dict[Path, Path | None] = {client.user_file: None}
    if client.project_file:
        places.setdefault(project / client.project_file, project)
    for path, folder in places.items():
        try:
            servers = Settings(client, path).servers
        except TarsError as error:
            yield Finding(f"client {key}", "note", str(error))
            continue
        for name, entry in servers.items():
            if found := recognise(client, name, entry):
                label, where = f"client {key}", f"{name} in {path}"
                try:
                    tools = _call(found) if isinstance(found, Address) else _start(found, folder)
                except _UncheckedError as reason:
                    yield Finding(label, "note", f"{where} was not checked: {reason}")
                except TarsError as error:
                    again = f"tars connect {key}{' --project' * bool(folder)}{' --http' * isinstance(found, Address)}"
                    yield Finding(label, "problem", f"{where} fails: {error} `{again} --write` registers it anew.")
                else:
                    yield Finding(label, "ok", f"{where} answers with {plural(tools, 'tool')}")


class _UncheckedError(Exception):
    """Says why no handshake was tried."""


def _start(command: Command, project: Path | None) -> int:
    from tars.server.probing import probe_command

    if not (program := shutil.which(command.program)):
        raise TarsError(f"There is no {command.program}.")
    if not any(_is_same(Path(program), Path(own)) for own in (launcher()[0], sys.executable)):
        raise _UncheckedError(f"{program} is not this installation of TARS.")
    settings = {name: command.environment[name] for name in _PASSED_ON if name in command.environment}
    if project and Path(settings.get("TARS_HOME", Home.of_user().root)) != Home.of_user().root:
        raise _UncheckedError("a project's file gives it a TARS_HOME that is not yours.")
    # A client would pass on none of TARS's variables from this shell.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TARS_")} | settings
    return probe_command([*launcher(), "mcp", *command.arguments], environment, project or Path.home())


def _is_same(program: Path, own: Path) -> bool:
    """Every virtual environment links to the same Python, so that counts only in the same folder."""
    return program.samefile(own) and (own.stem == "tars" or program.parent.samefile(own.parent))


def _call(address: Address) -> int:
    from tars.server.probing import probe_address

    try:
        host = urlsplit(address.url).hostname
    except ValueError as error:
        raise TarsError("Its address is malformed.") from error
    if host not in ("127.0.0.1", "::1", "localhost"):
        raise _UncheckedError("it is on another machine.")
    if "${" in address.token:
        raise _UncheckedError("its token comes from a variable of the client's.")
    if (tools := probe_address(address.url, address.token)) is None:
        raise _UncheckedError("nothing listens there. It works while the TUI or `tars serve` runs.")
    return tools
