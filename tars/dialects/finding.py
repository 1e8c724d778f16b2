"""Recall for systems whose replies are rows: whole records, and only those that match and are still true."""

from datetime import datetime
from typing import NamedTuple

from tars.dates import now
from tars.dialects.base import Context
from tars.memory.entities import Entity
from tars.memory.graph import Relation
from tars.memory.records import Memory, Turn
from tars.memory.space import Space
from tars.recall.entries import Filter, load
from tars.recall.hits import Hit
from tars.recall.search import MAX_LIMIT

COUNTED_AS_USED = 3


class Match(NamedTuple):
    record: Memory | Turn
    space: Space  # that holds it
    hit: Hit


def matches(context: Context, query: str, scope: str | None, limit: int) -> list[Match]:
    """Best first. These systems find a phrase however common its words are, so a weak hit that holds it counts."""
    tools, phrase = context.tools, query.strip().casefold()
    found = tools.search.search(query, Filter(scope=scope), limit=min(limit, MAX_LIMIT), patience=tools.patience)
    hits = [hit for hit in found.hits if not hit.is_weak or phrase in hit.text.casefold()]
    held = {
        record.id: (record, space)
        for space in reversed(tools.search.spaces())  # of a record that two have, the persona's own
        for record in load(space, (hit.id for hit in hits if hit.persona == space.name))
        if isinstance(record, Memory | Turn)
    }
    kept = list(filter(_is_current, (Match(*held[hit.id], hit) for hit in hits if hit.id in held)))
    context.tools.count_use(match.hit.id for match in kept[:COUNTED_AS_USED])
    return kept


def whose(holder: Space, reader: Space) -> dict[str, str]:
    """One more field for a row from another persona's memory, which those systems' rows cannot say."""
    return {} if holder is reader else {"persona": holder.name}


def number_of(record: Entity | Relation | Turn) -> int:
    """The row number that it was imported with, or else as much of its id as JavaScript's integers hold."""
    return int(record.ref) if record.ref and record.ref.isdecimal() else int(record.id[:12], 16)


def milliseconds(time: datetime) -> int:
    return round(time.timestamp() * 1000)


def _is_current(match: Match) -> bool:
    """A question about the past brings up history, which a row has no way to mark as such."""
    has_expired = isinstance(match.record, Memory) and match.record.has_expired(now().date())
    return match.hit.status != "superseded" and not has_expired
