"""An episode's layers (its abstract and overview), and the turns and notes under them."""

from collections.abc import Sequence
from typing import NamedTuple

from tars.dates import spoken_date
from tars.extract.proposals import LOCAL
from tars.memory.records import Episode, Memory, Turn, derived_id
from tars.memory.space import Space
from tars.text import one_line

ABSTRACT_TOKENS = 100
NOTES_PER_SECTION = 25
KEY_FACTS = 5

SECTIONS = {
    "Decisions": ("decision",),
    "Actions": ("action",),
    "Open questions": ("question", "blocker"),
    "Key facts": ("event", "fact", "preference", "lesson"),
}
MEMOS = "Memos"

Sections = dict[str, list[str]]  # the lines under each heading


class Contents(NamedTuple):
    """What is under an episode's layers: nothing forgotten, and nothing that is no longer true."""

    episode: Episode
    turns: list[Turn]
    notes: list[Memory]

    @property
    def listed(self) -> list[Memory]:
        """The notes, less the facts that only repeat a memo, and all but the surest of a meeting's guesses at facts."""
        memos = {turn.id for turn in self.turns if turn.is_memo}
        notes = [note for note in self.notes if note.kind != "fact" or memos.isdisjoint(note.evidence_turns[:1])]
        guesses = [note for note in notes if note.kind in SECTIONS["Key facts"] and note.source == LOCAL]
        spare = sorted(guesses, key=lambda note: -note.confidence)[KEY_FACTS:] if self.episode.kind == "meeting" else []
        return [note for note in notes if note not in spare]

    @property
    def digest(self) -> str:
        return derived_id(
            *((turn.speaker, turn.current) for turn in self.turns),
            *((note.text, note.status, note.owner, note.due) for note in self.notes),
        )


class Layers(NamedTuple):
    abstract: str
    sections: Sections  # of the overview
    title: str
    topics: Sequence[str]


class Basis(NamedTuple):
    """What an episode's layers were built from, as `Episode.layers_from` keeps it."""

    digest: str = ""
    length: int = 0  # in turns
    template: str = ""  # its digest, if a model wrote them

    @classmethod
    def of(cls, episode: Episode) -> "Basis":
        digest, length, template, *_ = [*episode.layers_from.split(":"), "", ""]
        return cls(digest, int(length or 0), template)

    def __str__(self) -> str:
        return f"{self.digest}:{self.length}:{self.template}"


def contents_of(space: Space, episode: Episode) -> Contents:
    turns = [turn for turn in space.episodes.turns(episode.id) if turn.searchable and turn.current]
    return Contents(episode, turns, notes_of(space, episode))


def notes_of(space: Space, episode: Episode) -> list[Memory]:
    return [note for note in space.memories.of_episode(episode.id) if note.status in ("active", "done")]


def note_sections(contents: Contents) -> Sections:
    """The lists that are filled in from the records, whoever writes the rest."""
    sections, notes = {}, contents.listed
    for title, kinds in SECTIONS.items():
        lines = [_note_line(note) for note in notes if note.kind in kinds]
        more = [f"- and {len(lines) - NOTES_PER_SECTION} more"] if len(lines) > NOTES_PER_SECTION else []
        sections[title] = [*lines[:NOTES_PER_SECTION], *more]
    return sections | {MEMOS: [f"- {one_line(turn.current)}" for turn in contents.turns if turn.is_memo]}


def as_overview(sections: Sections) -> str:
    return "\n\n".join("\n".join([title, *lines]) for title, lines in sections.items() if lines)


def sections_in(overview: str) -> Sections:
    return {title: lines for title, *lines in (part.split("\n") for part in overview.split("\n\n") if part)}


def _note_line(note: Memory) -> str:
    due = f"due {spoken_date(day)}" if (day := note.unstated_due) else ""
    aside = "done" if note.status == "done" else due
    return f"- {one_line(note.text)}{f' ({aside})' if aside else ''}"
