"""Splitting, merging and trimming meetings. A turn keeps its id when it moves, so all that rests on it follows."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import count
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tars.errors import InputError
from tars.memory.forgetting import TRIM
from tars.memory.origins import shifted
from tars.memory.records import Episode, Memory, Move, Turn, derived_id, new_id
from tars.memory.voices import is_unnamed, numbered

if TYPE_CHECKING:
    from tars.memory.space import Space

LONGEST_BREAK = 6 * 3600  # seconds. After a longer one, the offsets of a merged meeting run straight on


class Cutting:
    def __init__(self, space: "Space") -> None:
        self._space = space

    def finished(self, episode_id: str) -> Episode:
        """The meeting, if it may be cut or heard again."""
        episode = self._space.episodes.require(episode_id)
        if episode.kind != "meeting":
            raise InputError(f"{episode.id} is a {episode.kind}: give the id of a meeting.")
        if episode.merged_into:
            raise InputError(f"{episode.id} was merged into {episode.merged_into}: use that one.")
        if episode.status == "forgotten":
            raise InputError(f"Meeting {episode.id} is forgotten: restore it first.")
        # One that an assistant writes down has no offsets, and may never be closed.
        if not episode.closed and all(turn.start is not None for turn in self._space.episodes.turns(episode.id, 0, 1)):
            raise InputError(f"Meeting {episode.id} is still being recorded or transcribed: wait until it is over.")
        return episode

    def split(self, episode_id: str, position: int) -> tuple[Episode, Episode]:
        """The turn at `position` starts the second meeting."""
        space = self._space
        with space.transaction():
            first = self.finished(episode_id)
            turns = space.episodes.turns(first.id)
            kept, moved = turns[:position], turns[position:]
            if not (_is_said(kept) and _is_said(moved)):
                raise InputError("Nothing is said on one side of that point: choose one inside the meeting.")
            cut = math.floor(min((turn.start for turn in moved if turn.start is not None), default=0))
            second = space.episodes.start(
                "meeting",
                id=derived_id("split", first.id, moved[0].id, len(moved[0].moves)),
                time=moved[0].time - timedelta(seconds=round((moved[0].start or 0) - cut)),
                scope=first.scope,
                source=first.source,
            )
            self._move(moved, second, 0, -cut)
            self._share_prints(first, second)
            for kind, done in space.jobs.positions(first.id).items():
                space.jobs.resume(kind, first.id, min(done, position))
                space.jobs.resume(kind, second.id, max(done - position, 0))
            return space.episodes.close(first.id), space.episodes.close(second.id)

    def merge(self, one_id: str, other_id: str) -> Episode:
        """The earlier meeting takes the turns of the later, which stays behind empty and forgotten."""
        space = self._space
        if one_id == other_id:
            raise InputError("A meeting cannot be merged with itself: give two ids.")
        with space.transaction():
            first, second = sorted(map(self.finished, (one_id, other_id)), key=self._when)
            kept = space.episodes.turns(first.id)
            self._renumber_voices(kept, second)
            moved = space.episodes.turns(second.id)
            self._move(moved, first, len(kept), _offset((second.time - first.time).total_seconds(), kept, moved))
            self._share_prints(second, first)
            ours, theirs = space.jobs.positions(first.id), space.jobs.positions(second.id)
            for kind in ours | theirs:
                done = ours.get(kind, 0)
                space.jobs.resume(kind, first.id, done if done < len(kept) else len(kept) + theirs.get(kind, 0))
                space.jobs.resume(kind, second.id, 0)
            space.ledger.put(replace(second.without_layers(), status="forgotten", merged_into=first.id, closed=True))
            if second.is_titled and not first.is_titled:
                space.episodes.retitle(first.id, second.title)
            return space.episodes.close(first.id)

    def trim(self, episode_id: str, start: int, end: int) -> list[Turn]:
        """Forget the turns before position `start` and those from `end` on. Returns them."""
        with self._space.transaction():
            turns = self._space.episodes.turns(self.finished(episode_id).id)
            if not _is_said(turns[start:end]):
                raise InputError("That would leave nothing of the meeting: trim less, or forget it.")
            # Each end has a cause of its own, since a split may part them.
            ends = [[turn for turn in each if not _trims(turn)] for each in (turns[:start], turns[end:])]
            for each in filter(None, ends):
                self._space.forgetting.forget_turns(each, by=TRIM + new_id())
            return [turn for each in ends for turn in each]

    def untrim(self, episode_id: str) -> list[Turn]:
        """What was forgotten in any other way stays so."""
        with self._space.transaction():
            turns = [turn for turn in self._space.episodes.turns(self.finished(episode_id).id) if _trims(turn)]
            if not turns:
                raise InputError(f"Nothing was trimmed off {episode_id}, so there is nothing to bring back.")
            for cause in {cause for turn in turns for cause in _trims(turn)}:
                self._space.forgetting.undo(cause)
            # Words that were trimmed before the extractor came to them have not been read.
            self._space.jobs.rewind(episode_id, turns[0].position)
            return self._space.episodes.turns_by_id(turn.id for turn in turns)

    def _when(self, episode: Episode) -> tuple[datetime, int]:
        """The parts of a transcript without times begin at once, and go in the order that they were stored."""
        sql = "SELECT coalesce(min(rowid), 0) FROM turns WHERE episode = ?"
        return episode.time, self._space.ledger.value(sql, episode.id)

    def _move(self, turns: Sequence[Turn], target: Episode, position: int, shift: float) -> None:
        space = self._space
        if not turns:
            return
        source = turns[0].episode
        for at, turn in enumerate(turns, position):
            offsets = {"start": shifted(turn.start, shift), "end": shifted(turn.end, shift)}
            moves = (*turn.moves, Move(source, shift))
            space.ledger.put(replace(turn, episode=target.id, position=at, moves=moves, **offsets))
        ids = {turn.id for turn in turns}
        for note in space.ledger.select(Memory, "WHERE episode = ?", source):
            if ids.intersection(note.evidence_turns[:1]):
                space.memories.put(replace(note, episode=target.id))
        for derived in space.links.derived_from([source]):  # so that forgetting either meeting reaches it
            space.links.add(derived, [target.id])
        space.veils.clear_layers([source, target.id])

    def _renumber_voices(self, kept: Sequence[Turn], second: Episode) -> None:
        """A numbered voice is the same in both meetings only if they are parts of one recording."""
        moved = self._space.episodes.turns(second.id)
        ours = {turn.speaker for turn in kept}
        same = {(turn.origin, turn.speaker) for turn in kept} & {(turn.origin, turn.speaker) for turn in moved}
        theirs = dict.fromkeys(turn.speaker for turn in moved)
        free = (label for label in map(numbered, count(1)) if label not in ours and label not in theirs)
        for label in theirs:
            if label in ours - {each for _, each in same} and is_unnamed(label) and label[-1:].isdigit():
                self._space.voices.name(second.id, label, next(free))

    def _share_prints(self, source: Episode, target: Episode) -> None:
        """Each meeting is left with the prints of those who speak in it."""
        voices, participants = self._space.voices, self._space.episodes.participants
        prints, staying, arrived = voices.prints(source.id), participants(source.id), participants(target.id)
        present = voices.prints(target.id)
        voices.add(target.id, [each for each in prints if each.label in arrived and each not in present])
        for label in {each.label for each in prints}.difference(staying):
            voices.forget(label, source.id)


def _offset(gap: float, kept: Sequence[Turn], moved: Sequence[Turn]) -> float:
    """Where the later meeting starts in the earlier: by the clock, unless they overlap or are far apart."""
    end = max((turn.end or turn.start or 0 for turn in kept), default=0)
    last = next((turn.start for turn in reversed(kept) if turn.start is not None), 0)
    opening = next((turn.start for turn in moved if turn.start is not None), 0)
    return gap if last - opening <= gap <= end + LONGEST_BREAK else math.ceil(end)


def _is_said(turns: Sequence[Turn]) -> bool:
    return any(turn.visible for turn in turns)


def _trims(turn: Turn) -> list[str]:
    return [veil.by for veil in turn.forgotten if veil.by.startswith(TRIM)]
