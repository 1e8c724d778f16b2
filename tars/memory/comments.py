"""Later thoughts about a memory, which leave its own words as they are."""

from datetime import datetime
from typing import Any

from msgspec import field

from tars.dates import now
from tars.memory.intake import MAX_MEMORY, accept
from tars.memory.ledger import Ledger
from tars.memory.links import Links
from tars.memory.records import Presence, Record, new_id


class Comment(Record, frozen=True, kw_only=True):
    TABLE = "comments"

    memory: str
    text: str
    time: datetime
    source: str = ""
    valence: float | None = None
    arousal: float | None = None
    status: Presence = "active"
    metadata: dict[str, Any] = field(default_factory=dict)  # its writer's own fields, which TARS only keeps


class Comments:
    def __init__(self, ledger: Ledger, links: Links) -> None:
        self._ledger = ledger
        self._links = links

    def add(self, memory_id: str, text: str, *, source: str = "", **fields: Any) -> Comment:
        """Fields: valence, arousal, metadata."""
        text = accept(text, "The comment", MAX_MEMORY)
        comment = Comment(id=new_id(), memory=memory_id, text=text, time=now(), source=source, **fields)
        with self._ledger.transaction():
            self._links.add(comment.id, [memory_id])
            return self._ledger.put(comment)

    def on(self, memory_id: str) -> list[Comment]:
        """Oldest first, with those on the repeats that were merged into it."""
        clauses = """WHERE status = 'active'
            AND (memory = ?1 OR memory IN (SELECT id FROM memories WHERE merged_into = ?1)) ORDER BY rowid"""
        return self._ledger.select(Comment, clauses, memory_id)
