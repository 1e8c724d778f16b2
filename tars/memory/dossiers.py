"""What one scope holds on an entity: the memories that were filed under it by hand."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from tars.memory.entities import Entity
from tars.memory.forgetting import with_entity
from tars.memory.intake import accept_label
from tars.memory.ledger import LIST, as_list
from tars.memory.memories import accept_tags
from tars.memory.records import Memory, derived_id

if TYPE_CHECKING:
    from tars.memory.space import Space

# The filed memories that are still true. A repeat keeps its own words, and stands or falls with its survivor.
_FILED = """observations AS o CROSS JOIN memories AS m ON m.id = o.memory
    CROSS JOIN memories AS s ON s.id = coalesce(m.merged_into, m.id)
    WHERE o.stated AND m.status != 'forgotten' AND s.status NOT IN ('forgotten', 'superseded')
    AND (s.valid_to IS NULL OR s.valid_to > date('now', 'localtime'))"""
# The entities in the scope ?1. One that was made by hand with no scope is in the unnamed one.
_IN_SCOPE = f"""status = 'active' AND (?1 IN (SELECT value FROM json_each(scopes))
    OR EXISTS (SELECT 1 FROM {_FILED} AND o.entity = entities.id AND m.scope = ?1)
    OR ?1 = '' AND scopes = '[]' AND (entities.stated OR EXISTS (
        SELECT 1 FROM relations AS r WHERE name IN (subject, object) AND memory IS NULL AND r.status = 'active')))"""
_UPDATED = f"""max(julianday(coalesce(updated, entities.time)),
    (SELECT coalesce(max(julianday(m.time)), 0) FROM {_FILED} AND o.entity = entities.id AND m.scope = ?1))"""


class Dossier(NamedTuple):
    entity: Entity
    observations: list[Memory]  # oldest first

    @property
    def updated(self) -> datetime:
        return max([self.entity.updated or self.entity.time, *(each.time for each in self.observations)])


class Dossiers:
    def __init__(self, space: "Space") -> None:
        self._space = space
        self._ledger = space.ledger

    def add(self, name: str, scope: str, *, type: str = "", tags: Iterable[str] | None = None) -> Entity:
        """Put an entity in a scope, with what `shelve` took. A type or tags that are given replace its own."""
        with self._ledger.transaction():
            entity = self._space.graph.entities.ensure(name)
            scopes = tuple(dict.fromkeys((*self._scopes(entity), accept_label(scope, "The scope"))))
            self._space.forgetting.undo(_shelved(entity, scope))
            if entity.status == "forgotten":
                self._space.veils.lift(entity.id, "forgotten")
            return self._ledger.put(
                replace(
                    entity,
                    type=accept_label(type, "The type") or entity.type,
                    tags=entity.tags if tags is None else accept_tags(tags),
                    scopes=scopes,
                    updated=datetime.now().astimezone(),  # finer than `now`, since it orders what came together
                    stated=True,
                    status="active",
                )
            )

    def shelve(self, entity: Entity, scope: str) -> None:
        """Forget its dossier, until the entity is added to the scope again."""
        self._forget(entity, scope, _shelved(entity, scope))

    def forget(self, entity: Entity, scope: str) -> None:
        """Forget its dossier, until the user restores it."""
        self._forget(entity, scope, with_entity(entity.id, derived_id("forgotten", scope)))

    def is_shelved(self, entity: Entity, scope: str) -> bool:
        sql = "SELECT 1 FROM memories WHERE status = 'forgotten' AND forgotten_by = ?"
        return bool(self._ledger.value(sql, _shelved(entity, scope)))

    def get(self, name: str, scope: str) -> Dossier | None:
        entity = self._space.graph.entities.get(name)
        return self.open(entity, scope) if entity and self._select(scope, "AND id = ?2", entity.id) else None

    def open(self, entity: Entity, scope: str) -> Dossier:
        sql = f"SELECT m.* FROM {_FILED} AND o.entity = ? AND m.scope = ? ORDER BY julianday(m.time), m.rowid"
        return Dossier(entity, self._ledger.query(Memory, sql, entity.id, scope))

    def entities(self, scope: str) -> list[Entity]:
        """The last updated first."""
        return self._select(scope, f"ORDER BY {_UPDATED} DESC, updated DESC, rowid DESC")

    def named(self, phrase: str, scope: str, limit: int) -> list[Entity]:
        """Those with the phrase in their name, or as their type or a tag. The shortest name first."""
        matching = """SELECT id FROM entities WHERE instr(lower(name), lower(?2)) OR lower(type) = lower(?2)
            OR instr(lower(tags), lower(json_quote(?2)))"""
        return self._select(scope, f"AND id IN ({matching}) ORDER BY length(name) LIMIT ?3", phrase, limit)

    def count(self, scope: str) -> int:
        """Of observations."""
        sql = f"""SELECT count(*) FROM {_FILED} AND m.scope = ?
            AND o.entity IN (SELECT id FROM entities WHERE status = 'active')"""
        return int(self._ledger.value(sql, scope))

    def subjects(self, memory_ids: Iterable[str]) -> dict[str, list[Entity]]:
        """The entities that each of these memories, or a repeat of it, was filed under by hand."""
        sql = f"""SELECT DISTINCT coalesce(m.merged_into, m.id), entity FROM memories AS m
            CROSS JOIN observations ON memory = m.id WHERE stated AND (m.id IN {LIST} OR m.merged_into IN {LIST})"""
        pairs = self._ledger.rows(sql, *[as_list(memory_ids)] * 2)
        entities = {each.id: each for each in self._ledger.get_many(Entity, (pair[1] for pair in pairs))}
        subjects: dict[str, list[Entity]] = {}
        for memory, entity in pairs:
            if entity in entities and entities[entity].status == "active":
                subjects.setdefault(memory, []).append(entities[entity])
        return subjects

    def about_the_same(self, memory: Memory, others: Sequence[Memory]) -> list[Memory]:
        """Without those that were filed under other entities than it was."""
        if not (own := set(self.subjects([memory.id]).get(memory.id, ()))):
            return list(others)
        subjects = self.subjects(each.id for each in others)
        return [each for each in others if not own.isdisjoint(subjects.get(each.id, own))]

    def _select(self, scope: str, clauses: str, *parameters: object) -> list[Entity]:
        return self._ledger.select(Entity, f"WHERE {_IN_SCOPE} {clauses}", scope, *parameters)

    def _scopes(self, entity: Entity) -> list[str]:
        filed = self._ledger.column(f"SELECT DISTINCT m.scope FROM {_FILED} AND o.entity = ?", entity.id)
        scopes = dict.fromkeys((*entity.scopes, *filed, ""))
        return [scope for scope in scopes if self._select(scope, "AND id = ?2", entity.id)]

    def _forget(self, entity: Entity, scope: str, cause: str) -> None:
        """The entity itself goes only with its last scope."""
        space = self._space
        with self._ledger.transaction():
            others = tuple(each for each in self._scopes(entity) if each != scope)
            # What is no longer true goes too, or a question about the past would bring it up.
            sql = """SELECT memory FROM observations JOIN memories ON memories.id = memory
                WHERE stated AND entity = ? AND scope = ? AND status != 'forgotten'"""
            for id in self._ledger.column(sql, entity.id, scope):
                space.forgetting.forget(space.truth.set_apart(id), by=cause)
            if others:
                self._ledger.put(replace(entity, scopes=others))
            else:
                space.forgetting.mark(entity, "forgotten")


def _shelved(entity: Entity, scope: str) -> str:
    return with_entity(entity.id, derived_id("shelved", scope))
