"""The SQLite file: opening and migrating it, transactions, and the change log that every write goes through."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_origin

import msgspec

from tars import hurry
from tars.encryption import Key
from tars.errors import InUseError
from tars.memory.database import connect, driver, explained, seconds_to_wait
from tars.memory.erasure import Tombstone, erased
from tars.memory.migrations import MIGRATIONS, check_known
from tars.memory.records import Record, Turn, derived_id, new_id

R = TypeVar("R", bound=Record)

# A clock value is milliseconds shifted left, so that writes within one millisecond still count upward.
CLOCK_COUNTER_BITS = 16
PAGES_IN_A_STEP = 256
TRIES_TO_COPY = 10
# Others can read until a transaction's pages go to the file, so up to 200 MB of them wait in memory for the commit.
PAGES_HELD_BACK = 50_000


class Change(NamedTuple):
    seq: int
    table: str
    record: str


class Ledger:
    """One connection, shared by a process's threads one at a time. Other processes are kept apart by SQLite."""

    def __init__(
        self, path: Path, key: Key | None = None, before_upgrade: Callable[["Ledger"], object] | None = None
    ) -> None:
        self.path = path
        self.key = key
        self._failure: type[Exception] = driver(key is not None).Error
        self._lock = threading.Condition(threading.RLock())
        self._depth = 0
        self._witnessed = 0
        self._listeners: list[Callable[[], None]] = []
        with self._guarded():
            self._db = connect(path, key)
            self._db.execute("PRAGMA busy_timeout = 5")  # `rows` does the waiting
            self._db.execute(f"PRAGMA cache_spill = {PAGES_HELD_BACK}")
        try:
            self._migrate(before_upgrade)
            self.device: str = self.value("SELECT value FROM meta WHERE key = 'device'")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def copy_to(self, path: Path, *, gives_way: bool = False) -> None:
        """A consistent copy, encrypted if this one is, which `Ledger(path, space.key)` opens. The caller flushes it.

        Writers wait for it, unless it `gives_way`: then each write starts it again, and too many end it.
        """
        steps = count()

        def check(_status: int, _left: int, pages: int) -> None:
            if gives_way and next(steps) > TRIES_TO_COPY * (pages // PAGES_IN_A_STEP + 1):
                raise self._busy()

        try:
            with closing(connect(self.path, self.key)) as source, closing(connect(path, self.key)) as copy:
                for setting in ("synchronous = OFF", "journal_mode = OFF"):  # or writers would wait for the disk
                    copy.execute(f"PRAGMA {setting}")
                source.backup(copy, pages=PAGES_IN_A_STEP if gives_way else -1, progress=check)
        except self._failure as error:
            raise explained(self.path, error) from error

    def on_commit(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def transaction(self, *, dry_run: bool = False) -> Iterator[None]:
        """All or nothing, and in a dry run nothing. One inside another is undone alone, and commits with the outer."""
        with self._lock:
            outermost = self._depth == 0
            self.rows("BEGIN IMMEDIATE" if outermost else "SAVEPOINT nested")
            self._depth += 1
            is_kept = False
            try:
                if outermost:  # a newer TARS may have migrated it while this one had it open
                    check_known(self.path, self.value("PRAGMA user_version"))
                yield
                if not dry_run:
                    self.rows("COMMIT" if outermost else "RELEASE nested")
                    is_kept = True
            finally:
                self._depth -= 1
                if not is_kept and self._db.in_transaction:  # a full disk makes SQLite roll back by itself
                    for statement in ("ROLLBACK",) if outermost else ("ROLLBACK TO nested", "RELEASE nested"):
                        self.rows(statement)
        if outermost and is_kept:
            for listener in self._listeners:
                listener()

    def rows(self, sql: str, *parameters: object, patience: float | None = None) -> list[sqlite3.Row]:
        """While it waits for another process's write, for `patience` seconds at most, other threads go on reading."""
        give_up = time.monotonic() + (patience or seconds_to_wait())
        with self._guarded():
            while True:
                try:
                    return self._db.execute(sql, parameters).fetchall()
                except self._failure as error:
                    if str(error) != "database is locked":
                        raise
                if time.monotonic() > give_up:
                    raise self._busy()
                if not self._db.in_transaction:
                    self._lock.wait(0.01)

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def select(self, shape: type[R], clauses: str = "", *parameters: object) -> list[R]:
        return self.query(shape, f"SELECT * FROM {shape.TABLE} {clauses}", *parameters)

    def query(self, shape: type[R], sql: str, *parameters: object) -> list[R]:
        nested = _nested_fields(shape)
        found = self.rows(sql, *parameters)
        names = found[0].keys() if found else []
        rows = [dict(zip(names, row, strict=True)) for row in found]  # dict(row) would search for each name
        for row in rows:
            for name in nested:
                row[name] = msgspec.json.decode(row[name])
        return [msgspec.convert(row, shape, strict=False) for row in rows]

    def get(self, shape: type[R], id: str) -> R | None:
        return next(iter(self.select(shape, "WHERE id = ?", id)), None)

    def get_many(self, shape: type[R], ids: Iterable[str]) -> list[R]:
        return self.select(shape, f"WHERE id IN {LIST}", as_list(ids))

    def put(self, record: R) -> R:
        """Insert or replace a record, and log that it changed. Nothing that was purged is written."""
        with self.transaction():
            if kept := self.spared(record):
                row = msgspec.to_builtins(kept)
                for name in _nested_fields(type(kept)):
                    row[name] = json.dumps(row[name], ensure_ascii=False)
                self.rows(_upsert(type(kept)), *row.values())
                self._log(kept)
        return kept or record

    def delete(self, record: Record) -> None:
        """For purging alone. It is logged too, so that the index follows."""
        with self.transaction():
            self.rows(f"DELETE FROM {record.TABLE} WHERE id = ?", record.id)
            self._log(record)

    def spared(self, record: R) -> R | None:
        """What purges have left of a record."""
        if isinstance(record, Tombstone):
            return record
        episode = record.episode if isinstance(record, Turn) else None
        return erased(record, self.select(Tombstone, "WHERE record IN (?, ?)", record.id, episode))

    def unused(self, shape: type[Record], id: str) -> str:
        """The id; or if it is taken or was purged, the next that is not, which is the same on every machine."""
        sql = f"SELECT 1 FROM {shape.TABLE} WHERE id = ?1 UNION ALL SELECT 1 FROM tombstones WHERE id = ?1"
        while self.value(sql, id):
            id = derived_id(id)
        return id

    def head(self) -> int:
        """The number of the latest change."""
        return int(self.value("SELECT coalesce(max(seq), 0) FROM changes"))

    def changes(self, after: int, limit: int) -> list[Change]:
        sql = "SELECT seq, record_table, record FROM changes WHERE seq > ? ORDER BY seq LIMIT ?"
        return [Change(*row) for row in self.rows(sql, after, limit)]

    def clock_at(self, seq: int) -> int:
        """Tells a change from one with the same number in a ledger that was since restored or replaced."""
        return int(self.value("SELECT clock FROM changes WHERE seq = ?", seq) or 0)

    def witness(self, clock: int) -> None:
        """Another machine's clock, which all later changes here move past."""
        self._witnessed = max(self._witnessed, clock)

    def next_clock(self) -> int:
        """A hybrid logical clock: the wall clock, unless that would not move past the latest change."""
        latest = self.value("SELECT clock FROM changes ORDER BY seq DESC LIMIT 1") or 0
        return max(time.time_ns() // 1_000_000 << CLOCK_COUNTER_BITS, latest + 1, self._witnessed + 1)

    def _log(self, record: Record) -> None:
        sql = "INSERT INTO changes (record_table, record, device, clock) VALUES (?, ?, ?, ?)"
        self.rows(sql, record.TABLE, record.id, self.device, self.next_clock())

    def _migrate(self, before_upgrade: Callable[["Ledger"], object] | None) -> None:
        """All the way or not at all, so that after a failure the TARS that wrote the ledger still opens it."""
        check_known(self.path, version := self.value("PRAGMA user_version"))
        if version == len(MIGRATIONS):
            return
        # One with no change in it has nothing to lose, and may be one that another process is just making.
        if before_upgrade and version and self.head():
            before_upgrade(self)
        with self.transaction():
            for script in MIGRATIONS[self.value("PRAGMA user_version") :]:  # another process may have got here first
                for statement in _statements(script):
                    self.rows(statement)
            self.rows("INSERT OR IGNORE INTO meta VALUES ('device', ?)", new_id())
            self.rows(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        if not self._lock.acquire(timeout=seconds_to_wait() if hurry.is_on() else -1):
            raise self._busy()
        try:
            yield
        except self._failure as error:
            raise explained(self.path, error) from error
        finally:
            self._lock.release()

    def _busy(self) -> InUseError:
        return InUseError(f"The ledger {self.path} is locked by a long write: try again when that is done.")


# One bound parameter for a list of any length: `WHERE id IN {LIST}` with `as_list(ids)`.
LIST = "(SELECT item.value FROM json_each(?) AS item)"


def as_list(values: Iterable[object]) -> str:
    return json.dumps(list(values))


@cache
def _nested_fields(shape: type[Record]) -> Sequence[str]:
    """The fields that are kept as JSON."""
    return [field.name for field in msgspec.structs.fields(shape) if get_origin(field.type) in (tuple, dict)]


@cache
def _upsert(shape: type[Record]) -> str:
    names = [f'"{name}"' for name in shape.__struct_fields__]
    updates = ", ".join(f"{name} = excluded.{name}" for name in names[1:])
    marks = ", ".join("?" * len(names))
    return f"INSERT INTO {shape.TABLE} ({', '.join(names)}) VALUES ({marks}) ON CONFLICT (id) DO UPDATE SET {updates}"


def _statements(script: str) -> list[str]:
    # `executescript` would commit, and a migration must be one transaction.
    return [statement for statement in script.split(";\n") if statement.strip()]
