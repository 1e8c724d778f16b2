"""The microphone's side of a call, without what the loudspeakers played into it."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

import numpy as np

from tars.audio.samples import RATE, Samples, silence
from tars.capture.echo import EARLIEST, HOP, LATEST, find_delay, without_echo
from tars.capture.spool import Spool
from tars.speech.dictation import Phrase

# In samples.
BLOCK = 32 * HOP
RINGS_FOR = (LATEST + 16) * HOP  # how long after it was played a sound may still be heard
MEMORY = 6 * RATE  # of the far side's talk, from which the echo is learnt
ENOUGH = 2 * RATE  # with less of it than this, the microphone waits to hear more
AHEAD, AHEAD_AT_FIRST = 20 * HOP, 80 * HOP
PATIENCE = 3 * RATE  # for system audio that has stopped coming
DRIFTED = 16 * HOP  # a delay this near the edge of the search moves the search

JITTER = 3  # frames
AUDIBLE = 0.001
ABOVE_HISS = 4
SECONDS_APART = 0.7  # at most, between a phrase and its echo
SHARE_OF_ECHO = 0.6

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


class NearSide:
    """Reads the microphone from a spool, in order. It holds sound back only around the far side's speech."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._near = self._far = silence(0)  # the latest stretches in which the far side was audible
        self._delay: int | None = None
        self._steady = 0  # for how many samples the delay has held
        self._drift = 0  # samples by which the microphone's stream has fallen behind the other

    @property
    def hears_echo(self) -> bool:
        return self._delay is not None

    def read(self, start: int, *, is_whole: bool) -> Samples:
        """The next sound, or none if more must be heard first. `is_whole` says that no more will come."""
        near = self._spool.read("mic", start, PATIENCE)
        far = self._spool.read("system", start - self._drift - RINGS_FOR, RINGS_FOR + PATIENCE)
        is_all = is_whole or len(near) == PATIENCE
        if not is_all:
            near = near[: max(len(far) - RINGS_FOR, 0)]
        if not len(near) or not _is_audible(far[: RINGS_FOR + BLOCK - EARLIEST * HOP]):
            return near[:BLOCK]
        wanted = BLOCK + self._ahead()
        if len(near) < wanted and not is_all:
            return silence(0)
        near, far = near[:wanted], far[RINGS_FOR:][: min(wanted, len(near))]
        return self._clean(near, np.pad(far, (0, len(near) - len(far))))

    def _ahead(self) -> int:
        if len(self._far) < ENOUGH:
            return AHEAD_AT_FIRST
        return 0 if self._delay is None else AHEAD + max(-self._delay * HOP, 0)

    def _clean(self, near: Samples, far: Samples) -> Samples:
        known, count = len(self._near), min(len(near), BLOCK)
        near, far = np.concatenate([self._near, near]), np.concatenate([self._far, far])
        self._near, self._far = near[: known + count][-MEMORY:], far[: known + count][-MEMORY:]
        before, self._delay = self._delay, find_delay(near, far)
        if self._delay is None:
            return near[known : known + count]
        # Headphones came out, or a device changed: what was heard before that teaches nothing about this echo.
        self._steady = self._steady + BLOCK if before is not None and abs(self._delay - before) <= JITTER else ENOUGH
        old = max(known - self._steady, 0)
        self._follow_drift(self._delay)
        return without_echo(near[old:], far[old:], self._delay)[known - old :][:count]

    def _follow_drift(self, delay: int) -> None:
        """Over hours, two devices' clocks would carry the echo out of the range that is searched."""
        if len(self._far) == MEMORY and not EARLIEST * HOP + DRIFTED < delay * HOP < LATEST * HOP - DRIFTED:
            self._drift += delay * HOP
            self._near = self._far = silence(0)


def _is_audible(sound: Samples) -> bool:
    """More than the steady hiss of an open line."""
    levels = np.abs(sound[: len(sound) // HOP * HOP]).reshape(-1, HOP).mean(axis=1)
    return bool(len(levels) and levels.max() > max(AUDIBLE, ABOVE_HISS * levels.min()))


def is_echo(phrase: Phrase, far_phrases: Iterable[Phrase], fewest_words: int) -> bool:
    """Whether the far side said most of these words at the same time. It catches what the sound did not show."""
    theirs: list[str] = []
    shared_seconds = 0.0
    for far in far_phrases:
        if (overlap := min(phrase.end, far.end + SECONDS_APART) - max(phrase.start, far.start)) > 0:
            shared_seconds += overlap
            theirs += _words_near(far, phrase)
    ours = _WORD.findall(phrase.text.casefold())
    shared = sum(block.size for block in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks())
    is_simultaneous = shared_seconds >= SHARE_OF_ECHO * (phrase.end - phrase.start)
    return is_simultaneous and shared >= max(SHARE_OF_ECHO * len(ours), fewest_words)


def _words_near(far: Phrase, phrase: Phrase) -> list[str]:
    """Words have no times of their own, so they are taken to be evenly spread."""
    words = _WORD.findall(far.text.casefold())
    times = np.linspace(far.start, far.end, len(words))
    slack = 3 * SECONDS_APART
    return [word for word, at in zip(words, times, strict=True) if phrase.start - slack <= at <= phrase.end + slack]
