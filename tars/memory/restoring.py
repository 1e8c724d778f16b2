"""Bringing a snapshot into a space. It only adds: what was changed, forgotten or purged here stays so."""

from collections import defaultdict
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from tars.memory.erasure import Tombstone
from tars.memory.records import Episode, Memory, Record, Revision, Span, Turn, Veil
from tars.memory.snapshot import Snapshot
from tars.memory.space import Space
from tars.memory.tables import RECORDS
from tars.memory.voices import Print


class Outcome(NamedTuple):
    written: list[Record]
    purged: list[str]  # here, and so left out in whole or in part
    kept: list[str]  # different here, and left as they are


def restore(space: Space, snapshot: Snapshot) -> Outcome:
    with space.transaction():
        return _Restoring(space, snapshot).run()


class _Restoring:
    def __init__(self, space: Space, snapshot: Snapshot) -> None:
        self._space = space
        self._snapshot = snapshot
        self._sources: dict[str, list[str]] = defaultdict(list)
        for derived, source in snapshot.links:
            self._sources[derived].append(source)
        self._here = {
            (table, record.id): record
            for table, records in snapshot.records.items()
            for record in space.ledger.get_many(RECORDS[table], [each.id for each in records])
        }
        self._hidden = {each.id: cause for each in self._here.values() if (cause := _why_forgotten(each))}

    def run(self) -> Outcome:
        space, records = self._space, list(self._snapshot.each_record())
        own_tombstones = space.ledger.select(Tombstone)
        absent = [each for each in records if not self._known(each)]
        # Their tombstone would erase what still stands here, and only a purge may do that.
        standing = {each.id for each in space.purging.records(each.record for each in _tombstones(absent))}
        absent = [each for each in absent if not (isinstance(each, Tombstone) and each.record in standing)]
        differing = [each for each in records if not self._says_the_same(each)]
        revised = self._later_states(differing, absent)
        written = [each for each in (*absent, *revised) if not own_tombstones or space.ledger.spared(each)]
        self._write(written)
        if own_tombstones and written:
            space.purging.apply(own_tombstones)  # to whatever was made elsewhere from what they name
        theirs = {each.id for each in _tombstones(records)}
        ours = {each.id: each.record for each in space.ledger.select(Tombstone) if each.id not in theirs}
        purged = {each.id for each in records} & set(ours.values())
        kept = ({each.id for each in differing} | standing) - {each.id for each in revised} - purged
        return Outcome([each for each in written if each.id not in ours], sorted(purged), sorted(kept))

    def _known(self, record: Record) -> Record | None:
        return self._here.get((record.TABLE, record.id))

    def _says_the_same(self, record: Record) -> bool:
        """As the one here, if there is one. Layers are built anew on each machine."""
        match record, self._known(record):
            case Episode() as theirs, Episode() as ours:
                return theirs.without_layers() == ours.without_layers()
            case Turn() as theirs, Turn() as ours:
                return (theirs.visible, theirs.speaker) == (ours.visible, ours.speaker)
            case _, ours:
                return ours in (None, record) or isinstance(record, Tombstone)

    def _later_states(self, differing: list[Record], absent: list[Record]) -> list[Record]:
        """The memories whose history in the snapshot goes on from exactly the state that they have here."""
        outdated = {
            each.memory
            for each in absent
            if isinstance(each, Revision)
            and msgspec.json.decode(msgspec.json.encode(self._here.get((Memory.TABLE, each.memory)))) == each.before
        }
        return [each for each in differing if isinstance(each, Memory) and each.id in outdated]

    def _write(self, records: list[Record]) -> None:
        space, ids = self._space, {each.id for each in records}
        for record in records:
            space.ledger.put(self._as_forgotten_here(record) if self._hidden else record)
        for id in ids & self._sources.keys():
            space.links.add(id, self._sources[id])
        grown = ids | {each.episode for each in records if isinstance(each, Turn)}
        for job in self._snapshot.jobs:
            if job.subject in grown:
                space.jobs.mark_read(job.subject, job.position, [job.kind])
                if job.is_waiting:
                    space.jobs.queue(job.kind, job.subject)
        for use in self._snapshot.uses:
            if use.record in ids:
                space.ledger.rows("INSERT OR IGNORE INTO uses VALUES (?, ?, ?)", *astuple(use))
        for each in self._snapshot.voice_prints:
            if each.episode in ids:
                space.voices.add(each.episode, [Print(*astuple(each)[1:])])
        self._fit_in([each for each in records if isinstance(each, Memory | Turn)])

    def _as_forgotten_here(self, record: Record) -> Record:
        """A new turn or memory that repeats what is forgotten here arrives forgotten, by the same cause."""
        if isinstance(record, Turn):
            origins = (record.episode, *self._sources.get(record.id, ()))
            if record.visible and (by := next(filter(None, map(self._hidden.get, origins)), None)):
                self._hidden[record.id] = by
                return replace(record, veils=(*record.veils, Veil(by, "forgotten", 0, len(record.text))))
        elif isinstance(record, Memory) and record.status != "forgotten":
            for turn in self._space.episodes.turns_by_id(self._hidden.keys() & record.evidence_turns[:1]):
                for veil in turn.forgotten:
                    if record.evidence[0].overlaps(Span(turn.id, veil.start, veil.end)):
                        return replace(record, status="forgotten", forgotten_by=veil.by, status_before=record.status)
        return record

    def _fit_in(self, records: list[Memory | Turn]) -> None:
        """The veils and layers of what was here already, which were made without these."""
        for memory in records:
            if isinstance(memory, Memory) and (memory.status == "forgotten" or memory.status == "superseded"):
                spans = [span for span in memory.evidence if (Turn.TABLE, span.turn) in self._here]
                if spans:
                    self._space.veils.draw(memory.forgotten_by or memory.id, memory.status, spans)
        episodes = {each.episode for each in records if each.episode}
        veiled = {each.episode for each in records if isinstance(each, Turn) and each.id in self._hidden}
        self._space.veils.clear_layers(veiled | {id for id in episodes if (Episode.TABLE, id) in self._here})


def _tombstones(records: list[Record]) -> list[Tombstone]:
    return [each for each in records if isinstance(each, Tombstone)]


def _why_forgotten(record: Record) -> str | None:
    match record:
        case Memory(status="forgotten"):
            return record.forgotten_by or record.id
        case Episode(status="forgotten", merged_into=None):
            return record.id
        case Turn(forgotten=[veil, *_]):
            return veil.by
    return None
