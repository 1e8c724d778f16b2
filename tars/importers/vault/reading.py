"""Pages to records. A page may have been edited by anyone, so it is checked like any other input."""

import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from tars.dates import with_zone
from tars.errors import InputError
from tars.files import explain, opening_of, read_text
from tars.importers.limits import MAX_JSON_MEGABYTES, check_size
from tars.importers.matter import parse_matter
from tars.importers.vault.layout import COMMENT, INDEX, SHOWN, SUBJECTS, VERSION, Subject, digest, rearmed
from tars.memory.comments import Comment
from tars.memory.entities import Entity, Observation
from tars.memory.foreign import check_foreign
from tars.memory.graph import Relation
from tars.memory.intake import MAX_MEMORY, MAX_TURN, accept, accept_label
from tars.memory.memories import accept_tags, check_shares
from tars.memory.records import INNER_KINDS, Episode, Memory, Record, Turn
from tars.text import printable

MAX_FRONT_MATTER = 20_000  # characters

_OPENING = re.compile(r"\s*---[ \t]*\n(?:(?!---).*\n)*?tars: *[\"']?(?:index|memory|episode|entity|reminder)\b")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_SPEAKER = re.compile(r"\*\*((?:\\.|[^\\*])+)\*\*")
_ATTACHED: dict[str, type[Record]] = {shape.TABLE: shape for shape in (Turn, Comment, Observation, Relation)}
_LABELS = ("title", "name", "type", "speaker", "owner", "scope", "source", "subject", "predicate", "object")


class Entry(NamedTuple):
    record: Record
    digest: str  # of the record as it was exported
    sources: list[str]  # what it was made from

    @property
    def is_edited(self) -> bool:
        return digest(self.record) != self.digest


class Page(NamedTuple):
    path: Path
    subject: Subject
    entries: list[Entry]  # the subject's first
    is_read: bool  # of an episode: its notes had been taken


class _Extras(msgspec.Struct):
    """What a comment holds beside its record's fields."""

    digest: str = ""
    sources: list[str] = []
    is_read: bool = True


def is_page(path: Path) -> bool:
    return bool(_OPENING.match(opening_of(path)))


def read_pages(paths: Iterable[Path]) -> tuple[list[Page], dict[Path, str]]:
    """Those that can be read, and what is wrong with each of the others. An index is neither."""
    pages: dict[str, Page] = {}
    problems: dict[Path, str] = {}
    # A copy has a longer name than its original.
    for path in sorted(paths, key=lambda path: (len(path.name), path)):
        try:
            page = _read(path)
            if page and (first := pages.setdefault(page.subject.id, page)) is not page:
                raise InputError(f"It has the same id as {first.path.name}: keep one of the two.")
        except InputError as error:
            problems[path] = str(error)
        except msgspec.ValidationError as error:
            problems[path] = f"This page has a bad field ({explain(error)}): correct it."
        except (msgspec.DecodeError, RecursionError):
            problems[path] = "One of TARS's comments in it does not parse: correct it."
    return list(pages.values()), problems


def _read(path: Path) -> Page | None:
    check_size(path.stat().st_size, MAX_JSON_MEGABYTES)
    front, body = _split(printable(read_text(path, MAX_JSON_MEGABYTES)))
    if front.get("tars") == INDEX:
        if msgspec.convert(front.get("version", VERSION), int, strict=False) > VERSION:
            raise InputError("This folder was written by a newer TARS: upgrade to import all of it.")
        return None
    shape = SUBJECTS.get(str(front.get("tars")))
    comments = list(COMMENT.finditer(body))
    own = [each for each in comments if shape and each["table"] == shape.TABLE]
    if not shape or len(own) != 1:
        raise InputError("TARS's comment in this page is missing or doubled, as after a merge conflict: keep one.")
    fields = msgspec.json.decode(own[0]["fields"]) | {name: front[name] for name in SHOWN[shape] if name in front}
    subject = _entry(shape, fields | {"text": rearmed(body[: own[0].start()])})
    assert isinstance(subject.record, Subject)
    entries = [subject]
    for found, following in zip(comments, [*comments[1:], None], strict=True):
        if attached := _ATTACHED.get(found["table"]):
            more = msgspec.json.decode(found["fields"])
            if attached is Turn:
                if shape is not Episode:
                    raise InputError("It has a turn, but is not the page of a meeting or a chat: take that out.")
                more |= _said(body, found, following) | {"episode": subject.record.id}
            entries.append(_entry(attached, more))
    return Page(path, subject.record, entries, msgspec.convert(fields, _Extras).is_read)


def _split(text: str) -> tuple[dict[str, Any], str]:
    if not (found := _FRONT_MATTER.match(text, endpos=MAX_FRONT_MATTER)):
        raise InputError(f"Its front matter does not end within {MAX_FRONT_MATTER:,} characters: close it with `---`.")
    values = msgspec.convert(parse_matter(found[1]), dict[str, str | list[str]])
    for name in ("tags", "aliases"):
        if isinstance(value := values.get(name), str):
            values[name] = value.split(",")
    return {name: value for name, value in values.items() if value not in ("", "null")}, text[found.end() :]


def _said(body: str, found: re.Match[str], following: re.Match[str] | None) -> dict[str, str]:
    """A turn's speaker is on the line of its comment, and its words are quoted below."""
    speaker = _SPEAKER.match(body, body.rfind("\n", 0, found.start()) + 1, found.start())
    end = body.rfind("\n", 0, following.start()) if following else len(body)
    quoted = body[found.end() : end].partition("\n")[2]
    return {
        "speaker": re.sub(r"\\(.)", r"\1", speaker[1]) if speaker else "",
        "text": rearmed(re.sub(r"(?m)^> ?", "", quoted)),
    }


def _entry(shape: type[Record], fields: dict[str, Any]) -> Entry:
    extras = msgspec.convert(fields, _Extras)
    return Entry(_accepted(msgspec.convert(fields, shape, strict=False)), extras.digest, extras.sources)


def _accepted(record: Record) -> Record:
    if isinstance(record, Memory) and check_shares(record).kind in INNER_KINDS:
        raise InputError(f"A {record.kind} is part of a persona's inner life, which no folder holds: change its kind.")
    if isinstance(record, Entity) and not record.name.strip():
        raise InputError("An entity needs a name: give it one.")
    changes: dict[str, object] = {}
    for name, value in asdict(record).items():
        if name == "text":
            changes[name] = accept(value, "Its text", MAX_TURN if isinstance(record, Turn) else MAX_MEMORY)
        elif name in ("tags", "aliases"):
            changes[name] = accept_tags(value)
        elif name in _LABELS and value:
            changes[name] = accept_label(value, f"Its {name}")
        elif isinstance(value, datetime) and not value.tzinfo:
            changes[name] = with_zone(value)
    record = replace(record, **changes)
    try:
        check_foreign(record)
    except ValueError as error:
        raise InputError(f"This page is damaged ({error}): put back what TARS wrote.") from error
    return record
