"""Editing a meeting that is over, and its kept sound, as every front end does it.

Ids may be shortened. A point in a meeting is a turn's id or a time such as "12:30". The notes and the index follow as
jobs, so a command calls `companion.settle()` afterwards.
"""

import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tars.app.companion import Companion
from tars.app.tars import Tars
from tars.audio import kept, player
from tars.audio.clips import Clips, erase_audio, write_wav
from tars.audio.samples import RATE, Samples, silence
from tars.errors import InputError
from tars.extract.proposals import LOCAL
from tars.importers.headings import seconds_of
from tars.memory import correcting
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode, Memory, Turn
from tars.memory.space import Space
from tars.speech.transcriber import lazy_transcriber
from tars.speech.vocabulary import vocabulary_of

PAUSE = RATE // 3  # samples between the turns of a clip
MOST_TALKED_OVER = 0.5  # seconds. With more, the sound of both sides would put one's words in the other's turn

_CLOCK = re.compile(r"(?:\d{1,3}:)?\d{1,4}:[0-5]\d(?:\.\d{1,3})?")
_NO_SOUND = "set listen.keep_audio before recording or importing"


class Transcribed(NamedTuple):
    changed: int  # turns
    same: int
    left: int  # corrected by hand, partly forgotten, talked over or without sound; or not reached before a stop


def split(companion: Companion, meeting: str, at: str) -> tuple[Episode, Episode]:
    """The second meeting starts with that turn, or with the first that starts at or after that time."""
    space = companion.space
    with space.transaction():
        id = _episode(space, meeting).id
        return space.cutting.split(id, _position(space, id, at))


def merge(companion: Companion, meeting: str, other: str) -> Episode:
    space = companion.space
    return space.cutting.merge(_episode(space, meeting).id, _episode(space, other).id)


def trim(companion: Companion, meeting: str, *, start: str | None = None, end: str | None = None) -> list[Turn]:
    """Keep what is said from `start` to `end`, both included, and forget the rest. Returns the turns that went."""
    if not (start or end):
        raise InputError("Say where the meeting should start or end: give a turn's id, or a time such as 12:30.")
    space = companion.space
    with space.transaction():
        id = _episode(space, meeting).id
        first = _position(space, id, start) if start else 0
        beyond = _position(space, id, end, after=True) if end else space.episodes.length(id)
        return space.cutting.trim(id, first, beyond)


def untrim(companion: Companion, meeting: str) -> list[Turn]:
    return companion.space.cutting.untrim(_episode(companion.space, meeting).id)


def retitle(companion: Companion, episode: str, title: str) -> Episode:
    """With an empty title, one is made up again."""
    found = _episode(companion.space, episode)
    if found.status == "forgotten":
        raise InputError(f"Episode {found.id} is forgotten: restore it first.")
    return companion.space.episodes.retitle(found.id, title)


def correct(companion: Companion, turn: str, *, text: str | None = None, speaker: str | None = None) -> Turn:
    """`text` takes the place of `Turn.visible`. Returns once the notes on it have been taken again."""
    if text is None and speaker is None:
        raise InputError("There is nothing to correct: give the turn's text or its speaker.")
    space = companion.space
    with space.transaction():
        found = space.find_among([Turn], turn)
        if speaker is not None:
            found = correcting.credit(space, found.id, speaker)
        if text is not None:
            found = correcting.reword(space, found.id, text, reader=LOCAL)
    _read_again(companion, found.episode)
    return found


def add_note(tars: Tars, companion: Companion, meeting: str, text: str) -> Turn:
    """A memo at the meeting's end, so that it is read as any other: "by Friday" counts from the meeting's day."""
    episodes = companion.space.episodes
    episode = _episode(companion.space, meeting)
    time = next((turn.time for turn in episodes.last_turns(episode.id, 1)), episode.time)
    return episodes.append(episode.id, [NewTurn(text, tars.config.user.speaker, time=time, is_memo=True)])[0]


def has_audio(companion: Companion, meeting: str) -> bool:
    return kept.has_audio(companion.space, _episode(companion.space, meeting).id)


def play(companion: Companion, id: str, stop: threading.Event) -> None:
    """The seconds behind a note or a turn, or all that is said in a meeting. Blocks until the end, or `stop`."""
    player.play(_clip(companion.space, id), stop)


def save_clip(companion: Companion, id: str, path: Path) -> None:
    """What `play` would play, as a WAV file."""
    if path.suffix.lower() not in (".wav", ""):
        raise InputError(f"A clip is written as WAV: give a name that ends in .wav, not {path.name}.")
    write_wav(path, _clip(companion.space, id))


