"""Adding, updating and withdrawing each kind of imported record."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from tars.errors import InputError
from tars.importers.stores.cleaning import label
from tars.importers.stores.found import Importable
from tars.memory.comments import Comment
from tars.memory.entities import Entity
from tars.memory.graph import Relation
from tars.memory.records import Episode, Memory, Turn, derived_id
from tars.memory.reminders import Reminder
from tars.memory.rooms import PrivateNote
from tars.memory.space import Space

# What a change at the source carries over to a memory. Tags and a pin are only added, as the user may have set them.
_CONTENT = ("kind", "text", "title", "date", "importance", "confidence", "valence", "arousal", "metadata", "scope")
_STANDING = ("status", "valid_to", "superseded_by")


class Shelves:
    def __init__(self, space: Space, system: str) -> None:
        self._space = space
        self._ledger = space.ledger
        self._entities = space.graph.entities
        self._source = system

    def get(self, record: Importable) -> Importable | None:
        if self._space.tombstones.has(record.id):
            raise InputError("It was purged.")
        if isinstance(record, Entity):
            known = self._entity(record.name)
            is_there = known and (known.status != "active" or (known.stated and _scopes(record) <= _scopes(known)))
            return known if is_there else None
        return self._ledger.get(type(record), record.id)

    def add(self, record: Importable, about: Sequence[str]) -> None:
        match record := _as_stored(record):
            case Memory():
                self._space.memories.put(record)
                for name in map(label, about):
                    self._entity(name)
                    self._entities.observe(name, record.id, stated=True)
            case Entity():
                self._add_entity(record)
            case Relation():
                ends = {"subject": self._end(record.subject), "object": self._end(record.object)}
                self._space.links.add(record.id, filter(self._space.graph.record, ends.values()))
                self._ledger.put(replace(record, **ends))
            case Comment():
                if not self._space.memories.get(record.memory):
                    raise InputError("The memory that it is about is not here.")
                self._space.links.add(record.id, [record.memory])
                self._ledger.put(record)
            case _:
                self._ledger.put(record)

    def update(self, stored: Importable, record: Importable, *, revive: bool) -> bool:
        """Whether anything changed. What the user forgot or reworded stays as it is."""
        record, before = _as_stored(record), stored
        if revive and stored.status == "forgotten":
            self.revive(stored)
            stored = self.get(record) or stored
        if stored.status == "forgotten" or (isinstance(stored, Memory) and (stored.edited or stored.merged_into)):
            return False
        match stored, record:
            case Memory(), Memory():
                self._update_memory(stored, record)
            case Entity(), Entity():
                self._entities.describe(stored.name, type=record.type, tags=record.tags)
            case Relation(), Relation():
                valid_to = stored.valid_to or record.valid_to
                self._ledger.put(replace(stored, weight=record.weight, valid_to=valid_to, status=record.status))
            case Episode(), Episode():
                self._ledger.put(replace(stored, metadata=record.metadata))
            case Reminder(status="done"), _:
                pass
            case _:
                self._ledger.put(record)
        return self.get(record) != before

    def withdraw(self, id: str) -> bool:
        """Forget it, so that it can be restored. Whether there was anything to forget."""
        for shape in (Memory, Turn, Episode, Relation, Comment, Reminder, PrivateNote):
            record = self._ledger.get(shape, id)
            if isinstance(record, Memory | Turn | Episode):
                if record.status == "forgotten" or getattr(record, "edited", False):
                    return False
                self._space.forgetting.forget(record)
                return True
            if isinstance(record, Relation | Comment | Reminder | PrivateNote) and record.status != "forgotten":
                self._ledger.put(replace(record, status="forgotten"))
                return True
        return False

    def revive(self, record: Importable | Turn) -> None:
        """It was withdrawn, and its source has it again."""
        if isinstance(record, Memory | Turn | Episode):
            with suppress(InputError):  # the user has restored it, or forgotten what it is in
                self._space.forgetting.restore(record)
        elif not isinstance(record, Entity):
            self._ledger.put(replace(record, status="active"))

    def _add_entity(self, record: Entity) -> None:
        known = self._entities.get(record.name)
        scopes = _scopes(record) | (_scopes(known) if known and known.stated else set())
        entity = self._entities.describe(record.name, type=record.type, tags=record.tags)
        self._ledger.put(
            replace(
                entity,
                time=min(entity.time, record.time),
                updated=max(filter(None, (entity.updated, record.updated)), default=None),
                scopes=tuple(sorted(scopes)),
                ref=entity.ref or record.ref,
            )
        )

    def _update_memory(self, stored: Memory, record: Memory) -> None:
        if record.status == "forgotten":
            self._space.forgetting.forget(stored)
            return
        revisions = self._space.history.of(stored.id)
        was_set_here = stored.status != "active" and any(each.source != self._source for each in revisions)
        fields = {name: getattr(record, name) for name in (_CONTENT if was_set_here else _CONTENT + _STANDING)}
        tags, pinned = tuple(dict.fromkeys((*stored.tags, *record.tags))), stored.pinned or record.pinned
        self._space.history.change(replace(stored, **fields, tags=tags, pinned=pinned), "imported", source=self._source)

    def _entity(self, name: str) -> Entity | None:
        known = self._entities.get(name)
        if not known and self._entities.was_purged(name):
            raise InputError("It names an entity that was purged.")
        return known

    def _end(self, end: str) -> str:
        if self._space.graph.record(end):
            return end
        if len(end) == len(derived_id()) and set(end) <= set("0123456789abcdef"):
            raise InputError("One of its ends is not here.")
        return (self._entity(end) or self._entities.ensure(end)).name


def _scopes(entity: Entity) -> set[str]:
    return set(entity.scopes or [""])


def _as_stored(record: Importable) -> Importable:
    """With the fields that TARS's own records always have."""
    match record:
        case Memory():
            begins = record.valid_from or min(record.date, record.time.date())
            ends = record.valid_to or (begins if record.status == "superseded" else None)
            by = record.id if record.status == "forgotten" else None
            return replace(record, valid_from=begins, valid_to=ends, forgotten_by=by)
        case Episode():
            return replace(record, title=record.title or record.kind.capitalize(), is_titled=bool(record.title))
        case Relation():
            return replace(record, predicate="_".join(record.predicate.casefold().split()) or "relates_to")
        case PrivateNote():
            return replace(record, room=record.room.casefold())
    return record
