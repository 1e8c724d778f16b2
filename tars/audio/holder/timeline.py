"""Keeping time for a source that sends nothing while nothing plays."""

import threading
import time
from collections.abc import Callable, Iterator

import numpy as np

from tars.audio.holder.portaudio import Deliver
from tars.audio.holder.protocol import BLOCKS_PER_SECOND
from tars.audio.samples import Samples, silence, to_pcm

LONGEST_PAUSE = 5  # seconds; a longer jump of the clock is the machine's sleep, which is not sound


def on_time(chunks: Iterator[Samples], rate: int, clock: Callable[[], float] = time.monotonic) -> Iterator[Samples]:
    """Sound passes untouched. Each silent or empty chunk is made as long as it takes to meet the clock again."""
    heard_until = clock()
    for chunk in chunks:
        if not chunk.any():
            if (owed := clock() - heard_until) > LONGEST_PAUSE:
                heard_until, owed = clock(), 0
            chunk = silence(max(round(owed * rate), 0))
        heard_until += len(chunk) / rate
        yield chunk


def deliver_on_time(chunks: Iterator[Samples], rate: int, deliver: Deliver) -> None:
    """Returns at once."""

    def run() -> None:
        gathered = silence(0)
        try:
            for chunk in on_time(chunks, rate):
                gathered = np.concatenate([gathered, chunk])
                if len(gathered) >= rate // BLOCKS_PER_SECOND:
                    deliver(to_pcm(gathered))
                    gathered = silence(0)
        finally:
            deliver(b"")

    threading.Thread(target=run, daemon=True).start()
