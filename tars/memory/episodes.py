"""Episodes and their turns: the one way in for everything that is said."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tars.dates import Period, now, with_zone
from tars.errors import InputError, NotFoundError
from tars.memory.erasure import Tombstone
from tars.memory.intake import MAX_LABEL, MAX_TURN, accept, accept_label, accept_metadata
from tars.memory.jobs import Jobs
from tars.memory.ledger import LIST, Ledger, as_list
from tars.memory.links import Links
from tars.memory.records import Episode, EpisodeKind, Role, Turn, derived_id, new_id
from tars.memory.tombstones import Tombstones


class NewTurn(Struct, frozen=True):
    text: str
    speaker: str = ""
    role: Role | None = None
    time: datetime | None = None  # by default `start` seconds into the episode, or else now
    start: float | None = None
    end: float | None = None
    ref: str | None = None
    quotes: Sequence[str] = ()  # the records that a reply repeats, so that it is forgotten with them
    cites: Sequence[str] = ()
    is_recital: bool = False
    is_memo: bool = False
    edited: bool = False


class Episodes:
    def __init__(self, ledger: Ledger, links: Links, jobs: Jobs) -> None:
        self._ledger = ledger
        self._links = links
        self._jobs = jobs

    def start(
        self,
        kind: EpisodeKind,
        *,
        id: str | None = None,
        title: str = "",
        time: datetime | None = None,
        scope: str = "",
        source: str = "",
        ref: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Episode:
        title = accept_label(title, "The title")
        return self._ledger.put(
            Episode(
                id=id or new_id(),
                kind=kind,
                title=title or kind.capitalize(),
                is_titled=bool(title),
                time=with_zone(time) if time else now(),
                scope=accept_label(scope, "The scope"),
                source=source,
                ref=ref,
                metadata=accept_metadata(metadata or {}),
            )
        )

    def append(self, episode_id: str, turns: Iterable[NewTurn]) -> list[Turn]:
        """Store turns at the end of an episode and queue them for the extractor."""
        with self._ledger.transaction():
            episode = self.require(episode_id)
            if episode.status == "forgotten":
                raise InputError(f"Episode {episode.id} is forgotten: restore it, or start another.")
            stored = []
            previous = next(iter(self.last_turns(episode.id, 1)), None)
            for new in turns:
                position = previous.position + 1 if previous else 0
                # What is said here and now is on no other machine, though one may put a turn in the same place.
                is_live = new.is_memo or (new.time is None and new.start is None)
                turn = _turn(new_id() if is_live else self._unused_id(episode.id, position), episode, position, new)
                if turn.role == "assistant":
                    self._link_reply(turn, new.quotes, previous)
                stored.append(previous := self._ledger.put(turn))
            if stored:
                self._jobs.queue("extract", episode.id)
        return stored

    def close(self, episode_id: str) -> Episode:
        """Mark an episode as over, so that its notes are finished."""
        with self._ledger.transaction():
            episode = self.require(episode_id)
            if episode.closed:
                return episode
            self._jobs.queue("extract", episode.id)
            return self._ledger.put(replace(episode, closed=True))

    def reopen(self, episode_id: str) -> Episode:
        """It goes on after all. Its notes stay, and are finished again when it is next closed."""
        with self._ledger.transaction():
            episode = self.require(episode_id)
            return self._ledger.put(replace(episode, closed=False)) if episode.closed else episode

    def set_layers(self, episode_id: str, abstract: str, overview: str, built_from: str) -> None:
        with self._ledger.transaction():
            episode = self.require(episode_id)
            updated = replace(episode, abstract=abstract, overview=overview, layers_from=built_from)
            if updated != episode:
                self._ledger.put(updated)

    def set_heading(self, episode_id: str, title: str, topics: Iterable[str]) -> None:
        """What was made up from an episode's words. A title that was given stays."""
        with self._ledger.transaction():
            episode = self.require(episode_id)
            title = episode.title if episode.is_titled else accept_label(title[:MAX_LABEL], "The title")
            topics = filter(None, (accept_label(topic[:MAX_LABEL], "The topic") for topic in topics))
            updated = replace(episode, title=title or episode.kind.capitalize(), topics=tuple(topics))
            if updated != episode:
                self._ledger.put(updated)

    def retitle(self, episode_id: str, title: str) -> Episode:
        """With an empty title, one is made up again."""
        title = accept_label(title, "The title")
        with self._ledger.transaction():
            episode = replace(self.require(episode_id), title=title, is_titled=bool(title))
            if title:
                return self._ledger.put(episode)
            self._jobs.queue("summarise", episode.id)
            return self._ledger.put(episode.without_layers())

    def get(self, episode_id: str) -> Episode | None:
        return self._ledger.get(Episode, episode_id)

    def require(self, episode_id: str) -> Episode:
        if episode := self.get(episode_id):
            return episode
        raise NotFoundError(f"There is no episode {episode_id!r}: `tars list --type episode` shows them.")

    def with_ref(self, ref: str) -> list[Episode]:
        """Those that their writer knows by this id, in any state. Oldest first."""
        return self._ledger.select(Episode, "WHERE ref = ? ORDER BY julianday(time), rowid", ref)

    def recent(
        self,
        *,
        kind: str | None = None,
        scope: str | None = None,
        forgotten: bool = False,
        period: Period | None = None,
        limit: int = -1,
        offset: int = 0,
    ) -> list[Episode]:
        """Newest first."""
        return self._ledger.select(
            Episode,
            """WHERE (?1 IS NULL OR kind = ?1) AND (?2 IS NULL OR scope = ?2) AND (?3 OR status = 'active')
               AND (?4 IS NULL OR substr(time, 1, 10) BETWEEN ?4 AND ?5) AND id NOT IN (SELECT id FROM tombstones)
               ORDER BY julianday(time) DESC, rowid DESC LIMIT ?6 OFFSET ?7""",
            *(kind, scope, forgotten, period and str(period.first), period and str(period.last), limit, offset),
        )

    def latest_open(self, source: str) -> Episode | None:
        clauses = (
            "WHERE source = ? AND NOT closed AND status = 'active' ORDER BY julianday(time) DESC, rowid DESC LIMIT 1"
        )
        return next(iter(self._ledger.select(Episode, clauses, source)), None)

    def turns(self, episode_id: str, start: int = 0, limit: int = -1) -> list[Turn]:
        clauses = "WHERE episode = ? AND position >= ? ORDER BY position LIMIT ?"
        return self._ledger.select(Turn, clauses, episode_id, start, limit)

    def last_turns(self, episode_id: str, count: int) -> list[Turn]:
        return self._ledger.select(Turn, "WHERE episode = ? ORDER BY position DESC LIMIT ?", episode_id, count)[::-1]

    def turns_by_id(self, ids: Iterable[str]) -> list[Turn]:
        return self._ledger.select(Turn, f"WHERE id IN {LIST} ORDER BY episode, position", as_list(ids))

    def turns_at(self, places: Iterable[tuple[str, int]]) -> list[Turn]:
        """The turns at these (episode, position) pairs, where there are any."""
        clauses = """WHERE (episode, position) IN
            (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?))"""
        return self._ledger.select(Turn, clauses, as_list(places))

    def ids_within(self, period: Period, limit: int) -> list[str]:
        """The longest turns from those days, and their episodes."""
        sql = "SELECT id, episode FROM turns WHERE time >= ? AND time < ? || 'U' ORDER BY length(text) DESC LIMIT ?"
        rows = self._ledger.rows(sql, period.first.isoformat(), period.last.isoformat(), limit)  # U sorts after the T
        return list(dict.fromkeys(id for row in rows for id in row))

    def length(self, episode_id: str) -> int:
        return int(self._ledger.value("SELECT coalesce(max(position) + 1, 0) FROM turns WHERE episode = ?", episode_id))

    def count_visible(self, episode_id: str) -> int:
        """How many of its turns are not forgotten."""
        veiled = self._ledger.select(Turn, "WHERE episode = ? AND veils != '[]'", episode_id)
        count = self._ledger.value("SELECT count(*) FROM turns WHERE episode = ?", episode_id)
        return int(count) - sum(not turn.visible for turn in veiled)

    def participants(self, episode_id: str) -> list[str]:
        sql = "SELECT speaker FROM turns WHERE episode = ? AND speaker != '' GROUP BY speaker ORDER BY min(position)"
        return self._ledger.column(sql, episode_id)

    def speakers(self) -> list[str]:
        """Everyone who has spoken. Hops along the index, so that it takes no longer as the turns grow."""
        return self._ledger.column(
            """WITH RECURSIVE names(name) AS (
                SELECT '' UNION ALL
                SELECT (SELECT min(speaker) FROM turns WHERE speaker > name) FROM names WHERE name IS NOT NULL
            ) SELECT name FROM names WHERE name != ''"""
        )

    def _link_reply(self, reply: Turn, quotes: Sequence[str], previous: Turn | None) -> None:
        """It tends to repeat what it answers, too. If any of that was purged while it was being written, so is it."""
        sources = [*quotes, *([previous.id] if previous else [])]
        self._links.add(reply.id, sources)
        asked = previous.time if previous and previous.role != "assistant" else None
        if any(each.id in quotes or (asked and asked <= each.time) for each in Tombstones(self._ledger).on(sources)):
            self._ledger.put(Tombstone.of(reply.id))

    def _unused_id(self, episode_id: str, position: int) -> str:
        """A turn keeps its id when it is moved, so the next one in its old place takes another."""
        id = derived_id(episode_id, position)
        while self._ledger.value("SELECT 1 FROM turns WHERE id = ?", id):
            id = derived_id(id)
        return id


def _turn(id: str, episode: Episode, position: int, new: NewTurn) -> Turn:
    spoken = episode.time + timedelta(seconds=round(new.start)) if new.start is not None else now()
    return Turn(
        id=id,
        episode=episode.id,
        position=position,
        text=accept(new.text, "The message", MAX_TURN),
        time=with_zone(new.time) if new.time else spoken,
        speaker=accept_label(new.speaker, "The speaker's name"),
        role=new.role,
        start=new.start,
        end=new.end,
        ref=new.ref,
        cites=tuple(new.cites),
        is_recital=new.is_recital,
        is_memo=new.is_memo,
        edited=new.edited,
    )
