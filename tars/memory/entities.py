"""The people, places and things that a memory knows by name, and the memories that are about each."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from tars.dates import now
from tars.errors import InputError
from tars.memory.intake import accept_label
from tars.memory.ledger import Ledger
from tars.memory.links import Links
from tars.memory.memories import accept_tags
from tars.memory.records import INNER_KINDS, Memory, Presence, Record, derived_id
from tars.memory.tombstones import Tombstones
from tars.text import one_line, printable


class Entity(Record, frozen=True, kw_only=True):
    TABLE = "entities"

    name: str
    type: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    time: datetime
    stated: bool = False  # added by hand, so that it is shown even when nothing is known about it
    status: Presence = "active"
    scopes: tuple[str, ...] = ()  # those that it was added to by hand; with none, it belongs to no scope in particular
    updated: datetime | None = None  # when it was last added to a scope
    ref: str | None = None  # the id that its writer knows it by


class Observation(Record, frozen=True, kw_only=True):
    """Says that a memory is about an entity."""

    TABLE = "observations"

    entity: str
    memory: str
    stated: bool = False  # filed by hand, not by an extractor that came across the name


class Entities:
    def __init__(self, ledger: Ledger, links: Links) -> None:
        self._ledger = ledger
        self._links = links

    def get(self, name: str) -> Entity | None:
        """By its name or an alias, in any case, whether or not it is visible."""
        key = _key(name)
        if entity := self._ledger.get(Entity, self._id_of(name)):
            return entity
        aliased = self._ledger.select(Entity, "WHERE aliases != '[]'")
        return next((entity for entity in aliased if key in map(_key, entity.aliases)), None)

    def ensure(self, name: str, type: str = "") -> Entity:
        """Create it if it is missing. A type only fills a blank."""
        name, type = accept_label(name, "The name"), accept_label(type, "The type")
        if not name:
            raise InputError("An entity needs a name: give it one.")
        with self._ledger.transaction():
            known = self.get(name)
            if known and (known.type or not type):
                return known
            entity = known or Entity(id=self._id_of(name), name=name, time=now())
            return self._ledger.put(replace(entity, type=type))

    def describe(self, name: str, *, type: str = "", aliases: Iterable[str] = (), tags: Iterable[str] = ()) -> Entity:
        """Add an entity by hand, or add to what is known of one."""
        with self._ledger.transaction():
            entity = self.ensure(name)
            for alias in filter(None, (accept_label(alias, "The alias") for alias in aliases)):
                if (holder := self.get(alias)) and holder.id != entity.id:
                    raise InputError(
                        f"{alias!r} already names another entity: relate the two, or choose another alias."
                    )
                if _key(alias) not in map(_key, (entity.name, *entity.aliases)):
                    entity = replace(entity, aliases=(*entity.aliases, alias))
            type, tags = accept_label(type, "The type") or entity.type, accept_tags((*entity.tags, *tags))
            return self._ledger.put(replace(entity, type=type, tags=tags, stated=True, status="active"))

    def observe(self, name: str, memory_id: str, *, stated: bool = False) -> None:
        with self._ledger.transaction():
            entity = self.ensure(name)
            id = derived_id("observation", entity.id, memory_id)
            known = self._ledger.get(Observation, id)
            if not known or (stated and not known.stated):
                self._ledger.put(Observation(id=id, entity=entity.id, memory=memory_id, stated=stated))
                self._links.add(id, [memory_id])

    def observations(self, entity: Entity) -> list[Memory]:
        """The memories about it that are not forgotten, newest first."""
        clauses = """WHERE status != 'forgotten' AND id IN (
            SELECT coalesce(merged_into, memories.id) FROM observations JOIN memories ON memories.id = memory
            WHERE entity = ?) ORDER BY julianday(time) DESC, rowid DESC"""
        return self._ledger.select(Memory, clauses, entity.id)

    def was_purged(self, name: str) -> bool:
        return Tombstones(self._ledger).has(derived_id("entity", _key(name)))

    def _id_of(self, name: str) -> str:
        return Tombstones(self._ledger).successor(derived_id("entity", _key(name)))

    def mentions(self, entity: Entity, limit: int) -> list[Memory]:
        """The newest ordinary memories that are filed under it, or have its name in them as a word."""
        literal = re.sub(r"[*?[]", r"[\g<0>]", entity.name)
        clauses = f"""WHERE status != 'forgotten' AND merged_into IS NULL AND kind NOT IN {INNER_KINDS} AND (
                id IN (SELECT memory FROM observations WHERE entity = ?1)
                OR instr(text, ?2) AND ' ' || text || ' ' GLOB '*[^A-Za-z]' || ?3 || '[^A-Za-z]*'
            ) ORDER BY julianday(time) DESC LIMIT ?4"""
        return self._ledger.select(Memory, clauses, entity.id, entity.name, literal, limit)


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", one_line(printable(name))).casefold()
