"""An entity with what it is linked to, and what those are linked to in turn."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from tars.dates import now
from tars.errors import NotFoundError
from tars.memory.entities import Entity
from tars.memory.graph import Relation
from tars.memory.records import Episode, Memory, Turn
from tars.memory.space import Space
from tars.text import one_line

MOST_EDGES = 200
MOST_MEMORIES = 100


class Edge(NamedTuple):
    relation: Relation
    is_outgoing: bool
    holds: bool  # today
    label: str  # of its far end
    record: Memory | Episode | Turn | None  # the far end, unless that is an entity
    beyond: list[str]  # the entities that the far end leads on to


class Neighbourhood(NamedTuple):
    entity: Entity
    edges: list[Edge]  # the heaviest, and of those the newest
    left_out: int
    ended: int  # how many relations do not hold today, whether or not they are among the edges
    memories: list[Memory]


def neighbourhood(space: Space, entity: Entity, *, with_ended: bool = False) -> Neighbourhood:
    graph, today = space.graph, now().date()
    distinct: dict[tuple[str, str, str], Relation] = {}
    history = graph.history([entity.name])
    for each in sorted(history, key=lambda each: (each.holds_on(today), each.weight, each.time), reverse=True):
        distinct.setdefault((each.subject, each.predicate, each.object), each)
    current = [each for each in distinct.values() if each.holds_on(today)]
    wanted = list(distinct.values()) if with_ended else current
    ends = {each: each.object if each.subject == entity.name else each.subject for each in wanted[:MOST_EDGES]}

    onward: dict[str, dict[str, None]] = defaultdict(dict)
    names = set(graph.names().values()) - {entity.name}
    for each in graph.around(ends.values()):
        for near, far in ((each.subject, each.object), (each.object, each.subject)):
            if far in names and far != near:
                onward[near][far] = None

    edges = []
    for each, end in ends.items():
        record = None if end in names else graph.record(end)
        label = _label(record) if record else end
        edges.append(Edge(each, each.subject == entity.name, each.holds_on(today), label, record, list(onward[end])))
    memories = graph.entities.mentions(entity, MOST_MEMORIES)
    return Neighbourhood(entity, edges, len(wanted) - len(edges), len(distinct) - len(current), memories)


def best_match(space: Space, words: str) -> Entity | None:
    """The entity of that name, or else the one with the most relations among those that match."""
    with suppress(NotFoundError):
        return space.graph.entity(words)
    return next(iter(matching(space.graph.busiest(-1 if words else 1), words)), None)


def matching(entities: list[Entity], words: str) -> list[Entity]:
    """Those whose name, alias or type holds the words. One that is called exactly that comes first."""
    words = one_line(words).casefold()
    found = [each for each in entities if words in "\n".join((each.name, *each.aliases, each.type)).casefold()]
    return sorted(found, key=lambda each: words not in map(str.casefold, (each.name, *each.aliases)))


def _label(record: Memory | Episode | Turn) -> str:
    text = record.title if isinstance(record, Episode) else record.visible if isinstance(record, Turn) else record.text
    return f"“{one_line(text[:200])}”"
