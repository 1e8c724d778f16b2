"""What a reader gives. A reader is a module with `find(path) -> Iterable[Store]`, listed in `finding.READERS`.

`find` is asked about each folder and regular file, from the top down and hidden ones too, so it has to be cheap, and it
goes by content. A store's `read` yields one `Found` or `LeftOut` for each record at the source, and yields a record
before those that refer to it. Text needs no cleaning: the writer masks secrets, applies the limits and sets `source`.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from tars.memory.comments import Comment
from tars.memory.entities import Entity
from tars.memory.episodes import NewTurn
from tars.memory.graph import Relation
from tars.memory.records import Episode, Memory, derived_id
from tars.memory.reminders import Reminder
from tars.memory.rooms import PrivateNote

Importable = Memory | Episode | Entity | Relation | Comment | Reminder | PrivateNote


class Found(Struct, frozen=True):
    """A record, with an id from `derived_id(system, …)` of what names it at the source: no path and no row number.

    Records refer to one another by those ids. Each end of a relation is such an id, or an entity's name.
    """

    name: str  # what the summary calls it
    record: Importable
    about: Sequence[str] = ()  # the entities that a memory is an observation of
    turns: Sequence[NewTurn] = ()  # an episode's, each with a `ref` that no other in it has
    updated: datetime | None = None  # tells which of two copies of a store is the later


class LeftOut(Struct, frozen=True):
    name: str
    reason: str  # one sentence
    deleted: Sequence[str] = ()  # if the source deleted it, the ids that an earlier import would have given it
    is_damaged: bool = False  # then what is missing from the store is not taken as deleted


Entry = Found | LeftOut


class Character(Struct, frozen=True):
    """A persona that a store defines."""

    name: str
    prompt: str
    had_password: bool = False


class Store(Struct, frozen=True):
    system: str  # such as "aimemo"
    path: Path
    read: Callable[[], Iterable[Entry]]  # an InputError or OSError from it ends the reading, and is named as damage
    claims: Sequence[Path] = ()  # the files and folders that are its own; by default `path`
    tenant: str = ""  # where a system keeps several memories apart, the name of this one
    character: Character | None = None


def damaged(name: str, why: object) -> LeftOut:
    return LeftOut(name, f"It is damaged: {str(why).rstrip('.')}.", is_damaged=True)


def deleted(name: str, *ids: str) -> LeftOut:
    return LeftOut(name, "It was deleted at the source.", deleted=ids)


def entity(system: str, name: str, type: str, time: datetime, tags: Sequence[str] = ()) -> Found:
    record = Entity(id=derived_id(system, "entity", name), name=name, type=type, tags=tuple(tags), time=time)
    return Found(f"entity {name}", record)


def observation(system: str, name: str, text: str, time: datetime, tags: Sequence[str] = ()) -> Found:
    id = derived_id(system, "observation", name, text)
    record = Memory(id=id, kind="fact", text=text, title=name, tags=tuple(tags), time=time, date=time.date())
    return Found(f"an observation of {name}", record, about=[name])


def relation(system: str, subject: str, predicate: str, object: str, time: datetime) -> Found:
    id = derived_id(system, "relation", subject, predicate, object)
    record = Relation(id=id, subject=subject, predicate=predicate, object=object, time=time)
    return Found(f"relation {subject} {predicate} {object}", record)
