"""memory_store, memory_forget and memory_link."""

from contextlib import suppress

from tars.dialects.aimemo import MemoryForget, MemoryLink, MemoryStore, NewEntity
from tars.dialects.aimemo.shapes import Json, entity_json, texts
from tars.dialects.base import Context
from tars.dialects.finding import milliseconds, number_of
from tars.errors import InputError, NotFoundError
from tars.importers.stores.aimemo_names import DEFAULT_TYPE
from tars.memory.dossiers import Dossier
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_MEMORY, accept
from tars.memory.memories import accept_tags
from tars.memory.records import Memory, Turn
from tars.memory.space import Space

MAX_ENTRY = 10 * 1024


def store(context: Context, call: MemoryStore, scope: str) -> Json:
    if not call.journal.strip() and not call.entities:
        raise InputError("entities or journal is required")
    with context.space.transaction():
        if call.journal.strip():
            return {"stored": "journal", "id": number_of(_write_entry(context, call, scope))}
        entities = [entity_json(context.space, _upsert(context, new, scope)) for new in call.entities]
        return {"stored": "entities", "count": len(entities), "entities": entities}


def forget(context: Context, call: MemoryForget, scope: str) -> Json:
    space, dossiers = context.space, context.space.dossiers
    with space.transaction():
        known = space.graph.entities.get(call.name)
        if call.permanent and not call.observation and known and dossiers.is_shelved(known, scope):
            dossiers.add(known.name, scope)
        dossier = dossiers.get(call.name, scope)
        if not dossier:
            _forget_unfiled(space, call)
        elif call.observation:
            _retract(space, dossier, call)
        else:
            (dossiers.forget if call.permanent else dossiers.shelve)(dossier.entity, scope)
        if not call.observation:
            return {"action": "hard_delete" if call.permanent else "soft_delete", "entity": call.name}
        return {
            "action": "retract_observation",
            "entity": call.name,
            "deleted": call.observation,
            "remaining_observations": texts(dossiers.open(dossier.entity, scope)) if dossier else [],
        }


def link(context: Context, call: MemoryLink, scope: str) -> Json:
    space = context.space
    if not all(part.strip() for part in (call.from_, call.to, call.relation)):
        raise InputError("from, to, and relation are required")
    with space.transaction():
        for name in (call.from_, call.to):
            if not space.dossiers.get(name, scope) and not space.graph.record(name):
                space.dossiers.add(name, scope)
        relation = space.graph.relate(call.from_, call.relation, call.to)
    return {"from": call.from_, "to": call.to, "relation": call.relation, "created": milliseconds(relation.time)}


def _write_entry(context: Context, call: MemoryStore, scope: str) -> Turn:
    """As one turn, however long, so that it comes back as it was written."""
    space, text = context.space, accept(call.journal, "The journal entry", MAX_ENTRY)
    journal = space.episodes.start(
        "journal", scope=scope, source=context.source, metadata={"tags": accept_tags(call.tags)}
    )
    (turn,) = space.episodes.append(journal.id, [NewTurn(text, context.tools.config.user.speaker, "user")])
    space.episodes.close(journal.id)
    return turn


def _upsert(context: Context, new: NewEntity, scope: str) -> Dossier:
    space = context.space
    entity = space.dossiers.add(new.name, scope, type=new.entity_type or DEFAULT_TYPE, tags=new.tags)
    known = texts(space.dossiers.open(entity, scope))
    given = (accept(text, "The observation", MAX_MEMORY) for text in new.observations if text.strip())
    for text in dict.fromkeys(text for text in given if text not in known):
        memory = space.memories.remember(text, title=entity.name, tags=entity.tags, scope=scope, source=context.source)
        space.graph.entities.observe(entity.name, memory.id, stated=True)
    return space.dossiers.open(entity, scope)


def _retract(space: Space, dossier: Dossier, call: MemoryForget) -> None:
    text = accept(call.observation, "The observation", MAX_MEMORY)
    same = [each for each in dossier.observations if text in (each.text, *texts(Dossier(dossier.entity, [each])))]
    if not same:
        raise NotFoundError(f'observation not found in entity "{call.name}"')
    for memory in same:
        space.forgetting.forget(space.truth.set_apart(memory.id))


def _forget_unfiled(space: Space, call: MemoryForget) -> None:
    """By the whole id that a search gave as its name: a short name could pass for the start of one."""
    with suppress(InputError):
        record = space.find(call.name)
        if isinstance(record, Memory | Turn) and record.id == call.name and record.status != "forgotten":
            space.forgetting.forget(record)
            return
    raise NotFoundError(f'entity "{call.name}" not found')
