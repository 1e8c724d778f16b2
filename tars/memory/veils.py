"""Hiding the words behind a record that was forgotten or superseded, and everything that repeats them."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from tars.memory.jobs import Jobs
from tars.memory.ledger import Ledger
from tars.memory.links import Links
from tars.memory.records import Episode, Span, Turn, Veil

Reason = Literal["forgotten", "superseded"]


class Veils:
    def __init__(self, ledger: Ledger, links: Links, jobs: Jobs) -> None:
        self._ledger = ledger
        self._links = links
        self._jobs = jobs

    def draw(self, by: str, reason: Reason, spans: Iterable[Span], records: Iterable[str] = ()) -> None:
        """Hide the spans, and the replies that quoted `by`, the spans' turns or `records`, however indirectly.

        Drawing the same again changes nothing.
        """
        touched: dict[str, Turn] = {}
        for span in spans:
            if turn := touched.get(span.turn) or self._ledger.get(Turn, span.turn):
                touched[turn.id] = _veiled(turn, Veil(by, reason, span.start, span.end))
        sources = [by, *records, *touched]
        while sources:
            derived = self._ledger.get_many(Turn, self._links.derived_from(sources))
            replies = [turn for turn in derived if turn.id not in touched]
            for reply in replies:
                touched[reply.id] = _veiled(reply, Veil(by, reason, 0, len(reply.text)))
            sources = [reply.id for reply in replies]
        self._store(touched[turn.id] for turn in self._ledger.get_many(Turn, touched) if turn != touched[turn.id])

    def lift(self, by: str, reason: Reason) -> None:
        turns = self._ledger.select(Turn, "WHERE veils != '[]' AND instr(veils, ?)", by)
        self._store(
            replace(turn, veils=tuple(veil for veil in turn.veils if (veil.by, veil.reason) != (by, reason)))
            for turn in turns
        )

    def clear_layers(self, episode_ids: Iterable[str]) -> None:
        """They may hold words that are hidden or gone, so they go at once and are built again."""
        for episode in self._ledger.get_many(Episode, episode_ids):
            self._ledger.put(episode.without_layers())
            self._jobs.queue("summarise", episode.id)

    def _store(self, turns: Iterable[Turn]) -> None:
        self.clear_layers({self._ledger.put(turn).episode for turn in turns})


def _veiled(turn: Turn, veil: Veil) -> Turn:
    return turn if veil in turn.veils else replace(turn, veils=(*turn.veils, veil))
