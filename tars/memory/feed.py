"""Following the change log, to see what this process or any other has written."""

from tars.memory.ledger import Ledger
from tars.memory.records import Episode, Memory, Turn

CHANGES_PER_POLL = 500


class Feed:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cursor = ledger.head()

    def has_news(self) -> bool:
        """Of any record: also of a reminder or a relation, which `poll` leaves out."""
        return self._ledger.head() > self._cursor

    def poll(self) -> list[Episode | Turn | Memory]:
        """The records that changed since the last call, each once and as it now stands."""
        changes = self._ledger.changes(self._cursor, CHANGES_PER_POLL)
        if not changes:
            return []
        self._cursor = changes[-1].seq
        ids = dict.fromkeys(change.record for change in changes)
        records: list[Episode | Turn | Memory] = [
            *self._ledger.get_many(Episode, ids),
            *self._ledger.get_many(Turn, ids),
            *self._ledger.get_many(Memory, ids),
        ]
        by_id = {record.id: record for record in records}
        return [by_id[id] for id in ids if id in by_id]


class Additions:
    """The turns and memories that are new, as opposed to changed. A record keeps its row when it is written again."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._seen = self._last_rows()

    def poll(self, most: int) -> list[Turn | Memory]:
        """The last `most` of each that were added since the last call, in order."""
        before, self._seen = self._seen, self._last_rows()
        clauses = "WHERE rowid > ? AND rowid <= ? ORDER BY rowid DESC LIMIT ?"
        turns = self._ledger.select(Turn, clauses, before[Turn.TABLE], self._seen[Turn.TABLE], most)
        memories = self._ledger.select(Memory, clauses, before[Memory.TABLE], self._seen[Memory.TABLE], most)
        return [*reversed(turns), *reversed(memories)]

    def _last_rows(self) -> dict[str, int]:
        tables = (Turn.TABLE, Memory.TABLE)
        return {table: self._ledger.value(f"SELECT coalesce(max(rowid), 0) FROM {table}") for table in tables}
