"""Sound out, through the default loudspeakers or headphones."""

import threading
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from tars.audio.child import Child
from tars.audio.holder.protocol import Held
from tars.audio.samples import RATE, Converter, Samples, to_pcm
from tars.errors import AudioError

SECONDS_BETWEEN_LOOKS = 0.05


def play(samples: Iterable[Samples], stop: threading.Event, rate: int = RATE) -> None:
    """Blocks until all has been played, or `stop` is set. `samples` may be made as they are asked for."""
    child = Child("play")
    threading.Thread(target=_end_on, args=(stop, child), daemon=True).start()
    try:
        _feed(child, child.held(), samples, rate, stop)
    except BaseException as error:
        child.process.kill()
        if not (stop.is_set() and isinstance(error, AudioError)):
            raise
    finally:
        status = child.close()
    if status and not stop.is_set():
        raise AudioError("The sound stopped before its end: check the loudspeakers or headphones, then try again.")


def _feed(child: Child, output: Held, samples: Iterable[Samples], rate: int, stop: threading.Event) -> None:
    converter = Converter(output.rate)
    for block in samples:
        if stop.is_set() or child.process.poll() is not None:
            return
        if len(block):
            sound = np.repeat(converter.convert_pcm(to_pcm(block), rate, 1), output.channels)
            with suppress(OSError):  # the child has gone, and its status will say so
                child.input.write(to_pcm(sound))
                child.input.flush()


def _end_on(stop: threading.Event, child: Child) -> None:
    while child.process.poll() is None:
        if stop.wait(SECONDS_BETWEEN_LOOKS):
            child.process.kill()
            child.process.wait()
