"""Threads, which are episodes, and their messages, which are turns."""

import time
from collections.abc import Sequence
from datetime import UTC
from typing import NamedTuple

from tars.dialects.base import Context
from tars.dialects.cortex.files import File, message_file, owner_of, thread_of
from tars.dialects.cortex.shapes import Closed, Session
from tars.dialects.cortex.uris import AGENT, USER, check_name
from tars.errors import NotFoundError
from tars.importers.stores.cortex_names import voice_of
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode, Memory
from tars.memory.space import Space
from tars.text import plural

# Less than the minute after which MCP clients tend to give up.
COMMIT_SECONDS = 45
POLL_SECONDS = 0.05
STILL_WORKING = "Notes are still being taken, in the background."


class Thread(NamedTuple):
    name: str
    episodes: list[Episode]  # oldest first. There are several when an import or another machine used the same name

    @property
    def ids(self) -> list[str]:
        return [episode.id for episode in self.episodes]


def all_threads(space: Space) -> list[Thread]:
    """Every chat, meeting and journal, whoever wrote it."""
    found: dict[str, list[Episode]] = {}
    for episode in reversed(space.episodes.recent()):
        if episode.kind != "document":
            found.setdefault(thread_of(episode), []).append(episode)
    return [Thread(*each) for each in found.items()]


def find(space: Space, name: str) -> Thread | None:
    candidates = filter(None, [space.episodes.get(name), *space.episodes.with_ref(name)])
    episodes = [
        each for each in candidates if each.status == "active" and each.kind != "document" and thread_of(each) == name
    ]
    return Thread(name, episodes) if episodes else None


def require(space: Space, name: str) -> Thread:
    if thread := find(space, check_name(name, "thread's id")):
        return thread
    raise NotFoundError(f"There is no thread {name!r}: list cortex://session to see them.")


def start(context: Context, name: str, title: str = "", user: str = "", agent: str = "") -> Thread:
    """A chat that exists is opened again. A meeting is not, or it would pass for one that is being recorded."""
    space = context.space
    owners = {key: check_name(given, key) for key, given in (("user_id", user), ("agent_id", agent)) if given}
    with space.transaction():
        if thread := find(space, check_name(name, "thread's id")):
            *earlier, latest = thread.episodes
            return Thread(name, [*earlier, space.episodes.reopen(latest.id)]) if latest.kind == "chat" else thread
        return Thread(
            name, [space.episodes.start("chat", title=title, source=context.source, ref=name, metadata=owners)]
        )


def add_message(context: Context, name: str, role: str, content: str) -> File:
    said = NewTurn(content, *voice_of(role, context.tools.config.user.speaker))
    with context.space.transaction():
        episode = start(context, name).episodes[-1]
        (turn,) = context.space.episodes.append(episode.id, [said])
    return message_file(turn, episode)


def saved(message: File) -> str:
    """Clients cut the URI out of these very words."""
    return f"Message saved to {message.uri}"


def close(space: Space, name: str) -> Thread:
    with space.transaction():
        return Thread(name, [space.episodes.close(id) for id in require(space, name).ids])


def commit(space: Space, name: str) -> str:
    """Close it, wait for its notes, and say how that went."""
    thread = close(space, name)
    problem = await_jobs(space, thread.ids, COMMIT_SECONDS)
    return f"Closed, with {plural(len(_notes(space, thread)), 'memory')} drawn from it. {problem}".strip()


def close_and_wait(context: Context, name: str, seconds: float) -> Closed:
    space, began = context.space, time.monotonic()
    if await_jobs(space, close(space, name).ids, seconds) == STILL_WORKING:
        raise TimeoutError(f"The thread is closed and stored. {STILL_WORKING}")
    written = space.ledger.head()
    vectors = context.companion.index.vectors
    if context.tars.shelf.embedder.get(patience=0):
        vectors.catch_up(max(began + seconds - time.monotonic(), 0))
    thread = require(space, name)
    latest, notes = thread.episodes[-1], len(_notes(space, thread))
    known = space.memories.count()
    return Closed(
        thread_id=name,
        status="Closed",
        user_id=owner_of(latest, USER),
        agent_id=owner_of(latest, AGENT),
        waited_ms=round((time.monotonic() - began) * 1000),
        user_index_exists=known > 0,
        user_memory_count=known,
        session_summary_exists=notes > 0,
        session_summary_memory_count=notes,
        vector_sync_confirmed=vectors.cursor().seq >= written,
        timeline_abstract_exists=bool(latest.abstract),
        timeline_overview_exists=bool(latest.overview),
    )


def await_jobs(space: Space, episodes: Sequence[str], seconds: float) -> str:
    """Nothing once the worker has done all for these episodes, or else why it has not."""
    deadline = time.monotonic() + seconds
    while jobs := space.jobs.waiting_on(episodes):
        if all(job.error for job in jobs):
            return f"{jobs[0].error} It will be tried again."
        if time.monotonic() >= deadline:
            return STILL_WORKING
        time.sleep(POLL_SECONDS)
    return ""


def describe(space: Space, thread: Thread) -> Session:
    first, latest = thread.episodes[0], thread.episodes[-1]
    updated = max([latest.time, *(turn.time for turn in space.episodes.last_turns(latest.id, 1))])
    return Session(
        thread.name,
        "Closed" if latest.closed else "Active",
        sum(map(space.episodes.count_visible, thread.ids)),
        first.time.astimezone(UTC),
        updated.astimezone(UTC),
    )


def _notes(space: Space, thread: Thread) -> list[Memory]:
    return [note for id in thread.ids for note in space.memories.of_episode(id)]
