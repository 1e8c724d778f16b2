"""aimemo's databases, one for each context, and its export."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tars.dates.clock import local
from tars.errors import InputError
from tars.files import opening_of
from tars.importers.stores import found, reference
from tars.importers.stores.aimemo_names import DEFAULT_TYPE, scope_of
from tars.importers.stores.databases import Row, files_of, opened, tables_of
from tars.importers.stores.found import Entry, Found, Store
from tars.importers.stores.reading import guarded, modified, text_of
from tars.memory.entities import Entity
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode, derived_id

SYSTEM = "aimemo"

_AN_EXPORT = re.compile(r'\s*\[\s*\{.*?"(?:entityType|relationType)"\s*:', re.DOTALL)
_BETWEEN_RECORDS = re.compile(r"[\s,]*")


class _Row(Struct, kw_only=True):
    id: int
    created_at: int
    tags: str | None = None


class _Entity(_Row):
    name: str
    entity_type: str | None = None
    updated_at: int | None = None
    deleted_at: int | None = None


class _Observation(_Row):
    entity_id: int
    content: str


class _Relation(_Row):
    from_id: int
    to_id: int
    relation: str


class _Entry(_Row):
    content: str


def find(path: Path) -> Iterator[Store]:
    tables = tables_of(path)
    if "entity_type" in tables.get("entities", ()) and "entity_id" in tables.get("observations", ()):
        yield Store(SYSTEM, path, _Database(path).read, files_of(path))
    elif _AN_EXPORT.match(opening := opening_of(path)) or (opening.strip() == "null" and path.suffix == ".json"):
        yield Store(SYSTEM, path, partial(_read_export, path))


def _read_export(path: Path) -> Iterator[Entry]:
    """A record at a time, so that a file which was cut short gives what it has."""
    text, time, decoder = text_of(path, path).strip(), modified(path), json.JSONDecoder()
    at, number = 1, 0
    while text != "null" and (gap := _BETWEEN_RECORDS.match(text, at)) and not text.startswith("]", gap.end()):
        record, at = decoder.raw_decode(text, gap.end())
        number += 1
        yield from guarded(f"record {number}", reference.entries_of, record, reference.SYSTEM, time)


class _Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._scope = scope_of(path.stem.removeprefix("memory-")) if path.stem.startswith("memory-") else ""
        # The default context gets the ids of its export, which is in the reference server's format: none is doubled.
        self._system = f"{SYSTEM}/{self._scope}" if self._scope else reference.SYSTEM
        self._entities: dict[int, _Entity] = {}

    def read(self) -> Iterator[Entry]:
        with opened(self._path) as database:
            yield from database.entries("entities", self._entity)
            yield from database.entries("observations", self._observation)
            yield from database.entries("relations", self._relation)
            yield from database.entries("journal", self._entry)

    def _entity(self, fields: Row) -> Iterator[Entry]:
        row = msgspec.convert(fields, _Entity, strict=False)
        self._entities[row.id] = row
        entity = Entity(
            id=derived_id(self._system, "entity", row.name),
            name=row.name,
            type=row.entity_type or DEFAULT_TYPE,
            tags=_tags(row),
            time=_time(row.created_at),
            scopes=(self._scope,),
            updated=_time(row.updated_at or row.created_at),
            ref=str(row.id),
        )
        yield _unless_deleted(Found(f"entity {row.name}", entity), row)

    def _observation(self, fields: Row) -> Iterator[Entry]:
        row = msgspec.convert(fields, _Observation, strict=False)
        entity = self._named(row.entity_id)
        entry = found.observation(self._system, entity.name, row.content, _time(row.created_at), _tags(entity))
        yield _unless_deleted(replace(entry, record=replace(entry.record, scope=self._scope)), entity)

    def _relation(self, fields: Row) -> Iterator[Entry]:
        row = msgspec.convert(fields, _Relation, strict=False)
        subject, target = self._named(row.from_id), self._named(row.to_id)
        entry = found.relation(self._system, subject.name, row.relation, target.name, _time(row.created_at))
        yield _unless_deleted(entry, subject, target)

    def _entry(self, fields: Row) -> Iterator[Entry]:
        row = msgspec.convert(fields, _Entry, strict=False)
        journal = Episode(
            id=derived_id(self._system, "journal", row.created_at, row.content),
            kind="journal",
            title="",
            time=_time(row.created_at),
            scope=self._scope,
            closed=True,
            metadata={"tags": list(_tags(row))},
        )
        yield Found(f"journal entry {row.id}", journal, turns=[NewTurn(row.content, role="user", ref=str(row.id))])

    def _named(self, id: int) -> _Entity:
        if id not in self._entities:
            raise InputError("Its entity is missing, so it may have been deleted.")
        return self._entities[id]


def _unless_deleted(entry: Found, *entities: _Entity) -> Entry:
    return found.deleted(entry.name, entry.record.id) if any(each.deleted_at for each in entities) else entry


def _tags(row: _Row) -> tuple[str, ...]:
    try:
        return msgspec.json.decode(row.tags or "[]", type=tuple[str, ...])
    except msgspec.DecodeError:  # `null` among them. The words matter more than their tags
        return ()


def _time(milliseconds: int) -> datetime:
    return local(datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds))
