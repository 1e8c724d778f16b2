"""Weighing each record that arrives against the one that is here."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tars.memory.erasure import Tombstone, purged_veils
from tars.memory.ledger import CLOCK_COUNTER_BITS
from tars.memory.records import Episode, Memory, Record, Revision, Turn, derived_id
from tars.memory.space import Space
from tars.sync.journal import Journal
from tars.sync.mending import Change, Mending
from tars.sync.parcels import Entry, Parcel
from tars.sync.versions import SHAPES, Digests, Known, Settings, Version

SOURCE = "sync"
LOST = "edited on two machines at once, and this edit lost"


class Arrival(NamedTuple):
    entry: Entry
    file: str
    is_outdated: bool  # its writer had not applied the same purges as this machine


class Merged(NamedTuple):
    written: int
    conflicts: int
    waiting: set[str]  # the files with records that need others which have not come yet


class Merging:
    """One merge, inside one transaction."""

    def __init__(self, space: Space, journal: Journal) -> None:
        self._space = space
        self._ledger = space.ledger
        self._journal = journal
        self._changes: dict[tuple[str, str], Change] = {}
        self._conflicts: list[tuple[Record, Version]] = []  # each loser
        self._waiting: set[str] = set()

    def run(self, parcels: Sequence[Parcel]) -> Merged:
        space = self._space
        entries = [entry for _, _, held in parcels for entry in held]
        self._ledger.witness(max((entry.version.clock for entry in entries), default=0))
        # Purges come first, so that they find the words that are here, and with them the layers to clear.
        tombstones = {each.id: each for each, _, _ in entries if isinstance(each, Tombstone)}
        if new := [each for id, each in tombstones.items() if not space.tombstones.has(id)]:
            space.purging.apply(new)
        self._journal.stamp()
        purges = self._journal.purges()
        by_table: dict[str, list[Arrival]] = defaultdict(list)
        for name, their_purges, held in parcels:
            for entry in held:
                by_table[entry.record.TABLE].append(Arrival(entry, name, their_purges != purges))
        for table in SHAPES:
            if table in by_table:
                self._merge_table(table, by_table[table])
        conflicts = sum(self._keep_loser(*each) for each in self._conflicts)
        mending = Mending(space, self._journal, list(self._changes.values()))
        mending.follow_causes()
        for record, _, sources in entries:
            if sources and not space.tombstones.has(record.id):
                space.links.add(record.id, sources)
        if any(their_purges != purges for _, their_purges, _ in parcels):
            space.purging.apply(self._ledger.select(Tombstone))  # to what was made elsewhere from what they name
        mending.fit_in()
        written = sum(each.before != each.after for each in self._changes.values())
        return Merged(written + len(new), conflicts, self._waiting)

    def _merge_table(self, table: str, arrivals: list[Arrival]) -> None:
        # In the order that they were first written, since some lists go by the order of the rows.
        arrivals.sort(key=lambda each: (each.entry.version.born, each.entry.version.rank))
        ids = {each.entry.record.id for each in arrivals}
        known = self._journal.known(table, ids)
        here = {record.id: record for record in self._ledger.get_many(SHAPES[table], ids)}
        states = dict(here)
        contested = set()
        for arrival in arrivals:
            if not (theirs := self._admitted(arrival, ids)):
                continue
            id, version, ours = theirs.id, arrival.entry.version, known.get(theirs.id)
            # A state that had to be changed on its way in keeps the digests of the original, and so is stamped anew.
            came = Known(version, Digests.of(arrival.entry.record), arrival.file)
            if not ours or id not in states:
                known[id], states[id] = came, theirs
            elif version.id == ours.version.id:
                known[id] = ours._replace(file=max(arrival.file, ours.file or ""))  # all machines choose alike
            else:
                contenders = sorted([(ours, states[id]), (came, theirs)], key=lambda each: each[0].version.rank)
                (lost, loser), (won, states[id]) = contenders
                if lost.version.id not in won.version.ancestors and loser != states[id]:
                    contested.add(id)
                    self._conflicts.append((loser, lost.version))
                known[id] = won._replace(version=won.version.over(lost.version))
        self._journal.keep(table, known)
        for id, record in states.items():
            if record != here.get(id) or Digests.of(record) != known[id].digests:  # only what is logged is stamped
                self._put(record)
            if record != here.get(id) or id in contested:
                self._changes[table, id] = Change(here.get(id), record, id in contested)

    def _admitted(self, arrival: Arrival, coming: set[str]) -> Record | None:
        """What purges leave of the record; None also if it must wait."""
        record = arrival.entry.record
        if isinstance(record, Turn) and not self._space.episodes.get(record.episode):
            self._waiting.add(arrival.file)
            return None
        survivor = record.merged_into if isinstance(record, Memory) else None
        if survivor and survivor not in coming and not self._has_or_had(survivor):
            self._waiting.add(arrival.file)
            return None
        if isinstance(record, Episode) and arrival.is_outdated and self._space.tombstones.within([record.id]):
            self._space.jobs.queue("summarise", record.id)
            record = record.without_layers()
        return self._ledger.spared(record)

    def _has_or_had(self, memory_id: str) -> bool:
        return bool(self._space.memories.get(memory_id)) or self._space.tombstones.has(memory_id)

    def _put(self, record: Record) -> None:
        self._journal.keep_settings(record.values) if isinstance(record, Settings) else self._ledger.put(record)

    def _keep_loser(self, loser: Record, version: Version) -> bool:
        """Whether it held anything that the winner does not. Every machine that keeps it writes the same record."""
        winner = self._ledger.get(type(loser), loser.id)
        if isinstance(loser, Turn) and isinstance(winner, Turn):
            return self._keep_turn(loser, winner)
        if not winner or not version.edited or Digests.of(loser).edits == Digests.of(winner).edits:
            return False
        if isinstance(loser, Memory):
            revision = Revision(
                id=derived_id("conflict", version.id),
                memory=loser.id,
                time=datetime.fromtimestamp((version.clock >> CLOCK_COUNTER_BITS) // 1000, UTC),
                reason=LOST,
                source=SOURCE,
                batch="",
                before=msgspec.json.decode(msgspec.json.encode(loser)),
            )
            self._space.links.add(self._ledger.put(revision).id, [loser.id])
        return True

    def _keep_turn(self, loser: Turn, winner: Turn) -> bool:
        ours, theirs = ((*each.wordings, each.text)[0] for each in (winner, loser))
        if not (ours.startswith(theirs) or theirs.startswith(ours) or self._space.tombstones.on([loser.id])):
            # Two machines put different words in one place of an episode, so these become a turn of their own.
            if not self._ledger.get(Turn, id := derived_id("apart", loser.id, theirs)):
                self._changes[Turn.TABLE, id] = Change(None, self._ledger.put(replace(loser, id=id)), True)
                self._space.links.add(id, [loser.id])
            return True
        # What was hidden on either machine stays hidden. In another wording, those words could be anywhere.
        is_same = len(loser.text) == len(winner.text) and loser.wordings == winner.wordings
        causes = {(veil.by, veil.reason) for veil in (*winner.veils, *purged_veils(loser))}
        lacking = [
            veil if is_same else replace(veil, start=0, end=len(winner.text))
            for veil in loser.veils
            if (veil.by, veil.reason) not in causes
        ]
        if lacking:
            self._ledger.put(replace(winner, veils=(*winner.veils, *lacking)))
            self._space.veils.clear_layers([winner.episode])
        return False
