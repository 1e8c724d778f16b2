"""One persona's memory."""

import os
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import cast

from tars.encryption import Key
from tars.errors import DamagedError, InputError, NotFoundError, StoreError
from tars.memory.agenda import Agenda
from tars.memory.backups import Backups, backups_in
from tars.memory.census import Census
from tars.memory.closings import Closings
from tars.memory.comments import Comment, Comments
from tars.memory.cutting import Cutting
from tars.memory.database import damaged
from tars.memory.dossiers import Dossiers
from tars.memory.episodes import Episodes
from tars.memory.folder import key_of, shared
from tars.memory.forgetting import Forgetting
from tars.memory.graph import Graph, Relation
from tars.memory.history import History
from tars.memory.impressions import Impressions
from tars.memory.jobs import Jobs
from tars.memory.ledger import Ledger, R
from tars.memory.life import Life
from tars.memory.links import Links
from tars.memory.memories import Memories
from tars.memory.origins import Origins
from tars.memory.purging import Purging
from tars.memory.records import Episode, Memory, Record, Turn
from tars.memory.reflections import Reflections
from tars.memory.reminders import Reminder, Reminders
from tars.memory.rooms import Rooms
from tars.memory.scratchpad import Jotting, Scratchpad
from tars.memory.strength import Strength
from tars.memory.timeline import Timeline
from tars.memory.tombstones import Tombstones
from tars.memory.truth import Truth
from tars.memory.veils import Veils
from tars.memory.voices import Voices
from tars.text import clip, one_line, printable

LEDGER_FILE = "ledger.sqlite"

Findable = Memory | Episode | Turn | Reminder | Relation | Comment | Jotting


class Space:
    """A folder with a ledger in it. Each kind of record has a module of its own, reached from here."""

    def __init__(self, folder: Path, name: str = "", passphrase: str | None = None) -> None:
        self.folder = folder
        self.name = name or folder.name
        with ExitStack() as opened:
            opened.enter_context(shared(folder))
            try:
                folder.mkdir(mode=0o700, exist_ok=True)
            except OSError as error:
                raise StoreError(f"Cannot create {error.filename}: {error.strerror}.") from error
            self.key = key_of(folder, passphrase)  # None unless it is locked
            self.ledger = _opened_ledger(folder, self.key)
            opened.callback(self.ledger.close)
            self._opened = opened.pop_all()
        self.backups = Backups(self.ledger)
        self.links = Links(self.ledger)
        self.jobs = Jobs(self.ledger)
        self.episodes = Episodes(self.ledger, self.links, self.jobs)
        self.origins = Origins(self.ledger, self.episodes, self.jobs)
        self.memories = Memories(self.ledger, self.links, self.jobs)
        self.strength = Strength(self.ledger)
        self.veils = Veils(self.ledger, self.links, self.jobs)
        self.history = History(self.ledger, self.links, self.memories)
        self.impressions = Impressions(self.ledger, self.links, self.memories, self.history)
        self.truth = Truth(self.ledger, self.memories, self.history, self.veils, self.impressions)
        self.graph = Graph(self.ledger, self.links)
        self.forgetting = Forgetting(self.ledger, self.episodes, self.memories, self.veils, self.impressions)
        self.life = Life(self)
        self.dossiers = Dossiers(self)
        self.reflections = Reflections(self.ledger, self.memories, self.history, self.veils)
        self.comments = Comments(self.ledger, self.links)
        self.reminders = Reminders(self.ledger)
        self.agenda = Agenda(self.ledger, self.reminders)
        self.timeline = Timeline(self.ledger)
        self.scratchpad = Scratchpad(self.ledger)
        self.rooms = Rooms(self.ledger)
        self.voices = Voices(self)
        self.closings = Closings(self)
        self.cutting = Cutting(self)
        self.tombstones = Tombstones(self.ledger)
        self.purging = Purging(self)
        self.census = Census(self.ledger)

    @property
    def is_writable(self) -> bool:
        return os.access(self.folder, os.W_OK)

    def close(self) -> None:
        self._opened.close()

    def seal(self, content: bytes) -> bytes:
        """What to write to a file that holds anything of this persona's: encrypted if it is locked."""
        return self.key.seal(content) if self.key else content

    def unseal(self, stored: bytes) -> bytes:
        return self.key.unseal(stored) if self.key else stored

    def transaction(self, *, dry_run: bool = False) -> AbstractContextManager[None]:
        return self.ledger.transaction(dry_run=dry_run)

    def size(self) -> int:
        """About how many turns and memories it holds, without counting them."""
        return sum(self.ledger.value(f"SELECT coalesce(max(rowid), 0) FROM {table}") for table in ("turns", "memories"))

    def find(self, id: str) -> Memory | Episode | Turn:
        """The memory, episode or turn with this id, which may be a unique prefix, or a memory's `ref`."""
        shapes: list[type[Memory | Episode | Turn]] = [Memory, Episode, Turn]
        return self.find_among(shapes, id)

    def find_any(self, id: str) -> Findable:
        shapes: list[type[Findable]] = [Memory, Episode, Turn, Reminder, Relation, Comment, Jotting]
        return self.find_among(shapes, id)

    def find_among(self, shapes: Sequence[type[R]], id: str) -> R:
        id = printable(id)
        prefix = id.strip().strip("[]").lower()
        found: list[R] = []
        if re.fullmatch(r"[0-9a-f]+", prefix):
            clauses = "WHERE id >= ?1 AND id < ?1 || 'g' AND id NOT IN (SELECT id FROM tombstones) LIMIT 6"
            for shape in shapes:
                found += self.ledger.select(shape, clauses, prefix)
        if not found and any(shape is Memory for shape in shapes) and (known := self.memories.by_ref(id.strip())):
            return cast(R, known)
        if not found:
            what = f"None of the {shapes[0].TABLE}" if len(shapes) == 1 else "Nothing"
            raise NotFoundError(
                f"{what} in {self.name}'s memory has the id {clip(id, 12)!r}: recall or list shows ids."
            )
        if len(found) > 1:
            choices = "; ".join(f"{record.id} ({_gist(record)})" for record in found[:5])
            raise InputError(f"The id {id!r} could mean {choices}{'; or others' * (len(found) > 5)}: give more of it.")
        return found[0]


def _opened_ledger(folder: Path, key: Key | None) -> Ledger:
    path = folder / LEDGER_FILE
    # SQLite would take a file of a byte or none for a new one, and the persona would seem to have forgotten all.
    if not (path.exists() and path.stat().st_size > 1) and backups_in(folder):
        raise damaged(path, "it is empty or missing")
    return Ledger(path, key, before_upgrade=_back_up)


def _back_up(old: Ledger) -> None:
    try:
        Backups(old).make("upgrade")
    except DamagedError:
        raise
    except StoreError as error:
        raise StoreError(f"{old.path} is from an older TARS, and upgrading it begins with a backup. {error}") from error


def _gist(record: Record) -> str:
    match record:
        case Memory(status="forgotten") | Episode(status="forgotten") | Turn(status="forgotten"):
            return "forgotten"
        case Episode():
            return record.title
        case Turn(visible=text) | Memory(text=text):
            return clip(one_line(text), 10)
    return f"one of the {record.TABLE}"
