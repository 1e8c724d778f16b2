"""Ombre-Brain's state folder: the edges between buckets, the reminders and the darkroom."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tars.errors import InputError
from tars.importers.stores.databases import Row, files_of, is_database, opened, tables_of
from tars.importers.stores.found import Entry, Found, LeftOut, damaged
from tars.importers.stores.ombre_names import OWN, Schedule, count, id_of, moment, own
from tars.importers.stores.reading import check_inside, guarded, modified, text_of
from tars.memory.graph import Relation
from tars.memory.rooms import KEPT, PrivateNote

_EDGES, _REMINDERS, _DARKROOM = "memory_edges.jsonl", "reminders.sqlite", "darkroom"
_ENTRIES = f"{_DARKROOM}/entries.jsonl"


class _Edge(Struct):
    source: str
    target: str
    relation_type: str = "relates_to"
    confidence: float = 1.0
    created_at: str | None = None


class _Revision(Struct):
    """Without its continuation anchor, which quotes other notes, locked ones too."""

    id: str
    note: str
    room_id: str | None = None
    created_at: str | None = None
    mood: str | None = None
    tags: tuple[str, ...] | None = None
    visibility: str | None = None
    locked_until: str | None = None


class _Progress(Struct):
    """What a row of reminders has beside its schedule."""

    id: str
    status: str = "active"
    source: str = ""
    created_at: str = ""
    updated_at: str = ""
    resolved_at: str = ""
    last_reminded_at: str = ""
    last_reminded_round: int = 0
    reminder_count: int = 0
    daily_reminder_count: int = 0


def is_state(folder: Path) -> bool:
    return (
        (folder / _EDGES).is_file()
        or (folder / _ENTRIES).is_file()
        or "interval_rounds" in tables_of(folder / _REMINDERS).get("reminders", ())
    )


def read(state: Path) -> Iterator[Entry]:
    for name, reader in ((_EDGES, _edges), (_REMINDERS, _reminders), (_ENTRIES, _darkroom)):
        if (state / name).exists():
            yield from guarded(name, reader, state / name, state)
    if (state / _DARKROOM / "backups").exists():
        yield LeftOut(f"{_DARKROOM}/backups", "It holds the rooms that were deleted at the source.")
    known = {state / _EDGES, state / _DARKROOM, *files_of(state / _REMINDERS)}
    for other in sorted(set(state.iterdir()) - known):
        yield LeftOut(other.name, "Of Ombre's state, only edges, reminders and the darkroom are imported.")


def edge(source: str, predicate: str, target: str, weight: float, time: datetime) -> Found:
    relation = Relation(
        id=id_of("edge", f"{source} {predicate} {target}"),
        subject=id_of("bucket", source),
        predicate=predicate,
        object=id_of("bucket", target),
        weight=weight,
        time=time,
    )
    return Found(f"edge {source} {predicate} {target}", relation)


def _lines(file: Path, state: Path) -> Iterator[tuple[str, str]]:
    """Each with its name."""
    for number, line in enumerate(text_of(file, state).split("\n"), 1):
        if line.strip():
            yield f"{file.name} line {number}", line


def _edges(file: Path, state: Path) -> Iterator[Entry]:
    def read_line(line: str) -> Iterator[Entry]:
        row = msgspec.json.decode(line, type=_Edge, strict=False)
        time = moment(row.created_at, None) or modified(file)
        yield edge(row.source, row.relation_type, row.target, row.confidence, time)

    for name, line in _lines(file, state):
        yield from guarded(name, read_line, line)


def _reminders(file: Path, state: Path) -> Iterator[Entry]:
    check_inside(file, state)
    if not is_database(file):
        raise InputError("It is damaged: it is not a database.")
    with opened(file) as database:
        if "reminders" not in database.tables():
            raise InputError("It is damaged: it has no table of reminders.")
        yield from database.entries("reminders", lambda row: _reminder(row, modified(file)))


def _reminder(row: Row, file_time: datetime) -> Iterator[Entry]:
    given = {name: value for name, value in row.items() if value is not None}
    schedule = msgspec.convert(given, Schedule, strict=False)
    progress = msgspec.convert(given, _Progress, strict=False)
    created = moment(progress.created_at, None) or file_time
    reminder = schedule.as_reminder(id_of("reminder", progress.id), created, created.tzinfo)
    kept = {name: getattr(progress, name) for name in ("source", "updated_at", "resolved_at", "last_reminded_round")}
    is_used_up = 0 < reminder.most <= progress.reminder_count
    reminder = replace(
        reminder,
        status="active" if progress.status == "active" and not is_used_up else "done",
        last_given=moment(progress.last_reminded_at, created.tzinfo),
        given=count(progress.reminder_count),
        given_that_day=count(progress.daily_reminder_count),
        metadata={OWN: own(reminder) | kept | {"archived": progress.status == "archived"}},
    )
    yield Found(f"reminder {progress.id}", reminder)


def _darkroom(file: Path, state: Path) -> Iterator[Entry]:
    rooms: dict[str, list[_Revision]] = {}
    in_doubt: set[str] = set()  # their last line cannot be read, and may have locked or retracted them
    for name, line in _lines(file, state):
        try:
            revision = msgspec.json.decode(line, type=_Revision)
        except (msgspec.MsgspecError, RecursionError):
            yield damaged(name, "it is not an entry")
            in_doubt.update(re.findall(r'"room_id": ?"([^"]+)"', line))
            continue
        rooms.setdefault(room := revision.room_id or revision.id, []).append(revision)
        in_doubt.discard(room)
    for room, revisions in rooms.items():
        for revision in revisions:
            name = f"darkroom entry {revision.id}"
            if room in in_doubt:
                yield damaged(name, "the line that says whether its room may be read is broken")
            else:
                yield from guarded(name, _note, name, room, revision, revisions[-1], modified(file))


def _note(name: str, room: str, revision: _Revision, last: _Revision, file_time: datetime) -> Iterator[Entry]:
    """The room's last line decides whether any of it can be read."""
    time = moment(revision.created_at, None) or file_time
    note = PrivateNote(
        id=id_of("entry", revision.id),
        room=room,
        text=revision.note,
        time=time,
        unlocks=moment(last.locked_until, time.tzinfo),
        mood=revision.mood or "",
        tags=revision.tags or (),
        status=next((each for each in KEPT if each == (last.visibility or "active")), "archived"),
    )
    yield Found(name, note)
