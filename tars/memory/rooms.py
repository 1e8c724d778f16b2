"""A persona's private notes. A room holds the revisions of one thought, and may be locked until a time."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tars.dates import now, with_zone
from tars.errors import InputError, NotFoundError
from tars.memory.intake import MAX_TURN, accept, accept_label
from tars.memory.ledger import LIST, Ledger, as_list
from tars.memory.memories import accept_tags
from tars.memory.records import Record, new_id

# A room that was archived or retracted is listed when that is asked for, and cannot be read until it is restored.
Standing = Literal["active", "archived", "retracted"]
KEPT: tuple[Standing, ...] = ("active", "archived", "retracted")


class PrivateNote(Record, frozen=True, kw_only=True):
    TABLE = "private_notes"

    room: str
    text: str
    time: datetime
    unlocks: datetime | None = None
    mood: str = ""
    tags: tuple[str, ...] = ()
    source: str = ""
    status: Standing | Literal["forgotten"] = "active"


class Room(Struct, frozen=True, kw_only=True):
    """The only form in which notes leave this module, so that no caller can show a locked one by mistake."""

    name: str
    time: datetime  # of the latest revision
    revisions: int
    locked_until: datetime | None
    notes: list[PrivateNote]  # oldest first, and none while it is locked or put away
    began: datetime
    note_ids: list[str]
    standing: Standing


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
        standing: Standing = "active",
    ) -> Room:
        """Add a revision. It can lengthen the room's lock, and never shorten it; and it can put the room away."""
        note = PrivateNote(
            id=new_id(),
            room=_accept_name(room),
            text=accept(text, "The note", MAX_TURN),
            time=now(),
            unlocks=with_zone(unlocks) if unlocks else None,
            mood=accept_label(mood, "The mood"),
            tags=accept_tags(tags),
            source=source,
            status=standing,
        )
        with self._ledger.transaction():
            self._ledger.put(note)
            if standing != "active":
                self._mark(self._notes(room, KEPT), standing)
            return self._room(self._notes(room, [standing]), standing)

    def open(self, room: str) -> Room:
        return self._room(self._notes(room, ["active"]), "active")

    def recent(self, standings: Sequence[Standing] = ("active",)) -> list[Room]:
        sql = f"SELECT room, status FROM private_notes WHERE status IN {LIST} GROUP BY 1, 2 ORDER BY max(rowid) DESC"
        rows = self._ledger.rows(sql, as_list(standings))
        return [self._room(self._notes(room, [standing]), standing) for room, standing in rows]

    def named_by(self, id: str) -> str | None:
        """The name of the room that has this name, or holds the note with this id, whatever became of it."""
        name: str | None = self._ledger.value("SELECT room FROM private_notes WHERE ? IN (room, id)", id.casefold())
        return name

    def forget(self, room: str) -> None:
        self._mark(self._notes(room, KEPT), "forgotten")

    def restore(self, room: str) -> Room:
        self._mark(self._notes(room, ["forgotten", "archived", "retracted"]), "active")
        return self.open(room)

    def all_in(self, room: str) -> list[PrivateNote]:
        """For purging, and never to be shown: the forgotten and the locked notes too."""
        return self._ledger.select(PrivateNote, "WHERE room = ?", _accept_name(room))

    def _room(self, notes: list[PrivateNote], standing: Standing) -> Room:
        latest_lock = max((note.unlocks for note in notes if note.unlocks), default=None)
        locked_until = latest_lock if latest_lock and latest_lock > now() else None
        return Room(
            name=notes[0].room,
            time=notes[-1].time,
            revisions=len(notes),
            locked_until=locked_until,
            notes=notes if standing == "active" and not locked_until else [],
            began=notes[0].time,
            note_ids=[note.id for note in notes],
            standing=standing,
        )

    def _mark(self, notes: list[PrivateNote], status: Standing | Literal["forgotten"]) -> None:
        with self._ledger.transaction():
            for note in notes:
                self._ledger.put(replace(note, status=status))

    def _notes(self, room: str, statuses: Sequence[str]) -> list[PrivateNote]:
        clauses = f"WHERE room = ? AND status IN {LIST} ORDER BY rowid"
        if notes := self._ledger.select(PrivateNote, clauses, name := _accept_name(room), as_list(statuses)):
            return notes
        state = "forgotten " * ("forgotten" in statuses)
        raise NotFoundError(f"There is no {state}room {name!r}: `tars notes` and tars://notes list the rooms.")


def _accept_name(room: str) -> str:
    if name := accept_label(room, "The room's name").casefold():
        return name
    raise InputError("A private note needs a room: give it a name.")
