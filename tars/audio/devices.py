"""Microphones and system audio.

Both follow the system's default when it changes, as when a headset is plugged in. Give either an `on_change`, and it
is called, on the thread that reads the sound, with a sentence to show as a warning.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Protocol

from tars.audio.child import Child, ask
from tars.audio.holder.protocol import BLOCKS_PER_SECOND, OUTDATED, Held
from tars.audio.holder.protocol import Input as Input
from tars.audio.samples import RATE, Converter, Samples, silence
from tars.errors import AudioError

OnChange = Callable[[str], None]

LONGEST_MOVE = 30  # seconds; a longer gap is the machine's sleep


class Source(Protocol):
    """Where live sound comes from."""

    name: str

    def open(self) -> Iterator[Samples]:
        """Sound until `stop` or its natural end. If it is lost on the way, AudioError, and it may be opened again."""

    def stop(self) -> None:
        """Any thread may call. What was already heard is still delivered."""


class Device(ABC):
    """A Source that is held by a child process, and by a new one each time that it moves to other hardware."""

    def __init__(self, name: str, on_change: OnChange | None) -> None:
        self.name = name
        self.held: Held | None = None  # the hardware that it was last opened on
        self._on_change = on_change
        self._stopped = threading.Event()
        self._child: Child | None = None
        self._started_at = 0.0

    def open(self) -> Iterator[Samples]:
        return self._blocks(*self._start())

    def stop(self) -> None:
        self._stopped.set()
        if self._child:
            self._child.input.close()

    @abstractmethod
    def _command(self) -> list[str]: ...

    @abstractmethod
    def _moved(self, old: Held, new: Held) -> str:
        """What to tell the user, or AudioError if `new` will not do."""

    def _start(self) -> tuple[Child, Held]:
        self._child = child = Child(*self._command())
        if self._stopped.is_set():
            self.stop()
        held = child.held()
        self._started_at = time.monotonic()
        if self.held and held.id != self.held.id:
            try:
                message = self._moved(self.held, held)
            except AudioError:
                child.close()
                raise
            if self._on_change:
                self._on_change(message)
        self.held = held
        return child, held

    def _blocks(self, child: Child, held: Held) -> Iterator[Samples]:
        while True:
            converter, heard_until = Converter(), self._started_at
            size = held.rate // BLOCKS_PER_SECOND * held.channels * 2
            try:
                while pcm := child.output.read(size):
                    if len(pcm) == size:
                        heard_until += 1 / BLOCKS_PER_SECOND
                        yield converter.convert_pcm(pcm, held.rate, held.channels)
            finally:
                status = child.close()
            if self._stopped.is_set():
                return
            if status != OUTDATED:
                raise AudioError(f"Sound from {self.name} has stopped: check the device, and TARS will carry on.")
            child, held = self._start()
            if (gap := min(self._started_at - heard_until, LONGEST_MOVE)) > 1 / RATE:
                yield silence(round(gap * RATE))  # so that later words have their true times


class Microphone(Device):
    def __init__(self, device: str = "", on_change: OnChange | None = None) -> None:
        """`device` is an id, a name, part of one, or a place in `inputs`. Empty is the system's default."""
        super().__init__(f"the microphone {device!r}" if device else "the default microphone", on_change)
        self._device = device

    def _command(self) -> list[str]:
        if self._device and self.held:  # by now "2" or "USB" may mean another
            return ["again", self.held.id, self.held.name]
        return ["microphone", self._device]

    def _moved(self, old: Held, new: Held) -> str:
        if new.hears_output:  # a sound server's last resort, which would put the others' words in the user's mouth
            raise AudioError(f"The microphone {old.name!r} is gone: plug one in, and TARS will carry on.")
        return f"The microphone is now {new.name!r}."


class SystemAudio(Device):
    """What the computer plays."""

    def __init__(self, on_change: OnChange | None = None) -> None:
        super().__init__("system audio", on_change)

    def _command(self) -> list[str]:
        return ["system"]

    def _moved(self, old: Held, new: Held) -> str:
        return f"System audio now comes from {new.name!r}."


def inputs() -> list[Input]:
    """The microphones that are there at this moment."""
    return ask("inputs").inputs


def output_name() -> str:
    """What system audio would be heard from. If it cannot be, an AudioError that says what to set up."""
    return ask("output").output
