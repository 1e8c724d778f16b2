"""Giving turns to other speakers, and correcting all that was drawn from them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tars.memory.entities import Entity, Observation
from tars.memory.graph import Relation
from tars.memory.records import Memory, Turn

if TYPE_CHECKING:
    from tars.memory.space import Space

REASON = "speaker corrected"
_LETTER = r"[^\W\u3040-\u9fff\uac00-\ud7af]"  # of a script that puts a space after a name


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
        names = {new: new for new in speakers.values()} | overall | _successors(own, speakers)
        if (corrected := _corrected(memory, names)) != memory:
            space.history.change(corrected, REASON)
            _correct_graph(space, memory, names)
            changed += 1
    space.ledger.put(space.episodes.require(episode_id).without_layers())
    space.jobs.queue("summarise", episode_id)
    return changed


def _successors(turns: Iterable[Turn], speakers: Mapping[str, str]) -> dict[str, str]:
    moves = Counter((turn.speaker, speakers.get(turn.id, turn.speaker)) for turn in turns)
    return dict(move for move, _ in reversed(moves.most_common()))


def _corrected(memory: Memory, names: Mapping[str, str]) -> Memory:
    return replace(
        memory,
        text=_reworded(memory.text, names),
        speaker=names.get(memory.speaker, memory.speaker),
        owner=memory.owner and names.get(memory.owner, memory.owner),
    )


def _correct_graph(space: "Space", memory: Memory, names: Mapping[str, str]) -> None:
    derived, entities = space.links.derived_from([memory.id]), space.graph.entities

    def corrected(name: str) -> str:
        return entities.ensure(names[name]).name if names.get(name, name) != name else name

    for relation in space.ledger.get_many(Relation, derived):
        if relation.memory == memory.id:
            space.ledger.put(replace(relation, subject=corrected(relation.subject), object=corrected(relation.object)))
    for observation in space.ledger.get_many(Observation, derived):
        for entity in space.ledger.get_many(Entity, [observation.entity]):
            space.ledger.put(replace(observation, entity=entities.ensure(corrected(entity.name)).id))


def _reworded(text: str, names: Mapping[str, str]) -> str:
    """All at once, so that two may swap. Neither "Speaker" nor "Speaker 2" is found in "Speaker 20"."""
    choices = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    pattern = rf"(?<!{_LETTER})(?:{choices})(?!{_LETTER}|(?<=Speaker) \d)"
    return re.sub(pattern, lambda found: names[found[0]], text)
