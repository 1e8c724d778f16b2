"""A record as the file that Cortex would have kept: where it is, and what it says."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from tars.dialects.cortex.uris import AGENT, RESOURCES, SESSION, TIMELINE, USER, Place, is_name
from tars.importers.stores.cortex_names import DEFAULT, SCHEME, SYSTEM, uri
from tars.memory.records import Episode, Memory, Turn
from tars.text import one_line

# In the metadata of a file that a client wrote: the blank space that it ended with. Such a file is shown as it came.
ENDING = "cortex_ending"

_FOLDERS = {
    "preference": ("preferences", "pref"),
    "lesson": ("cases", "case"),
    "event": ("events", "event"),
    "decision": ("events", "event"),
    "action": ("goals", "goal"),
    "question": ("goals", "goal"),
    "blocker": ("goals", "goal"),
}
_FOLDERS_OF_FACTS = {
    "job": ("work_history", "work"),
    "employer": ("work_history", "work"),
    "family": ("relationships", "rel"),
    "relationship": ("relationships", "rel"),
}
_ID_IN_NAME = re.compile(r"[a-z]+_([0-9a-f]{16})\.md")
_FRAME = re.compile(r"\A\s*# .*\n|^\*\*(?:Added|Status|Date|Due)\*\*: .*$", re.MULTILINE)


class File(NamedTuple):
    place: Place
    record: Turn | Memory | Episode
    text: str  # what a search or a summary quotes of it

    @property
    def uri(self) -> str:
        return uri(self.place)

    @property
    def content(self) -> str:
        match self.record:
            case Turn() as turn:
                who = "👤 User" if turn.role == "user" else "🤖 Assistant" if turn.role else f"👤 {turn.speaker}"
                heading = "⚙️ System" if turn.role and turn.speaker == SYSTEM else who
                fields = f"**ID**: `{turn.id}`  \n**Timestamp**: {_stamp(turn.time)}"
                return f"# {heading}\n\n{fields}\n\n## Content\n\n{self.text}\n"
            case Memory() as memory if ENDING not in memory.metadata:
                fields_of_memory = {
                    "Date": memory.kind == "event" and str(memory.date) not in self.text and memory.date,
                    "Due": memory.due,
                    "Status": memory.status != "active" and memory.status,
                    "Added": _stamp(memory.time),
                }
                lines = [f"**{name}**: {value}" for name, value in fields_of_memory.items() if value]
                return "\n\n".join([f"# {memory.title or memory.kind.capitalize()}", memory.text, *lines])
            case written:
                return f"{self.text}{written.metadata.get(ENDING, '')}"

    @property
    def gist(self) -> str:
        """One line, without what is no longer true."""
        return one_line(self.record.current if isinstance(self.record, Turn) else self.text)


def unframed(content: str) -> str:
    """A memory's words, from its file as it was read and then edited."""
    return _FRAME.sub("", content)


def thread_of(episode: Episode) -> str:
    return episode.ref if episode.ref and is_name(episode.ref) else episode.id


def owner_of(episode: Episode | None, dimension: str) -> str:
    named = episode.metadata.get(f"{dimension}_id") if episode else None
    return named if isinstance(named, str) and is_name(named) else DEFAULT


def message_file(turn: Turn, episode: Episode) -> File:
    is_imported = turn.ref and turn.ref.startswith(f"{TIMELINE}/")
    path = turn.ref if is_imported else f"{TIMELINE}/{turn.time.astimezone(UTC):%Y-%m/%d/%H_%M_%S}_{turn.id[:8]}.md"
    return File((SESSION, thread_of(episode), *str(path).split("/")), turn, turn.visible)


def memory_file(memory: Memory, episode: Episode | None) -> File:
    """`episode` is the one it was drawn from, which says whose it is."""
    dimension = AGENT if memory.kind == "lesson" else USER
    folder, prefix = _FOLDERS.get(memory.kind) or _FOLDERS_OF_FACTS.get(memory.attribute, ("personal_info", "info"))
    place = _given_place(memory) or (dimension, owner_of(episode, dimension), folder, f"{prefix}_{memory.id}.md")
    return File(place, memory, memory.titled)


def document_place(episode: Episode) -> Place:
    return _given_place(episode) or (RESOURCES, f"doc_{episode.id}.md")


def document_file(episode: Episode, turns: Sequence[Turn]) -> File:
    return File(document_place(episode), episode, "\n\n".join(filter(None, (turn.visible for turn in turns))))


def id_in(place: Place) -> str:
    """The record that a file's name stands for. Its folder may change, as TARS learns what a memory is about."""
    found = _ID_IN_NAME.fullmatch(place[-1]) if place else None
    return found[1] if found else ""


def _given_place(record: Memory | Episode) -> Place:
    ref = record.ref or ""
    return tuple(ref.removeprefix(SCHEME).split("/")) if ref.startswith(SCHEME) else ()


def _stamp(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
