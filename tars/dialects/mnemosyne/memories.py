"""The tools that store, find and change one memory."""

import math
from datetime import datetime

from msgspec.structs import replace

from tars.dialects import mnemosyne as tools
from tars.dialects.base import Context
from tars.dialects.finding import matches, milliseconds, whose
from tars.dialects.mnemosyne import rows
from tars.dialects.mnemosyne.rows import Json
from tars.importers.stores.mnemosyne_names import ID_PREFIX, day_after, kind_of, scope_of, tags_of
from tars.memory.life import Edits
from tars.memory.records import Memory, Turn, new_id
from tars.memory.space import Space

SPARE_HITS = 10  # for those that are left out, and those that recency lifts


def remember(context: Context, call: tools.Remember) -> Json:
    space, ends = context.space, day_after(call.valid_until)
    with space.transaction():
        memory = space.memories.remember(
            call.content,
            kind=kind_of(call.memory_type),
            tags=tags_of(call.memory_type),
            scope=scope_of(call.scope),
            source=context.source,
            importance=call.importance,
            ref=f"{ID_PREFIX}{milliseconds(datetime.now())}_{new_id()[:12]}",
            metadata=call.metadata,
        )
        if ends:
            space.memories.put(replace(memory, valid_to=ends))
    return {"memory_id": memory.ref}


def recall(context: Context, call: tools.Recall) -> list[Json]:
    own, scope = context.space, scope_of(call.scope) if call.scope else None
    found: list[tuple[Memory | Turn, Space, float]]
    if call.query.strip():
        hits = matches(context, call.query, scope, call.limit + SPARE_HITS)
        found = [(record, space, hit.score) for record, space, hit in hits if hit.status != "archived"]
    else:
        found = [(each, own, each.importance) for each in rows.current(own) if scope in (None, each.scope)]
    scored = [(record, space, score * _lift(record, call)) for record, space, score in found]
    best = sorted(scored, key=lambda each: -each[2])[: call.limit]
    return [rows.row(space, record) | {"_score": round(score, 4)} | whose(space, own) for record, space, score in best]


def _lift(record: Memory | Turn, call: tools.Recall) -> float:
    return 1 + call.temporal_weight * math.pow(0.5, rows.age_in_hours(record) / call.temporal_halflife)


def get(context: Context, call: tools.Get) -> Json:
    record = rows.find(context.space, call.memory_id)
    if not record or record.status == "forgotten":
        return {"error": "not found"}
    return rows.whole_row(context.space, record)


def update(context: Context, call: tools.Update) -> Json:
    space, edits = context.space, Edits()
    if call.content:
        edits["text"] = call.content
    if call.importance is not None:
        edits["importance"] = call.importance
    if call.metadata is not None:
        edits["metadata"] = call.metadata
    with space.transaction():
        if not edits or not (memory := rows.find_memory(space, call.memory_id)):
            return {"success": False}
        space.life.revise(space.truth.set_apart(memory.id).id, source=context.source, **edits)
    return {"success": True}


def forget(context: Context, call: tools.Forget) -> Json:
    space = context.space
    with space.transaction():
        record = rows.find(space, call.memory_id)
        if not record or record.status == "forgotten":
            return {"success": False}
        space.forgetting.forget(space.truth.set_apart(record.id) if isinstance(record, Memory) else record)
    return {"success": True}


def invalidate(context: Context, call: tools.Invalidate) -> Json:
    space = context.space
    with space.transaction():
        if not (memory := rows.find_memory(space, call.memory_id)):
            return {"success": False}
        successor = rows.find_memory(space, call.replacement_id)
        space.truth.set_apart(memory.id)
        space.life.invalidate(memory.id, successor.id if successor else None, source=context.source)
    return {"success": True}


def validate(context: Context, call: tools.Validate) -> Json:
    space = context.space
    with space.transaction():
        memory = rows.find_memory(space, call.memory_id)
        if not memory or (call.action == "update" and not call.new_content):
            return {"success": False}
        if call.note.strip():
            space.comments.add(memory.id, call.note, source=context.source)
        match call.action:
            case "attest":
                space.life.confirm(space.memories.survivor(memory).id, source=context.source)
                return {"success": True}
            case "update":
                return update(context, tools.Update(call.memory_id, call.new_content))
            case "invalidate":
                return invalidate(context, tools.Invalidate(call.memory_id))
            case "delete":
                return forget(context, tools.Forget(call.memory_id))
