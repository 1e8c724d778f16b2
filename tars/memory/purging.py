"""Erasing records from the ledger for good, with all that was made from them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tars.memory import impressions
from tars.memory.closings import Closing
from tars.memory.comments import Comment
from tars.memory.entities import Entity, Observation
from tars.memory.erasure import Tombstone, erased, purged_veils
from tars.memory.graph import Relation
from tars.memory.ledger import LIST, R, as_list
from tars.memory.records import CHAT_MODEL, Doubt, Episode, Memory, Record, Revision, Span, Turn
from tars.memory.reminders import Reminder
from tars.memory.rooms import PrivateNote
from tars.memory.scratchpad import Jotting
from tars.memory.tables import RECORDS

if TYPE_CHECKING:
    from tars.memory.space import Space

# A record goes with the one that any of these fields names.
_DEPENDS_ON: dict[type[Record], tuple[str, ...]] = {
    Episode: ("merged_into",),
    Turn: ("episode",),
    Memory: ("episode", "merged_into", "forgotten_by"),
    Revision: ("memory",),
    Doubt: ("older", "newer"),
    Comment: ("memory",),
    Closing: ("action", "turn"),
    Observation: ("entity", "memory"),
    Relation: ("memory", "subject", "object"),
}
_BORROWED = "WHERE instr(cites, '/')"  # the replies that drew on another persona's memory


class Purging:
    def __init__(self, space: "Space") -> None:
        self._space = space
        self._ledger = space.ledger

    def plan(self, records: Iterable[Record]) -> list[Tombstone]:
        """The tombstones that purging these would take. Call it in the transaction that applies them."""
        tombstones = []
        for record in records:
            if not isinstance(record, Memory):
                tombstones.append(Tombstone.of(record.id))
                continue
            for same in self._ledger.select(Memory, "WHERE ?1 IN (id, merged_into)", record.merged_into or record.id):
                turns = {turn.id: turn for turn in self._ledger.get_many(Turn, same.evidence_turns)}
                tombstones.append(Tombstone.of(same.id))
                tombstones += [Tombstone.over(span, turns[span.turn]) for span in same.evidence if span.turn in turns]
        return self._with_derived(tombstones)

    def apply(self, tombstones: Iterable[Tombstone]) -> None:
        """Erase what they name and all that was made from it here, and note that the other files are to be swept.

        They may come from another machine, in any order, and again whenever more records have arrived.
        """
        space, ledger = self._space, self._ledger
        with space.transaction():
            tombstones = self._with_derived(tombstones)
            new = [ledger.put(each) for each in tombstones if not space.tombstones.has(each.id)]
            held = [each for each in self.records(each.record for each in tombstones) if ledger.spared(each) != each]
            gone = [each.id for each in tombstones if each.is_whole]
            replaced = self._naming(Memory, ["superseded_by"], gone)
            if not (new or held or replaced):
                return
            for memory in replaced:  # it did stop being true, so it stays history
                ledger.put(replace(memory, superseded_by=None))
            for record in held:
                ledger.put(record) if isinstance(record, Episode | Turn) else ledger.delete(record)
            space.veils.clear_layers(self._episodes_showing(held))
            self._erase_local(tombstones)

    def records(self, ids: Iterable[str]) -> list[Record]:
        ids = list(ids)
        shapes = (shape for shape in RECORDS.values() if shape is not Tombstone)
        return [record for shape in shapes for record in self._ledger.get_many(shape, ids)]

    def has_borrowed(self) -> bool:
        return bool(self._ledger.value(f"SELECT 1 FROM turns {_BORROWED} LIMIT 1"))

    def honour(self, lender: "Space") -> None:
        """Purge the replies here that drew on something which that other memory has purged."""
        if not lender.tombstones.latest():
            return
        prefix, stale = f"{lender.name}/", []
        for reply in self._ledger.select(Turn, _BORROWED):
            cited = [cite.removeprefix(prefix) for cite in reply.cites if cite.startswith(prefix)]
            if any(each.id in cited or reply.time <= each.time for each in lender.tombstones.within(cited)):
                stale.append(Tombstone.of(reply.id))
        if stale:
            self.apply(stale)

    def unswept(self) -> dict[int, str]:
        """The purged records that other files may still hold, by a number for `mark_swept`."""
        return {row[0]: row[1] for row in self._ledger.rows("SELECT seq, record FROM unswept")}

    def mark_swept(self, through: int) -> None:
        self._ledger.rows("DELETE FROM unswept WHERE seq <= ?", through)

    def _with_derived(self, tombstones: Iterable[Tombstone]) -> list[Tombstone]:
        found = {each.id: each for each in tombstones}
        latest = list(found.values())
        while latest:
            latest = [Tombstone.of(id) for id in dict.fromkeys(self._made_from(latest)) if id not in found]
            found |= {each.id: each for each in latest}
        return [*found.values(), *map(Tombstone.of, self._entities_known_only_from(list(found)))]

    def _made_from(self, tombstones: Sequence[Tombstone]) -> Iterator[str]:
        gone = [each.id for each in tombstones if each.is_whole]
        names = [entity.name for entity in self._ledger.get_many(Entity, gone)]
        for shape, fields in _DEPENDS_ON.items():
            yield from (record.id for record in self._naming(shape, fields, [*gone, *names]))
        yield from (record.id for record in self._quoting(gone))
        yield from (record.id for record in self._written_by_tools(gone))
        on_turn: dict[str, list[Tombstone]] = {}
        for each in tombstones:
            on_turn.setdefault(each.record, []).append(each)
        for turn in self._ledger.get_many(Turn, on_turn):
            yield from self._made_from_words(turn, on_turn[turn.id])

    def _made_from_words(self, turn: Turn, tombstones: Sequence[Tombstone]) -> Iterator[str]:
        lost = [Span(turn.id, veil.start, veil.end) for veil in purged_veils(erased(turn, tombstones) or turn)]
        for memory in self._space.memories.drawn_from([turn.id]):
            # Its words are from its first turn, or in a meeting from any turn. The others only repeated it.
            is_source = turn.id in memory.evidence_turns[:1] or (turn.role is None and turn.episode == memory.episode)
            if is_source and any(span.overlaps(other) for span in memory.evidence for other in lost):
                yield memory.id
        is_new = not all(self._space.tombstones.has(each.id) for each in tombstones)
        for record in self._quoting([turn.id, turn.episode]):  # the episode's title and layers may have held the words
            if is_new or any(record.time <= each.time for each in tombstones):  # a later one saw only the rest
                yield record.id

    def _quoting(self, ids: Iterable[str]) -> list[Turn | Memory]:
        """The replies and impressions that were written from these records."""
        derived = self._space.links.derived_from(ids)
        written = (each for each in self._space.memories.by_id(derived) if each.source == impressions.SOURCE)
        return [*self._ledger.get_many(Turn, derived), *written]

    def _written_by_tools(self, ids: Sequence[str]) -> Iterator[Record]:
        """What a chat's model added in answer to these messages. An episode stays: it may have gained other turns."""
        messages = {turn.id for turn in self._ledger.get_many(Turn, ids) if turn.role == "user"}
        derived = self._space.links.derived_from(messages)
        for shape in (Reminder, Relation, Comment, Jotting, PrivateNote):
            yield from self._ledger.get_many(shape, derived)
        for memory in self._space.memories.by_id(derived):
            # A message that is its evidence only repeated it.
            answered = messages.intersection(self._space.links.sources(memory.id)).difference(memory.evidence_turns)
            if memory.source == CHAT_MODEL and answered:
                yield memory

    def _entities_known_only_from(self, gone: Sequence[str]) -> list[str]:
        """One that was added by hand stays."""

        def named(test: str) -> str:
            return f"""(EXISTS (SELECT 1 FROM observations WHERE entity = entities.id AND id {test})
                OR EXISTS (SELECT 1 FROM relations WHERE subject = entities.name AND id {test})
                OR EXISTS (SELECT 1 FROM relations WHERE object = entities.name AND id {test}))"""

        sql = f"""WITH gone AS MATERIALIZED {LIST} SELECT id FROM entities
            WHERE NOT stated AND id NOT IN gone AND {named("IN gone")} AND NOT {named("NOT IN gone")}"""
        return self._ledger.column(sql, as_list(gone))

    def _naming(self, shape: type[R], fields: Sequence[str], ids: Sequence[str]) -> list[R]:
        clauses = " OR ".join(f'"{field}" IN {LIST}' for field in fields)
        return self._ledger.select(shape, f"WHERE {clauses}", *[as_list(ids)] * len(fields))

    def _episodes_showing(self, records: Sequence[Record]) -> set[str]:
        noted = [id for each in records if isinstance(each, Memory) for id in each.evidence_turns]
        turns = [*self._ledger.get_many(Turn, noted), *(each for each in records if isinstance(each, Turn))]
        return {turn.episode for turn in turns}

    def _erase_local(self, tombstones: Sequence[Tombstone]) -> None:
        """What is kept outside the change log."""
        touched = as_list({each.record for each in tombstones})
        gone = as_list(each.id for each in tombstones if each.is_whole)
        rows = self._ledger.rows
        rows(f"DELETE FROM model_answers WHERE id IN (SELECT derived FROM links WHERE source IN {LIST})", touched)
        rows(f"DELETE FROM links WHERE derived IN {LIST}", gone)
        rows(f"DELETE FROM uses WHERE record IN {LIST}", gone)
        rows(f"DELETE FROM announced WHERE id IN {LIST}", gone)
        # A digest would let a guess at the words be checked.
        rows(f"DELETE FROM sightings WHERE record IN {LIST}", gone)
        rows(f"DELETE FROM jobs WHERE subject IN {LIST}", gone)
        # An error may quote anything, and so may the result of a job that is running now, which an upset undoes.
        rows("UPDATE jobs SET error = '', upsets = upsets + 1")
        rows(
            f"""DELETE FROM voice_prints AS print WHERE episode IN (SELECT episode FROM turns WHERE id IN {LIST})
                AND NOT EXISTS (SELECT 1 FROM turns WHERE episode = print.episode AND speaker = print.label)""",
            gone,
        )
        rows(f"INSERT INTO unswept (record) SELECT * FROM {LIST}", touched)
