"""Checking a record that was written elsewhere, in an export, a page or a sync file, before it is stored as it is."""

import re
from datetime import datetime

import msgspec
from msgspec.structs import astuple

from tars.memory.records import Episode, Memory, Record, Revision

_ID = re.compile(r"[0-9a-f]{16}")
_LAYERS_FROM = re.compile(r"[^:]*(?::[0-9]{0,18}(?::.*)?)?")  # a digest, a number of turns, a template's digest


def check_foreign(record: Record) -> None:
    """A ValueError says what its types let through, and would fail each time that the record is read."""
    if not _ID.fullmatch(record.id):  # an episode's becomes a file's name
        raise ValueError(f"{record.id[:40]!r} is no id")
    for value in astuple(record):
        if isinstance(value, datetime) and not value.tzinfo:
            raise ValueError(f"a time of {record.id} has no zone")
        if isinstance(value, int) and abs(value) >= 2**62:
            raise ValueError(f"a number of {record.id} is out of range")
    if isinstance(record, Revision):
        msgspec.convert(record.before, Memory)
    if isinstance(record, Episode) and not _LAYERS_FROM.fullmatch(record.layers_from):
        raise ValueError(f"the layers of {record.id} do not say what they were built from")
