"""A persona's private notes. A room holds the revisions of one thought, and may be locked until a time."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from tars.dates import now, with_zone
from tars.errors import InputError, NotFoundError
from tars.memory.intake import MAX_TURN, accept, accept_label
from tars.memory.ledger import Ledger
from tars.memory.memories import accept_tags
from tars.memory.records import Presence, Record, new_id


class PrivateNote(Record, frozen=True, kw_only=True):
    TABLE = "private_notes"

    room: str
    text: str
    time: datetime
    unlocks: datetime | None = None
    mood: str = ""
    tags: tuple[str, ...] = ()
    source: str = ""
    status: Presence = "active"


class Room(Struct, frozen=True, kw_only=True):
    """The only form in which notes leave this module, so that no caller can show a locked one by mistake."""

    name: str
    time: datetime  # of the latest revision
    revisions: int
    locked_until: datetime | None
    notes: list[PrivateNote]  # oldest first, and none while it is locked


class Rooms:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def write(
        self,
        room: str,
        text: str,
        *,
        unlocks: datetime | None = None,
        mood: str = "",
        tags: Iterable[str] = (),
        source: str = "",
    ) -> Room:
        """Add a revision. It can lengthen the room's lock, and never shorten it."""
        note = PrivateNote(
            id=new_id(),
            room=_accept_name(room),
            text=accept(text, "The note", MAX_TURN),
            time=now(),
            unlocks=with_zone(unlocks) if unlocks else None,
            mood=accept_label(mood, "The mood"),
            tags=accept_tags(tags),
            source=source,
        )
        return self.open(self._ledger.put(note).room)

    def open(self, room: str) -> Room:
        notes = self._notes(room, "active")
        latest_lock = max((note.unlocks for note in notes if note.unlocks), default=None)
        locked_until = latest_lock if latest_lock and latest_lock > now() else None
        return Room(
            name=notes[0].room,
            time=notes[-1].time,
            revisions=len(notes),
            locked_until=locked_until,
            notes=[] if locked_until else notes,
        )

    def recent(self) -> list[Room]:
        sql = "SELECT room FROM private_notes WHERE status = 'active' GROUP BY room ORDER BY max(rowid) DESC"
        return [self.open(room) for room in self._ledger.column(sql)]

    def forget(self, room: str) -> None:
        self._mark(room, "active", "forgotten")

    def restore(self, room: str) -> Room:
        self._mark(room, "forgotten", "active")
        return self.open(room)

    def all_in(self, room: str) -> list[PrivateNote]:
        """For purging, and never to be shown: the forgotten and the locked notes too."""
        return self._ledger.select(PrivateNote, "WHERE room = ?", _accept_name(room))

    def _mark(self, room: str, before: Presence, after: Presence) -> None:
        with self._ledger.transaction():
            for note in self._notes(room, before):
                self._ledger.put(replace(note, status=after))

    def _notes(self, room: str, status: Presence) -> list[PrivateNote]:
        clauses = "WHERE room = ? AND status = ? ORDER BY rowid"
        if notes := self._ledger.select(PrivateNote, clauses, name := _accept_name(room), status):
            return notes
        state = "forgotten " * (status == "forgotten")
        raise NotFoundError(f"There is no {state}room {name!r}: `tars notes` and tars://notes list the rooms.")


def _accept_name(room: str) -> str:
    if name := accept_label(room, "The room's name").casefold():
        return name
    raise InputError("A private note needs a room: give it a name.")
