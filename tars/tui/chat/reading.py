"""The way from the pane into its chat, and what is read there for showing. Every method blocks."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tars.chat.shapes import Exchange
from tars.dates import spoken_date
from tars.models.usage import Usage
from tars.text import clock, one_line
from tars.tui.seat import Seat

if TYPE_CHECKING:
    from tars.chat.conversation import Chat
    from tars.chat.off_record import OffRecord
    from tars.memory.space import Space
    from tars.recall.hits import Hit


class Source(NamedTuple):
    kind: str
    place: str
    words: str


class Shown(NamedTuple):
    exchange: Exchange
    sources: list[Source]


class Stretch(NamedTuple):
    """Some exchanges in a row, and what holds for the whole chat."""

    shown: list[Shown]
    has_earlier: bool
    last: Exchange | None
    chat_id: str
    usage: Usage


class Reader:
    """Off the record, the chat lives in this object and goes with it."""

    def __init__(self, seat: Seat, *, is_private: bool = False) -> None:
        self.seat = seat
        self.is_private = is_private

    def chat(self) -> "Chat":
        return self.seat.companion().chat(self._off_record if self.is_private else None)

    def stretch(self, count: int, before: int | None) -> Stretch:
        chat = self.chat()
        exchanges = chat.exchanges(count, before)
        last = next(reversed(exchanges if before is None else chat.exchanges(1)), None)
        spaces = {space.name: space for space in self.seat.companion().recall.spaces()}
        shown = [Shown(each, [self._source(hit, spaces[hit.persona]) for hit in _recalled(each)]) for each in exchanges]
        chat_id = next((turn.episode for turn, _ in chat.history(1, last.position + 1)), "") if last else ""
        return Stretch(shown, len(exchanges) == count and exchanges[0].position > 0, last, chat_id, chat.usage())

    @cached_property
    def _off_record(self) -> "OffRecord":
        from tars.chat.off_record import OffRecord

        return OffRecord()

    def _source(self, hit: "Hit", space: "Space") -> Source:
        """Where and when it was said, and of the turns that it rests on, the one that says most of it."""
        from tars.recall.terms import content_terms

        episode = space.episodes.get(hit.episode) if hit.episode else None
        turns = [each for each in space.episodes.turns_by_id(hit.evidence) if each.visible]
        noted = set(content_terms(hit.text))
        turn = max(turns, key=lambda each: len(noted.intersection(content_terms(each.visible))), default=None)
        title = episode.title if episode else ""
        if turn and turn.start is not None:
            title = f"{title} at {clock(turn.start)}"
        place = [f"{hit.persona}'s memory" if hit.persona != self.seat.persona.name else "", title]
        place += [turn.speaker, spoken_date(turn.time.date())] if turn else [hit.speaker or "", spoken_date(hit.date)]
        words = f"“{one_line(turn.visible)}”" if turn else one_line(hit.text)
        return Source(hit.kind or "said", " · ".join(filter(None, place)), words)


def _recalled(exchange: Exchange) -> list["Hit"]:
    """What was learned from a message is shown as that, and not also as a source of its reply."""
    learned = {each.id for each in exchange.learned}
    return [hit for hit in exchange.citations if hit.id not in learned]
