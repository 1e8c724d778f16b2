"""The tools that store, find and change one memory."""

from datetime import datetime

from msgspec.structs import replace

from tars.dialects import mnemosyne as tools
from tars.dialects.base import Context
from tars.dialects.finding import matches, milliseconds
from tars.dialects.mnemosyne import rows
from tars.dialects.mnemosyne.rows import Json
from tars.importers.stores.mnemosyne_names import ID_PREFIX, day_after, kind_of, scope_of, tags_of
from tars.memory.life import Edits
from tars.memory.records import Memory, Turn, new_id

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
    scope = scope_of(call.scope) if call.scope else None
    found: list[tuple[Memory | Turn, float]]
    if call.query.strip():
        hits = matches(context, call.query, scope, call.limit + SPARE_HITS)
        found = [(record, hit.score) for record, hit in hits if hit.status != "archived"]
    else:
        found = [(each, each.importance) for each in rows.current(context.space) if scope in (None, each.scope)]
    scored = [
        (record, score * (1 + call.temporal_weight * 0.5 ** (rows.age_in_hours(record) / call.temporal_halflife)))
        for record, score in found
    ]
    best = sorted(scored, key=lambda pair: -pair[1])[: call.limit]
    return [rows.row(context.space, record) | {"_score": round(score, 4)} for record, score in best]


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
