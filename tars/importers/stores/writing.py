"""Storing what a reader found. No memory is put to the judge: its own system has already said what is current."""

from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tars.errors import InputError
from tars.importers.stores.cleaning import cleaned, label, pieces, turn_pieces
from tars.importers.stores.found import Entry, Found, Importable, LeftOut, Store
from tars.importers.stores.reading import guarded
from tars.importers.stores.shelves import Shelves
from tars.importers.stores.sightings import DELETED, Sightings
from tars.memory.comments import Comment
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_MEMORY, MAX_TURN
from tars.memory.records import Episode, Memory, derived_id
from tars.memory.reminders import Reminder
from tars.memory.rooms import PrivateNote
from tars.memory.space import Space

BATCH = 200  # records in a transaction, so that other writers get their turn

Outcome = Literal["added", "updated", "already_there"]


class Omission(Struct):
    record: str
    reason: str


class Account(Struct):
    """Each record that was read is added, updated, already there or left out."""

    system: str
    path: str
    persona: str
    read: int = 0
    added: int = 0
    updated: int = 0
    already_there: int = 0
    left_out: list[Omission] = []
    withdrawn: int = 0  # imported before, and since deleted at the source
    notes: list[str] = []


class Writer:
    def __init__(self, space: Space, store: Store, user: str) -> None:
        self._space = space
        self._store = store
        self._user = user
        self._sightings = Sightings(space.ledger, store.path)
        self._shelves = Shelves(space, store.system)
        self.account = Account(store.system, str(store.path), space.name)
        self.damage: list[Omission] = []
        self.turns: dict[str, int] = {}  # how many each episode gained
        self.memories = 0

    def write(self, *, dry_run: bool = False) -> None:
        with self._space.transaction(dry_run=True) if dry_run else nullcontext():
            self._write()

    def _write(self) -> None:
        entries = guarded(self._store.path.name, self._store.read)
        while batch := list(islice(entries, BATCH)):
            with self._space.transaction():
                for entry in batch:
                    self._take(entry)
        if not self.damage:
            with self._space.transaction():
                for id in self._sightings.missing():
                    self._withdraw(id)

    def _take(self, entry: Entry) -> None:
        if isinstance(entry, LeftOut):
            self._leave_out(entry)
            return
        try:
            with self._space.transaction():
                record = cleaned(entry.record, self._store.system)
                if isinstance(record, Episode):
                    self._episode(entry, record)
                else:
                    outcomes = {self._put(entry, part) for part in _parts(record)}
                    self._count("updated" if len(outcomes) > 1 else outcomes.pop())
        except InputError as error:
            self._leave_out(LeftOut(entry.name, str(error)))

    def _put(self, entry: Found, record: Importable) -> Outcome:
        sightings, digest = self._sightings, _digest(record)
        if sightings.has_seen(record.id):
            return "already_there"
        stored, last = self._shelves.get(record), sightings.last(record.id)
        outcome: Outcome = "already_there"
        if not stored:
            if sightings.is_deleted_elsewhere(record.id):
                raise InputError("It was deleted in another copy of the store.")
            self._shelves.add(record, entry.about)
            self.memories += isinstance(record, Memory)
            outcome = "added"
        elif last != digest:
            # A copy that is new here may be an old one, so it is believed only if it is later or takes something back.
            is_news = last or record.status != "active" or sightings.is_latest(record.id, entry.updated)
            if is_news and self._shelves.update(stored, record, revive=last == DELETED):
                outcome = "updated"
        sightings.note(record.id, digest, entry.updated)
        return outcome

    def _episode(self, entry: Found, episode: Episode) -> None:
        """Its turns are what is counted."""
        origins = self._space.origins
        if not entry.turns:
            self._count(self._put(entry, episode))
            return
        holder = origins.holder(episode.id)
        known = {turn.ref: turn.id for turn in origins.ever_in(episode.id)}
        new: list[NewTurn] = []
        for number, turn in enumerate(entry.turns, 1):
            try:
                if self._space.tombstones.has(episode.id) or self._space.tombstones.has(known.get(turn.ref, "")):
                    raise InputError("It was purged.")
                if turn.ref not in known and holder and holder.status == "forgotten":
                    raise InputError("Its episode was forgotten.")
                if turn.ref not in known:
                    speaker = turn.speaker or (self._user if turn.role != "assistant" else "")
                    new += turn_pieces(replace(turn, speaker=speaker, time=turn.time or episode.time))
                self._count("already_there" if turn.ref in known else "added")
                known.setdefault(turn.ref, "")
            except InputError as error:
                self._leave_out(LeftOut(f"{entry.name}, turn {number}", str(error)))
        if new or (holder and not self._space.tombstones.has(episode.id)):
            self._put(entry, episode)
        if new:
            origins.carry_on(episode.id, new)
            self.turns[holder.id if holder else episode.id] = len(new)
        refs = {turn.ref for turn in entry.turns}
        for stored in origins.ever_in(episode.id):
            if stored.ref in refs or (stored.ref or "").rpartition("#")[0] in refs:
                if self._sightings.last(stored.id) == DELETED:
                    self._shelves.revive(stored)
                self._sightings.note(stored.id, "")

    def _count(self, outcome: Outcome) -> None:
        self.account.read += 1
        setattr(self.account, outcome, getattr(self.account, outcome) + 1)

    def _leave_out(self, entry: LeftOut) -> None:
        self.account.read += 1
        self.account.left_out.append(omission := Omission(label(entry.name), entry.reason))
        if entry.is_damaged:
            self.damage.append(omission)
        for id in entry.deleted:
            self._withdraw(id)

    def _withdraw(self, id: str) -> None:
        if self._sightings.last(id) != DELETED and not self._sightings.has_seen(id):
            self.account.withdrawn += self._shelves.withdraw(id)
            self._sightings.note(id, DELETED)


def _parts(record: Importable) -> Iterator[Importable]:
    if not isinstance(record, Memory | Comment | Reminder | PrivateNote):
        yield record
        return
    first, *rest = pieces(record.text, MAX_TURN if isinstance(record, PrivateNote) else MAX_MEMORY)
    yield replace(record, text=first)
    for number, text in enumerate(rest, 2):
        part = replace(record, id=derived_id(record.id, "part", number), text=text)
        yield replace(part, ref=f"{part.ref}#{number}") if isinstance(part, Memory) and part.ref else part


def _digest(record: Importable) -> str:
    """Without its time, which may only be its file's."""
    fields = msgspec.to_builtins(record)
    day = fields.pop("time")[:10]
    return derived_id(*(f"{name}={value}" for name, value in fields.items() if value and value != day))
