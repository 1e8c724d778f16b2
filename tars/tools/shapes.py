"""Records as programs get them: the documented JSON shapes."""

from typing import Any

from msgspec.structs import asdict

from tars.memory.closings import Closing
from tars.memory.entities import Entity
from tars.memory.records import Doubt, Episode, Memory, Turn
from tars.memory.reminders import Reminder
from tars.memory.space import Space
from tars.tools.lines import Shown, as_of_today
from tars.tools.pages import changes_to, observations, shown_turns

Json = dict[str, Any]

_MEMORY_FIELDS = (
    "id kind text status date owner due tags pinned importance superseded_by "
    "speaker episode scope source confidence confirmations valid_from valid_to valence arousal edited merged_into "
    "title"
).split()


def record_json(space: Space, record: Shown, layer: int = 2) -> Json:
    match record:
        case Memory():
            return memory_json(record) | _life_json(space, record)
        case Episode():
            return _episode_json(space, record, layer)
        case Turn():
            return turn_json(record)
        case Reminder():
            return _reminder_json(space, record)
        case Entity():
            return _entity_json(space, record, layer)
        case Doubt():
            pair = {age: memory_json(space.memories.require(getattr(record, age))) for age in ("older", "newer")}
            return asdict(record) | pair
        case Closing():
            action = memory_json(space.memories.require(record.action))
            return asdict(record) | {"action": action, "words": space.closings.words(record)}
    return asdict(record)


def memory_json(memory: Memory) -> Json:
    memory = as_of_today(memory)
    evidence = memory.evidence_turns
    return {name: getattr(memory, name) for name in _MEMORY_FIELDS} | {"evidence": evidence}


def _life_json(space: Space, memory: Memory) -> Json:
    history = [
        {"time": revision.time, "reason": revision.reason, "source": revision.source, "before": before}
        for revision, before in changes_to(space, memory)
    ]
    replaces = [old.id for old in space.truth.replaced_by(memory.id)]
    return {"replaces": replaces, "comments": space.comments.on(memory.id), "history": history}


def turn_json(turn: Turn) -> Json:
    return {
        "id": turn.id,
        "speaker": turn.speaker or None,
        "text": turn.visible,
        "start": turn.start,
        "end": turn.end,
        "ref": turn.ref,
        "role": turn.role,
        "time": turn.time,
        "episode": turn.episode,
        "is_memo": turn.is_memo,
        "edited": turn.edited,
    }


def _episode_json(space: Space, episode: Episode, layer: int) -> Json:
    """Every key is always there; a lower layer leaves the deeper ones empty."""
    return {
        "id": episode.id,
        "kind": episode.kind,
        "title": episode.title,
        "is_titled": episode.is_titled,
        "topics": episode.topics,
        "time": episode.time,
        "status": episode.status,
        "scope": episode.scope,
        "source": episode.source,
        "participants": space.episodes.participants(episode.id),
        "abstract": episode.abstract,
        "overview": episode.overview if layer >= 1 else "",
        "turns": [turn_json(turn) for turn in shown_turns(space.episodes.turns(episode.id))] if layer >= 2 else [],
        "memories": [memory_json(memory) for memory in space.memories.of_episode(episode.id)] if layer >= 1 else [],
    }


def _reminder_json(space: Space, reminder: Reminder) -> Json:
    fields = {name: getattr(reminder, name) for name in "id text due turns repeat scope source time".split()}
    return fields | {
        "status": "cancelled" if reminder.status == "forgotten" else reminder.status,
        "is_due": space.reminders.is_due(reminder),
        "turns_left": space.reminders.turns_left(reminder),
    }


def _entity_json(space: Space, entity: Entity, layer: int) -> Json:
    return {name: getattr(entity, name) for name in ("name", "type", "aliases", "tags", "status")} | {
        "observations": [memory_json(memory) for memory in observations(space, entity)] if layer >= 1 else [],
        "relations": space.graph.history([entity.name]) if layer >= 1 else [],
    }
