"""Keeping up with a meeting while it runs: what was just missed, and what earlier meetings said on the subject."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from tars.config import UserConfig
from tars.dates import spoken_date
from tars.errors import InputError
from tars.extract.language.topic_terms import topic_terms
from tars.memory.records import Episode, Memory, Turn
from tars.memory.space import Space
from tars.recall.entries import Filter
from tars.recall.hits import Hit
from tars.recall.search import Recall
from tars.recall.terms import fold
from tars.text import clip, is_chinese, is_question, one_line, sentences
from tars.tools.lines import sections

# With no length given, it goes back to where the user last spoke, within these bounds.
FEWEST_MINUTES, MOST_MINUTES = 5, 30
MOST_ASKED = 5
GIST_TURNS = 4
LINE_TOKENS = 70
TURNS_IN_VIEW = 4
CANDIDATES = 20
# A note bears on the talk if they share two words, or one where recall is this sure of it too.
SURE = 0.6
UNNAMED = UserConfig(name="", aliases=())

_REQUEST = re.compile(r"\b(?:can|could|would|will) you\b|\bplease\b|\byou(?:'ll)? need to\b|麻烦|请|你来|你去|你把")
_PHRASES = {
    "head": ("The last {minutes} min of {title}", "{title}：最近 {minutes} 分钟"),
    "nothing": ("Nothing has been said yet.", "还没有人发言。"),
    "asked": ("For you", "与你有关"),
    "decision": ("Decided", "决定"),
    "action": ("Actions", "待办"),
    "question": ("Open questions", "未决问题"),
    "other": ("Also noted", "其他要点"),
    "gist": ("The gist", "大意"),
    "due": ("due {day}", "截止 {iso}"),
}


class Missed(NamedTuple):
    """The end of a meeting. Nothing in it is forgotten, or no longer true."""

    episode: Episode
    minutes: int
    turns: list[Turn]
    notes: list[Memory]
    asked: list[Turn]  # the turns that ask something of the user, and that no note of theirs covers
    gist: list[Turn]  # the most telling of the other turns


def what_was_missed(space: Space, episode_id: str, minutes: float | None = None, user: UserConfig = UNNAMED) -> str:
    """The last minutes of a meeting as plain text: what was asked of the user, the notes, and the gist."""
    return missed_text(missed(space, episode_id, minutes, user), user)


def missed(space: Space, episode_id: str, minutes: float | None, user: UserConfig) -> Missed:
    if minutes is not None and not minutes > 0:
        raise InputError("Say how many minutes to go back: more than 0.")
    episode = space.episodes.require(episode_id)
    said = [turn for turn in space.episodes.turns(episode.id) if turn.searchable and turn.current]
    if not said:
        return Missed(episode, 0, [], [], [], [])

    def ago(turn: Turn) -> float:
        return (said[-1].time - turn.time) / timedelta(minutes=1)

    if minutes is None:
        silent = min((ago(turn) for turn in said if user.is_called(turn.speaker)), default=MOST_MINUTES)
        minutes = min(max(silent, FEWEST_MINUTES), MOST_MINUTES)
    turns = [turn for turn in said if ago(turn) <= minutes]
    ids = {turn.id for turn in turns}
    notes = [
        note
        for note in space.memories.of_episode(episode.id)
        if note.status in ("active", "done") and ids.intersection(note.evidence_turns)
    ]
    noted = {id for note in notes for id in note.evidence_turns}
    theirs = {id for note in notes if user.is_called(note.owner) for id in note.evidence_turns}
    asked = [turn for turn in turns if turn.id not in theirs and _asks_of(user, turn)][-MOST_ASKED:]
    gist = _most_telling([turn for turn in turns if turn.id not in noted and turn not in asked])
    return Missed(episode, max(round(min(minutes, ago(said[0]))), 1), turns, notes, asked, gist)


def missed_text(found: Missed, user: UserConfig, like: str = "") -> str:
    """In the language of `like`, or else of the meeting."""
    language = is_chinese(like or " ".join(turn.current for turn in found.turns[-TURNS_IN_VIEW:]))
    say = {name: both[language] for name, both in _PHRASES.items()}
    if not found.turns:
        return say["nothing"]

    def note_line(note: Memory) -> str:
        due = f" ({say['due'].format(day=spoken_date(note.due), iso=note.due)})" if note.due else ""
        return f"- {clip(one_line(note.text), LINE_TOKENS)}{due}"

    parts = {"asked": [f"- {_quoted(turn)}" for turn in found.asked]}
    parts |= {name: [] for name in ("decision", "action", "question", "other")}
    for note in found.notes:
        is_theirs = note.kind == "action" and user.is_called(note.owner)
        parts["asked" if is_theirs else note.kind if note.kind in parts else "other"].append(note_line(note))
    parts["gist"] = [f"- {_quoted(turn)}" for turn in found.gist]
    head = say["head"].format(minutes=found.minutes, title=found.episode.title)
    return sections(head, *((say[name], lines) for name, lines in parts.items()))


def related_notes(recall: Recall, space: Space, episode_id: str, limit: int = 3) -> list[Hit]:
    """Earlier meetings' current notes on what is being said now. It waits for no model and writes nothing."""
    talk = " ".join(clip(turn.current, 100) for turn in space.episodes.last_turns(episode_id, TURNS_IN_VIEW))
    subjects = topic_terms(talk, space.episodes.participants(episode_id))
    if not subjects:
        return []
    own = [note.id for note in space.memories.of_episode(episode_id)]
    hits = recall.search(talk, Filter(type="memory"), limit=CANDIDATES, without=own, patience=0).hits
    began, spaces = space.episodes.require(episode_id).time, recall.spaces()
    meetings = {
        episode.id
        for each in spaces
        for episode in each.ledger.get_many(Episode, {hit.episode for hit in hits if hit.episode})
        if episode.kind == "meeting" and episode.time <= began and episode.id != episode_id
    }
    return [
        hit
        for hit in hits
        if hit.episode in meetings
        and hit.status == "active"
        and len(subjects & topic_terms(hit.text)) >= (1 if hit.score >= SURE else 2)
    ][:limit]


def _most_telling(turns: Sequence[Turn]) -> list[Turn]:
    """The few that between them cover most of what the talk kept coming back to, in the order they were said."""
    topics = {turn.id: topic_terms(clip(turn.current, LINE_TOKENS)) for turn in turns}
    uncovered = Counter(term for each in topics.values() for term in each)
    chosen: list[Turn] = []
    while turns and len(chosen) < GIST_TURNS:
        best = max(turns, key=lambda turn: sum(uncovered[term] for term in topics[turn.id]))
        if not sum(uncovered.pop(term, 0) for term in topics[best.id]):
            break
        chosen.append(best)
    return sorted(chosen, key=lambda turn: turn.position)


def _asks_of(user: UserConfig, turn: Turn) -> bool:
    if user.is_called(turn.speaker):
        return False
    text = turn.current
    names = _spoken_names([user.name, *user.aliases])
    folded = fold(text)
    is_named = any(re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", folded) for name in names)
    return is_named and (bool(_REQUEST.search(folded)) or any(is_question(text[a:b]) for a, b in sentences(text)))


def _spoken_names(names: Sequence[str]) -> set[str]:
    return {fold(name).partition(" ")[0] for name in names if name.strip()}


def _quoted(turn: Turn) -> str:
    text = clip(one_line(turn.current), LINE_TOKENS)
    return f"{turn.speaker}: {text}" if turn.speaker else text
