"""What pages hold that a memory lacks: records, and edits. A page that is only old holds neither."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from tars.importers.vault.layout import EDITABLE, digest, editable
from tars.importers.vault.reading import Entry, Page
from tars.memory.records import Memory, Record, Turn
from tars.memory.space import Space


class Edit(NamedTuple):
    record: Record  # as it is here
    fields: dict[str, Any]


class News(NamedTuple):
    absent: list[Record]
    edits: list[Edit]
    overtaken: list[str]  # edited in the page, but changed or forgotten here since


def news_in(space: Space, page: Page) -> News:
    news = News([], [], [])
    if space.tombstones.has(page.subject.id):
        return news
    for entry in page.entries:
        theirs = entry.record
        ours = space.ledger.get(type(theirs), theirs.id)
        if not ours:
            news.absent.extend(filter(space.ledger.spared, [theirs]))
        elif type(ours) in EDITABLE:
            is_forgotten = getattr(ours, "status", None) == "forgotten"
            if fields := {} if is_forgotten else _edits(space, entry, ours):
                news.edits.append(Edit(ours, fields))
            elif entry.is_edited and digest(theirs) != digest(ours):
                news.overtaken.append(ours.id)
            if is_forgotten and theirs is page.subject:
                break
    return news


def _edits(space: Space, entry: Entry, ours: Record) -> dict[str, Any]:
    theirs = entry.record
    if digest(theirs) == digest(ours):
        return {}
    if isinstance(ours, Memory) and isinstance(theirs, Memory):
        return _memory_edits(space, entry, theirs, ours)
    if isinstance(ours, Turn) and isinstance(theirs, Turn):
        is_corrected_elsewhere = theirs.edited and not (ours.edited or ours.veils)
        return _new_to([ours], theirs) if is_corrected_elsewhere or digest(ours) == entry.digest else {}
    return _new_to([ours], theirs) if digest(ours) == entry.digest else {}


def _memory_edits(space: Space, entry: Entry, theirs: Memory, ours: Memory) -> dict[str, Any]:
    """A value that the memory has had since the page was written is no news, so nothing done here is undone."""
    states = [*(msgspec.convert(each.before, Memory) for each in space.history.of(ours.id)), ours]
    written = [at for at, state in enumerate(states) if digest(state) in (entry.digest, digest(theirs))]
    fields = _new_to(states[max(written, default=0) :], theirs)
    if entry.is_edited or theirs.edited:
        return fields
    # Nobody chose these words. An extractor rewrites its notes without a revision, so they may be its earlier ones.
    return {name: value for name, value in fields.items() if name in ("status", "pinned")}


def _new_to(states: Sequence[Record], theirs: Record) -> dict[str, Any]:
    values = editable(theirs).items()
    return {name: value for name, value in values if all(editable(state)[name] != value for state in states)}
