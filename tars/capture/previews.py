"""Showing rough words while someone speaks, in time that the final text does not need."""

import time

from tars.audio.samples import RATE, Samples, loudness
from tars.capture.events import Channel, OnEvent, Preview
from tars.speech.dictation import Dictation

SECONDS_BETWEEN = 1.0
RESTS = 2  # times as long as a preview took, so that a slow machine makes fewer
FADED = 0.25  # this far down the level meter from the utterance's peak, the voice may have stopped


class Previews:
    """One channel's."""

    def __init__(self, channel: Channel, dictation: Dictation, on_event: OnEvent) -> None:
        self._channel = channel
        self._dictation = dictation
        self._on_event = on_event
        self._shown = ""
        self._peak = self._level = self._due = 0.0

    def follow(self, samples: Samples) -> None:
        """Called with the sound that the dictation has just been fed."""
        self._level = loudness(samples[-RATE // 10 :])
        if self._dictation.is_speaking:
            self._peak = max(self._peak, self._level)
        else:
            self._peak, self._due = 0, time.monotonic() + SECONDS_BETWEEN
            self.show("")

    def refresh(self) -> bool:
        """Whether it made one. It starts only in mid-voice, so it is over by the time that a pause ends the phrase."""
        began = time.monotonic()
        if not self._dictation.is_speaking or began < self._due or self._level < self._peak - FADED:
            return False
        self.show(self._dictation.preview() or self._shown)
        self._due = time.monotonic() + max(SECONDS_BETWEEN, RESTS * (time.monotonic() - began))
        return True

    def show(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self._on_event(Preview(self._channel, text))
