"""Proposals to close an action that someone has said is done."""

from datetime import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tars.errors import InputError
from tars.memory.records import Memory, Record, Span, Turn, derived_id

if TYPE_CHECKING:
    from tars.memory.space import Space


class Closing(Record, frozen=True, kw_only=True):
    """Characters of a turn that say an action is done. It holds no text, so it has nothing of its own to forget."""

    TABLE = "closings"

    action: str
    turn: str
    start: int
    end: int
    time: datetime
    settled: bool = False


class Closings:
    def __init__(self, space: "Space") -> None:
        self._space = space

    def propose(self, action_id: str, span: Span, time: datetime) -> Closing:
        """Reading the same turn again brings back no proposal that was dismissed."""
        id, ledger = derived_id("closing", action_id, span.turn), self._space.ledger
        new = Closing(id=id, action=action_id, turn=span.turn, start=span.start, end=span.end, time=time)
        with self._space.transaction():
            self._space.links.add(id, [action_id, span.turn])
            return ledger.get(Closing, id) or ledger.put(new)

    def open(self) -> list[Closing]:
        """The latest for each action that is still open, unless its words are forgotten. Newest first."""
        clauses = """WHERE NOT settled AND (SELECT status FROM memories WHERE memories.id = action) = 'active'
            ORDER BY julianday(time) DESC, rowid DESC"""
        latest: dict[str, Closing] = {}
        for closing in self._space.ledger.select(Closing, clauses):
            if closing.action not in latest and self.words(closing):
                latest[closing.action] = closing
        return list(latest.values())

    def turn(self, closing: Closing) -> Turn | None:
        return self._space.ledger.get(Turn, closing.turn)

    def words(self, closing: Closing) -> str:
        """What was said; nothing once any of it is forgotten."""
        turn = self.turn(closing)
        if not turn or turn.has_forgotten(closing.start, closing.end):
            return ""
        return turn.text[closing.start : closing.end]

    def accept(self, closing: Closing, *, source: str = "") -> Memory:
        """Returns the action, now done."""
        with self._space.transaction():
            self._settle(closing)
            return self._space.life.complete(closing.action, source=source)

    def dismiss(self, closing: Closing) -> Memory:
        """Returns the action, which stays open."""
        with self._space.transaction():
            self._settle(closing)
            return self._space.memories.require(closing.action)

    def _settle(self, closing: Closing) -> None:
        if closing.action not in [each.action for each in self.open()]:
            raise InputError(f"The proposal {closing.id} needs no answer any more: `tars review` lists those that do.")
        for each in self._space.ledger.select(Closing, "WHERE action = ? AND NOT settled", closing.action):
            self._space.ledger.put(replace(each, settled=True))
