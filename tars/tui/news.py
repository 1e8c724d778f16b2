"""What the writes to a persona's memory, by any process, mean for its desk. This blocks."""

from typing import NamedTuple

from tars.memory.feed import Additions, Feed
from tars.memory.records import Episode, Memory, Turn
from tars.memory.space import Space

# What the chat and the live pane show for themselves.
SHOWN_SOURCES = ("chat", "listen")
MOST_ADDED = 50


class Changes(NamedTuple):
    memory_count: int
    from_outside: list[Memory | Turn]  # just added, by another assistant or a command
    has_hidden_words: bool  # something was forgotten or purged, so the screen must drop its own copies


class News:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._feed = Feed(space.ledger)
        self._additions = Additions(space.ledger)
        self._last_purge = space.tombstones.latest()

    def is_waiting(self) -> bool:
        return self._feed.has_news()

    def take(self) -> Changes:
        space = self._space
        has_forgotten = any(map(_is_forgotten, self._feed.poll()))
        before, self._last_purge = self._last_purge, space.tombstones.latest()
        return Changes(space.memories.count(), self._from_outside(), has_forgotten or self._last_purge != before)

    def _from_outside(self) -> list[Memory | Turn]:
        added = self._additions.poll(MOST_ADDED)
        episodes = filter(None, map(self._space.episodes.get, {each.episode for each in added if each.episode}))
        shown = {episode.id for episode in episodes if episode.source in SHOWN_SOURCES}
        return [each for each in added if each.episode not in shown and getattr(each, "source", "") != "chat"]


def _is_forgotten(record: Episode | Turn | Memory) -> bool:
    """A reply does not count, since each retry forgets one."""
    if isinstance(record, Turn):
        return record.role != "assistant" and bool(record.forgotten)
    return record.status == "forgotten"
