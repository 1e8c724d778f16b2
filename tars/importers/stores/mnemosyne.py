"""mnemosyne-mcp's database."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tars.dates import now, with_zone
from tars.dates.clock import local
from tars.errors import InputError
from tars.importers.stores.databases import Row, files_of, opened, tables_of
from tars.importers.stores.found import Entry, Found, LeftOut, Store
from tars.importers.stores.mnemosyne_names import SESSION, USUAL_TYPE, day_after, day_of, kind_of, scope_of, tags_of
from tars.importers.stores.reading import modified
from tars.memory.graph import Relation
from tars.memory.records import Memory, Status, derived_id

SYSTEM = "mnemosyne"

_STATUSES: dict[str, Status] = {"invalidated": "superseded", "archived": "archived"}


class _Memory(Struct):
    id: str
    content: str
    memory_type: str = USUAL_TYPE
    scope: str = SESSION
    importance: float = 0.5
    valid_until: str = ""
    metadata: str = "{}"
    created_at: str = ""
    updated_at: str = ""


class _Triple(Struct):
    id: int
    subject: str
    predicate: str
    object: str
    confidence: float = 1.0
    valid_from: str = ""
    valid_until: str = ""
    superseded: int = 0


class _Edge(Struct):
    source_id: str
    target_id: str
    relationship: str
    weight: float = 0.5


def find(path: Path) -> Iterator[Store]:
    if {"memory_id", "memory_type", "content"} <= tables_of(path).get("memories", set()):
        yield Store(SYSTEM, path, _Database(path).read, files_of(path))


class _Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._ids: set[str] = set()

    def read(self) -> Iterator[Entry]:
        with opened(self._path) as database:
            yield from database.entries("memories", self._memory)
            yield from database.entries("triples", self._triple)
            yield from database.entries("graph_edges", self._edge)

    def _memory(self, fields: Row) -> Iterator[Entry]:
        row = msgspec.convert(_given(fields), _Memory, strict=False)
        time, metadata = self._time(row.created_at), _metadata(row.metadata)
        updated = self._time(row.updated_at or row.created_at)
        status = _STATUSES.get(str(metadata.get("status")), "active")
        if status != "active":
            del metadata["status"]
        successor = metadata.pop("replaced_by", None) if status == "superseded" else None
        memory = Memory(
            id=derived_id(SYSTEM, row.id),
            kind=kind_of(row.memory_type),
            text=row.content,
            time=time,
            date=time.date(),
            status=status,
            scope=scope_of(row.scope),
            tags=tags_of(row.memory_type),
            importance=row.importance,
            valid_to=updated.date() if status == "superseded" else day_after(row.valid_until),
            superseded_by=derived_id(SYSTEM, successor) if successor else None,
            ref=row.id,
            metadata=metadata,
        )
        self._ids.add(row.id)
        yield Found(f"memory {row.id}", memory, updated=updated)

    def _triple(self, fields: Row) -> Iterator[Entry]:
        row = msgspec.convert(_given(fields), _Triple, strict=False)
        time, ends = self._time(row.valid_from), day_of(row.valid_until)
        if row.superseded:  # then it is over, whatever day was named
            ends = min(ends or time.date(), now().date())
        triple = Relation(
            id=derived_id(SYSTEM, "triple", row.subject, row.predicate, row.object, row.valid_from),
            subject=row.subject,
            predicate=row.predicate,
            object=row.object,
            weight=row.confidence,
            valid_from=time.date() if row.valid_from and time.date() <= (ends or date.max) else None,
            valid_to=ends,
            time=time,
            ref=str(row.id),
        )
        yield Found(f"triple {row.subject} {row.predicate} {row.object}", triple)

    def _edge(self, fields: Row) -> Iterator[Entry]:
        row = msgspec.convert(_given(fields), _Edge, strict=False)
        name = f"edge {row.source_id} {row.relationship} {row.target_id}"
        if not {row.source_id, row.target_id} <= self._ids:
            yield LeftOut(name, "One of the memories that it links is gone.")
            return
        edge = Relation(
            id=derived_id(SYSTEM, "edge", row.source_id, row.relationship, row.target_id),
            subject=derived_id(SYSTEM, row.source_id),
            predicate=row.relationship,
            object=derived_id(SYSTEM, row.target_id),
            weight=row.weight,
            time=modified(self._path),
        )
        yield Found(name, edge)

    def _time(self, text: str) -> datetime:
        """One without a zone is UTC. One that cannot be read is no reason to lose the record."""
        with suppress(ValueError, OverflowError, InputError):
            time = datetime.fromisoformat(text)
            return with_zone(local(time if time.tzinfo else time.replace(tzinfo=UTC)))
        return modified(self._path)


def _given(fields: Row) -> Row:
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _metadata(text: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(fields := json.loads(text), dict):
            return fields
    return {"text": text}
