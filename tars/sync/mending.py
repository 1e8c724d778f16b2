"""After a merge, making records agree that were changed on different machines.

Each step writes only where something is amiss, and as an ordinary change. It then travels, and the next machine
finds nothing to do.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from tars.extract.layers.contents import Basis, contents_of
from tars.memory.forgetting import TRIM
from tars.memory.jobs import READINGS
from tars.memory.ledger import LIST, as_list
from tars.memory.records import Episode, Memory, Record, Turn
from tars.memory.space import Space
from tars.sync.journal import Journal


class Change(NamedTuple):
    before: Record | None
    after: Record
    is_contested: bool  # it was changed on two machines, whichever won


class Mending:
    def __init__(self, space: Space, journal: Journal, changes: Sequence[Change]) -> None:
        self._space = space
        self._ledger = space.ledger
        self._journal = journal
        self._changes = changes
        self._turns = [each.after for each in changes if isinstance(each.after, Turn)]
        self._memories = [each.after for each in changes if isinstance(each.after, Memory)]

    def follow_causes(self) -> None:
        """What was forgotten, superseded or restored elsewhere reaches what was made from it here.

        This comes before the new links are stored: a reply that came along may have seen only what is still visible.
        """
        causes = set()
        for before, after, is_contested in self._changes:
            if isinstance(after, Turn):
                if is_contested:
                    causes |= {veil.by for veil in after.veils}
                if isinstance(before, Turn):
                    self._follow_turn(before, after.id)
            elif is_contested or _standing(before) != _standing(after):
                causes.add(after.id)
        for cause in self._space.purging.records(causes):
            self._follow(cause)

    def fit_in(self) -> None:
        """What was made elsewhere meets what has happened here."""
        self._hide_replies()
        self._hide_notes()
        self._break_circles()
        self._shorten_chains()
        self._weigh()
        for id in {turn.episode for turn in self._turns}:
            self._fit_turns(self._space.episodes.require(id))
        self._renew_layers()

    def _follow(self, cause: Record) -> None:
        space = self._space
        if isinstance(cause, Turn) or space.tombstones.has(cause.id) or not hasattr(cause, "status"):
            return
        if isinstance(cause, Memory):
            cause = space.memories.require(cause.id)  # an earlier step may have changed it
        if cause.status != "forgotten":
            space.forgetting.undo(cause.id)
        elif isinstance(cause, Episode):
            if not cause.merged_into:
                space.forgetting.forget_turns(space.episodes.turns(cause.id), by=cause.id)
        elif not isinstance(cause, Memory):
            space.veils.draw(cause.id, "forgotten", [])
        elif cause.forgotten_by == cause.id:
            space.forgetting.forget(cause)
        if isinstance(cause, Memory) and cause.status == "superseded":
            space.veils.draw(cause.id, "superseded", cause.evidence)
        elif isinstance(cause, Memory) and cause.status in ("active", "done"):
            space.veils.lift(cause.id, "superseded")

    def _follow_turn(self, before: Turn, id: str) -> None:
        """A turn has no status of its own: its veils say whether it was forgotten or trimmed off."""
        (turn,) = self._space.episodes.turns_by_id([id])
        for by in _causes(turn) - _causes(before):
            self._space.forgetting.forget_turns([turn], by=by)
        for by in _causes(before) - _causes(turn):
            self._space.forgetting.undo(by)

    def _hide_replies(self) -> None:
        space = self._space
        quoted = {id for turn in self._turns if turn.role == "assistant" for id in space.links.sources(turn.id)}
        for memory in space.memories.by_id(quoted):
            if memory.status == "forgotten":
                space.veils.draw(memory.forgotten_by or memory.id, "forgotten", [], [memory.id])

    def _hide_notes(self) -> None:
        """Those that were drawn from a turn which is forgotten here."""
        space = self._space
        sources = {id for memory in self._memories if memory.status != "forgotten" for id in memory.evidence_turns}
        for turn in space.episodes.turns_by_id(sources):
            for by in {veil.by for veil in turn.forgotten} & {turn.episode, *_causes(turn)}:
                space.forgetting.forget_turns([turn], by=by)

    def _break_circles(self) -> None:
        """Each machine may have made a different one of two memories give way. The newer stands."""
        memories = self._space.memories
        for id in (each.id for each in self._memories if each.merged_into or each.superseded_by):
            trail = {each.id: each for each in self._successors(id)}
            if any((each.merged_into or each.superseded_by) == id for each in trail.values()):
                newest = max(trail.values(), key=lambda each: (each.time, each.id))
                if newest.status == "forgotten":
                    memories.put(replace(newest, merged_into=None, superseded_by=None))
                else:
                    self._space.truth.reinstate(newest.id, source="sync")

    def _shorten_chains(self) -> None:
        """A repeat is always one step from its survivor, which another machine may have merged in turn."""
        ids = [each.id for each in self._memories if each.merged_into]
        clauses = f"WHERE id IN {LIST} OR merged_into IN {LIST}"
        for repeat in self._ledger.select(Memory, clauses, as_list(ids), as_list(ids)) if ids else ():
            survivor = next((each for each in self._successors(repeat.id) if not each.merged_into), repeat)
            if survivor.id not in (repeat.id, repeat.merged_into):
                self._ledger.put(replace(repeat, merged_into=survivor.id))

    def _successors(self, id: str | None) -> Iterator[Memory]:
        seen = set()
        while id and id not in seen and (memory := self._space.memories.get(id)):
            seen.add(id)
            yield memory
            id = memory.merged_into or memory.superseded_by

    def _weigh(self) -> None:
        """New memories of two machines may repeat or replace each other. The later to write or to sync judges that."""
        new = [each.after for each in self._changes if not each.before and isinstance(each.after, Memory)]
        if not (topics := {topic for memory in new for topic in _topics(memory)}):
            return
        born = min(each.version.born for each in self._journal.known(Memory.TABLE, [one.id for one in new]).values())
        unseen = {*self._journal.unsent()[Memory.TABLE], *self._journal.changed_since(Memory.TABLE, born)}
        for memory in self._space.memories.by_id(unseen - {each.id for each in self._memories}):
            if topics & _topics(memory):
                self._space.jobs.queue("reconcile", memory.id)

    def _fit_turns(self, episode: Episode) -> None:
        space = self._space
        if episode.status == "forgotten" and not episode.merged_into and not space.tombstones.has(episode.id):
            space.forgetting.forget_turns(space.episodes.turns(episode.id), by=episode.id)
        moved_from = self._renumber(episode.id)
        # Turns are read on the machine that they were stored on, and their notes travel.
        if not any(space.jobs.is_waiting(kind, episode.id) for kind in READINGS):
            space.jobs.mark_read(episode.id, space.episodes.length(episode.id))
        elif moved_from is not None:
            space.jobs.rewind(episode.id, moved_from)

    def _renumber(self, episode_id: str) -> int | None:
        """Where two machines went on from the same place, their turns go in the order of time. Returns that place."""
        places = self._ledger.column("SELECT position FROM turns WHERE episode = ? ORDER BY position", episode_id)
        start: int | None = next((one for one, other in pairwise(places) if one == other), None)
        if start is None:
            return None
        turns = self._space.episodes.turns(episode_id, start)
        known = self._journal.known(Turn.TABLE, [turn.id for turn in turns])
        turns.sort(key=lambda turn: (turn.time, known[turn.id].version.born if turn.id in known else 0, turn.id))
        for position, turn in enumerate(turns, start):
            if turn.position != position:
                self._ledger.put(replace(turn, position=position))
        return start

    def _renew_layers(self) -> None:
        """Layers that came with what is under them are trusted, or two machines could rebuild them in turn for ever."""
        space = self._space
        arrived = {each.after.id: each for each in self._changes if isinstance(each.after, Episode)}
        under = {turn.episode for turn in self._turns} | {each.episode for each in self._memories if each.episode}
        doubtful = (under - arrived.keys()) | {id for id, each in arrived.items() if each.is_contested}
        for episode in self._ledger.get_many(Episode, doubtful):
            if episode.layers_from and contents_of(space, episode).digest != Basis.of(episode).digest:
                space.veils.clear_layers([episode.id])
            elif not episode.layers_from and episode.id in arrived:
                space.jobs.queue("summarise", episode.id)


def _standing(record: Record | None) -> str:
    status = getattr(record, "status", "")
    return status if status in ("forgotten", "superseded") else ""


def _causes(turn: Turn) -> set[str]:
    return {veil.by for veil in turn.forgotten if veil.by == turn.id or veil.by.startswith(TRIM)}


def _topics(memory: Memory) -> set[str]:
    return set(filter(None, (memory.attribute, memory.text.casefold()))) if memory.status == "active" else set()
