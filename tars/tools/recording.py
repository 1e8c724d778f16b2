"""Turning what an assistant hands over into turns of an episode, or into a note that stays out of search."""

from contextlib import suppress
from typing import NamedTuple

from tars.config import UserConfig
from tars.dates import parse_time
from tars.errors import InputError, NotFoundError
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_TURN, accept
from tars.memory.records import Episode, EpisodeKind, Turn, derived_id
from tars.memory.rooms import Room
from tars.memory.scratchpad import Jotting
from tars.memory.space import Space
from tars.recall.hits import SHORT_ID
from tars.text import passages
from tars.tools import specs
from tars.tools.paths import ROOT, SCRATCHPAD, parse_path


class Recorded(NamedTuple):
    episode: Episode
    turns: list[Turn]


def record(space: Space, user: UserConfig, call: specs.Record, source: str) -> Recorded | Jotting | Room:
    path = parse_path(call.path)
    if path.folder == "notes":
        return space.rooms.write(
            path.name, call.text, unlocks=parse_time(call.unlock) if call.unlock else None, source=source
        )
    if call.unlock:
        raise InputError("Only a private note can be locked: give the path tars://notes/ROOM too.")
    if path == SCRATCHPAD:
        return space.scratchpad.write(call.text, source=source)
    if call.path:
        raise InputError(f"Nothing can be written to {path}: give tars://scratchpad or tars://notes/ROOM, or no path.")
    return _record_turns(space, user, call, source)


def _record_turns(space: Space, user: UserConfig, call: specs.Record, source: str) -> Recorded:
    if not call.text.strip() and not (call.close and call.episode):
        raise InputError("There is nothing to record: give text, or an episode to close.")
    if call.episode.startswith(ROOT):  # or a private note would become a searchable journal
        raise InputError(f"{call.episode} is not an episode's name: give it as the path.")
    is_assistant = call.speaker.casefold() == "assistant"
    is_user = not call.speaker or user.is_called(call.speaker)
    kind: EpisodeKind = "journal" if not call.speaker else "chat" if is_user or is_assistant else "meeting"
    text = accept(call.text, "The text", MAX_TURN) if call.text.strip() else ""
    turns = [
        NewTurn(
            passage,
            speaker=user.speaker if is_user else "Assistant" if is_assistant else call.speaker,
            role="user" if is_user else "assistant" if is_assistant else None,
        )
        # A reply stays whole, so that all of it is forgotten with what it answers.
        for passage in ([text] if is_assistant and text else passages(text))
    ]
    with space.transaction():
        episode = _named(space, call.episode)
        if not episode and not turns:
            raise NotFoundError(f"There is no episode {call.episode!r} to close.")
        id = _id_of(space, call.episode) if call.episode else None
        episode = episode or space.episodes.start(kind, id=id, title=call.episode, scope=call.scope, source=source)
        stored = space.episodes.append(episode.id, turns)
        return Recorded(space.episodes.close(episode.id) if call.close else episode, stored)


def _named(space: Space, name: str) -> Episode | None:
    # A short name such as "1" or "cafe" could pass for the start of an id.
    if len(name) >= SHORT_ID:
        with suppress(NotFoundError):
            found = space.find(name)
            if not isinstance(found, Episode):
                raise InputError(f"{name} is not an episode: give an episode's id, or a new name.")
            return found
    return space.episodes.get(_id_of(space, name)) if name else None


def _id_of(space: Space, name: str) -> str:
    return space.tombstones.successor(derived_id("named", name))
