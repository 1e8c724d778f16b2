"""What a person who is looking through a memory sees: the notes and turns that hold their words, then what is akin."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tars.dates import parse_period
from tars.errors import NotFoundError
from tars.memory.memories import check_kind
from tars.memory.records import INNER_KINDS, KINDS, Episode, Memory
from tars.memory.sifting import Sieve, sift
from tars.memory.space import Space
from tars.recall.entries import Filter, Searchable
from tars.recall.hits import SHORT_ID
from tars.recall.search import Recall
from tars.tools.browsing import no_such
from tars.tools.finding import find
from tars.tools.pages import shown_turns
from tars.tools.paths import Path, is_path

MOST_RELATED = 12
_ID = re.compile(rf"\[?[0-9a-f]{{{SHORT_ID},}}\]?")


class Found(NamedTuple):
    record: Searchable
    space: Space
    is_own: bool = True
    is_related: bool = False  # by its meaning, though it lacks the words

    @property
    def id(self) -> str:
        """Two personas that imported one file hold records with the same id."""
        return self.record.id if self.is_own else f"{self.space.name}/{self.record.id}"


def look(spaces: Sequence[Space], sieve: Sieve, limit: int, related: Sequence[str] = ()) -> list[Found]:
    """The persona's own space comes first. The others are only searched, and never for what they keep to themselves."""
    own = spaces[0]
    if named := _named(spaces, sieve.words.strip(), limit):
        return named
    if not sieve.words.strip() or sieve.status == "forgotten" or sieve.kind in INNER_KINDS:
        spaces = [own]

    def newest(sieve: Sieve, among: Sequence[str] | None = None) -> list[Found]:
        hits = ((record, space) for space in spaces for record in sift(space.ledger, sieve, limit, among))
        found = (Found(record, space, space is own, among is not None) for record, space in hits)
        return sorted(found, key=lambda each: each.record.time, reverse=True)

    found = newest(sieve)
    if sieve.words.strip() and not sieve.type and len(found) < limit:
        found += _news(found, newest(sieve._replace(type="turn")))
    if related and len(found) < limit:
        akin = newest(sieve._replace(words=""), related)
        found += _news(found, sorted(akin, key=lambda each: related.index(each.record.id)))
    return found[:limit]


def related_to(recall: Recall, sieve: Sieve) -> list[str]:
    """Ids for `look`, best first. This is the slow half of a search, and it does not wait for a model."""
    if not sieve.words.strip() or sieve.status == "forgotten" or names_a_record(sieve.words):
        return []
    only = Filter(sieve.type, sieve.kind if sieve.kind in KINDS else None, sieve.scope, period=sieve.period)
    return [hit.id for hit in recall.search(sieve.words, only, limit=MOST_RELATED, patience=0).hits if not hit.is_weak]


def names_a_record(words: str) -> bool:
    return is_path(words) or bool(_ID.fullmatch(words.strip()))


def sieve_at(space: Space, path: Path) -> Sieve:
    """What a path lists, as filters that can then be changed one by one."""
    match path:
        case ("", _) | ("scopes" | "days", ""):
            return Sieve()
        case ("episodes", ""):
            return Sieve(type="episode")
        case ("memories" | "kinds" | "tags" | "entities", ""):
            return Sieve(type="memory", status="active")
        case ("episodes" | "memories", id):
            return Sieve(words=id)
        case ("kinds", kind):
            return Sieve(kind=check_kind(kind), status="active")
        case ("tags", tag):
            return Sieve(tag=tag, status="active")
        case ("scopes", scope):
            return Sieve(scope=scope, status="active")
        case ("days", days):
            return Sieve(period=parse_period(days), status="active")
        case ("entities", name):
            return Sieve(entity=space.graph.entity(name).name)
    raise no_such(path)


def _news(found: list[Found], more: list[Found]) -> list[Found]:
    """Without what is there already, and without a turn that a memory in the list stands for."""
    memories = (each.record for each in (*found, *more) if isinstance(each.record, Memory))
    shown, quoted = {each.id for each in found}, {turn for memory in memories for turn in memory.evidence_turns}
    return [each for each in more if each.id not in shown and each.record.id not in quoted]


def _named(spaces: Sequence[Space], words: str, limit: int) -> list[Found]:
    """The record with that id; an episode brings its notes and turns."""
    if names_a_record(words) and not is_path(words):
        with suppress(NotFoundError):  # it may be a number that someone said
            space, record = find(spaces, words)
            if isinstance(record, Searchable) and (space is spaces[0] or _may_be_read(record)):
                records: list[Searchable] = [record]
                if isinstance(record, Episode):
                    records += [*space.memories.of_episode(record.id), *shown_turns(space.episodes.turns(record.id))]
                is_own = space is spaces[0]
                return [Found(each, space, is_own) for each in records if is_own or _may_be_read(each)][:limit]
    return []


def _may_be_read(record: Searchable) -> bool:
    return record.status != "forgotten" and not (isinstance(record, Memory) and record.kind in INNER_KINDS)
