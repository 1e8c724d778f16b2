"""What the writer and the reader of a page agree on.

A page is about one record. The fields that people read and edit are its front matter. The other fields, and the
records that go with it, are JSON in comments, which no viewer shows.
"""

import re
from typing import Any

import msgspec

from tars.memory.entities import Entity
from tars.memory.records import Episode, Memory, Record, Turn, derived_id
from tars.memory.reminders import Reminder

VERSION = 1
INDEX = "index"

Subject = Memory | Episode | Entity | Reminder

# By the value of `tars` in the front matter.
SUBJECTS: dict[str, type[Subject]] = {"memory": Memory, "episode": Episode, "entity": Entity, "reminder": Reminder}

# The front matter, in order.
SHOWN: dict[type[Record], tuple[str, ...]] = {
    Memory: (
        "id", "kind", "title", "date", "status", "tags", "pinned", "importance", "owner", "due", "scope", "speaker",
        "source", "time",
    ),
    Episode: ("id", "kind", "title", "time", "scope", "source"),
    Entity: ("id", "name", "type", "aliases", "tags"),
    Reminder: ("id", "status", "due", "repeat", "scope"),
}  # fmt: skip

# What an import takes up when the record is there already.
EDITABLE: dict[type[Record], tuple[str, ...]] = {
    Memory: ("text", "kind", "title", "date", "status", "tags", "pinned", "importance", "owner", "due", "scope"),
    Episode: ("title", "scope"),
    Turn: ("text", "speaker"),
    Entity: ("type", "aliases", "tags"),
    Reminder: ("text", "status", "due", "scope"),
}

COMMENT = re.compile(r"(?<!\\)<!-- tars:(?P<table>\w+) (?P<fields>\{[^<>\n]*\}) -->")
_LOOKALIKE = re.compile(r"<(?=\\*!-- tars:)")
_DISARMED = re.compile(r"<\\(?=\\*!-- tars:)")


def comment(table: str, fields: dict[str, Any]) -> str:
    data = msgspec.json.encode(fields).decode().replace("<", r"\u003c").replace(">", r"\u003e")
    return f"<!-- tars:{table} {data} -->"


def disarmed(text: str) -> str:
    """With a backslash in whatever could pass for one of the comments."""
    return _LOOKALIKE.sub(r"<\\", text)


def rearmed(text: str) -> str:
    return _DISARMED.sub("<", text)


def editable(record: Record) -> dict[str, Any]:
    fields = {name: getattr(record, name) for name in EDITABLE[type(record)]}
    return fields | {"text": record.visible} if isinstance(record, Turn) else fields


def digest(record: Record) -> str:
    """Written beside a record, so that the reader can tell an edit from a page that is only old."""
    return derived_id(msgspec.json.encode(editable(record)).decode())[:8]
