"""Bringing pages into a space: new records as they are, and edits as if they were made by hand here."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from tars.extract.proposals import LOCAL
from tars.importers.vault.comparing import Edit, news_in
from tars.importers.vault.reading import Entry, Page
from tars.memory import correcting
from tars.memory.comments import Comment
from tars.memory.entities import Entity, Observation
from tars.memory.graph import Relation
from tars.memory.jobs import READINGS
from tars.memory.records import Episode, Memory, Record, Span, Turn
from tars.memory.restoring import restore
from tars.memory.snapshot import Progress, Snapshot
from tars.memory.space import Space
from tars.memory.tables import RECORDS

SOURCE = "markdown"


class Stored(NamedTuple):
    added: list[Record]
    revised: int
    passed_over: dict[Path, str]  # pages of which something was left out, and why


def store_pages(space: Space, pages: Sequence[Page], *, dry_run: bool = False) -> Stored:
    with space.transaction(dry_run=dry_run):
        news = [news_in(space, page) for page in pages]
        outcome = restore(space, _Arrivals(space, pages).snapshot())
        edits = [edit for each in news for edit in each.edits]
        # Stored first and forgotten then, so that its words in the transcript go with it.
        unwanted = {page.subject.id for page in pages if page.subject.status == "forgotten"}
        edits += [Edit(each, {"status": "forgotten"}) for each in outcome.written if each.id in unwanted]
        for edit in edits:
            _take_up(space, edit)
    passed_over, purged = {}, set(outcome.purged)
    for page, found in zip(pages, news, strict=True):
        if any(entry.record.id in purged for entry in page.entries):
            passed_over[page.path] = "What was purged of it is left out."
        elif found.overtaken:
            passed_over[page.path] = "What was edited in it has changed here since: export again, then edit."
    return Stored(outcome.written, len(edits), passed_over)


class _Arrivals:
    """The pages' records, less every reference to one that is neither among them nor here."""

    def __init__(self, space: Space, pages: Sequence[Page]) -> None:
        self._space = space
        self._pages = pages
        self._entries = {entry.record.id: entry for page in pages for entry in page.entries}

    def snapshot(self) -> Snapshot:
        records: dict[str, list[Record]] = {table: [] for table in RECORDS}
        for record in sorted(filter(None, map(self._fitted, self._entries.values())), key=_order):
            records[record.TABLE].append(record)
        links = [(id, source) for id, entry in self._entries.items() for source in _sources(entry)]
        return Snapshot(records, links, self._jobs(), [], [])

    def _jobs(self) -> list[Progress]:
        """The notes come as pages of their own, so the turns are not read again, unless they came alone."""
        jobs = []
        has_notes = any(isinstance(page.subject, Memory) for page in self._pages)
        for page in self._pages:
            if isinstance(episode := page.subject, Episode):
                turns = [entry.record for entry in page.entries if isinstance(entry.record, Turn)]
                if page.is_read and has_notes:
                    length = max((turn.position + 1 for turn in turns), default=0)
                    jobs += [Progress(kind, episode.id, length, is_waiting=False) for kind in READINGS]
                    jobs.append(Progress("summarise", episode.id, 0, is_waiting=True))
                else:
                    jobs.append(Progress("extract", episode.id, 0, is_waiting=True))
        return jobs

    def _fitted(self, entry: Entry) -> Record | None:
        match record := entry.record:
            case Memory():
                return replace(
                    record,
                    evidence=tuple(filter(None, map(self._span, record.evidence))),
                    episode=record.episode if self._find(Episode, record.episode) else None,
                    superseded_by=record.superseded_by if self._find(Memory, record.superseded_by) else None,
                    merged_into=None,
                    status="active" if record.status == "forgotten" else record.status,
                    **({"edited": True, "value": ""} if entry.is_edited else {}),
                )
            case Turn() if entry.is_edited:
                veils = tuple(replace(veil, start=0, end=len(record.text)) for veil in record.veils)
                return replace(record, edited=True, veils=veils)
            case Episode() if entry.is_edited:
                return replace(record, is_titled=True)
            case Observation() if not self._find(Entity, record.entity):
                return None
            case Comment(memory=str(id)) | Observation(memory=str(id)) | Relation(memory=str(id)):
                return record if self._find(Memory, id) else None
        return record

    def _span(self, span: Span) -> Span | None:
        """In a turn that was edited, the words could be anywhere."""
        if not isinstance(turn := self._find(Turn, span.turn), Turn):
            return None
        is_edited = span.turn in self._entries and self._entries[span.turn].is_edited
        return (
            Span(turn.id, 0, len(turn.text)) if is_edited or not 0 <= span.start < span.end <= len(turn.text) else span
        )

    def _find(self, shape: type[Record], id: str | None) -> Record | None:
        if entry := self._entries.get(id or ""):
            return entry.record if isinstance(entry.record, shape) else None
        return self._space.ledger.get(shape, id) if id else None


def _order(record: Record) -> tuple[float, ...]:
    """As they were first stored, which is how lists break ties."""
    if isinstance(record, Turn):
        return (record.position,)
    if isinstance(record, Memory):
        return (record.time.timestamp(), *(span.start for span in record.evidence[:1]))
    return (record.time.timestamp(),) if isinstance(record, Episode | Comment) else ()


def _sources(entry: Entry) -> list[str]:
    """What forgetting and purging follow."""
    match record := entry.record:
        case Memory():
            return record.evidence_turns
        case Comment() | Observation():
            return [record.memory]
    return entry.sources


def _take_up(space: Space, edit: Edit) -> None:
    record, fields = edit
    if isinstance(record, Memory):
        _revise(space, record.id, **fields)
    elif isinstance(record, Turn):
        if "text" in fields:
            correcting.reword(space, record.id, fields["text"], reader=LOCAL)
        if fields.get("speaker"):
            correcting.credit(space, record.id, fields["speaker"])
    elif current := space.ledger.get(type(record), record.id):
        is_retitled = isinstance(record, Episode) and "title" in fields
        space.ledger.put(replace(current, **fields, **({"is_titled": True} if is_retitled else {})))


def _revise(space: Space, id: str, *, status: str = "", pinned: bool | None = None, **fields: Any) -> None:
    life = space.life
    if space.memories.require(id).status == "forgotten":  # along with one that was edited before it
        return
    memory = life.revise(id, source=SOURCE, **fields)
    if pinned is not None:
        memory = life.pin(id, pinned, source=SOURCE)
    match status:
        case "active":
            life.reinstate(id, source=SOURCE)
        case "done":
            life.complete(id, source=SOURCE)
        case "archived":
            life.archive(id, source=SOURCE)
        case "superseded":
            life.invalidate(id, source=SOURCE)
        case "forgotten":
            space.forgetting.forget(memory)
