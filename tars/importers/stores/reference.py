"""The reference MCP memory server's memory.jsonl, once named memory.json: a line for each entity and relation."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from tars.files import opening_of
from tars.importers.stores import found
from tars.importers.stores.found import Entry, Store
from tars.importers.stores.reading import guarded, modified, text_of

SYSTEM = "reference"

_A_LINE = re.compile(r'^[ \t]*\{(?=.*"(?:entityType|relationType)"\s*:)', re.MULTILINE)


class _Entity(Struct, tag="entity", rename="camel"):
    name: str
    entity_type: str | None = None
    observations: list[str] | None = None
    tags: list[str] | None = None  # aimemo's


class _Relation(Struct, tag="relation", rename={"subject": "from", "object": "to", "predicate": "relationType"}):
    subject: str
    predicate: str
    object: str


def find(path: Path) -> Iterator[Store]:
    opening = opening_of(path)
    is_lines = opening.lstrip().startswith("{") or path.name in ("memory.jsonl", "memory.json")
    if is_lines and not opening.lstrip().startswith("[") and _A_LINE.search(opening):
        yield Store(SYSTEM, path, partial(_read, path))


def entries_of(record: object, system: str, time: datetime) -> Iterator[Entry]:
    """Of one decoded line. aimemo's export holds the same records."""
    match msgspec.convert(record, _Entity | _Relation):
        case _Relation(subject, predicate, target):
            yield found.relation(system, subject, predicate, target, time)
        case _Entity(name, type, observations, tags):
            yield found.entity(system, name, type or "", time, tags or ())
            yield from (found.observation(system, name, text, time, tags or ()) for text in observations or ())


def _read(path: Path) -> Iterator[Entry]:
    time = modified(path)
    for number, line in enumerate(text_of(path, path).split("\n"), 1):
        if line.strip():
            yield from guarded(f"line {number}", _line, line, time)


def _line(line: str, time: datetime) -> Iterator[Entry]:
    return entries_of(json.loads(line), SYSTEM, time)
