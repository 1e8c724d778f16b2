"""The files in a target. Each is immutable, stands alone, and has its checksum in its name."""

import hashlib
import re
import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from tars.encryption import Key
from tars.errors import InputError
from tars.memory.foreign import check_foreign
from tars.memory.migrations import MIGRATIONS
from tars.memory.records import Record
from tars.sync.versions import SHAPES, Version

FORMAT = 1
SCHEMA = len(MIGRATIONS)  # of the records
MOST_ENTRIES = 2000
FULL_BYTES = 8 * 2**20  # before compression
MOST_BYTES = 8 * FULL_BYTES

_FORMAT = re.compile(r"v(\d{1,9})-.*\.tars")
# Whatever follows the checksum was added by a program that copies folders, as in "(conflicted copy)".
_NAME = re.compile(r"v1-(\d{1,9})-[0-9a-f]{16}-[0-9a-f]{24}-([0-9a-f]{16})-(plain|sealed)-([0-9a-f]{32})")


class Entry(NamedTuple):
    record: Record
    version: Version
    sources: Sequence[str]  # what it was derived from


class Parcel(NamedTuple):
    """A file that has been read."""

    name: str
    purges: str  # as in its label
    entries: list[Entry]


class Label(NamedTuple):
    """What a file's name says."""

    schema: int
    purges: str  # a digest of the tombstones that its writer had applied
    is_sealed: bool
    checksum: str


class _Line(Struct, array_like=True):
    table: str
    version: Version
    sources: list[str]
    record: Raw


def label_of(name: str) -> Label | None:
    """None for a file that is not TARS's."""
    found, format = _NAME.match(name), _FORMAT.match(name)
    if (format and int(format[1]) > FORMAT) or (found and int(found[1]) > SCHEMA):
        raise InputError("The target has files from a newer TARS, so nothing was synced: upgrade this one.")
    return Label(int(found[1]), found[2], found[3] == "sealed", found[4]) if found else None


def name_for(content: bytes, clock: int, device: str, purges: str, *, is_sealed: bool) -> str:
    """Names sort by the clock. A home that was copied by hand has the same device, so chance keeps them apart."""
    writer, kind = device + secrets.token_hex(4), "sealed" if is_sealed else "plain"
    return f"v{FORMAT}-{SCHEMA}-{clock:016x}-{writer}-{purges}-{kind}-{checksum(content)}.tars"


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def pack(entries: Iterable[Entry], key: Key | None) -> Iterator[tuple[list[Entry], bytes]]:
    """The contents of as many files as it takes, each with the entries in it."""
    held: list[Entry] = []
    lines = bytearray()

    def packed() -> tuple[list[Entry], bytes]:
        content = zlib.compress(lines, wbits=31)
        return held, key.seal(content) if key else content

    for entry in entries:
        lines += msgspec.json.encode((entry.record.TABLE, entry.version, entry.sources, entry.record)) + b"\n"
        held.append(entry)
        if len(held) == MOST_ENTRIES or len(lines) >= FULL_BYTES:
            yield packed()
            held, lines = [], bytearray()
    if held:
        yield packed()


def unpack(content: bytes) -> list[Entry]:
    """Of a file that is whole and not sealed. A ValueError says what is wrong with it."""
    try:
        inflater = zlib.decompressobj(wbits=31)
        lines = inflater.decompress(content, MOST_BYTES)
        if not inflater.eof:
            raise ValueError(f"it is cut short, or over {MOST_BYTES >> 20} MiB")
        return [_entry(line) for line in msgspec.json.Decoder(_Line).decode_lines(lines)]
    except (zlib.error, RecursionError) as error:
        raise ValueError(str(error)) from error


def _entry(line: _Line) -> Entry:
    if line.table not in SHAPES:
        raise ValueError(f"there are no records called {line.table[:40]!r}")
    record = msgspec.json.decode(line.record, type=SHAPES[line.table])
    check_foreign(record)
    return Entry(record, line.version, line.sources)
