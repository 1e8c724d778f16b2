"""Moving one source's sound into the spool, through whatever befalls the device."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from tars.audio.devices import Source
from tars.audio.samples import RATE, Samples, loudness, silence
from tars.capture.events import Channel, Level, OnEvent, Trouble
from tars.capture.spool import Spool
from tars.errors import AudioError

SECONDS_OF_ZEROS = 8  # a real microphone always hears a little noise
SECONDS_BETWEEN_TRIES = 1


class Recorder:
    def __init__(self, channel: Channel, source: Source, on_event: OnEvent, paused: threading.Event) -> None:
        self._paused = paused
        self.channel = channel
        self.flowing = threading.Event()
        self._source = source
        self._on_event = on_event
        self._stopped = threading.Event()
        self._blocks: Iterator[Samples] = iter(())
        self._count = 0
        self._watching_for_zeros = True

    @property
    def seconds(self) -> float:
        return self._count / RATE

    def open(self) -> None:
        self._blocks = self._source.open()

    def stop(self) -> None:
        self._stopped.set()
        self._source.stop()

    def close(self) -> None:
        """Let go of a stopped source that `record` did not read to its end."""
        for _ in self._blocks:
            pass

    def record(self, spool: Spool) -> None:
        """Returns when the source has ended or was stopped."""
        while True:
            last_heard = time.monotonic()
            try:
                for block in self._blocks:
                    self._keep(spool, silence(len(block)) if self._paused.is_set() else block)
                    last_heard = time.monotonic()
                return
            except AudioError as error:
                self._on_event(Trouble(str(error)))
            if not self._reopen():
                return
            # Silence stands for the gap, so that later turns have their true times.
            gap = round(time.monotonic() - last_heard)
            for _ in range(gap):
                spool.append(self.channel, silence(RATE))
            self._count += gap * RATE
            self._on_event(Trouble(f"Sound from {self._source.name} is back, after a gap of {gap} s."))

    def _reopen(self) -> bool:
        while not self._stopped.wait(SECONDS_BETWEEN_TRIES):
            with suppress(AudioError):
                self.open()
                return True
        return False

    def _keep(self, spool: Spool, block: Samples) -> None:
        spool.append(self.channel, block)
        self._count += len(block)
        self.flowing.set()
        self._on_event(Level(self.channel, loudness(block)))
        if block.any():
            self._watching_for_zeros = False
        elif self._watching_for_zeros and self.seconds >= SECONDS_OF_ZEROS:
            self._watching_for_zeros = False
            check = "it is not muted and that this terminal may use it" if self.channel == "mic" else "it is playing"
            self._on_event(Trouble(f"Only silence has come from {self._source.name}: check that {check}."))
