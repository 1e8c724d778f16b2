"""What each store last said of each record. Only a change at the source is applied, so the user's own changes stay."""

from datetime import datetime
from pathlib import Path

from tars.memory.ledger import Ledger
from tars.memory.records import derived_id

DELETED = "deleted"


class Sightings:
    def __init__(self, ledger: Ledger, path: Path) -> None:
        self._ledger = ledger
        self._store = derived_id(path.resolve())
        self._before: dict[str, str] = dict(
            map(tuple, ledger.rows("SELECT record, digest FROM sightings WHERE store = ?", self._store))
        )
        self._seen: set[str] = set()

    def has_seen(self, id: str) -> bool:
        """In this reading."""
        return id in self._seen

    def last(self, id: str) -> str | None:
        return self._before.get(id)

    def note(self, id: str, digest: str, updated: datetime | None = None) -> None:
        self._seen.add(id)
        if self.last(id) != digest:
            row = (id, self._store, digest, updated and updated.timestamp())
            self._ledger.rows("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?)", *row)

    def is_deleted_elsewhere(self, id: str) -> bool:
        sql = "SELECT 1 FROM sightings WHERE record = ? AND store != ? AND digest = ?"
        return self.last(id) is None and bool(self._ledger.value(sql, id, self._store, DELETED))

    def is_latest(self, id: str, updated: datetime | None) -> bool:
        """Whether this is later than every other copy of the record."""
        latest = self._ledger.value("SELECT max(updated) FROM sightings WHERE record = ?", id)
        return bool(updated and latest and updated.timestamp() > latest)

    def missing(self) -> list[str]:
        """What the store held and holds no more. With nothing in common, it is another store in the same place."""
        held = {id for id, digest in self._before.items() if digest != DELETED}
        if self._seen and held.isdisjoint(self._seen):
            for id in held:
                self._ledger.rows("DELETE FROM sightings WHERE record = ? AND store = ?", id, self._store)
            return []
        return sorted(held - self._seen)
