"""The records that go into the folder: none that is forgotten or private, and no reference to one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from tars.importers.vault.layout import Subject
from tars.memory.comments import Comment
from tars.memory.entities import Observation
from tars.memory.graph import Relation
from tars.memory.records import INNER_KINDS, Episode, Memory, Span, Turn, Veil
from tars.memory.reminders import Reminder
from tars.memory.space import Space
from tars.tools.pages import shown_turns

Placed = TypeVar("Placed", Span, Veil)
OnMemory = TypeVar("OnMemory", Comment, Observation)


class Selection:
    def __init__(self, space: Space) -> None:
        select = space.ledger.select
        self.episodes = {each.id: each for each in select(Episode, "WHERE status = 'active' AND merged_into IS NULL")}
        said = {
            turn.id: turn
            for turn in shown_turns(select(Turn, "ORDER BY position, id"))
            if turn.episode in self.episodes
        }
        self.turns = {id: _as_shown(turn) for id, turn in said.items()}
        remembered = select(Memory, f"WHERE status != 'forgotten' AND kind NOT IN {INNER_KINDS}")
        standing = {each.id: each for each in remembered if not each.merged_into}
        # A repeat stands for the memory that it was merged into.
        self._survivors = {each.id: id for each in remembered if (id := each.merged_into or each.id) in standing}
        self.memories = {id: self._memory(memory, said) for id, memory in standing.items()}
        self.reminders = {each.id: each for each in select(Reminder, "WHERE status != 'forgotten'")}
        self.comments = self._by_memory(select(Comment, "WHERE status = 'active' ORDER BY julianday(time), id"))

        entities = {each.name: each for each in space.graph.visible()}
        self.relations = self._relations(space, {*entities, *self.memories, *self.episodes, *self.turns})
        ids = {each.id for each in entities.values()}
        self.observations = self._by_memory(each for each in select(Observation, "ORDER BY id") if each.entity in ids)
        observed = {each.entity for group in self.observations.values() for each in group}
        related = {end for each in self.relations for end in (each.subject, each.object)}
        self.entities = {
            each.id: each for each in entities.values() if each.stated or each.id in observed or each.name in related
        }

    def subjects(self) -> list[Subject]:
        """Those that get a page."""
        return [*self.memories.values(), *self.episodes.values(), *self.entities.values(), *self.reminders.values()]

    def _memory(self, memory: Memory, said: Mapping[str, Turn]) -> Memory:
        spans = (_in_visible(said[span.turn], span) for span in memory.evidence if span.turn in said)
        return replace(
            memory,
            evidence=tuple(filter(None, spans)),
            episode=memory.episode if memory.episode in self.episodes else None,
            superseded_by=self._survivors.get(memory.superseded_by or ""),
        )

    def _by_memory(self, records: Iterable[OnMemory]) -> dict[str, list[OnMemory]]:
        groups = defaultdict(list)
        for record in records:
            if id := self._survivors.get(record.memory):
                groups[id].append(replace(record, memory=id))
        return groups

    def _relations(self, space: Space, ends: set[str]) -> list[Relation]:
        return [
            replace(each, memory=self._survivors.get(each.memory or ""))
            for each in space.ledger.select(Relation, "WHERE status = 'active' ORDER BY predicate, subject, object, id")
            if {each.subject, each.object} <= ends and (not each.memory or each.memory in self._survivors)
        ]


def _as_shown(turn: Turn) -> Turn:
    """Its earlier wordings may hold what was forgotten too."""
    text = turn.visible
    outdated = (veil for veil in turn.veils if veil.reason == "superseded")
    veils = tuple(_in_visible(turn, veil) or replace(veil, start=0, end=len(text)) for veil in outdated)
    return replace(turn, text=text, veils=veils, wordings=(), moves=())


def _in_visible(turn: Turn, placed: Placed) -> Placed | None:
    """Where those characters are once the forgotten ones are cut out."""
    if not turn.forgotten:
        return placed
    words = turn.text[placed.start : placed.end].strip()
    start = turn.visible.find(words) if words else -1
    return replace(placed, start=start, end=start + len(words)) if start >= 0 else None
