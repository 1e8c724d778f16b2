"""Relations between entities and records, and walks along them."""

from collections.abc import Iterable
from datetime import date as Date
from datetime import datetime

from msgspec.structs import replace

from tars.dates import now
from tars.errors import InputError, NotFoundError
from tars.memory.entities import Entities, Entity
from tars.memory.intake import accept_label
from tars.memory.ledger import LIST, Ledger, as_list
from tars.memory.links import Links
from tars.memory.records import Episode, Memory, Presence, Record, Turn, derived_id
from tars.text import clip

MAX_HOPS = 6

# A relation that was drawn from a memory is hidden with it and ends with it. Nothing is written when that happens,
# so restoring the memory needs no repair. A repeat stands for the memory that it was merged into.
_LIVE = """(
    SELECT r.id, r.subject, r.predicate, r.object, r.weight, r.memory, r.time, r.status, r.ref,
        coalesce(r.valid_from, m.valid_from) AS valid_from,
        coalesce(min(r.valid_to, m.valid_to), r.valid_to, m.valid_to) AS valid_to
    FROM relations AS r
    LEFT JOIN memories AS drawn ON drawn.id = r.memory
    LEFT JOIN memories AS m ON m.id = coalesce(drawn.merged_into, drawn.id)
    WHERE r.status = 'active' AND (r.memory IS NULL OR 'forgotten' NOT IN (drawn.status, m.status))
)"""
_VISIBLE = f"""status = 'active' AND (stated
    OR EXISTS (SELECT 1 FROM observations JOIN memories ON memories.id = memory
               WHERE entity = entities.id AND memories.status != 'forgotten')
    OR EXISTS (SELECT 1 FROM {_LIVE} WHERE subject = entities.name)
    OR EXISTS (SELECT 1 FROM {_LIVE} WHERE object = entities.name))"""


class Relation(Record, frozen=True, kw_only=True):
    TABLE = "relations"

    subject: str  # an entity's name or a record's id, as is the object
    predicate: str
    object: str
    weight: float = 1.0
    valid_from: Date | None = None  # None when nobody said since when
    valid_to: Date | None = None
    memory: str | None = None  # the memory that it was drawn from
    time: datetime
    status: Presence = "active"
    ref: str | None = None  # the id that its writer knows it by

    def holds_on(self, day: Date) -> bool:
        return (self.valid_from or Date.min) <= day < (self.valid_to or Date.max)


