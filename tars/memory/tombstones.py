"""What has been purged."""

from collections.abc import Iterable

from tars.memory.erasure import Tombstone
from tars.memory.ledger import LIST, Ledger, as_list
from tars.memory.records import derived_id


class Tombstones:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def has(self, id: str) -> bool:
        return bool(self._ledger.value("SELECT 1 FROM tombstones WHERE id = ?", id))

    def on(self, ids: Iterable[str]) -> list[Tombstone]:
        """Those of these records, and of characters in them."""
        return self._ledger.select(Tombstone, f"WHERE record IN {LIST}", as_list(ids))

    def within(self, ids: Iterable[str]) -> list[Tombstone]:
        """The same, and for an episode those of its turns."""
        ids = list(ids)
        return self.on([*ids, *self._ledger.column(f"SELECT id FROM turns WHERE episode IN {LIST}", as_list(ids))])

    def latest(self) -> int:
        """A number that every purge changes."""
        return int(self._ledger.value("SELECT coalesce(max(rowid), 0) FROM tombstones"))

    def successor(self, id: str) -> str:
        """The id, unless it was purged: a name that is used again makes a new record, the same on every machine."""
        while self.has(id):
            id = derived_id(id)
        return id
