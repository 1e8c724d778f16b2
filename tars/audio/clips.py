"""The kept sound of single turns. Nothing that was forgotten or trimmed is in it."""

import wave
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from tars.audio.kept import all_audio, keep_audio, path_of, read_audio
from tars.audio.samples import RATE, Samples, to_pcm
from tars.errors import AudioError
from tars.memory.erasure import purged_veils
from tars.memory.records import Turn
from tars.memory.space import Space

Stretch = tuple[float, float]  # seconds into a recording

MARGIN = 0.2  # seconds that are left around a turn when the sound beside it is erased


class Clips:
    def __init__(self, space: Space, turns: Sequence[Turn]) -> None:
        self._space = space
        origins = {turn.origin for turn in turns}
        self._recorded = {
            origin: [(turn, stretch) for turn in space.origins.originals(origin) if (stretch := _stretch(turn))]
            for origin in origins
            if path_of(space, origin).exists()
        }
        # Words have no times of their own, so a turn with any that are forgotten is not heard at all.
        self.turns = [turn for turn in turns if turn.origin in self._recorded and _stretch(turn) and not turn.forgotten]

    def sound(self, turn: Turn) -> Samples:
        """Of one of `turns`. Where forgotten words were said over it, it is silent."""
        start, end = _stretch(turn) or (0, 0)
        samples = read_audio(self._space, turn.origin, start, end)
        hidden = [stretch for other, stretch in self._recorded[turn.origin] if other.forgotten]
        return np.where(_within(hidden, start, len(samples)), np.float32(0), samples)

    def talked_over(self, turn: Turn) -> float:
        """For how many seconds of one of `turns` someone else is speaking too."""
        start, end = _stretch(turn) or (0, 0)
        others = (stretch for other, stretch in self._recorded[turn.origin] if other.id != turn.id)
        return sum(max(min(end, until) - max(start, since), 0) for since, until in others)


def erase_audio(space: Space, episode_id: str) -> None:
    """For good. A recording that another meeting also uses is written again with only that one's turns in it."""
    for origin in {turn.origin for turn in space.episodes.turns(episode_id)} | {episode_id}:
        if not (path := path_of(space, origin)).exists():
            continue
        turns = space.origins.originals(origin)
        wanted = [stretch for turn in turns if turn.episode != episode_id and (stretch := _stretch(turn))]
        if not wanted:
            path.unlink()
            continue
        keep_audio(space, origin, _only(wanted, all_audio(space, origin)))
        with space.transaction():
            for turn in space.origins.originals(origin):
                if turn.episode == episode_id:
                    space.ledger.put(replace(turn, is_muted=True))


def purged_stretches(space: Space, origin: str) -> list[Stretch]:
    """Words have no times of their own, so all of a turn that lost any."""
    stretches = (_stretch(turn) for turn in space.origins.originals(origin) if purged_veils(turn))
    return [(start - MARGIN, end + MARGIN) for start, end in filter(None, stretches)]


def erase_purged_audio(space: Space, origin: str) -> None:
    """Write a recording again with silence in place of what was purged; or remove it, if no turn has any use for it."""
    path = path_of(space, origin)
    for unfinished in path.parent.glob(f"{origin}.*.part"):
        unfinished.unlink(missing_ok=True)
    purged, turns = purged_stretches(space, origin), space.origins.originals(origin)
    if not path.exists() or not (purged or space.tombstones.has(origin)):
        return
    if any(_stretch(turn) and not purged_veils(turn) for turn in turns):
        with suppress(AudioError):  # in one that cannot be read, nothing can be silenced
            keep_audio(space, origin, _without(purged, all_audio(space, origin)))
            return
    path.unlink()


def write_wav(path: Path, blocks: Iterable[Samples]) -> None:
    with path.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        for block in blocks:
            sound.writeframes(to_pcm(block))


def _stretch(turn: Turn) -> Stretch | None:
    if turn.start is None or turn.end is None or turn.is_memo or turn.is_muted:
        return None
    return turn.start - turn.shift, turn.end - turn.shift


def _only(stretches: Sequence[Stretch], blocks: Iterable[Samples]) -> Iterator[Samples]:
    wider = [(start - MARGIN, end + MARGIN) for start, end in stretches]
    count = 0
    for block in blocks:
        yield np.where(_within(wider, count / RATE, len(block)), block, np.float32(0))
        count += len(block)


def _without(stretches: Sequence[Stretch], blocks: Iterable[Samples]) -> Iterator[Samples]:
    count = 0
    for block in blocks:
        yield np.where(_within(stretches, count / RATE, len(block)), np.float32(0), block)
        count += len(block)


def _within(stretches: Iterable[Stretch], start: float, count: int) -> "np.typing.NDArray[np.bool_]":
    """Which of `count` samples from the second `start` on are in any of the stretches."""
    inside = np.zeros(count, bool)
    for since, until in stretches:
        if until > start and since < start + count / RATE:
            inside[max(round((since - start) * RATE), 0) : round((until - start) * RATE)] = True
    return inside
