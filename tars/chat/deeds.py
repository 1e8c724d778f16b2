"""What a tool wrote, noted without any text so that it can be shown and taken back later."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct

from tars.memory.closings import Closing
from tars.memory.comments import Comment
from tars.memory.graph import Relation
from tars.memory.records import Doubt, Episode, Memory, Record, Revision, Turn
from tars.memory.reminders import Reminder
from tars.memory.rooms import PrivateNote
from tars.memory.scratchpad import Jotting
from tars.memory.space import Space
from tars.memory.tables import RECORDS

_ADDED: tuple[type[Record], ...] = (Memory, Episode, Turn, Revision, Reminder, Relation, Comment, Jotting, PrivateNote)
# These keep no history of their own, as a memory does in its revisions.
_CHANGED: dict[type[Record], str] = {
    Reminder: "status, due, first_due, turns, due_turn, repeat",
    Relation: "status, weight, valid_from, valid_to",
    Doubt: "settled",
    Closing: "settled",
}


class Deed(Struct, frozen=True):
    table: str
    id: str
    before: dict[str, Any] | None = None  # None for a record that was added

    def record(self, space: Space) -> Record | None:
        """As it stands now, or None if it was purged."""
        return space.ledger.get(RECORDS[self.table], self.id)

    def earlier(self, record: Record) -> Record:
        return msgspec.convert(msgspec.to_builtins(record) | (self.before or {}), type(record), strict=False)


@contextmanager
def noting(space: Space, deeds: list[Deed]) -> Iterator[None]:
    """Add to `deeds` all that is written inside. The transaction keeps other writers' changes out of it."""
    ledger = space.ledger
    with space.transaction():
        head = ledger.head()
        ends = {shape.TABLE: ledger.value(f"SELECT coalesce(max(rowid), 0) FROM {shape.TABLE}") for shape in _ADDED}
        states = {
            row["id"]: row
            for shape, columns in _CHANGED.items()
            for row in ledger.rows(f"SELECT id, {columns} FROM {shape.TABLE}")
        }
        yield
        added = {
            id for table, end in ends.items() for id in ledger.column(f"SELECT id FROM {table} WHERE rowid > ?", end)
        }
        for table, id in dict.fromkeys((change.table, change.record) for change in ledger.changes(head, -1)):
            if id in added or id in states:
                deeds.append(Deed(table, id, None if id in added else dict(states[id])))