class Graph:
    def __init__(self, ledger: Ledger, links: Links) -> None:
        self._ledger = ledger
        self._links = links
        self.entities = Entities(ledger, links)
        self._names: tuple[int, dict[str, str]] = (0, {})

    def relate(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        valid_from: Date | None = None,
        weight: float = 1.0,
        memory: str | None = None,
        subject_type: str = "",
        object_type: str = "",
    ) -> Relation:
        """Saying the same again adds nothing. By hand, it sets the weight, or begins again a relation that ended."""
        predicate = _accept_predicate(predicate)
        if not 0 <= weight <= 1:
            raise InputError(f"The weight {weight} is out of range: give one from 0 to 1.")
        with self._ledger.transaction():
            subject, object = self._end(subject, subject_type), self._end(object, object_type)
            for entity in filter(None, map(self.entities.get, (subject, object))):
                if entity.status == "forgotten" and not memory:  # named again on purpose
                    self._ledger.put(replace(entity, status="active"))
            same = [each for each in self._between(subject, predicate, object) if each.memory == memory]
            if same and memory:
                return same[0]
            if ongoing := next((each for each in same if each.status == "active" and not _has_ended(each)), None):
                updated = replace(ongoing, weight=weight, valid_from=valid_from or ongoing.valid_from)
                return ongoing if updated == ongoing else self._ledger.put(_checked(updated))
            id = derived_id("relation", subject.casefold(), predicate, object.casefold(), memory or len(same))
            id = id if memory else self._ledger.unused(Relation, id)  # by hand, a purged one can be made anew
            has_past = any(each.status == "active" for each in same)
            relation = Relation(
                id=id,
                subject=subject,
                predicate=predicate,
                object=object,
                weight=weight,
                valid_from=valid_from or (now().date() if has_past else None),
                memory=memory,
                time=now(),
            )
            self._links.add(id, filter(None, [memory, *filter(self.record, (subject, object))]))
            return self._ledger.put(relation)

    def ongoing(self, subject: str, predicate: str, object: str) -> list[Relation]:
        same = self._between(self._stored_as(subject), _accept_predicate(predicate), self._stored_as(object))
        return [each for each in same if each.status == "active" and not _has_ended(each)]

    def end(self, subject: str, predicate: str, object: str, on: Date | None = None) -> Relation:
        """From that day, by default today, the relation no longer holds. It stays as history."""
        day = on or now().date()
        with self._ledger.transaction():
            if not (ongoing := self.ongoing(subject, predicate, object)):
                said = clip(f"{subject} {predicate} {object}", 30)
                raise NotFoundError(f"There is no current relation {said!r} to end: `graph` shows those there are.")
            ended = [self._ledger.put(_checked(replace(each, valid_to=day))) for each in ongoing]
            return ended[0]

    def hold_until(self, relation: Relation, day: Date | None) -> Relation:
        """Give one relation an end, or none. If it ended before it was noted, nobody knows when it began."""
        began = relation.valid_from
        return self._ledger.put(
            replace(relation, valid_to=day, valid_from=None if began and day and day < began else began)
        )

    def withdraw(self, memory_id: str) -> None:
        """Drop what was drawn from a memory whose words turned out to be wrong."""
        for relation in self._ledger.get_many(Relation, self._links.derived_from([memory_id])):
            if relation.memory == memory_id:
                self._ledger.put(replace(relation, status="forgotten"))

    def observe(self, entity_name: str, memory_id: str) -> None:
        self.entities.observe(entity_name, memory_id)

    def visible(self) -> list[Entity]:
        """Every entity but those known only through what is forgotten, by name."""
        return self._ledger.select(Entity, f"WHERE {_VISIBLE} ORDER BY name COLLATE NOCASE")

    def busiest(self, limit: int = -1) -> list[Entity]:
        """The visible entities, those with the most relations first."""
        links = " + ".join(f"(SELECT count(*) FROM relations WHERE {end} = name)" for end in ("subject", "object"))
        return self._ledger.select(
            Entity, f"WHERE {_VISIBLE} ORDER BY {links} DESC, name COLLATE NOCASE LIMIT ?", limit
        )

    def entity(self, name: str) -> Entity:
        entity = self.entities.get(name)
        if entity and self._ledger.select(Entity, f"WHERE id = ? AND {_VISIBLE}", entity.id):
            return entity
        raise NotFoundError(f"There is no entity {clip(name, 15)!r}: `tars entity` and tars://entities list them.")

    def names(self) -> dict[str, str]:
        """Each visible entity's name and aliases, with its name. Kept until the next write."""
        clock = self._ledger.clock_at(self._ledger.head())
        if clock != self._names[0]:
            self._names = clock, {name: each.name for each in self.visible() for name in (each.name, *each.aliases)}
        return self._names[1]

    def aliases(self, name: str) -> list[str]:
        return list(entity.aliases) if (entity := self.entities.get(name)) else []

    def record(self, end: str) -> Memory | Episode | Turn | None:
        """The record at one end of a relation; None for an entity."""
        return self._ledger.get(Memory, end) or self._ledger.get(Episode, end) or self._ledger.get(Turn, end)

    def around(self, names: Iterable[str], as_of: Date | None = None) -> list[Relation]:
        """The relations of these entities or records that held on that day, by default today. Heaviest first."""
        day = as_of or now().date()
        distinct: dict[tuple[str, str, str], Relation] = {}
        for each in self.history(names):
            if each.holds_on(day):
                distinct.setdefault((each.subject, each.predicate, each.object), each)
        return list(distinct.values())

    def history(self, names: Iterable[str]) -> list[Relation]:
        """The same, whenever they held."""
        ends = as_list(map(self._stored_as, names))
        sql = f"SELECT * FROM {_LIVE} WHERE subject IN {LIST} OR object IN {LIST} ORDER BY weight DESC, time, id"
        return self._shown(self._ledger.query(Relation, sql, ends, ends))

    def stated(self, subject: str = "", predicate: str = "", object: str = "") -> list[Relation]:
        """Those added by hand, whenever they held, oldest first. An empty part matches any."""
        ends = [end and self._stored_as(end) for end in (subject, object)]
        parts = {"subject": ends[0], "predicate": predicate and _accept_predicate(predicate), "object": ends[1]}
        given = {name: part for name, part in parts.items() if part}
        clauses = "".join(f" AND {name} = ?" for name in given)
        clauses = f"WHERE memory IS NULL AND status = 'active'{clauses} ORDER BY rowid"
        return self._shown(self._ledger.select(Relation, clauses, *given.values()))

    def walk(
        self, start: str, hops: int = 2, as_of: Date | None = None, also: Iterable[str] = ()
    ) -> list[list[Relation]]:
        """The relations first met at each hop, following them in both directions. `also` are more names to start at."""
        if not 1 <= hops <= MAX_HOPS:
            raise InputError(f"A walk takes from 1 to {MAX_HOPS} hops, not {hops}.")
        frontier = {start if self.record(start) else self.entity(start).name, *also}
        walked: set[str] = set()
        steps: list[list[Relation]] = []
        while len(steps) < hops:
            step = [each for each in self.around(frontier, as_of) if walked.isdisjoint((each.subject, each.object))]
            if not step:
                break
            steps.append(step)
            walked |= frontier
            frontier = {end for each in step for end in (each.subject, each.object)} - walked
        return steps

    def count(self) -> int:
        """How many relations there are, current or not."""
        return int(
            self._ledger.value(f"SELECT count(*) FROM (SELECT DISTINCT subject, predicate, object FROM {_LIVE})")
        )

    def _end(self, end: str, type: str) -> str:
        return end if self.record(end) else self.entities.ensure(end, type).name

    def _stored_as(self, end: str) -> str:
        return entity.name if (entity := self.entities.get(end)) else end

    def _between(self, subject: str, predicate: str, object: str) -> list[Relation]:
        clauses = "WHERE subject = ? AND predicate = ? AND object = ? ORDER BY rowid"
        return self._ledger.select(Relation, clauses, subject, predicate, object)

    def _shown(self, relations: list[Relation]) -> list[Relation]:
        hidden = self._forgotten({end for each in relations for end in (each.subject, each.object)})
        return [each for each in relations if hidden.isdisjoint((each.subject, each.object))]

    def _forgotten(self, ends: set[str]) -> set[str]:
        get = self._ledger.get_many
        records: list[Memory | Episode | Turn] = [*get(Memory, ends), *get(Episode, ends), *get(Turn, ends)]
        names = self._ledger.column(
            f"SELECT name FROM entities WHERE status != 'active' AND name IN {LIST}", as_list(ends)
        )
        return {*names, *(each.id for each in records if each.status == "forgotten")}


def _accept_predicate(predicate: str) -> str:
    """One spelling for "Works at" and "works_at"."""
    if predicate := "_".join(accept_label(predicate, "The predicate").casefold().split()):
        return predicate
    raise InputError('A relation needs a predicate, such as "works_at".')


def _has_ended(relation: Relation) -> bool:
    return bool(relation.valid_to and relation.valid_to <= now().date())


def _checked(relation: Relation) -> Relation:
    if relation.valid_from and relation.valid_to and relation.valid_to < relation.valid_from:
        raise InputError(
            f"It would end on {relation.valid_to}, before it begins on {relation.valid_from}: check the dates."
        )
    return relation
