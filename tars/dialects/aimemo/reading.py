"""memory_context and memory_search."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice

from tars.dates import now
from tars.dates.clock import local
from tars.dialects.aimemo import MemoryContext, MemorySearch
from tars.dialects.aimemo.shapes import Json, entity_json, entry_json, unfiled_json
from tars.dialects.base import Context
from tars.dialects.finding import Match, matches, milliseconds, whose
from tars.errors import InputError
from tars.importers.stores.aimemo_names import DEFAULT_TYPE
from tars.memory.entities import Entity
from tars.memory.records import ORDINARY_KINDS, Episode, Memory, Turn
from tars.memory.space import Space

MOST_RESULTS, MOST_OBSERVATIONS = 50, 1000
TOP_ENTITIES, RECENT_ENTRIES = 10, 5
HITS_PER_RESULT = 3  # several may be observations of one entity
EVER = datetime.min.replace(tzinfo=UTC)


def overview(context: Context, call: MemoryContext, scope: str) -> Json:
    space, since = context.space, _since(call.since or "24h")
    entities = space.dossiers.entities(scope)
    limit = min(call.limit, MOST_OBSERVATIONS) if call.limit > 0 else MemoryContext().limit
    return {
        "storage_path": str(space.ledger.path),
        "entity_count": len(entities),
        "observation_count": space.dossiers.count(scope),
        "recent_observations": _recent_observations(space, scope, since, limit),
        "top_entities": [_shown(space, entity, scope) for entity in entities[:TOP_ENTITIES]],
        "recent_journal": list(islice(_journal(space, scope, since), RECENT_ENTRIES)),
        "incomplete_tasks": [],
        "generated_at": milliseconds(datetime.now()),
    }


def search(context: Context, call: MemorySearch, scope: str) -> Json:
    space, query = context.space, call.query.strip()
    limit = min(call.limit, MOST_RESULTS) if call.limit > 0 else MemorySearch().limit
    if call.journal:
        since = _since(call.since) if call.since else EVER
        if query:
            entries: Iterable[Json] = _found(space, matches(context, query, scope, 2 * MOST_RESULTS), scope)[1]
        else:
            entries = _journal(space, scope, since)
        wanted = (each for each in entries if each["created_at"] >= 1000 * since.timestamp() and _is_tagged(each, call))
        journal = list(islice(wanted, limit))
        return {"journal": journal, "count": len(journal)}
    if query and not call.name:
        return _by_query(context, call, scope, limit)
    entities = _by_name(context, call.name, scope) if call.name else _listed(space, call, scope, limit)
    return {"entities": entities, "count": len(entities)}


def _by_name(context: Context, name: str, scope: str) -> list[Json]:
    dossier = context.space.dossiers.get(name, scope)
    if dossier:
        context.tools.count_use(each.id for each in dossier.observations)
    return [entity_json(context.space, dossier)] if dossier else []


def _listed(space: Space, call: MemorySearch, scope: str, limit: int) -> list[Json]:
    entities = [
        entity
        for entity in space.dossiers.entities(scope)
        if call.type in ("", entity.type or DEFAULT_TYPE) and set(call.tags) <= set(entity.tags)
    ]
    if call.sort == "name":
        entities.sort(key=lambda entity: entity.name.casefold())
    if call.sort != "accessed":
        return [_shown(space, entity, scope) for entity in entities[:limit]]
    shown = [_shown(space, entity, scope) for entity in entities]
    return sorted(shown, key=lambda each: (-each["access_count"], -each.get("last_accessed", 0)))[:limit]


def _by_query(context: Context, call: MemorySearch, scope: str, limit: int) -> Json:
    space, query = context.space, call.query.strip()
    count = HITS_PER_RESULT * (MOST_RESULTS if call.type or call.tags else limit)
    found, journal = _found(space, matches(context, query, scope, count), scope)
    named = (_shown(space, entity, scope, 1.0) for entity in space.dossiers.named(query, scope, limit))
    distinct: dict[str, Json] = {}
    for each in (entity for group in (named, found) for entity in group):
        if call.type in ("", each["entity_type"]) and _is_tagged(each, call):
            distinct.setdefault(each["name"], each)
        if len(distinct) == limit:
            break
    entities, journal = list(distinct.values()), journal[:limit]
    return {"entities": entities, "count": len(entities), "journal": journal, "journal_count": len(journal)}


def _found(space: Space, found: list[Match], scope: str) -> tuple[Iterator[Json], list[Json]]:
    """The entities and the journal entries that these stand for. A memory drawn from an entry leads to the entry."""
    records = [match.record for match in found]
    journals, subjects = _journals_of(space, records), space.dossiers.subjects(each.id for each in records)
    journal: dict[str, Json] = {}
    for record in records:
        if record.episode in journals:
            turns = space.episodes.turns_by_id(record.evidence_turns[:1]) if isinstance(record, Memory) else [record]
            journal |= {turn.id: entry_json(journals[record.episode], turn) for turn in turns}

    def entities() -> Iterator[Json]:
        for record, holder, hit in found:
            yield from (_shown(space, entity, scope, hit.score) for entity in subjects.get(record.id, ()))
            if record.id not in subjects and record.episode not in journals:
                yield unfiled_json(record, hit.text) | {"score": hit.score} | whose(holder, space)

    return entities(), list(journal.values())


def _recent_observations(space: Space, scope: str, since: datetime, limit: int) -> list[Json]:
    newest = space.memories.recent(kinds=ORDINARY_KINDS, scope=scope, limit=2 * limit)
    recent = [memory for memory in newest if memory.time >= since]
    journals, subjects = _journals_of(space, recent), space.dossiers.subjects(each.id for each in recent)
    return [
        {
            "entity_name": subjects[memory.id][0].name if memory.id in subjects else memory.id,
            "content": memory.text,
            "created_at": milliseconds(memory.time),
        }
        for memory in recent
        if memory.id in subjects or memory.episode not in journals
    ][:limit]


def _journal(space: Space, scope: str, since: datetime) -> Iterator[Json]:
    """Newest first."""
    for journal in space.episodes.recent(kind="journal", scope=scope):
        turns = space.episodes.turns(journal.id)
        yield from (entry_json(journal, turn) for turn in reversed(turns) if turn.visible and turn.time >= since)


def _journals_of(space: Space, records: Iterable[Memory | Turn]) -> dict[str | None, Episode]:
    episodes = space.ledger.get_many(Episode, {record.episode for record in records if record.episode})
    return {episode.id: episode for episode in episodes if episode.kind == "journal"}


def _shown(space: Space, entity: Entity, scope: str, score: float = 0.0) -> Json:
    return entity_json(space, space.dossiers.open(entity, scope)) | {"score": score}


def _is_tagged(shown: Json, call: MemorySearch) -> bool:
    return all(tag in shown["tags"] for tag in call.tags)


def _since(text: str) -> datetime:
    with suppress(ValueError, OverflowError):
        if ago := re.fullmatch(r"(\d+)([hd])", text.strip()):
            return now() - timedelta(hours=int(ago[1]) * (24 if ago[2] == "d" else 1))
        return local(datetime.fromisoformat(text.strip()))
    raise InputError(f'cannot parse since "{text}": give hours (2h), days (7d) or a date (2026-06-15)')
