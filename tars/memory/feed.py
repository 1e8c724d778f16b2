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
