"""Giving turns to other speakers, and correcting all that was drawn from them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tars.memory.records import Memory, Turn

if TYPE_CHECKING:
    from tars.memory.space import Space

REASON = "speaker corrected"


def reassign(space: "Space", episode_id: str, speakers: Mapping[str, str]) -> int:
    """`speakers` is by turn id. Call it inside a transaction. Returns how many memories changed."""
    turns = {turn.id: turn for turn in space.episodes.turns(episode_id)}
    moved = [turn for turn in turns.values() if speakers.get(turn.id, turn.speaker) != turn.speaker]
    if not moved:
        return 0
    for turn in moved:
        space.ledger.put(replace(turn, speaker=speakers[turn.id]))
    overall = _successors(turns.values(), speakers)
    changed = 0
    for memory in space.ledger.select(Memory, "WHERE episode = ?", episode_id):
        # A label means whoever said the memory's own turns; failing that, whoever has most of that label's turns now.
        own = [turns[id] for id in memory.evidence_turns if id in turns]
        names = {old: new for old, new in (overall | _successors(own, speakers)).items() if old and old != new}
        if (corrected := _corrected(memory, names)) != memory:
            space.history.change(corrected, REASON)
            changed += 1
    episode = space.episodes.require(episode_id)
    space.ledger.put(replace(episode, abstract="", overview="", layers_from=""))
    space.jobs.queue("summarise", episode_id)
    return changed


def _successors(turns: Iterable[Turn], speakers: Mapping[str, str]) -> dict[str, str]:
    moves = Counter((turn.speaker, speakers.get(turn.id, turn.speaker)) for turn in turns)
    return dict(move for move, _ in reversed(moves.most_common()))


def _corrected(memory: Memory, names: Mapping[str, str]) -> Memory:
    return replace(
        memory,
        text=reworded(memory.text, names),
        speaker=names.get(memory.speaker, memory.speaker),
        owner=memory.owner and names.get(memory.owner, memory.owner),
    )


def reworded(text: str, names: Mapping[str, str]) -> str:
    """All at once, so that two may swap. Neither "Speaker" nor "Speaker 2" is found in "Speaker 20"."""
    if not names:
        return text
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<![A-Za-z0-9])(?:{choices})(?![A-Za-z0-9]|(?<=Speaker) \d)", lambda found: names[found[0]], text)
