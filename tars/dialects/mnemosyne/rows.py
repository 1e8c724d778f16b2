"""Records as mnemosyne writes them, and the way back from its ids."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

from tars.dates import now
from tars.dialects.finding import milliseconds
from tars.importers.stores.mnemosyne_names import GLOBAL, ID_PREFIX, USUAL_TYPE
from tars.memory.records import ORDINARY_KINDS, Memory, Turn
from tars.memory.space import Space

Json = dict[str, Any]

EPISODIC = "episodic"


def id_of(record: Memory | Turn) -> str:
    """What mnemosyne did not write gets an id of the same shape, which ends in its own."""
    return record.ref if record.ref and _is_own(record) else f"{ID_PREFIX}{milliseconds(record.time)}_{record.id}"


def find(space: Space, id: str) -> Memory | Turn | None:
    """Forgotten or not. TARS's own whole ids work too."""
    own = id.rpartition("_")[2]
    return space.memories.by_ref(id) or space.memories.get(own) or space.ledger.get(Turn, own)


def find_memory(space: Space, id: str) -> Memory | None:
    found = find(space, id)
    return found if isinstance(found, Memory) and found.status != "forgotten" else None


def current(space: Space) -> list[Memory]:
    """Newest first. A repeat that was merged is among them, since its writer knows it as a memory of its own."""
    memories = space.memories.recent(kinds=ORDINARY_KINDS, statuses=["active", "done", "archived"])
    standing = {memory.id for memory in memories if memory.status != "archived"}
    return [memory for memory in memories if (memory.merged_into or memory.id) in standing]


def type_of(record: Memory | Turn) -> str:
    if isinstance(record, Turn):
        return EPISODIC
    if _is_own(record) and record.tags:
        return record.tags[0]
    return {"preference": "feedback", "event": EPISODIC}.get(record.kind, USUAL_TYPE)


def row(space: Space, record: Memory | Turn) -> Json:
    """The columns that recall gives."""
    if isinstance(record, Memory):
        content = record.text if _is_own(record) else record.titled
        scope, importance, metadata = record.scope, record.importance, record.metadata
    else:
        episode = space.episodes.get(record.episode)
        content, scope, importance, metadata = record.current, episode.scope if episode else "", 0.5, {}
    return {
        "id": id_of(record),
        "memory_id": id_of(record),
        "content": content,
        "memory_type": type_of(record),
        "scope": scope or GLOBAL,
        "importance": importance,
        "metadata": json.dumps(metadata, ensure_ascii=False),
        "created_at": utc(record.time),
    }


def whole_row(space: Space, record: Memory | Turn) -> Json:
    if isinstance(record, Turn):
        return row(space, record) | {"valid_until": "", "source": record.speaker, "updated_at": utc(record.time)}
    survivor, revisions = space.memories.survivor(record), space.history.of(record.id)
    has_expired = any(revision.reason == "expired" for revision in revisions[-1:])
    is_invalid = survivor.status == "superseded" and not has_expired
    metadata = dict(record.metadata)
    if is_invalid:
        successor = space.memories.get(survivor.superseded_by or "")
        metadata |= {"status": "invalidated", "replaced_by": id_of(successor) if successor else ""}
    elif survivor.status == "archived":
        metadata["status"] = "archived"
    return row(space, record) | {
        "valid_until": str(record.valid_to - timedelta(days=1)) if record.valid_to and not is_invalid else "",
        "source": record.source,
        "metadata": json.dumps(metadata, ensure_ascii=False),
        "updated_at": utc(revisions[-1].time if revisions else record.time),
    }


def age_in_hours(record: Memory | Turn) -> float:
    return max((now() - record.time) / timedelta(hours=1), 0)


def utc(time: datetime) -> str:
    return time.astimezone(UTC).isoformat()


def _is_own(record: Memory | Turn) -> bool:
    return isinstance(record, Memory) and (record.ref or "").startswith(ID_PREFIX)
