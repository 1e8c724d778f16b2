"""A LanceDB table that follows the ledger's change log, and is rebuilt from it when damaged."""

import errno
import os
import re
import threading
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, ClassVar, TypeVar

from msgspec.structs import replace

from tars.allocator import give_back_memory
from tars.errors import StoreError, TarsError
from tars.memory.space import Space
from tars.recall.embedded import Embedded
from tars.recall.entries import Entry, changed_entries
from tars.recall.storage import FSYNC, Cursor, InMemory, OnDisk
from tars.report import Reporter

T = TypeVar("T")

WRITES_BETWEEN_COMPACTIONS = 16
# Compaction leaves a fragment of this size alone, so that it does not write the whole table again each time.
ROWS_PER_FRAGMENT = 8192
# Long enough for any search that began on an older version to finish.
SECONDS_TO_KEEP_OLD_VERSIONS = 10


class Table(ABC):
    CHANGES_PER_BATCH: ClassVar[int]

    def __init__(self, space: Space, name: str, reporter: Reporter) -> None:
        self.name = name
        self._space = space
        self._reporter = reporter
        self._storage = InMemory() if space.key else OnDisk(space.folder, name)
        self._writing = self._storage.writing
        self._following = threading.Lock()
        self._handle: Any = None

    @abstractmethod
    def _rows(self, entries: Sequence[Entry]) -> Any:
        """An Arrow table with an `id` column, for these entries. Runs outside the lock."""

    @abstractmethod
    def _maintain_index(self, table: Any) -> None:
        """Create the table's search index if it is time for one."""

    @property
    def is_open(self) -> bool:
        return self._handle is not None

    def cursor(self) -> Cursor:
        """How far the table has followed. Zero if it is gone, or followed a ledger that has since been replaced."""
        cursor = self._storage.cursor()
        return cursor if self._space.ledger.clock_at(cursor.seq) == cursor.clock else Cursor()

    def behind(self) -> int:
        return self._space.ledger.head() - self.cursor().seq

    def catch_up(self, seconds: float) -> None:
        """Follow the log towards its end, for about that long at most."""
        if not (self._space.key or self._space.is_writable):
            return  # the rest is scanned, as when it is behind
        deadline = time.monotonic() + seconds
        while self.behind() and time.monotonic() < deadline and self._following.acquire(timeout=seconds):
            try:
                self._repairing(self._follow_batch)
            finally:
                self._following.release()

    def compact(self) -> None:
        with self._writing:
            if (cursor := self.cursor()).writes:
                self._compact(cursor.compacted)
                self._storage.save(replace(cursor, writes=0, compacted=time.time()))
        give_back_memory()  # so it is done as often as there is work, and never while idle

    def drop(self) -> None:
        with self._writing:
            self._handle = None
            self._storage.remove()

    def ids(self) -> list[str] | None:
        """Every row's, or None if not all of them can be read. It repairs nothing."""
        try:
            batches = self._storage.database().open_table(self.name).search().limit(None).to_batches()
            return [id for batch in batches for id in batch["id"].to_pylist()]
        except Exception:  # LanceDB has no error class of its own
            return None

    def keep_only(self, ids: Collection[str]) -> None:
        """Write it afresh with only these rows, and remove every older file. Search indexes are built again too."""
        import pyarrow as pa
        import pyarrow.compute

        with self._writing:
            if self.cursor().seq:
                with suppress(Exception):  # LanceDB has no error class of its own; what cannot be swept is rebuilt
                    self._handle = None
                    rows = self._open().to_arrow()
                    rows = rows.filter(pa.compute.is_in(rows["id"], pa.array(list(ids), pa.string())))
                    self._handle = self._storage.database().create_table(
                        self.name, rows, mode="overwrite", storage_options=FSYNC
                    )
                    self._maintain_index(self._handle)
                    # It warns about others. But every writer takes the lock, and a search that fails tries again.
                    with warnings.catch_warnings(action="ignore"):
                        self._handle.optimize(cleanup_older_than=timedelta(0), delete_unverified=True)
                    return
            self.drop()

    def keep_unchanged(self, ids: Collection[str]) -> None:
        """The same for a table of records, also without those that have changed since it last followed the log."""
        with self._writing:
            changes = self._space.ledger.changes(self.cursor().seq, -1) if self.cursor().seq else []
            self.keep_only(set(ids).difference(changed_entries(self._space, changes)))

    def _search(self, run: Callable[[Any], list[T]]) -> list[T]:
        return self._repairing(lambda: run(self._open()) if self.cursor().seq else [])

    def _follow_batch(self) -> None:
        cursor = self.cursor()
        changes = self._space.ledger.changes(cursor.seq, self.CHANGES_PER_BATCH)
        if not changes:
            return
        purges = self._space.tombstones.latest()
        entries = changed_entries(self._space, changes)
        rows = self._rows([entry for entry in entries.values() if entry])
        with self._writing:
            if self._space.tombstones.latest() != purges:  # the rows may hold what was purged, and so may their cache
                Embedded(self._space.folder, self._space.key).erase()
                return
            if self.cursor().seq != cursor.seq:
                return  # another process did this batch, perhaps from newer records
            self._write(rows, [id for id, entry in entries.items() if not entry], is_first=not cursor.seq)
            seq = changes[-1].seq
            clock = self._space.ledger.clock_at(seq)
            self._storage.save(Cursor(seq, clock, cursor.writes + 1, self._handle.version, cursor.compacted))
            if cursor.writes >= WRITES_BETWEEN_COMPACTIONS:
                self.compact()

    def _write(self, rows: Any, removed: list[str], *, is_first: bool) -> None:
        import lancedb

        if is_first:
            self.drop()
            self._handle = self._storage.database().create_table(self.name, rows, storage_options=FSYNC)
            self._maintain_index(self._handle)
            return
        table = self._open()
        if len(rows):
            table.merge_insert("id").when_matched_update_all().when_not_matched_insert_all().execute(rows)
        if removed and table.count_rows((gone := lancedb.col("id").isin(removed)).to_sql()):
            table.delete(gone)

    def _compact(self, last_compacted: float) -> None:
        try:
            table = self._open()
            self._maintain_index(table)
            # Never from before the last compaction, or a burst of writes would leave a copy of the table for each.
            kept = timedelta(seconds=min(abs(time.time() - last_compacted), SECONDS_TO_KEEP_OLD_VERSIONS))
            table.optimize(cleanup_older_than=kept, compaction_options={"target_rows_per_fragment": ROWS_PER_FRAGMENT})
        except Exception as error:  # searches still work, only slower
            cause = _outside_cause(error) or error
            self._reporter.warn(f"Could not compact the index {self._storage} ({cause}): `tars reindex` rebuilds it.")

    def _repairing(self, action: Callable[[], T]) -> T:
        """Try again with a fresh handle, since another process may have rebuilt the table; then with a fresh table."""
        for attempt in range(3):
            try:
                if attempt == 2:
                    self.drop()
                    self._reporter.warn(f"The index {self._storage} was damaged and is being rebuilt. Nothing is lost.")
                return action()
            except TarsError:
                raise
            except Exception as error:  # LanceDB has no error class of its own
                self._handle, failure = None, error
                if cause := _outside_cause(error):  # the table is sound, and building another would fail too
                    raise StoreError(f"Cannot use the index {self._storage}: {cause}.") from error
        raise StoreError(f"Cannot use the index {self._storage}: {str(failure).splitlines()[0][:200]}.") from failure

    def _open(self) -> Any:
        if self._handle is None:
            self._handle = self._storage.database().open_table(self.name, storage_options=FSYNC)
        if self._storage.cursor().version > self._handle.version:  # LanceDB quietly falls back on an older one
            raise FileNotFoundError("its latest version is missing")
        return self._handle


def _outside_cause(error: Exception) -> str:
    """In the system's words, if it is the disk or the permissions that failed."""
    quoted = re.search(r"os error (\d+)", str(error))
    number = int(quoted[1]) if quoted else getattr(error, "errno", 0)
    is_outside = number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EMFILE)
    return os.strerror(number) if is_outside else ""
