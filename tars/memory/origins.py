"""Turns as their file or recording has them, however they were moved or corrected since."""

from collections.abc import Sequence

from msgspec.structs import replace

from tars.memory.episodes import Episodes, NewTurn
from tars.memory.intake import MAX_TURN, accept
from tars.memory.jobs import Jobs
from tars.memory.ledger import Ledger
from tars.memory.records import Episode, Turn


class Origins:
    def __init__(self, ledger: Ledger, episodes: Episodes, jobs: Jobs) -> None:
        self._ledger = ledger
        self._episodes = episodes
        self._jobs = jobs

    def ever_in(self, episode_id: str) -> list[Turn]:
        """Its turns and those that were moved out of it, in the order they were stored."""
        moved = "SELECT rowid FROM turns WHERE moves != '[]' AND instr(moves, ?1)"
        return self._ledger.select(Turn, f"WHERE episode = ?1 OR rowid IN ({moved}) ORDER BY rowid", episode_id)

    def originals(self, episode_id: str) -> list[Turn]:
        """The turns that came from an episode's own file or recording, wherever they are now."""
        return [turn for turn in self.ever_in(episode_id) if turn.origin == episode_id]

    def as_stored(self, episode_id: str) -> list[Turn]:
        """The originals as their file has them, to compare it with. Not to be shown: nothing in them is veiled."""
        return [
            replace(turn, position=at, text=(*turn.wordings, turn.text)[0], veils=())
            for at, turn in enumerate(self.originals(episode_id))
        ]

    def beginning_with(self, text: str) -> list[Episode]:
        """Those that start with the text, as they were first stored or as they are exported now. Oldest first."""
        starts = "?1 IN (substr(text, 1, length(?1)), substr(json_extract(wordings, '$[0]'), 1, length(?1)))"
        first = f"SELECT 1 FROM turns WHERE episode = episodes.id AND position = 0 AND {starts}"
        spoken = """SELECT substr(text, 1, length(?1)) FROM turns
            WHERE episode = episodes.id AND veils = '[]' AND NOT is_memo ORDER BY position LIMIT 1"""
        left = f"SELECT json_extract(moves, '$[0].episode') FROM turns WHERE moves != '[]' AND {starts}"
        clauses = f"WHERE EXISTS ({first}) OR ({spoken}) = ?1 OR id IN ({left}) ORDER BY rowid"
        return self._ledger.select(Episode, clauses, text)

    def holder(self, origin_id: str) -> Episode | None:
        """The episode that now has the last turn from this one's file."""
        return self._episodes.get(next((turn.episode for turn in self.originals(origin_id)[-1:]), origin_id))

    def carry_on(self, origin_id: str, new: Sequence[NewTurn]) -> None:
        """Store more turns from an episode's file, after those that its `holder` has."""
        with self._ledger.transaction():
            last = next(reversed(self.originals(origin_id)), None)
            if not last or not last.moves:
                self._episodes.append(origin_id, new)
                return
            shift = last.shift
            later = [replace(each, start=shifted(each.start, shift), end=shifted(each.end, shift)) for each in new]
            for turn in self._episodes.append(last.episode, later):
                self._ledger.put(replace(turn, moves=last.moves))

    def lengthen(self, episode_id: str, position: int, longer: NewTurn) -> None:
        """A turn of `as_stored` goes on further. What was forgotten of it stays so, and the rest is read again."""
        with self._ledger.transaction():
            turn = self.originals(episode_id)[position]
            text = accept(longer.text, "The message", MAX_TURN)
            if turn.wordings:  # the correction stays, and gains the rest
                first, *later = turn.wordings
                turn = replace(turn, wordings=(text, *later))
                text = f"{turn.text} {text.removeprefix(first.rstrip('.…。')).lstrip(' .…。')}"
            # The rest of a forgotten sentence would give it away.
            veils = [replace(veil, end=len(text)) if veil.end >= len(turn.text) else veil for veil in turn.veils]
            self._ledger.put(replace(turn, text=text, end=shifted(longer.end, turn.shift), veils=tuple(veils)))
            self._jobs.rewind(turn.episode, turn.position)


def shifted(offset: float | None, seconds: float) -> float | None:
    return offset if offset is None or not seconds else round(offset + seconds, 3)
