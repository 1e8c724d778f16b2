"""What a memory was before each change to it."""

from collections.abc import Iterable
from datetime import datetime

import msgspec

from tars.dates import now
from tars.memory.ledger import LIST, Ledger, as_list
from tars.memory.links import Links
from tars.memory.memories import Memories
from tars.memory.records import Memory, Revision, new_id


class History:
    def __init__(self, ledger: Ledger, links: Links, memories: Memories) -> None:
        self._ledger = ledger
        self._links = links
        self._memories = memories

    def change(self, memory: Memory, reason: str, *, source: str = "", batch: str = "") -> Memory:
        """Store a new state of a memory, and keep the old one. `batch` names changes that are undone together."""
        with self._ledger.transaction():
            before = self._memories.require(memory.id)
            if before == memory:
                return memory
            revision = Revision(
                id=new_id(),
                memory=memory.id,
                time=now(),
                reason=reason,
                source=source,
                batch=batch,
                before=msgspec.to_builtins(before),
            )
            self._links.add(self._ledger.put(revision).id, [memory.id])
            return self._memories.put(memory)

    def last_changed(self, memory_ids: Iterable[str]) -> dict[str, datetime]:
        """For those that ever changed."""
        sql = f"SELECT memory, time FROM revisions WHERE memory IN {LIST} ORDER BY julianday(time)"
        return {id: datetime.fromisoformat(time) for id, time in self._ledger.rows(sql, as_list(memory_ids))}

    def of(self, memory_id: str) -> list[Revision]:
        """Oldest first."""
        return self._ledger.select(Revision, "WHERE memory = ? ORDER BY rowid", memory_id)
