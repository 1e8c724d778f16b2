"""The darkroom: rooms of private notes. A `Room` holds no note while it is locked, so none can be shown from here."""

import re
from datetime import datetime, timedelta

from tars.dates import now
from tars.dialects.base import Context
from tars.dialects.ombre import specs
from tars.dialects.ombre.buckets import ID_LENGTH, Json, within
from tars.errors import InputError
from tars.importers.stores.ombre_names import id_of, labels
from tars.memory.intake import accept
from tars.memory.records import new_id
from tars.memory.rooms import KEPT, PrivateNote, Room
from tars.text import clip
from tars.tools.paths import Path

LONGEST_NOTE = 12_000
MOST_LISTED = 1000
_UNITS = {
    "minutes": "m min mins minute minutes 分钟",
    "hours": "h hr hrs hour hours 小时",
    "days": "d day days 天 日",
}


def enter(context: Context, call: specs.DarkroomEnter) -> Json:
    rooms = context.space.rooms
    text, unlocks = accept(call.note, "The note", LONGEST_NOTE), _unlock_time(call.lock_for)
    with context.space.transaction():
        latest = [] if call.new_room else rooms.recent()
        room = rooms.write(
            latest[0].name if latest else f"room_{new_id()[:ID_LENGTH]}",
            text,
            unlocks=unlocks,
            mood=call.mood,
            tags=labels(call.tags),
            source=context.source,
            standing=call.visibility or "active",
        )
    return {
        "status": "entered",
        "entry_id": room.note_ids[-1],
        "room_id": room.name,
        "revision": room.revisions,
        "entered_at": room.time,
        "mode": call.mode or "continue",
        "visibility": room.standing,
        "count": len(rooms.recent()),
        "mood": call.mood,
        "tags": labels(call.tags),
        "locked_until": room.locked_until or "",
        "visible_note": "已写入暗房。",
    }


def rooms(context: Context, call: specs.DarkroomRooms) -> Json:
    visibility = call.visibility or "active"
    found = context.space.rooms.recent([each for each in KEPT if visibility in ("all", each)])
    shown = [_door(room) for room in found[: within(call.limit, MOST_LISTED)]]
    return {"status": "ok", "visibility": visibility, "count": len(shown), "total": len(found), "rooms": shown}


def view(context: Context, call: specs.DarkroomView) -> Json:
    entry = call.entry_id.strip().casefold()
    wanted = call.room_id.strip().casefold() if entry in ("", "latest") else entry
    for room in context.space.rooms.recent():
        if wanted in ("", "latest", room.name):
            return _viewed(room, room.revisions)
        for revision, id in enumerate(room.note_ids, 1):
            if id in (wanted, id_of("entry", wanted)):
                return _viewed(room, revision)
    return {"status": "error", "error": "not found", "id": wanted or "latest"}


def delete(context: Context, call: specs.DarkroomDelete) -> Json:
    if call.confirm != "DELETE":
        raise InputError('Nothing was deleted: call again with confirm="DELETE".')
    rooms = context.space.rooms
    with context.space.transaction():
        found = [room for room in rooms.recent(KEPT) if room.name == call.room_id.strip()]
        if not found:
            return {"status": "not_found", "room_id": call.room_id}
        rooms.forget(found[0].name)
    return {
        "status": "deleted",
        "room_id": found[0].name,
        "deleted_revisions": sum(room.revisions for room in found),
        "backup_id": str(Path("notes", found[0].name)),  # what `tars restore` takes
        "remaining_rooms": len(rooms.recent(KEPT)),
    }


def _unlock_time(lock_for: str) -> datetime | None:
    if not (lock_for := lock_for.strip().lower()):
        return None
    if match := re.fullmatch(r"(\d{1,5}(?:\.\d+)?) ?(\D+)", lock_for):
        for unit, spellings in _UNITS.items():
            if match[2] in spellings.split():
                return (now() + timedelta(**{unit: float(match[1])})).replace(microsecond=0)
    raise InputError(f"Cannot read lock_for {clip(lock_for, 15)!r}: give one such as 6h, 3d, 6小时 or 3天.")


def _door(room: Room) -> Json:
    return {
        "room_id": room.name,
        "latest_entry_id": room.note_ids[-1],
        "revision": room.revisions,
        "revision_count": room.revisions,
        "created_at": room.began,
        "latest_written_at": room.time,
        "visibility": room.standing,
        "locked_until": room.locked_until or "",
        "locked": bool(room.locked_until),
        "unlock_at": room.locked_until or "",
    }


def _viewed(room: Room, revision: int) -> Json:
    place = {"entry_id": room.note_ids[revision - 1], "room_id": room.name, "revision": revision}
    if room.locked_until:
        return {"status": "locked"} | place | {"created_at": room.began, "unlock_at": room.locked_until}
    entries = [_entry(note, number) for number, note in enumerate(room.notes, 1)]
    return {"status": "visible"} | place | entries[revision - 1] | {"entries": entries}


def _entry(note: PrivateNote, revision: int) -> Json:
    return {
        "entry_id": note.id,
        "revision": revision,
        "created_at": note.time,
        "written_at": note.time,
        "content": note.text,
        "mood": note.mood,
        "tags": note.tags,
    }
