"""What a person or an assistant does to a memory by hand. Each change keeps the earlier state as history."""

from datetime import date as Date
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from msgspec.structs import replace

from tars.dates import now
from tars.errors import InputError
from tars.memory.intake import MAX_MEMORY, accept, accept_label, accept_metadata
from tars.memory.memories import accept_tags, check_kind, check_shares
from tars.memory.records import Doubt, Memory, derived_id

if TYPE_CHECKING:
    from tars.memory.space import Space

Verdict = Literal["replace", "both", "same"]


class Edits(TypedDict, total=False):
    text: str
    kind: str
    date: Date
    due: Date | None
    owner: str | None
    tags: tuple[str, ...]
    scope: str
    importance: float
    valence: float
    arousal: float
    title: str
    metadata: dict[str, Any]


class Life:
    """Every method takes a memory's id and returns its new state. `source` says who asked."""

    def __init__(self, space: "Space") -> None:
        self._space = space

    def revise(self, id: str, *, source: str = "", **edits: Unpack[Edits]) -> Memory:
        with self._space.transaction():
            before = self._kept(id)
            after = _accepted(replace(before, **edits))
            if after == before:
                return before
            if after.date != before.date:
                after = replace(after, valid_from=min(after.date, after.time.date()))
            if after.text != before.text:
                self._retract(before)
                after = replace(after, value="")
            reason = "corrected" if after.text != before.text else "revised"
            return self._space.history.change(replace(after, edited=True), reason, source=source)

    def pin(self, id: str, pinned: bool = True, *, source: str = "") -> Memory:
        with self._space.transaction():
            memory = replace(self._kept(id), pinned=pinned)
            return self._space.history.change(memory, "pinned" if pinned else "unpinned", source=source)

    def confirm(self, id: str, *, source: str = "") -> Memory:
        """It is still true: it starts its forgetting curve again, and comes back if it was put away."""
        with self._space.transaction():
            memory = self._kept(id)
            if memory.status in ("superseded", "archived") or memory.has_expired(now().date()):
                memory = self.reinstate(id, source=source)
            self._space.strength.renew([id])
            surer = replace(memory, confirmations=memory.confirmations + 1, confidence=1.0)
            return self._space.history.change(surer, "confirmed", source=source)

    def invalidate(self, id: str, by: str | None = None, *, source: str = "") -> Memory:
        """It is no longer true, and `by` may name the memory that takes its place."""
        with self._space.transaction():
            memory = self._kept(id)
            if by == id:
                raise InputError("A memory cannot replace itself: give another memory's id.")
            if memory.status == "superseded" and not by:
                return memory
            return self._space.truth.supersede(id, self._kept(by) if by else None, source=source)

    def expire(self, id: str, on: Date | None, *, source: str = "", batch: str = "") -> Memory:
        """It holds until that day begins; with None, for good."""
        with self._space.transaction():
            memory = self._kept(id)
            if on and on <= now().date():
                self._space.veils.lift(id, "superseded")
                self._space.veils.draw(id, "superseded", memory.evidence)
                expired = replace(memory, status="superseded", valid_to=on)
                return self._space.history.change(expired, "expired", source=source, batch=batch)
            if memory.status == "superseded":
                memory = self.reinstate(id, source=source)
            return self._space.history.change(replace(memory, valid_to=on), "given an end", source=source)

    def complete(self, id: str, *, source: str = "") -> Memory:
        with self._space.transaction():
            return self._space.history.change(replace(self._kept(id), status="done"), "completed", source=source)

    def archive(self, id: str, *, source: str = "", batch: str = "") -> Memory:
        """It leaves lists and the briefing, and recall still finds it."""
        with self._space.transaction():
            memory = self._kept(id)
            if memory.status == "superseded":  # archived, recall would take it for true again
                return memory
            return self._space.history.change(
                replace(memory, status="archived"), "archived", source=source, batch=batch
            )

    def reinstate(self, id: str, *, source: str = "") -> Memory:
        with self._space.transaction():
            memory = self._kept(id)
            if memory.status == "active" and not memory.has_expired(now().date()):
                return memory
            self._space.strength.renew([id])  # or what had faded would be archived again at once
            return self._space.truth.reinstate(id, source=source)

    def revert(self, earlier: Memory, *, source: str = "") -> Memory:
        """Return a memory to a state that one of its revisions holds."""
        veils = self._space.veils
        with self._space.transaction():
            if self._kept(earlier.id).text != earlier.text:
                veils.lift(derived_id("correction", earlier.id), "superseded")
                self._space.graph.withdraw(earlier.id)
                self._space.jobs.queue("reconcile", earlier.id)
            veils.lift(earlier.id, "superseded")
            if earlier.status == "superseded":
                veils.draw(earlier.id, "superseded", earlier.evidence)
            return self._space.history.change(earlier, "undone", source=source)

    def settle(self, doubt: Doubt, verdict: Verdict, *, source: str = "") -> Memory:
        """Judge a pair on the review list. Returns the newer memory, or the one that stands for both."""
        truth = self._space.truth
        with self._space.transaction():
            if doubt not in truth.doubts():
                raise InputError(f"The pair {doubt.id} needs no verdict any more: `tars review` lists those that do.")
            truth.settle(doubt)
            if verdict == "same":
                return truth.strengthen(doubt.older, self._kept(doubt.newer), source=source)
            if verdict == "replace":
                truth.supersede(doubt.older, self._kept(doubt.newer), source=source)
            return self._kept(doubt.newer)

    def _kept(self, id: str) -> Memory:
        memory = self._space.memories.require(id)
        if memory.status == "forgotten":
            raise InputError(f"{id} is forgotten: restore it first.")
        return memory

    def _retract(self, memory: Memory) -> None:
        """Whatever still holds the wrong words stops passing for current."""
        # Not the memory's own id, or reinstating it would lift this veil too.
        correction = derived_id("correction", memory.id)
        self._space.veils.lift(correction, "superseded")
        self._space.veils.draw(correction, "superseded", memory.evidence, [memory.id])
        self._space.graph.withdraw(memory.id)
        self._space.impressions.hide([memory.id], by=correction)
        self._space.jobs.queue("reconcile", memory.id)


def _accepted(memory: Memory) -> Memory:
    return replace(
        check_shares(memory),
        text=accept(memory.text, "The memory", MAX_MEMORY),
        kind=check_kind(memory.kind),
        owner=accept_label(memory.owner or "", "The owner") or None,
        tags=accept_tags(memory.tags),
        scope=accept_label(memory.scope, "The scope"),
        title=accept_label(memory.title, "The title"),
        metadata=accept_metadata(memory.metadata),
    )
