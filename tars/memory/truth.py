"""Carrying out a verdict on two memories: one replaces the other, repeats it, or is for the user to judge."""

from msgspec.structs import replace

from tars.dates import now
from tars.memory.history import History
from tars.memory.impressions import Impressions
from tars.memory.ledger import Ledger
from tars.memory.memories import Memories
from tars.memory.records import Doubt, Memory, derived_id
from tars.memory.veils import Veils


class Truth:
    def __init__(
        self, ledger: Ledger, memories: Memories, history: History, veils: Veils, impressions: Impressions
    ) -> None:
        self._ledger = ledger
        self._memories = memories
        self._history = history
        self._veils = veils
        self._impressions = impressions

    def supersede(self, old_id: str, by: Memory | None, *, source: str = "", batch: str = "") -> Memory:
        """The old memory becomes dated history. With no successor, it simply stopped being true today."""
        with self._ledger.transaction():
            old = self._memories.require(old_id)
            ended = max((by.valid_from or by.date) if by else now().date(), old.valid_from or old.date)
            past = replace(old, status="superseded", superseded_by=by.id if by else None, valid_to=ended)
            self._veils.draw(old.id, "superseded", old.evidence)
            self._impressions.hide([old.id], by=derived_id("supersession", old.id))
            if by and old.pinned:  # it was the subject that the user wanted in view, not the stale value
                self._memories.put(replace(self._memories.require(by.id), pinned=True))
            return self._history.change(past, "superseded" if by else "invalidated", source=source, batch=batch)

    def replaced_by(self, memory_id: str) -> list[Memory]:
        """What this memory took the place of, and is not forgotten."""
        return self._ledger.select(Memory, "WHERE status = 'superseded' AND superseded_by = ?", memory_id)

    def reinstate(self, memory_id: str, *, source: str = "") -> Memory:
        """Make a superseded, archived, merged or done memory current again."""
        with self._ledger.transaction():
            memory = self._memories.require(memory_id)
            self._veils.lift(memory.id, "superseded")
            current = replace(memory, status="active", superseded_by=None, merged_into=None, valid_to=None, edited=True)
            return self._history.change(current, "reinstated", source=source)

    def strengthen(self, memory_id: str, repeat: Memory, *, source: str = "", batch: str = "") -> Memory:
        """The memory takes over the evidence and marks of a repeat of it, which need not have been stored."""
        with self._ledger.transaction():
            memory = self._memories.require(memory_id)
            stronger = replace(
                memory,
                evidence=tuple(dict.fromkeys((*memory.evidence, *repeat.evidence))),
                tags=tuple(dict.fromkeys((*memory.tags, *repeat.tags))),
                title=memory.title or repeat.title,
                pinned=memory.pinned or repeat.pinned,
                importance=max(memory.importance, repeat.importance),
                confidence=max(memory.confidence, repeat.confidence),
                confirmations=memory.confirmations + repeat.confirmations + 1,
                valid_from=min(memory.valid_from or memory.date, repeat.valid_from or repeat.date),
            )
            if stored := self._memories.get(repeat.id):
                # What was merged into the repeat moves too, so that a survivor is always one step away.
                for each in (stored, *self._ledger.select(Memory, "WHERE merged_into = ?", stored.id)):
                    merged = replace(each, status="archived", merged_into=memory.id)
                    self._history.change(merged, "merged", source=source, batch=batch)
            return self._history.change(stronger, "repeated", source=source, batch=batch)

    def set_apart(self, memory_id: str) -> Memory:
        """Undo its merges, so that what is done to it next leaves the others as their writers stored them."""
        with self._ledger.transaction():
            memory = self._memories.require(memory_id)
            survivor = self._memories.survivor(memory)
            clauses = "WHERE merged_into = ? AND status != 'forgotten'"
            for repeat in [memory] if memory.merged_into else self._ledger.select(Memory, clauses, memory.id):
                apart = replace(repeat, merged_into=None, status=survivor.status, superseded_by=survivor.superseded_by)
                ended = survivor.valid_to if survivor.status == "superseded" else repeat.valid_to
                self._history.change(replace(apart, valid_to=ended), "set apart")
            return self._memories.require(memory_id)

    def doubt(self, older: Memory, newer: Memory) -> Doubt:
        """Put a pair on the review list. Both stay current until the user says otherwise."""
        id = derived_id("doubt", older.id, newer.id)
        return self._ledger.get(Doubt, id) or self._ledger.put(Doubt(id=id, older=older.id, newer=newer.id, time=now()))

    def doubts(self) -> list[Doubt]:
        """The open ones whose two memories are both still current, newest first."""
        return self._ledger.select(
            Doubt,
            """WHERE NOT settled AND 2 =
                (SELECT count(*) FROM memories WHERE memories.id IN (older, newer) AND status = 'active')
               ORDER BY rowid DESC""",
        )

    def settle(self, doubt: Doubt) -> None:
        self._ledger.put(replace(doubt, settled=True))
