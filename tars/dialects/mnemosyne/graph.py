"""Triples, which relate names, and edges, which link memories."""

from datetime import date

from tars.dates import now
from tars.dialects import mnemosyne as tools
from tars.dialects.base import Context
from tars.dialects.finding import number_of
from tars.dialects.mnemosyne import rows
from tars.dialects.mnemosyne.rows import Json
from tars.importers.stores.mnemosyne_names import ID_PREFIX, day_of
from tars.memory.graph import Relation
from tars.memory.records import Episode
from tars.memory.space import Space


def add_triple(context: Context, call: tools.TripleAdd) -> Json:
    graph, ends, today = context.space.graph, day_of(call.valid_until), now().date()
    with context.space.transaction():
        holding = _triples(context.space, call.subject, call.predicate, call.object)
        began = None if any(each.holds_on(today) for each in holding) else today
        relation = graph.relate(call.subject, call.predicate, call.object, valid_from=began, weight=call.confidence)
        if ends != relation.valid_to:
            graph.hold_until(relation, ends)
    return {"id": number_of(relation)}


def query_triples(context: Context, call: tools.TripleQuery) -> list[Json]:
    triples, today = _triples(context.space, call.subject, call.predicate, call.object), now().date()
    if day := day_of(call.as_of):  # for part of the day on which it ended, it still held
        return [_row(each) for each in triples if (each.valid_from or date.min) <= day <= (each.valid_to or date.max)]
    return [_row(each) for each in triples if each.holds_on(today)]


def end_triples(context: Context, call: tools.TripleEnd) -> Json:
    space, today = context.space, now().date()
    ends = day_of(call.valid_until) or today
    with space.transaction():
        triples = [each for each in _triples(space, call.subject, call.predicate, call.object) if each.holds_on(today)]
        for triple in triples:
            space.graph.hold_until(triple, ends)
    return {"affected": len(triples)}


def link(context: Context, call: tools.GraphLink) -> Json:
    space = context.space
    with space.transaction():
        space.graph.relate(
            _end(space, call.source_id), call.relationship, _end(space, call.target_id), weight=call.weight
        )
    return {"success": True}


def walk(context: Context, call: tools.GraphQuery) -> list[Json]:
    space, today = context.space, now().date()
    hops = {_end(space, call.seed_memory_id): 0}
    queue, edges = list(filter(None, hops)), []
    for start in queue:
        for edge in space.graph.stated(start, call.edge_type.strip()) if hops[start] < call.max_hops else ():
            if edge.holds_on(today) and edge.weight >= call.min_weight:
                ends = {"from": _id(space, edge.subject), "to": _id(space, edge.object)}
                edges.append(ends | {"relationship": edge.predicate, "weight": edge.weight, "hops": hops[start] + 1})
                if edge.object not in hops:
                    hops[edge.object] = hops[start] + 1
                    queue.append(edge.object)
    return edges


def counts(space: Space) -> Json:
    holding = [each for each in space.graph.stated() if each.holds_on(now().date())]
    edges = sum(_is_edge(space, each) for each in holding)
    return {"triple_count": len(holding) - edges, "graph_edges": edges}


def _triples(space: Space, subject: str, predicate: str, object: str) -> list[Relation]:
    """One that was asked for by its subject is given, whatever that is."""
    return [each for each in space.graph.stated(subject, predicate, object) if subject or not _is_edge(space, each)]


def _is_edge(space: Space, relation: Relation) -> bool:
    return all(end.startswith(ID_PREFIX) or space.graph.record(end) for end in (relation.subject, relation.object))


def _end(space: Space, id: str) -> str:
    """mnemosyne checks no id, so one that is unknown stands as a name."""
    return record.id if (record := rows.find(space, id)) else id


def _id(space: Space, end: str) -> str:
    record = space.graph.record(end)
    return rows.id_of(record) if record and not isinstance(record, Episode) else end


def _row(triple: Relation) -> Json:
    began = triple.valid_from
    return {
        "id": number_of(triple),
        "subject": triple.subject,
        "predicate": triple.predicate,
        "object": triple.object,
        "confidence": triple.weight,
        "valid_from": rows.utc(triple.time) if began == triple.time.date() else str(began or ""),
        "valid_until": str(triple.valid_to or ""),
        "superseded": int(not triple.holds_on(now().date())),
    }
