"""The voices that a persona can tell apart: their prints, and giving them names."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from tars.errors import InputError, NotFoundError
from tars.memory.intake import accept_label
from tars.memory.renaming import reassign

if TYPE_CHECKING:
    from tars.memory.space import Space


def is_unnamed(label: str | None) -> bool:
    """It stands for a voice or a channel, and does not say who that is."""
    return bool(re.fullmatch(r"|Others|Speaker(?: \d+)?", label or ""))


def numbered(number: int) -> str:
    return f"Speaker {number}"


class Print(NamedTuple):
    """What a voice sounded like: in one stretch of a meeting under way, or in all of one that is over."""

    label: str
    model: str  # prints of different models cannot be compared
    vector: bytes
    seconds: float  # of the speech that it was taken from
    start: float | None = None
    end: float | None = None
    is_named: bool = False  # the user said whose it is. Only these are looked for in other meetings


class Voice(NamedTuple):
    name: str
    episode: str
    seconds: float
    is_known: bool  # it will be recognised in the next meeting


class Naming(NamedTuple):
    name: str
    turns: int
    memories: int
    is_known: bool


class Voices:
    def __init__(self, space: "Space") -> None:
        self._space = space
        self._ledger = space.ledger

    def name(self, episode_id: str, label: str, name: str) -> Naming:
        """Say who `label` is in an episode. A name that is already there joins the two voices."""
        if not (name := accept_label(name, "The name")):
            raise InputError("The name is empty: say who the voice is.")
        with self._space.transaction():
            episodes = self._space.episodes
            if episodes.require(episode_id).status == "forgotten":
                raise InputError(f"Episode {episode_id} is forgotten: restore it first.")
            present = episodes.participants(episode_id)
            if not (found := _among(present, label)):
                choices = f"choose from {', '.join(present)}" if present else "its turns have no speakers"
                raise NotFoundError(f"Nobody is called {label!r} in that episode: {choices}.")
            others = [each for each in (*present, *(voice.name for voice in self.all())) if each != found]
            name = _among(others, name) or name
            changes = {turn.id: name for turn in episodes.turns(episode_id) if turn.speaker == found}
            memories = self.reassign(episode_id, changes)
            sql = "UPDATE voice_prints SET label = ?1, is_named = ?2 WHERE episode = ?3 AND label = ?4 RETURNING 1"
            prints = self._ledger.rows(sql, name, not is_unnamed(name), episode_id, found)
        return Naming(name, len(changes), memories, bool(prints) and not is_unnamed(name))

    def reassign(self, episode_id: str, speakers: Mapping[str, str]) -> int:
        """Give turns, by id, to other speakers. Returns how many memories that corrected."""
        with self._space.transaction():
            return reassign(self._space, episode_id, speakers)

    def all(self, episode_id: str | None = None) -> list[Voice]:
        """The voices that have prints, one for each meeting. Those that are known come first."""
        sql = """SELECT label, episode, sum(seconds), max(is_named) AS known FROM voice_prints
            WHERE ?1 IS NULL OR episode = ?1 GROUP BY episode, label ORDER BY known DESC, min(rowid)"""
        return [Voice(row[0], row[1], round(row[2], 1), bool(row[3])) for row in self._ledger.rows(sql, episode_id)]

    def forget(self, name: str | None = None, episode_id: str | None = None) -> list[Voice]:
        """Erase prints for good: one voice's, one episode's, or all. The turns keep their names."""
        with self._space.transaction():
            voices = [each for each in self.all(episode_id) if name is None or _among([each.name], name)]
            if name is not None and not voices:
                raise NotFoundError(f"There is no print of {name!r}: `tars voice list` shows them.")
            if name is not None and len(voices) > 1 and is_unnamed(voices[0].name):
                raise InputError(f"{voices[0].name} is someone else in each meeting: say which episode is meant.")
            for voice in voices:
                self._ledger.rows("DELETE FROM voice_prints WHERE episode = ? AND label = ?", voice.episode, voice.name)
        return voices

    def prints(self, episode_id: str) -> list[Print]:
        return self._select("episode = ?", episode_id)

    def known(self, model: str, *, apart_from: str) -> list[list[Print]]:
        """The named prints of each episode but one."""
        sql = "SELECT DISTINCT episode FROM voice_prints WHERE is_named AND model = ? AND episode != ?"
        episodes = self._ledger.column(sql, model, apart_from)
        return [self._select("is_named AND model = ? AND episode = ?", model, episode) for episode in episodes]

    def add(self, episode_id: str, prints: Iterable[Print]) -> None:
        with self._space.transaction():
            for each in prints:
                self._ledger.rows("INSERT INTO voice_prints VALUES (?, ?, ?, ?, ?, ?, ?, ?)", episode_id, *each)

    def replace(self, episode_id: str, model: str, prints: Iterable[Print]) -> None:
        with self._space.transaction():
            self._ledger.rows("DELETE FROM voice_prints WHERE episode = ? AND model = ?", episode_id, model)
            self.add(episode_id, prints)

    def _select(self, condition: str, *parameters: object) -> list[Print]:
        sql = f'SELECT label, model, vector, seconds, start, "end", is_named FROM voice_prints WHERE {condition}'
        return [Print(*row) for row in self._ledger.rows(f"{sql} ORDER BY rowid", *parameters)]


def _among(labels: list[str], wanted: str) -> str:
    """The label as it is written there, however it was typed."""
    alike = (label for label in labels if label.casefold().split() == wanted.casefold().split())
    return wanted if wanted in labels else next(alike, "")
