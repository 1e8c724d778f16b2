"""Records as buckets: their ids, finding one, and its metadata. A turn or an episode is a bucket that is only read."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from tars.dates import Period, now, parse_period
from tars.errors import InputError, NotFoundError
from tars.importers.stores.ombre_names import EVIDENCE, NO_DOMAIN, TAG_OF_KIND, day_in, own
from tars.memory.comments import Comment
from tars.memory.records import INNER_KINDS, Episode, Memory, Status, Turn
from tars.memory.space import Space
from tars.recall.hits import SHORT_ID
from tars.text import clip
from tars.tools.lines import as_of_today

Json = dict[str, Any]
Bucket = Memory | Episode | Turn

ID_LENGTH = 12
CURRENT: tuple[Status, ...] = ("active", "done")
ARCHIVED: tuple[Status, ...] = ("archived", "superseded")
USUAL_VALENCE, USUAL_AROUSAL = 0.5, 0.3


class NoBucketError(NotFoundError):
    def __init__(self, id: str) -> None:
        self.id = clip(id, 30)
        super().__init__(f"There is no bucket {self.id!r}: breath and pulse show their ids.")


def id_of(record: Bucket) -> str:
    """The id that it had before it was imported, or the start of its own. Native tools take both."""
    return record.ref if isinstance(record, Memory) and record.ref and own(record) else record.id[:ID_LENGTH]


def name_of(memory: Memory) -> str:
    return memory.title or id_of(memory)


def find(space: Space, id: str) -> Bucket:
    """A repeat that was merged away is found as it was written."""
    record: Bucket | None = space.memories.by_ref(id := id.strip())
    if not record and len(id) >= SHORT_ID:  # a shorter one would match by chance
        with suppress(NotFoundError):
            record = space.find(id)
    if not record or record.status == "forgotten":
        raise NoBucketError(id)
    return record


def find_memory(space: Space, id: str) -> Memory:
    if isinstance(record := find(space, id), Memory):
        return record
    raise InputError(f"{id} is from a chat or a meeting, which stays as it was said: hold a new bucket instead.")


def every(space: Space, *, archived: bool = False, **filters: Any) -> list[Memory]:
    """Newest first. The filters are those of `Memories.recent`."""
    memories = space.memories.recent(statuses=CURRENT + ARCHIVED if archived else CURRENT, **filters)
    return [each for each in memories if not each.merged_into]


def period_of(text: str) -> Period:
    return day_in(text, now().date()) or parse_period(text, "nearest")


def day_of(text: str) -> date | None:
    return period_of(text).first if text.strip() else None


def share(value: float) -> float | None:
    """A valence or an arousal, if one was given."""
    return value if 0 <= value <= 1 else None


def within(number: int, most: int) -> int:
    return min(max(number, 1), most)


def domains_of(memory: Memory) -> list[str]:
    return own(memory).get("domain") or [memory.scope or NO_DOMAIN]


def type_of(memory: Memory) -> str:
    if as_of_today(memory).status in ARCHIVED and not memory.merged_into:
        return "archived"
    if memory.kind in INNER_KINDS and memory.kind != "self":
        return "feel"
    return "permanent" if memory.pinned or own(memory).get("permanent") or own(memory).get("protected") else "dynamic"


def weights(space: Space, memories: Sequence[Memory]) -> dict[str, float]:
    """Importance, from 1 to 10, times what is left of it on the forgetting curve."""
    strengths = space.strength.of(memories)
    return {each.id: round(10 * each.importance * strengths[each.id], 2) for each in memories}


def light(space: Space, memories: Sequence[Memory]) -> list[Json]:
    changed, uses = space.history.last_changed(each.id for each in memories), space.strength.uses(memories)
    return [_light(each, changed.get(each.id), *uses.get(each.id, (0, 0.0))) for each in memories]


def metadata(space: Space, memory: Memory) -> Json:
    comments = [comment_json(each) for each in space.comments.on(memory.id)]
    edges = [
        each for each in space.graph.around([memory.id]) if (each.subject, each.predicate) == (memory.id, EVIDENCE)
    ]
    evidence = [
        *filter(None, (space.graph.record(each.object) for each in edges)),
        *(turn for turn in space.episodes.turns_by_id(memory.evidence_turns) if turn.visible),
    ]
    merged, successor = (space.memories.get(id or "") for id in (memory.merged_into, memory.superseded_by))
    optional = {
        "evidence": [{"bucket_id": id_of(each)} for each in evidence],
        "deprecated": as_of_today(memory).status == "superseded",
        "superseded_by": successor and id_of(successor),
        "merged_into": merged and id_of(merged),
    }
    return (
        {"source": memory.source, "date": memory.date}
        | own(memory)
        | light(space, [memory])[0]
        | {
            "valence": USUAL_VALENCE if memory.valence is None else memory.valence,
            "arousal": USUAL_AROUSAL if memory.arousal is None else memory.arousal,
            "confidence": memory.confidence,
            "comment_count": len(comments),
            "comments": comments,
        }
        | {name: value for name, value in optional.items() if value}
    )


def comment_json(comment: Comment) -> Json:
    feeling = {name: value for name in ("valence", "arousal") if (value := getattr(comment, name)) is not None}
    written = {"id": comment.id[:ID_LENGTH], "created": comment.time, "content": comment.text}
    return {"author": comment.source, "kind": "comment"} | own(comment) | written | feeling


def _light(memory: Memory, changed: datetime | None, uses: int, last_used: float) -> Json:
    kept = own(memory)
    updated = changed or datetime.fromisoformat(kept.get("updated_at") or memory.time.isoformat())
    active = [updated, datetime.fromisoformat(kept.get("last_active") or memory.time.isoformat())]
    active += [datetime.fromtimestamp(int(last_used)).astimezone()] if uses else []
    return {
        "id": id_of(memory),
        "bucket_id": id_of(memory),
        "name": name_of(memory),
        "type": type_of(memory),
        "domain": domains_of(memory),
        "tags": list(dict.fromkeys(filter(None, (*memory.tags, TAG_OF_KIND.get(memory.kind))))),
        "importance": max(round(10 * memory.importance), 1),
        "created": memory.time,
        "updated_at": updated,
        "last_active": max(active),
        "activation_count": kept.get("activation_count", 0) + uses,
        "resolved": memory.status == "done" or (memory.status != "active" and bool(kept.get("resolved"))),
        "pinned": memory.pinned,
        "self_anchor": memory.kind == "self",
    } | {name: bool(kept.get(name)) for name in ("digested", "protected", "anchor")}
