"""Records as aimemo writes them."""

from typing import Any

from tars.dialects.finding import milliseconds, number_of
from tars.importers.stores.aimemo_names import DEFAULT_TYPE
from tars.memory.dossiers import Dossier
from tars.memory.records import Episode, Memory, Turn
from tars.memory.space import Space

Json = dict[str, Any]


def entity_json(space: Space, dossier: Dossier) -> Json:
    entity, uses = dossier.entity, space.strength.uses(dossier.observations).values()
    optional = {
        "last_accessed": round(1000 * max((latest for _, latest in uses), default=0)),
        "observations": texts(dossier),
    }
    return {
        "id": number_of(entity),
        "name": entity.name,
        "entity_type": entity.type or DEFAULT_TYPE,
        "tags": entity.tags,
        "created_at": milliseconds(entity.time),
        "updated_at": milliseconds(dossier.updated),
        "access_count": max((count for count, _ in uses), default=0),
    } | {name: value for name, value in optional.items() if value}


def texts(dossier: Dossier) -> list[str]:
    """Without the name that `tars entity` puts before an observation that lacks it."""
    lead = f"{dossier.entity.name}: "
    return list(
        dict.fromkeys(each.text if each.title else each.text.removeprefix(lead) for each in dossier.observations)
    )


def unfiled_json(record: Memory | Turn, text: str) -> Json:
    """What was stored in TARS under no entity stands as an entity of its own, named by its id."""
    return {
        "id": int(record.id[:12], 16),
        "name": record.id,
        "entity_type": record.kind if isinstance(record, Memory) else "turn",
        "tags": record.tags if isinstance(record, Memory) else (),
        "created_at": milliseconds(record.time),
        "updated_at": milliseconds(record.time),
        "access_count": 0,
        "observations": [text],
    }


def entry_json(journal: Episode, turn: Turn) -> Json:
    tags = journal.metadata.get("tags", [])
    return {"id": number_of(turn), "content": turn.visible, "tags": tags, "created_at": milliseconds(turn.time)}
