"""What a ledger knows about sync: each record's version, and which of the target's files holds it.

One rule drives every push: each record's present version must be in a file that is there. So a file that goes
missing, for whatever reason, only means that what it held is written again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from tars.memory.ledger import LIST, Ledger, as_list
from tars.memory.records import Record, derived_id
from tars.sync.parcels import MOST_ENTRIES, Entry
from tars.sync.versions import SHAPES, Digests, Known, Settings, Version, succeeding


class File(NamedTuple):
    size: int
    entries: int
    is_merged: bool  # not while some of its entries wait for others


class Journal:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def stamp(self) -> None:
        """Give a new version to each record that the change log shows to be different."""
        ledger = self._ledger
        with ledger.transaction():
            cursor = int(ledger.value("SELECT value FROM meta WHERE key = 'stamped'") or 0)
            sql = "SELECT record_table, record, min(clock), max(clock) FROM changes WHERE seq > ? GROUP BY 1, 2"
            changed: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
            for table, id, first, last in ledger.rows(sql, cursor):
                changed[table][id] = first, last
            for table, clocks in changed.items():
                self._stamp(table, clocks)
            if changed:
                ledger.rows("INSERT OR REPLACE INTO meta VALUES ('stamped', ?)", ledger.head())

    def is_sealed(self) -> bool:
        """Whether it has synced encrypted since it was locked. Nothing that is done to a target takes that back."""
        return bool(self._ledger.value("SELECT 1 FROM meta WHERE key = 'sealed' AND value = 'yes'"))

    def note_sealed(self, is_sealed: bool) -> None:
        if is_sealed != self.is_sealed():
            self._ledger.rows("INSERT OR REPLACE INTO meta VALUES ('sealed', ?)", "yes" if is_sealed else "no")

    def settings(self) -> dict[str, Any] | None:
        settings = self._ledger.get(Settings, Settings.ID)
        return settings.values if settings else None

    def keep_settings(self, values: dict[str, Any]) -> None:
        encoded = msgspec.json.encode(values).decode()
        self._ledger.rows("INSERT OR REPLACE INTO sync_settings VALUES (?, ?)", Settings.ID, encoded)

    def stamp_settings(self, values: dict[str, Any]) -> None:
        """They are outside the change log."""
        if values != self.settings():
            self.keep_settings(values)
            self._stamp(Settings.TABLE, {Settings.ID: (clock := self._ledger.next_clock(), clock)})

    def known(self, table: str, ids: Iterable[str]) -> dict[str, Known]:
        sql = f"SELECT record, version, digests, file FROM sync_versions WHERE record_table = ? AND record IN {LIST}"
        return {
            id: Known(msgspec.json.decode(version, type=Version), msgspec.json.decode(digests, type=Digests), file)
            for id, version, digests, file in self._ledger.rows(sql, table, as_list(ids))
        }

    def keep(self, table: str, known: Mapping[str, Known]) -> None:
        sql = """INSERT OR REPLACE INTO sync_versions SELECT ?, key, json_extract(value, '$[0]'),
            json_extract(value, '$[1]'), json_extract(value, '$[2]') FROM json_each(?)"""
        self._ledger.rows(sql, table, msgspec.json.encode(known).decode())

    def unsent(self) -> dict[str, list[str]]:
        """By table, the ids of the records that no file holds, oldest first."""
        sql = "SELECT record_table, record FROM sync_versions WHERE file IS NULL ORDER BY json_extract(version, '$[3]')"
        ids: dict[str, list[str]] = {table: [] for table in SHAPES}
        for table, id in self._ledger.rows(sql):
            ids[table].append(id)
        return ids

    def changed_since(self, table: str, clock: int) -> list[str]:
        """The log is in the order of its clocks, so only its end is read."""
        start = self._ledger.value("SELECT seq FROM changes WHERE clock <= ? ORDER BY seq DESC LIMIT 1", clock) or 0
        return self._ledger.column("SELECT record FROM changes WHERE seq > ? AND record_table = ?", start, table)

    def entries(self, ids: Mapping[str, list[str]]) -> Iterator[Entry]:
        """Read in pieces, so that other writers do not wait for long."""
        for table, all_ids in ids.items():
            for at in range(0, len(all_ids), MOST_ENTRIES):
                yield from self._entries(table, all_ids[at : at + MOST_ENTRIES])

    def files(self) -> dict[str, File]:
        return {name: File(*rest) for name, *rest in self._ledger.rows("SELECT * FROM sync_files")}

    def note_file(self, name: str, file: File) -> None:
        self._ledger.rows("INSERT OR REPLACE INTO sync_files VALUES (?, ?, ?, ?)", name, *file)

    def note_sent(self, name: str, size: int, entries: list[Entry]) -> None:
        sql = """UPDATE sync_versions SET file = ?
            WHERE record_table = ? AND record = ? AND json_extract(version, '$[0]') = ?"""
        with self._ledger.transaction():
            self.note_file(name, File(size, len(entries), is_merged=True))
            for record, version, _ in entries:
                self._ledger.rows(sql, name, record.TABLE, record.id, version.id)

    def release(self, names: Iterable[str]) -> None:
        """Count on these files no longer."""
        self._ledger.rows(f"UPDATE sync_versions SET file = NULL WHERE file IN {LIST}", as_list(names))

    def drop(self, names: list[str]) -> None:
        if names:
            with self._ledger.transaction():
                self.release(names)
                self._ledger.rows(f"DELETE FROM sync_files WHERE name IN {LIST}", as_list(names))

    def held_by(self, name: str) -> int:
        return int(self._ledger.value("SELECT count(*) FROM sync_versions WHERE file = ?", name))

    def size(self) -> int:
        """About how many records there are, without counting them."""
        return sum(self._ledger.value(f"SELECT coalesce(max(rowid), 0) FROM {table}") for table in SHAPES)

    def purges(self) -> str:
        """The same on machines that have applied the same tombstones."""
        return derived_id(*self._ledger.column("SELECT id FROM tombstones ORDER BY id"))

    def _stamp(self, table: str, clocks: Mapping[str, tuple[int, int]]) -> None:
        all_ids = list(clocks)
        for at in range(0, len(all_ids), MOST_ENTRIES):
            ids = all_ids[at : at + MOST_ENTRIES]
            records, known, fresh = self._records(table, ids), self.known(table, ids), {}
            for id, record in records.items():
                before, digests = known.get(id), Digests.of(record)
                if not before or before.digests != digests:
                    fresh[id] = Known(succeeding(before, digests, self._ledger.device, *clocks[id]), digests)
            self.keep(table, fresh)
            purged = as_list(known.keys() - records.keys())
            self._ledger.rows(f"DELETE FROM sync_versions WHERE record_table = ? AND record IN {LIST}", table, purged)

    def _entries(self, table: str, ids: list[str]) -> list[Entry]:
        sources = defaultdict(list)
        with self._ledger.transaction():
            self.stamp()
            records, known = self._records(table, ids), self.known(table, ids)
            for id, source in self._ledger.rows(f"SELECT * FROM links WHERE derived IN {LIST}", as_list(ids)):
                sources[id].append(source)
        return [Entry(records[id], known[id].version, sources[id]) for id in ids if id in records]

    def _records(self, table: str, ids: list[str]) -> dict[str, Record]:
        return {record.id: record for record in self._ledger.get_many(SHAPES[table], ids)}
