"""What to know before meeting a person, or taking up a topic."""

from collections.abc import Callable, Sequence
from datetime import date

from tars.config import UserConfig
from tars.extract.actions.errands import is_same_person
from tars.memory.records import ORDINARY_KINDS, Episode, Memory
from tars.memory.space import Space
from tars.recall.hits import Hit
from tars.recall.terms import content_terms, terms
from tars.text import clip, one_line
from tars.tools.briefing import RECENT_EPISODES, fit, marked
from tars.tools.lines import closing_line, line, noted_line

NOTES_LOOKED_AT = 2000
# A note that lacks the topic's words counts if recall is this sure that it is about it.
SURE = 0.6


def preparation(
    about: str, spaces: Sequence[Space], recalled: Callable[[], Sequence[Hit]], user: UserConfig, scope: str | None
) -> str:
    """`recalled` searches for the topic, and is not called for a person."""
    names = [about, *(name for space in spaces for name in _other_names(space, about))]

    def is_them(name: str | None) -> bool:
        return any(is_same_person(name, each, user) for each in names)

    known = [
        (memory, space)
        for space in spaces
        for memory in space.memories.recent(kinds=ORDINARY_KINDS, scope=scope, limit=NOTES_LOOKED_AT)
    ]
    is_person = any(is_them(memory.owner) for memory, _ in known) or any(
        is_them(name) for space in spaces for name in space.episodes.speakers()
    )
    found = set() if is_person else {hit.id for hit in recalled() if hit.score >= SURE}
    meetings = [(each, space) for space in spaces for each in space.episodes.recent(kind="meeting", scope=scope)]
    theirs = {
        episode.id
        for episode, space in meetings
        if _mentions(episode.title, names) or (is_person and any(map(is_them, space.episodes.participants(episode.id))))
    }
    notes = [
        (memory, space)
        for memory, space in sorted(known, key=lambda pair: pair[0].time, reverse=True)
        if memory.id in found
        or _mentions(" ".join([memory.text, *memory.tags, *_earlier_wording(space, memory)]), names)
        or (is_person and is_them(memory.owner or memory.speaker))
        or (
            memory.episode in theirs and (memory.kind in ("decision", "action", "question", "blocker") or not is_person)
        )
    ]
    theirs |= {memory.episode for memory, _ in notes if memory.episode and not is_person}
    latest: list[tuple[Episode, Space]] = sorted(
        (pair for pair in meetings if pair[0].id in theirs), key=lambda pair: pair[0].time, reverse=True
    )

    def lines(*kinds: str) -> list[str]:
        return [marked(spaces, space, noted_line(space, memory)) for memory, space in notes if memory.kind in kinds]

    name = clip(one_line(about), 20)
    owed: dict[str, list[str]] = {f"{name} owes": [], "The user owes": [], "Other open actions": []}
    for memory, space in sorted(notes, key=lambda pair: pair[0].due or date.max):
        if memory.kind == "action":
            side = 0 if is_them(memory.owner) else 1 if user.is_called(memory.owner or memory.speaker or "User") else 2
            owed[list(owed)[side]].append(marked(spaces, space, line(memory)))
    ids = {memory.id for memory, _ in notes}
    sections = {
        "Last meetings": [marked(spaces, space, line(episode)) for episode, space in latest[:RECENT_EPISODES]],
        "Decisions in force": lines("decision"),
        **owed,
        "Said to be done": [
            marked(spaces, space, closing_line(space, each))
            for space in spaces
            for each in space.closings.open()
            if each.action in ids
        ],
        "Open questions": lines("question", "blocker"),
        "Facts": lines("fact", "preference", "event", "lesson"),
    }
    return fit(f"About {name}.", sections) if any(sections.values()) else f"Nothing is remembered about {name}."


def _other_names(space: Space, name: str) -> tuple[str, ...]:
    entity = space.graph.entities.get(name)
    return (entity.name, *entity.aliases) if entity and entity.status == "active" else ()


def _earlier_wording(space: Space, memory: Memory) -> list[str]:
    """Whoever asks about Postgres needs to hear of the decision that dropped it."""
    return [old.text for old in space.truth.replaced_by(memory.id)] if memory.kind == "decision" else []


def _mentions(text: str, names: Sequence[str]) -> bool:
    said = set(terms(text))
    return any(wanted and said.issuperset(wanted) for name in names for wanted in [content_terms(name) or terms(name)])
