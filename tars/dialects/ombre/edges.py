"""Relating buckets to the entities that they name."""

import re

from tars.dialects.base import Context
from tars.dialects.ombre import specs
from tars.dialects.ombre.buckets import Json, every, find_memory, id_of, within
from tars.memory.records import ORDINARY_KINDS, Memory
from tars.memory.space import Space
from tars.recall.entries import Filter

MENTIONS = "mentions"
MOST_AT_ONCE = 500
_LINK = re.compile(r"\[\[\s*([^\s\[\]|][^\n\[\]|]{0,99})(?:\|[^\n\[\]]{0,100})?\]\]")


def backfill(context: Context, call: specs.EntityEdgeBackfill) -> Json:
    space, memories = context.space, _chosen(context, call)
    known = space.graph.names()
    with space.transaction():
        proposed = [(each, _unrelated(space, each, known)) for each in memories]
        for memory, names in [] if call.dry_run else proposed:
            for name in names:
                space.graph.relate(memory.id, MENTIONS, name, memory=memory.id)
    count = sum(len(names) for _, names in proposed)
    return {
        "processed": len(memories),
        "ids": [id_of(each) for each in memories],
        "edges": 0 if call.dry_run else count,
        "proposed_edges": count,
        "results": [
            {"id": id_of(each), "edges": [{"relation_type": MENTIONS, "target": name} for name in names]}
            for each, names in proposed
        ],
        "errors": [],
        "dry_run": call.dry_run,
    }


def _chosen(context: Context, call: specs.EntityEdgeBackfill) -> list[Memory]:
    space, tools, limit = context.space, context.tools, within(call.limit, MOST_AT_ONCE)
    if call.bucket_id.strip():
        return [find_memory(space, call.bucket_id)]
    if not call.query.strip():
        return every(space, archived=call.include_archive, kinds=ORDINARY_KINDS)[:limit]
    hits = tools.search.search(call.query, Filter(type="memory"), limit=limit, patience=tools.patience).hits
    wanted = (hit for hit in hits if not hit.is_weak and (call.include_archive or hit.status != "archived"))
    return space.memories.by_id(hit.id for hit in wanted)


def _unrelated(space: Space, memory: Memory, known: dict[str, str]) -> list[str]:
    """The names in it that it has no such relation to yet. `known` gives the entity's name for each of its names."""
    linked = [
        entity.name if (entity := space.graph.entities.get(name)) else name for name in _LINK.findall(memory.text)
    ]
    named = [
        name
        for alias, name in known.items()
        if alias in memory.text and re.search(rf"(?<![A-Za-z]){re.escape(alias)}(?![A-Za-z])", memory.text)
    ]
    related = {each.object for each in space.graph.history([memory.id]) if each.predicate == MENTIONS}
    return [name for name in dict.fromkeys(map(str.strip, (*linked, *named))) if name not in related]
