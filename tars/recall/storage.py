"""Where a table of the index and its cursor are kept: in the persona's folder, or if that is locked, in memory."""

import shutil
import threading
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import msgspec
from filelock import BaseFileLock, FileLock

from tars.files import move_over

INDEX_FOLDER = "index"
# Else the cursor could outlive the rows. Each table needs it: whatever its docs say, none inherits it from `connect`.
FSYNC = {"local_fsync": "true"}
# For each table. LanceDB's own bounds are gigabytes, and every write adds a version that it would keep cached.
INDEX_CACHE_BYTES, METADATA_CACHE_BYTES = 32 << 20, 8 << 20


class Cursor(msgspec.Struct, frozen=True):
    seq: int = 0
    clock: int = 0
    writes: int = 0  # since the last compaction
    version: int = 0  # LanceDB's, which the table has at least reached
    compacted: float = 0  # when the last compaction ended, in Unix time


def writing(persona_folder: Path) -> BaseFileLock:
    """LanceDB doubles or loses rows under concurrent writers, so all writes take this lock. A thread may nest it."""
    return FileLock(persona_folder / "index.lock", is_singleton=True)


def remove_all_but(persona_folder: Path, tables: Collection[str]) -> None:
    """What other embedders and older versions left."""
    for path in (persona_folder / INDEX_FOLDER).glob("*"):
        if path.stem not in tables:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _connect(place: Path | str, **options: Any) -> Any:
    """With caches of its own, since a shared one would outlive a table that is rebuilt or purged."""
    import lancedb

    return lancedb.connect(place, session=lancedb.Session(INDEX_CACHE_BYTES, METADATA_CACHE_BYTES), **options)


class OnDisk:
    def __init__(self, persona_folder: Path, name: str) -> None:
        self._folder = persona_folder / INDEX_FOLDER
        self._data = self._folder / f"{name}.lance"
        self._cursor_file = self._folder / f"{name}.cursor"
        self.writing = writing(persona_folder)

    def __str__(self) -> str:
        return str(self._data)

    def database(self) -> Any:
        # An interval of zero sees other processes' writes.
        return _connect(self._folder, read_consistency_interval=timedelta(0))

    def cursor(self) -> Cursor:
        with suppress(OSError, msgspec.DecodeError):
            cursor = msgspec.json.decode(self._cursor_file.read_bytes(), type=Cursor)
            if self._data.exists():
                return cursor
        return Cursor()

    def save(self, cursor: Cursor) -> None:
        draft = self._cursor_file.with_suffix(".draft")
        draft.write_bytes(msgspec.json.encode(cursor))
        move_over(draft, self._cursor_file)

    def remove(self) -> None:
        self._cursor_file.unlink(missing_ok=True)
        shutil.rmtree(self._data, ignore_errors=True)


class InMemory:
    def __init__(self) -> None:
        self.writing = threading.RLock()
        self._database: Any = None
        self._cursor = Cursor()

    def __str__(self) -> str:
        return "in memory"

    def database(self) -> Any:
        if self._database is None:
            self._database = _connect("memory://")
        return self._database

    def cursor(self) -> Cursor:
        return self._cursor

    def save(self, cursor: Cursor) -> None:
        self._cursor = cursor

    def remove(self) -> None:
        self._database, self._cursor = None, Cursor()
