"""What an extractor is given, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tars.memory.records import Episode, Kind, Memory, Span, Turn, derived_id
from tars.text import clip

STATEMENT_TOKENS = 200
LOCAL, MODEL = "local", "model"  # a memory's source, by the extractor that drew it


class Passage(NamedTuple):
    """A run of an episode's turns. Those before `first_new` were read before, and are there as context."""

    episode: Episode
    turns: Sequence[Turn]
    first_new: int
    participants: Sequence[str]


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str


class Proposal(NamedTuple):
    """A memory that is not stored yet, and how it stands to those that are."""

    memory: Memory  # it rests on spans of the passage's turns, the main one first
    relations: Sequence[Triple] = ()
    entities: Sequence[str] = ()  # the names that it is an observation about
    repeats: str | None = None
    replaces: Sequence[str] = ()
    replaced_by: str | None = None  # it arrived after something newer
    doubts: Sequence[str] = ()


class Extractor(Protocol):
    turns_at_once: int

    def extract(self, passage: Passage) -> list[Proposal]: ...


def new_memory(episode: Episode, turn: Turn, spans: Sequence[Span], kind: Kind, text: str, source: str) -> Memory:
    """A memory whose id comes from where it was said, so that every machine and every reading makes the same one."""
    return Memory(
        id=derived_id("memory", turn.id, spans[0].start),
        kind=kind,
        text=clip(text, STATEMENT_TOKENS),
        time=turn.time,
        date=turn.time.date(),
        valid_from=turn.time.date(),
        evidence=tuple(spans),
        episode=episode.id,
        speaker=turn.speaker,
        source=source,
        scope=episode.scope,
    )


def readable(turn: Turn) -> str:
    """The text that may serve as evidence, with everything else blanked so that offsets still hold."""
    if turn.role == "assistant":
        return ""
    text = turn.text
    for veil in turn.forgotten:
        text = text[: veil.start] + "\n" * (veil.end - veil.start) + text[veil.end :]
    return text
