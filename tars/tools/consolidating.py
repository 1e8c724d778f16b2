"""Tidying a memory: merging duplicates, promoting what recurs, archiving what has faded, summing up the days."""

import re
from collections import defaultdict
from collections.abc import Hashable
from datetime import date

from msgspec.structs import replace

from tars.config import UserConfig
from tars.dates import Period, now, spoken_date
from tars.memory.records import ORDINARY_KINDS, Memory
from tars.memory.space import Space
from tars.recall.terms import fold
from tars.text import CJK, clip, one_line, plural
from tars.tools.lines import short
from tars.tools.reflecting import SOURCE, Finding, Proposal, about

RECURS = 3  # times said
PROMOTED = 0.8
FADED = 0.05
DAYS_SUMMED_UP = 7
PER_IMPRESSION = 5

# Far fewer than a search's stop words: "not", "before", a pronoun or a tense changes what a sentence says.
_FILLER = {"a", "an", "the", "really", "also", "的"}
_WORDS = re.compile(rf"[{CJK}]|[^\s{CJK}]+")
_LASTING_KINDS = ("fact", "preference", "lesson", "self")


def consolidate(space: Space, user: UserConfig) -> list[Proposal]:
    kept = [
        each for each in reversed(space.memories.recent(statuses=["active", "superseded"])) if each.status == "active"
    ]
    today = now().date()
    proposals = [_expiry(space, memory) for memory in kept if memory.has_expired(today)]
    groups: dict[Hashable, list[Memory]] = defaultdict(list)
    for memory in kept:
        if not memory.has_expired(today):
            groups[_content(memory, user)].append(memory)
    strengths = space.strength.of(kept)
    put_away = set()
    for first, *repeats in groups.values():
        proposals += [_merge(space, first, repeat) for repeat in repeats]
        put_away |= {repeat.id for repeat in repeats}
        times = sum(1 + each.confirmations for each in (first, *repeats))
        if times >= RECURS and max(each.importance for each in (first, *repeats)) < PROMOTED and not first.edited:
            proposals.append(_promotion(space, first, times))
        elif not repeats and strengths[first.id] < FADED and first.date < today:
            proposals.append(_archiving(space, first))
            put_away.add(first.id)
    return proposals + _impressions(space, put_away)


def _content(memory: Memory, user: UserConfig) -> Hashable:
    """Equal only for memories that say the same words in the same order, about the same person, day and scope."""
    words = (word.rstrip(".,;:!。、").strip("\"'“”") for word in _WORDS.findall(fold(memory.text)))
    speaker = "" if user.is_called(memory.speaker) else memory.speaker
    day = None if memory.kind in _LASTING_KINDS else memory.date
    said = tuple(word for word in words if word and word not in _FILLER)
    return said, memory.title, memory.kind, memory.scope, speaker, memory.owner, memory.due, memory.valid_to, day


def _expiry(space: Space, memory: Memory) -> Proposal:
    return Proposal(
        about("expire", memory, f"held until {memory.valid_to}"),
        lambda batch: space.life.expire(memory.id, memory.valid_to, source=SOURCE, batch=batch),
    )


def _merge(space: Space, first: Memory, repeat: Memory) -> Proposal:
    return Proposal(
        about("merge", repeat, f"repeats {short(first.id)}"),
        lambda batch: space.truth.strengthen(first.id, repeat, source=SOURCE, batch=batch),
    )


def _promotion(space: Space, memory: Memory, times: int) -> Proposal:
    def promote(batch: str) -> None:
        promoted = replace(space.memories.require(memory.id), importance=PROMOTED)
        space.history.change(promoted, "promoted", source=SOURCE, batch=batch)

    return Proposal(about("promote", memory, f"came up {plural(times, 'time')}"), promote)


def _archiving(space: Space, memory: Memory) -> Proposal:
    return Proposal(
        about("archive", memory, "faded; recall still finds it"),
        lambda batch: space.life.archive(memory.id, source=SOURCE, batch=batch),
    )


def _impressions(space: Space, put_away: set[str]) -> list[Proposal]:
    days = [day for day in space.census.days() if day <= now().date()][:DAYS_SUMMED_UP]
    return list(filter(None, (_impression(space, day, put_away) for day in reversed(days))))


def _impression(space: Space, day: date, put_away: set[str]) -> Proposal | None:
    """It names the day's episodes and quotes its weightiest notes, so that it holds nothing that did not happen."""
    period = Period(day, day)
    episodes = space.episodes.recent(period=period, limit=PER_IMPRESSION)[::-1]
    notes = [each for each in space.memories.recent(kinds=ORDINARY_KINDS, period=period) if each.id not in put_away]
    weightiest = {note.id for note in sorted(notes, key=lambda note: note.importance)[-PER_IMPRESSION:]}
    notes = [note for note in reversed(notes) if note.id in weightiest]
    parts = [f"{spoken_date(day)}."]
    if episodes:
        parts.append(f"Took place: {'; '.join(clip(episode.title, 15) for episode in episodes)}.")
    if notes:
        parts.append(f"Noted: {' · '.join(clip(one_line(note.text), 40) for note in notes)}")
    text = " ".join(parts)
    if not (episodes or notes) or not space.impressions.is_wanted(day, text):
        return None
    sources = [episode.id for episode in episodes] + [note.id for note in notes]
    return Proposal(
        Finding("impression", None, clip(text, 60)),
        lambda batch: space.impressions.write(day, text, sources, batch=batch),
    )
