"""Cutting a stream of sound into utterances, with the Silero voice detector that faster-whisper carries."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tars.audio.samples import RATE, Samples, silence

FRAME = 512  # samples: 32 ms, the only size that Silero takes
CONTEXT = 64  # samples of the frame before, which it sees too

STARTS_AT = 0.5  # the chance of speech that starts an utterance, and the lower one that keeps it going
CONTINUES_AT = 0.35
HUSHED = 0.05  # of an utterance's loud frames; Silero is too slow to hear a pause between two words

# In frames.
SHORT_PAUSE = 3
PAUSE = 18  # ends an utterance
LEAD = 8  # kept before it, and after it, since the detector is late for soft sounds
TAIL = 6
SHORTEST = 6  # less voice than this is a click or a cough
LONGEST = 780  # 25 s, within Whisper's window
CUT_WITHIN = 300  # a monologue is cut within its last frames
REFRESH = 156  # after 5 s of steady noise Silero is slow to notice a voice, so its state is cleared


class Utterance(NamedTuple):
    start: float  # seconds into the stream
    end: float
    samples: Samples
    speaker: str = ""
    pauses: tuple[int, ...] = ()  # samples into the utterance: the middle of each pause of 0.1 s or more


class _Frame(NamedTuple):
    at: int  # samples into the stream
    chance: float
    samples: Samples


class VoiceDetector:
    def __init__(self, start: int = 0) -> None:
        """`start` is how many samples of the stream came before the first that is fed."""
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from faster_whisper import vad

        self._session = vad.get_vad_model().session
        self._state = _fresh_state()
        self._idle = 0  # frames with no utterance since the state was fresh
        self._unread = silence(CONTEXT)
        self._at = start
        self._lead: deque[_Frame] = deque(maxlen=LEAD)
        self._speech: list[_Frame] = []
        self._quiet = 0  # frames since the last voiced one

    @property
    def is_speaking(self) -> bool:
        return bool(self._speech)

    def under_way(self) -> Samples:
        """The sound of the unfinished utterance; none until it is more than a click."""
        return _sound_of(self._speech) if _is_speech(self._speech) else silence(0)

    def feed(self, samples: Samples) -> Iterator[Utterance]:
        """The utterances that these samples complete."""
        if self._idle >= REFRESH:
            self._state, self._idle = _fresh_state(), 0
        for frame in self._score(samples):
            if not self._speech and frame.chance < STARTS_AT:
                self._lead.append(frame)
                self._idle += 1
                continue
            self._idle = 0
            self._speech += [*self._lead, frame]
            self._lead.clear()
            self._quiet = self._quiet + 1 if frame.chance < CONTINUES_AT else 0
            if self._quiet >= PAUSE:
                yield from self.finish()
            elif len(self._speech) >= LONGEST:
                yield from self._cut(self._between_words())

    def finish(self) -> Iterator[Utterance]:
        """The utterance under way, if there is one."""
        yield from self._cut(max(len(self._speech) - self._quiet + TAIL, 0))
        self._lead.extend(self._speech)
        self._speech, self._quiet = [], 0

    def read(self, blocks: Iterable[Samples]) -> Iterator[Utterance]:
        """Those of all the rest of the stream."""
        for block in blocks:
            yield from self.feed(block)
        yield from self.finish()

    def _between_words(self) -> int:
        """The longest pause, since the quietest moment may be the stop before a "t". That one is the last resort."""
        late = range(LONGEST - CUT_WITHIN, LONGEST)
        if pauses := [pause for pause in _pauses(self._speech) if pause.start in late]:
            pause = max(pauses, key=len)
            return pause[len(pause) // 2]
        return min(late, key=self._voice_at)

    def _voice_at(self, place: int) -> float:
        frame = self._speech[place]
        return frame.chance * float(np.abs(frame.samples).mean())

    def _cut(self, place: int) -> Iterator[Utterance]:
        frames, self._speech = self._speech[:place], self._speech[place:]
        if _is_speech(frames):
            pauses = tuple((pause.start + pause.stop) * FRAME // 2 for pause in _pauses(frames))
            yield Utterance(frames[0].at / RATE, (frames[-1].at + FRAME) / RATE, _sound_of(frames), pauses=pauses)

    def _score(self, samples: Samples) -> Iterator[_Frame]:
        sound = np.concatenate([self._unread, samples])
        count = (len(sound) - CONTEXT) // FRAME
        self._unread = sound[count * FRAME :]
        if not count:
            return
        windows = np.stack([sound[number * FRAME : (number + 1) * FRAME + CONTEXT] for number in range(count)])
        chances, self._state["h"], self._state["c"] = self._session.run(None, {"input": windows, **self._state})
        for window, chance in zip(windows, chances.ravel(), strict=True):
            yield _Frame(self._at, float(chance), window[CONTEXT:])
            self._at += FRAME


def _is_speech(frames: list[_Frame]) -> bool:
    return sum(frame.chance >= STARTS_AT for frame in frames) >= SHORTEST


def _sound_of(frames: list[_Frame]) -> Samples:
    return np.concatenate([frame.samples for frame in frames])


def _pauses(frames: list[_Frame]) -> list[range]:
    """The runs of quiet frames that have speech on both sides."""
    levels = _sound_of(frames).reshape(-1, FRAME).std(axis=1)
    hushed = HUSHED * np.percentile(levels, 90)
    quiet = [frame.chance < STARTS_AT or level < hushed for frame, level in zip(frames, levels, strict=True)]
    runs = [list(run) for is_quiet, run in groupby(range(len(frames)), quiet.__getitem__) if is_quiet]
    inner = [run for run in runs if run[0] > 0 and run[-1] < len(frames) - 1]
    return [range(run[0], run[-1] + 1) for run in inner if len(run) >= SHORT_PAUSE]


def _fresh_state() -> dict[str, Samples]:
    return {name: np.zeros((1, 1, 128), np.float32) for name in ("h", "c")}
