"""Ombre-Brain's store: a folder of buckets, which are Markdown files, and beside it a folder of state."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from tars.errors import InputError
from tars.files import opening_of
from tars.importers.stores import ombre_state
from tars.importers.stores.found import Entry, Found, LeftOut, Store, damaged, deleted
from tars.importers.stores.ombre_names import EVIDENCE, OWN, SYSTEM, day_in, id_of, kind_of, labels, moment, share_of
from tars.importers.stores.reading import files_under, front_matter, guarded, modified, text_of
from tars.memory.comments import Comment
from tars.memory.records import Memory, Status

_SHELVES = ("permanent", "dynamic", "feel", "archive")
_TOMBSTONES = ".tombstones"
_SAMPLED = 5  # files of each shelf, to recognise the folder by
_KEPT_TEXTS = ("source", "profile_kind", "subject", "predicate", "object", "period")
_KEPT_FLAGS = ("protected", "anchor", "resolved", "digested")


def find(path: Path) -> Iterator[Store]:
    """At the buckets, at the folder that holds them, or at a state folder that was kept elsewhere."""
    if not path.is_dir():
        return
    buckets = next((each for each in (path / "buckets", path) if _holds_buckets(each)), None)
    if buckets:
        beside = buckets.absolute().parent / "state"
        state = beside if not beside.is_symlink() and ombre_state.is_state(beside) else None
        yield Store(SYSTEM, buckets, lambda: _read(buckets, state), claims=[buckets, *filter(None, [state])])
    elif ombre_state.is_state(path):
        yield Store(SYSTEM, path, lambda: ombre_state.read(path))


def _holds_buckets(folder: Path) -> bool:
    is_named = folder.name == "buckets"
    if is_named and (folder / _TOMBSTONES).is_dir():
        return True
    files = (file for shelf in _SHELVES for file in islice(_markdown(folder / shelf), _SAMPLED))
    mark = r"^(?:id|activation_count):" if is_named else r"^activation_count:"
    return any(re.search(mark, opening_of(file), re.MULTILINE) for file in files)


def _markdown(folder: Path) -> Iterator[Path]:
    return (file for file in files_under(folder) if file.suffix == ".md" and not file.name.startswith("."))


def _read(buckets: Path, state: Path | None) -> Iterator[Entry]:
    gone = {file.stem for file in files_under(buckets / _TOMBSTONES) if file.suffix == ".json"}
    for old_id in sorted(gone):
        yield deleted(f"bucket {old_id}", id_of("bucket", old_id))
    evidence: list[Found] = []
    for file in (file for shelf in _SHELVES for file in _markdown(buckets / shelf)):
        yield from guarded(str(file.relative_to(buckets)), _bucket, file, buckets, gone, evidence)
    edges = list(ombre_state.read(state)) if state else []
    yield from edges
    # Most evidence is among the edges too.
    known = {each.record.id for each in edges if isinstance(each, Found)}
    yield from (each for each in evidence if each.record.id not in known)


def _bucket(file: Path, buckets: Path, gone: set[str], evidence: list[Found]) -> Iterator[Entry]:
    """Adds to `evidence`, which has to wait until every bucket is stored."""
    name, text = str(file.relative_to(buckets)), text_of(file, buckets)
    front, body = front_matter(text)
    if not front and text.lstrip().startswith("---"):  # what cannot be read may say that it was withdrawn
        raise InputError("It is damaged: its front matter is cut short or has no fields.")
    fields = _Fields(front)
    old_id = fields.text("id") or file.stem.rpartition("_")[2]
    if old_id in gone or fields.text("deleted_at"):
        yield deleted(name, id_of("bucket", old_id))
        return
    memory = _memory(fields, old_id, body, file.relative_to(buckets).parts, modified(file))
    yield Found(name, memory, updated=fields.time("updated_at", memory.time))
    for number, comment in enumerate(fields.each("comments"), 1):
        yield _comment(_Fields(comment), f"comment {number} on {name}", memory)
    for each in fields.each("evidence"):
        if target := _Fields(each).text("bucket_id"):
            evidence.append(ombre_state.edge(old_id, EVIDENCE, target, memory.confidence, memory.time))
    for unreadable in dict.fromkeys(fields.unreadable):
        yield LeftOut(f"the field {unreadable} of {name}", "It cannot be read, so the bucket was imported without it.")


def _memory(fields: "_Fields", old_id: str, body: str, place: tuple[str, ...], file_time: datetime) -> Memory:
    created, type = fields.time("created", file_time), fields.text("type") or place[0]
    period = day_in(fields.text("date"), created.date())
    if fields.text("date") and not period:
        fields.unreadable.append("date")
    is_archived = place[0] == "archive" or type == "archived"
    tags, domains, title = fields.words("tags"), fields.words("domain"), fields.text("name")
    # Archiving overwrites the type, which leaves only these to say that it was a feel.
    was_feel = is_archived and not {"whisper", "daily_impression", "沉淀物"}.isdisjoint((*tags, *place))
    kind = kind_of(tags, domains, is_feel=type == "feel" or was_feel, is_event=bool(period))
    status: Status = "archived" if is_archived else "done" if fields.flag("resolved") else "active"
    if fields.flag("deprecated") or not fields.flag("active", default=True):
        status = "superseded"
    kept = {
        "domain": domains,
        "permanent": type == "permanent" and not fields.flag("pinned"),
        "activation_count": fields.number("activation_count"),
        **{name: fields.time(name, created).isoformat() for name in ("updated_at", "last_active")},
        **{name: fields.text(name) for name in _KEPT_TEXTS},
        **{name: fields.flag(name) for name in _KEPT_FLAGS},
    }
    confidence = fields.number("confidence")
    return Memory(
        id=id_of("bucket", old_id),
        ref=old_id,
        kind="self" if fields.flag("self_anchor") else kind,
        title="" if title == old_id else title,
        text=body.strip() or title,
        time=created,
        date=period.first if period else created.date(),
        status=status,
        tags=tuple(tags),
        pinned=fields.flag("pinned"),
        importance=share_of(fields.number("importance") or 5),
        confidence=1.0 if confidence is None else confidence,
        valence=fields.share("valence"),
        arousal=fields.share("arousal"),
        metadata={OWN: {name: value for name, value in kept.items() if value}},
    )


def _comment(fields: "_Fields", name: str, memory: Memory) -> Entry:
    if not (text := fields.text("content")):
        return damaged(name, "it has no content")
    kept = {field: fields.text(field) for field in ("author", "kind", "source") if fields.text(field)}
    comment = Comment(
        id=id_of("comment", fields.text("id") or f"{memory.ref} {text}"),
        memory=memory.id,
        text=text,
        time=fields.time("created", memory.time),
        source=fields.text("author"),
        valence=fields.share("valence"),
        arousal=fields.share("arousal"),
        metadata={OWN: kept},
    )
    return Found(name, comment)


class _Fields:
    """Front matter, which people edit by hand. A value that cannot be read counts as absent, and is noted."""

    def __init__(self, fields: object) -> None:
        self._fields: dict[str, Any] = fields if isinstance(fields, dict) else {}
        self.unreadable: list[str] = []

    def text(self, name: str) -> str:
        if not isinstance(value := self._fields.get(name, ""), str):
            self.unreadable.append(name)
            return ""
        return "" if value in ("null", "~") else value.strip()

    def each(self, name: str) -> list[object]:
        if isinstance(value := self._fields.get(name), list):
            return value
        self.unreadable += [name] * bool(self.text(name))
        return []

    def words(self, name: str) -> list[str]:
        if isinstance(value := self._fields.get(name), list):
            return [each for each in value if isinstance(each, str) and each]
        return labels(self.text(name))

    def flag(self, name: str, *, default: bool = False) -> bool:
        return text.lower() in ("true", "yes", "on", "1") if (text := self.text(name)) else default

    def number(self, name: str) -> float | None:
        with suppress(ValueError):
            if math.isfinite(number := float(self.text(name))):
                return number
        self.unreadable += [name] * bool(self.text(name))
        return None

    def share(self, name: str) -> float | None:
        return number if (number := self.number(name)) is not None and number >= 0 else None

    def time(self, name: str, default: datetime) -> datetime:
        try:
            return moment(self.text(name), default.tzinfo) or default
        except InputError:
            self.unreadable.append(name)
            return default
