"""A whole persona, as `tars export` writes it with no id."""

import re
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from tars.errors import InputError
from tars.files import explain, opening_of, read_text
from tars.importers.limits import MAX_JSON_MEGABYTES, check_size
from tars.memory.foreign import check_foreign
from tars.memory.migrations import MIGRATIONS
from tars.memory.records import Record, Turn
from tars.memory.snapshot import Progress, Snapshot, Use, VoicePrint
from tars.memory.tables import RECORDS

FORMAT = "tars-persona"
VERSION = 1  # of the file's layout; `schema` is that of its records
SCHEMA = len(MIGRATIONS)

_OPENING = re.compile(rf'\s*\{{\s*"format"\s*:\s*"{FORMAT}"')


class Export(Struct, frozen=True):
    name: str
    settings: str  # the text of its file, comments and all
    snapshot: Snapshot


class _Versions(Struct):
    version: int
    schema: int = 0


class _Document(Struct):
    name: str
    settings: str
    records: dict[str, Raw]
    links: list[tuple[str, str]]
    jobs: list[Progress]
    uses: list[Use]
    voice_prints: list[VoicePrint]


def is_export(path: Path) -> bool:
    return bool(_OPENING.match(opening_of(path)))


def read_export(path: Path) -> Export:
    check_size(path.stat().st_size, MAX_JSON_MEGABYTES)
    content = read_text(path, MAX_JSON_MEGABYTES).encode()  # PowerShell saves what is redirected as UTF-16
    try:
        versions = msgspec.json.decode(content, type=_Versions)
        if versions.version > VERSION or versions.schema > SCHEMA:
            raise InputError("This export was written by a newer TARS: upgrade to import it.")
        document = msgspec.json.decode(content, type=_Document)
        records = {table: _records(table, raw) for table, raw in document.records.items()}
        snapshot = Snapshot(records, document.links, document.jobs, document.uses, document.voice_prints)
        _check(snapshot)
    except (ValueError, RecursionError) as error:
        problem = explain(error) if isinstance(error, msgspec.ValidationError) else error
        raise InputError(f"This export is damaged ({problem}), so nothing was imported: export it again.") from error
    return Export(document.name, document.settings, snapshot)


def _records(table: str, raw: Raw) -> list[Record]:
    if table not in RECORDS:
        raise ValueError(f"there are no records called {table[:40]!r}")
    try:
        return msgspec.json.decode(raw, type=list[RECORDS[table]])  # type: ignore[valid-type]
    except msgspec.ValidationError as error:
        raise ValueError(f"{table}{explain(error)}") from error


def _check(snapshot: Snapshot) -> None:
    episodes = {each.id for each in snapshot.records.get("episodes", ())}
    for table, records in snapshot.records.items():
        if len({each.id for each in records}) < len(records):
            raise ValueError(f"two of its {table} have the same id")
    for record in snapshot.each_record():
        check_foreign(record)
        if isinstance(record, Turn) and record.episode not in episodes:
            raise ValueError(f"the episode of turn {record.id} is missing")