def delete_audio(companion: Companion, meeting: str) -> None:
    """For good, and of a forgotten meeting too. The text stays."""
    if not has_audio(companion, meeting):
        raise InputError(f"No sound of {meeting} is kept, so there is none to delete.")
    erase_audio(companion.space, _episode(companion.space, meeting).id)


def transcribe(
    tars: Tars, companion: Companion, meeting: str, model: str, stop: threading.Event | None = None
) -> Transcribed:
    """Hear each turn again with `model`. After `stop` or Ctrl-C what was heard is stored, and the next call goes on."""
    space = companion.space
    episode = space.cutting.finished(_episode(space, meeting).id)
    if not kept.has_audio(space, episode.id):
        raise InputError(f"No sound of {episode.id} is kept: {_NO_SOUND}.")
    turns = [turn for turn in space.episodes.turns(episode.id) if turn.visible and not turn.is_memo]
    heard: dict[Turn, str] = {}
    try:
        for turn, text in _hear(tars, space, turns, model, stop or threading.Event()):
            heard[turn] = text
    finally:
        changed = _store(space, heard, model)
    _read_again(companion, episode.id)
    same = sum(turn.recogniser == model for turn in space.episodes.turns_by_id(turn.id for turn in turns)) - changed
    return Transcribed(changed, same, len(turns) - changed - same)


def _hear(tars: Tars, space: Space, turns: list[Turn], model: str, stop: threading.Event) -> Iterator[tuple[Turn, str]]:
    clips = Clips(space, [turn for turn in turns if not turn.edited and turn.recogniser != model])
    wanted = [turn for turn in clips.turns if clips.talked_over(turn) <= MOST_TALKED_OVER]
    if not wanted:
        return
    transcriber = lazy_transcriber(replace(tars.config.speech, model=model), tars.store, tars.reporter).require()
    vocabulary, language, task = vocabulary_of(space, tars.config), "", f"Transcribing with {model}"
    try:
        for done, turn in enumerate(wanted):
            tars.reporter.progress(task, done, len(wanted))
            if stop.is_set():
                return
            text, language = transcriber.transcribe(clips.sound(turn), language, vocabulary)
            yield turn, text or turn.text  # words that this model misses are not lost
    finally:
        tars.reporter.progress(task, len(wanted), len(wanted))


def _store(space: Space, heard: dict[Turn, str], model: str) -> int:
    """All at once, so that the notes are taken again once. Returns how many turns changed."""
    with space.transaction():
        # The user may have corrected or forgotten some meanwhile.
        still = [turn for turn in space.episodes.turns_by_id(turn.id for turn in heard) if turn in heard]
        return sum(
            correcting.reword(space, turn.id, heard[turn], reader=LOCAL, recogniser=model).text != turn.text
            for turn in still
        )


def _read_again(companion: Companion, episode_id: str) -> None:
    companion.settle()
    correcting.withdraw_unconfirmed(companion.space, episode_id)


def _clip(space: Space, id: str) -> Iterator[Samples]:
    """It fails at once, not when it is first read."""
    record = space.find(id)
    if record.status == "forgotten":
        raise InputError(f"{record.id} is forgotten or trimmed, so it is not played: restore it first.")
    if isinstance(record, Memory):
        turns = space.episodes.turns_by_id(record.evidence_turns)
    else:
        turns = space.episodes.turns(record.id) if isinstance(record, Episode) else [record]
    clips = Clips(space, turns)
    if not clips.turns and any(turn.forgotten for turn in turns):
        raise InputError(f"Some of the words said with {record.id} are forgotten, so their sound is not played.")
    if not clips.turns:
        raise InputError(f"No sound of {record.id} is kept: {_NO_SOUND}.")
    return (block for turn in clips.turns for block in (clips.sound(turn), silence(PAUSE)))


def _episode(space: Space, id: str) -> Episode:
    return space.find_among([Episode], id)


def _position(space: Space, episode_id: str, point: str, *, after: bool = False) -> int:
    """That of the first turn at the point or, with `after`, past it."""
    if ":" not in point:
        turn = space.find_among([Turn], point)
        if turn.episode != episode_id:
            raise InputError(f"Turn {turn.id} is not in that meeting: `tars show {episode_id[:8]}` lists its turns.")
        return turn.position + after
    if not _CLOCK.fullmatch(point.strip()):
        raise InputError(f"{point!r} is no time: give minutes and seconds into the meeting, such as 12:30 or 1:02:30.")
    turns = space.episodes.turns(episode_id)
    if turns and all(turn.start is None for turn in turns):
        raise InputError("That meeting's turns have no times: give a turn's id instead.")
    seconds = seconds_of(point) + after  # times are shown in whole seconds
    return next((turn.position for turn in turns if turn.start is not None and turn.start >= seconds), len(turns))
