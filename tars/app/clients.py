"""Which assistants use a persona's memory, across processes. It is best-effort, and holds nothing that was said.

Each client has a small file. A process that serves one over stdio also holds a lock, which ends when it does.
"""

import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec.structs import replace

from tars.errors import TarsError
from tars.files import write_text
from tars.home import Home
from tars.memory.records import derived_id
from tars.text import one_line, printable

if TYPE_CHECKING:
    from filelock import BaseFileLock

Transport = Literal["stdio", "http"]

SECONDS_BETWEEN_WRITES = 0.5
MOST_KEPT = 30
LONGEST_NAME = 60


class Client(msgspec.Struct, frozen=True):
    name: str
    transport: Transport
    seen: datetime
    calls: int = 0
    tool: str = ""  # the last that it called
    is_connected: bool = False  # HTTP keeps no connection


class Guestbook:
    """A request only notes its client in memory. A thread writes that down a moment later."""

    def __init__(self, home: Home, persona: str) -> None:
        self._folder = home.clients(persona)
        self._lock = threading.Lock()
        self._writing = threading.Lock()
        self._unwritten: dict[str, Client] = {}
        self._held: dict[Path, BaseFileLock] = {}
        self._is_closed = False

    def sign(self, name: str, transport: Transport, tool: str = "") -> None:
        name = one_line(printable(name[:LONGEST_NAME])) or "unnamed"
        id = derived_id(name, transport)
        with self._lock:
            if self._is_closed:
                return
            if not self._unwritten:
                self._flush_later()
            visit = Client(name, transport, datetime.now(UTC), int(bool(tool)), tool)
            self._unwritten[id] = _added(self._unwritten.get(id), visit)

    def close(self) -> None:
        """Write what is left. After this it touches no file, so the home may be removed."""
        with self._lock:
            self._is_closed = True
        self._flush()
        for presence in self._held.values():
            presence.release()

    def _flush_later(self) -> None:
        timer = threading.Timer(SECONDS_BETWEEN_WRITES, self._flush)
        timer.daemon = True
        timer.start()

    def _flush(self) -> None:
        with self._writing, suppress(TarsError, OSError):
            with self._lock:
                visits, self._unwritten = self._unwritten, {}
            if not visits:
                return
            for id, visit in visits.items():
                for folder in reversed(self._folder.parents[:2]):  # the home, and its clients
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                path = self._folder / f"{id}.json"
                write_text(path, msgspec.json.encode(_added(_read(path), visit)).decode())
                if visit.transport == "stdio" and path not in self._held and not self._is_closed:
                    self._held[path] = _presence(path).acquire().lock
            for path in sorted(self._folder.glob("*.json"), key=lambda each: each.stat().st_mtime)[:-MOST_KEPT]:
                path.unlink()
                path.with_suffix(".lock").unlink(missing_ok=True)


def clients(home: Home, persona: str) -> list[Client]:
    """The connected ones, and then the latest."""
    found = [
        replace(client, is_connected=client.transport == "stdio" and _is_held(path))
        for path in home.clients(persona).glob("*.json")
        if (client := _read(path))
    ]
    return sorted(found, key=lambda each: (each.is_connected, each.seen), reverse=True)


def _added(before: Client | None, visit: Client) -> Client:
    return replace(visit, calls=before.calls + visit.calls, tool=visit.tool or before.tool) if before else visit


def _read(path: Path) -> Client | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Client)
    except (OSError, msgspec.DecodeError):
        return None


def _presence(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)


def _is_held(path: Path) -> bool:
    try:
        with _presence(path):
            return False
    except OSError as error:
        return isinstance(error, TimeoutError)
