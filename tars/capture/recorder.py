"""Moving one source's sound into the spool, through whatever befalls the device."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from tars.audio.devices import Source
from tars.audio.samples import RATE, Samples, loudness
from tars.capture.events import Channel, Level, OnEvent, Trouble
from tars.capture.spool import Spool
from tars.errors import AudioError

SECONDS_OF_ZEROS = 8  # a real microphone always hears a little noise
SECONDS_BETWEEN_TRIES = 1

OnGap = Callable[[str, float, float], None]  # what was missing, from when, and until when


class Input(NamedTuple):
    channel: Channel
    source: Source
    speaker: str
    is_optional: bool = False  # the meeting may well have no such side: it need not open, nor make a sound


class Recorder:
    def __init__(self, input: Input, on_event: OnEvent, paused: threading.Event) -> None:
        self.input = input
        self.channel = input.channel
        self.flowing = threading.Event()
        self.opened_at = 0.0
        self._source = input.source
        self._on_event = on_event
        self._paused = paused
        self._stopped = threading.Event()
        self._blocks: Iterator[Samples] = iter(())
        self._count = 0
        self._watching_for_zeros = not input.is_optional

    @property
    def seconds(self) -> float:
        return self._count / RATE

    def open(self) -> None:
        self._blocks = self._source.open()
        self.opened_at = time.monotonic()

    def stop(self) -> None:
        self._stopped.set()
        self._source.stop()

    def close(self) -> None:
        """Let go of a stopped source that `record` did not read to its end."""
        with suppress(AudioError):
            for _ in self._blocks:
                pass

    def record(self, spool: Spool, began: float, on_gap: OnGap) -> None:
        """Returns when the source has ended or was stopped. All channels count their seconds from `began`."""
        self._skip_to(spool, self.opened_at - began)
        while True:
            try:
                for block in self._blocks:
                    self._keep(spool, block)
                return
            except AudioError as error:
                self._on_event(Trouble(str(error)))
            lost_at = self.seconds
            is_back = self._reopen(spool, began)
            gap = f"{max(round(self.seconds - lost_at), 1)} s"
            on_gap(f"No sound came from {self._source.name} for {gap}.", lost_at, self.seconds)
            if not is_back:
                return
            self._on_event(Trouble(f"Sound from {self._source.name} is back, after a gap of {gap}."))

    def _reopen(self, spool: Spool, began: float) -> bool:
        is_back = False
        while not is_back and not self._stopped.is_set():
            if not self._stopped.wait(SECONDS_BETWEEN_TRIES):
                with suppress(AudioError):
                    self.open()
                    is_back = True
            self._skip_to(spool, time.monotonic() - began)
        return is_back

    def _skip_to(self, spool: Spool, seconds: float) -> None:
        """Silence stands for what was not heard, so that later turns have their true times."""
        self._mend(spool)
        missing = max(round(seconds * RATE) - self._count, 0)
        spool.append_silence(self.channel, missing)
        self._count += missing

    def _mend(self, spool: Spool) -> None:
        if spool.mend(self.channel, self._count):
            lost = f"The sound from {self._source.name} was deleted on disk, so what was not yet text is lost"
            self._on_event(Trouble(f"{lost}. Recording goes on."))

    def _keep(self, spool: Spool, block: Samples) -> None:
        self.flowing.set()
        if self._paused.is_set():
            self._skip_to(spool, self.seconds + len(block) / RATE)
            self._on_event(Level(self.channel, 0))
            return
        self._mend(spool)
        spool.append(self.channel, block)
        self._count += len(block)
        self._on_event(Level(self.channel, loudness(block) if len(block) else 0))
        if block.any():
            self._watching_for_zeros = False
        elif self._watching_for_zeros and self.seconds >= SECONDS_OF_ZEROS:
            self._watching_for_zeros = False
            check = "it is not muted and that this terminal may use it" if self.channel == "mic" else "it is playing"
            self._on_event(Trouble(f"Only silence has come from {self._source.name}: check that {check}."))
