"""Forgetting a memory, a turn, an episode or any other record, and undoing that."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tars.errors import InputError
from tars.memory.comments import Comment
from tars.memory.entities import Entity
from tars.memory.episodes import Episodes
from tars.memory.erasure import PURGE
from tars.memory.graph import Relation
from tars.memory.impressions import Impressions
from tars.memory.ledger import Ledger
from tars.memory.memories import Memories
from tars.memory.records import Episode, Memory, Presence, Span, Turn
from tars.memory.reminders import Reminder
from tars.memory.scratchpad import Jotting
from tars.memory.veils import Veils

# The records that are kept beside the searchable ones.
Aside = Reminder | Relation | Entity | Comment | Jotting

TRIM = "trim-"  # starts the cause of what was trimmed off a meeting, where another cause is a record's id
_ENTITY = "entity-"  # starts the cause of what was forgotten with an entity


def with_entity(entity_id: str, occasion: str) -> str:
    return f"{_ENTITY}{entity_id}-{occasion}"


class Forgetting:
    def __init__(
        self, ledger: Ledger, episodes: Episodes, memories: Memories, veils: Veils, impressions: Impressions
    ) -> None:
        self._ledger = ledger
        self._impressions = impressions
        self._episodes = episodes
        self._memories = memories
        self._veils = veils

    def forget(self, record: Memory | Turn | Episode, *, by: str = "") -> None:
        """`by` is the cause, when a memory goes along with something else."""
        with self._ledger.transaction():
            if isinstance(record, Memory):
                same, by = self._with_repeats(record), by or record.id
                for memory in same:
                    self._hide(memory, by=by)
                spans = dict.fromkeys(span for memory in same for span in memory.evidence)
                self._veils.draw(by, "forgotten", spans, [memory.id for memory in same])
                self._impressions.hide([memory.id for memory in same], by=by)
                return
            if isinstance(record, Episode):
                self._ledger.put(replace(self._episodes.require(record.id), status="forgotten"))
            turns = self._episodes.turns(record.id) if isinstance(record, Episode) else [record]
            self.forget_turns(turns, by=record.id)

    def forget_turns(self, turns: Sequence[Turn], *, by: str) -> None:
        with self._ledger.transaction():
            self._veils.draw(by, "forgotten", [Span(turn.id, 0, len(turn.text)) for turn in turns])
            gone = {turn.id: turn for turn in turns}
            drawn = [
                memory
                for memory in self._memories.drawn_from(gone)
                if memory.status != "forgotten" and _is_worded_from(memory, gone)
            ]
            for memory in drawn:
                self._hide(memory, by=by)
            self._veils.draw(by, "forgotten", [], [memory.id for memory in drawn])
            self._impressions.hide([by, *(memory.id for memory in drawn)], by=by)

    def restore(self, record: Memory | Turn | Episode) -> None:
        with self._ledger.transaction():
            causes = _causes(record)
            if not causes:
                raise InputError(f"{record.id} is not forgotten, so there is nothing to restore.")
            if causes[0].startswith(_ENTITY):
                for entity in self._ledger.get_many(Entity, [causes[0].split("-")[1]]):
                    self._veils.lift(entity.id, "forgotten")
                    self._ledger.put(replace(entity, status="active"))
                self.undo(causes[0])
                return
            if record.id not in causes and causes[0].startswith(TRIM):
                raise InputError(f"{record.id} was trimmed off its meeting: `tars meeting untrim` brings it back.")
            if record.id not in causes:
                raise InputError(f"{record.id} was forgotten along with {causes[0]}: restore that instead.")
            if isinstance(record, Episode):
                if record.merged_into:
                    raise InputError(f"{record.id} was merged into {record.merged_into}: split that to part them.")
                self._ledger.put(replace(record, status="active"))
            self.undo(record.id)

    def undo(self, by: str) -> None:
        """Bring back all that was forgotten along with `by`."""
        with self._ledger.transaction():
            self._veils.lift(by, "forgotten")
            # Impressions last, since each returns only if all that it was written from is back.
            clauses = "WHERE status = 'forgotten' AND forgotten_by = ? ORDER BY kind = 'impression', rowid"
            for memory in self._ledger.select(Memory, clauses, by):
                if memory.id != by and memory.kind == "impression" and not self._impressions.may_return(memory):
                    continue
                if memory.id != by and (other := self._cause_of_its_turn(memory)):
                    self._hide(memory, by=other)
                    continue
                status = memory.status_before or "active"
                self._memories.put(replace(memory, status=status, forgotten_by=None, status_before=None))

    def mark(self, record: Aside, status: Presence) -> Aside:
        """Forget or restore one of the records beside the searchable ones, and any reply that repeated it."""
        if status == "active" and record.status != "forgotten":
            raise InputError(f"{record.id} is not forgotten, so there is nothing to restore.")
        with self._ledger.transaction():
            if status == "forgotten":
                self._veils.draw(record.id, "forgotten", [])
            else:
                self._veils.lift(record.id, "forgotten")
                sql = "SELECT DISTINCT forgotten_by FROM memories WHERE status = 'forgotten' AND forgotten_by GLOB ?"
                for cause in self._ledger.column(sql, with_entity(record.id, "*")):
                    self.undo(cause)
            # As it is stored: a relation that is shown has dates of its memory's mixed in.
            (stored,) = self._ledger.get_many(type(record), [record.id])
            return self._ledger.put(replace(stored, status=status))

    def _with_repeats(self, memory: Memory) -> list[Memory]:
        """A memory and those that were merged with it, which all say the same."""
        return self._ledger.select(Memory, "WHERE ?1 IN (id, merged_into)", memory.merged_into or memory.id)

    def _cause_of_its_turn(self, memory: Memory) -> str | None:
        """A turn can be forgotten twice over: by itself, with its episode, and by a trim."""
        for turn in self._episodes.turns_by_id(memory.evidence_turns[:1]):
            return next((by for by in _causes(turn) if by in (turn.id, turn.episode) or by.startswith(TRIM)), None)
        return None

    def _hide(self, memory: Memory, by: str) -> None:
        before = memory.status_before or memory.status
        self._memories.put(replace(memory, status="forgotten", forgotten_by=by, status_before=before))


def _is_worded_from(memory: Memory, turns: Mapping[str, Turn]) -> bool:
    """From its first turn, or in a meeting from any turn of that meeting. The others only repeated it."""
    if not memory.evidence:  # a chat's model wrote it in answer to one of them. Impressions have their own rule
        return memory.kind != "impression"
    cited = [turns[id] for id in memory.evidence_turns if id in turns]
    return any(
        turn.id == memory.evidence[0].turn or (turn.role is None and turn.episode == memory.episode) for turn in cited
    )


def _causes(record: Memory | Turn | Episode) -> list[str]:
    if isinstance(record, Turn):
        return [veil.by for veil in record.forgotten if not veil.by.startswith(PURGE)]
    if record.status != "forgotten":
        return []
    return [record.forgotten_by or record.id] if isinstance(record, Memory) else [record.id]
