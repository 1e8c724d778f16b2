"""Purging, as every front end does it: the ledger first, then other personas' replies, then all the other files."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec import Struct

from tars.audio.clips import purged_stretches
from tars.capture.spool import Spool, spools
from tars.errors import InputError, StoreError, TarsError
from tars.memory.erasure import Tombstone
from tars.memory.records import Episode, Memory, Record
from tars.memory.space import LEDGER_FILE, Space
from tars.personas import about_exports, persona_names
from tars.privacy.purging import sweep
from tars.recall.index import Index
from tars.text import clip, one_line, plural
from tars.tools.lines import short
from tars.tools.purgeable import find_purgeable

if TYPE_CHECKING:
    from tars.app.companion import Companion
    from tars.app.tars import Tars

NAMED_IN_A_PREVIEW = 8
# What is counted for the user, by table. The rest only joins these up.
_NOUNS = {
    "episodes": "episode",
    "turns": "turn",
    "memories": "memory",
    "revisions": "revision",
    "comments": "comment",
    "entities": "entity",
    "relations": "relation",
    "reminders": "reminder",
    "private_notes": "private note",
    "jottings": "scratchpad note",
}


class Purge(Struct, frozen=True):
    """What a purge erased, or would. As a string, it is a phrase that counts that."""

    erased: dict[str, int]  # how many records of each kind
    shortened: int  # how many more turns lose some of their words
    preview: list[str]  # a line for each of the first episodes and memories; none once they are gone

    def __str__(self) -> str:
        parts = [plural(count, _NOUNS[table]) for table, count in self.erased.items()]
        parts += [f"words in {plural(self.shortened, 'turn')}"] * bool(self.shortened)
        return ", ".join(parts) or "nothing"


def purge(tars: "Tars", companion: "Companion", place: str, *, dry_run: bool) -> Purge:
    space = companion.space
    records = find_purgeable(companion.tools(""), place)
    _check_is_over(space, records)
    with space.transaction():
        tombstones = space.purging.plan(records)
        outcome = _described(space, tombstones, with_text=dry_run)
        if dry_run:
            return outcome
        space.purging.apply(tombstones)
    try:
        _finish(tars, companion)
    except (TarsError, OSError) as error:
        raise StoreError(_unfinished(space, error)) from error
    if warning := about_exports(tars.home, companion.persona.name):
        tars.reporter.warn(warning)
    return outcome


def catch_up(tars: "Tars", companion: "Companion", lenders: Sequence[Space]) -> None:
    """Finish a purge that a crash cut short, and honour those made in the memories that this persona reads."""
    space = companion.space
    try:
        if space.purging.has_borrowed():
            for lender in lenders:
                space.purging.honour(lender)
            for name in companion.persona.reads:
                if _has_memory(tars, name) and tars.can_open(name):
                    with closing(tars.open_space(tars.home, name)) as lender:
                        space.purging.honour(lender)
        _finish(tars, companion)
    except (TarsError, OSError) as error:
        tars.reporter.warn(_unfinished(space, error))


def _unfinished(space: Space, error: Exception) -> str:
    return f"A purge of {space.name}'s memory is unfinished, and goes on at the next start. {error}"


def _finish(tars: "Tars", companion: "Companion") -> None:
    space = companion.space
    if not space.purging.unswept():
        return
    for name in persona_names(tars.home):
        if name != space.name and _has_memory(tars, name):
            _reach(tars, name, space)
    sweep(space, companion.index, _sweep_spool)


def _reach(tars: "Tars", name: str, lender: Space) -> None:
    """Any persona may have read this one at some time. One that cannot be opened now catches up when it is."""
    later = f"The replies of {name} that quoted what was purged are erased when it is next opened."
    try:
        if tars.can_open(name):
            with closing(tars.open_space(tars.home, name)) as reader:
                reader.purging.honour(lender)
                sweep(reader, Index(reader, tars.shelf, tars.reporter), _sweep_spool)
        elif lender.name in tars.persona(name).reads:
            tars.reporter.warn(later)
    except TarsError as error:
        tars.reporter.warn(f"{error} {later}")


def _has_memory(tars: "Tars", name: str) -> bool:
    return (tars.home.space(name) / LEDGER_FILE).exists()


def _sweep_spool(space: Space, episode_id: str) -> None:
    for spool in _spools_of(space, [episode_id]):
        spool.remove() if space.tombstones.has(episode_id) else spool.silence(purged_stretches(space, episode_id))


def _check_is_over(space: Space, records: Sequence[Record]) -> None:
    for spool in _spools_of(space, [each.id for each in records]):
        if spool.is_in_use():
            raise InputError(f"Meeting {spool.episode_id} is still being recorded: stop it first.")


def _spools_of(space: Space, ids: Sequence[str]) -> list[Spool]:
    return [spool for spool in spools(space) if spool.episode_id in ids]


def _described(space: Space, tombstones: Sequence[Tombstone], *, with_text: bool) -> Purge:
    gone = {each.id for each in tombstones if each.is_whole}
    records = space.purging.records(id for id in gone if not space.tombstones.has(id))
    counts = Counter(record.TABLE for record in records)
    named = [each for each in records if isinstance(each, Episode | Memory)] if with_text else []
    return Purge(
        {table: counts[table] for table in _NOUNS if counts[table]},
        len({each.record for each in tombstones} - gone),
        [_line(each) for each in named[:NAMED_IN_A_PREVIEW]],
    )


def _line(record: Episode | Memory) -> str:
    text = record.title if isinstance(record, Episode) else record.text
    return f"{short(record.id)} {record.kind}: {clip(one_line(text), 20)}"
