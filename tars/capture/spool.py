"""A meeting's sound on disk until it is text: a folder named after the episode, with a raw file for each channel."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from tars.audio.samples import RATE, Samples, from_pcm, silence, to_pcm
from tars.capture.events import Channel
from tars.errors import LockedError, StoreError
from tars.memory.records import Turn
from tars.memory.space import Space
from tars.memory.tape import Tape, open_tape

SPOOL_FOLDER = "spool"
SPEAKERS_FILE = "speakers.json"
CALLER_FILE = "caller.txt"
BYTES_PER_SAMPLE = 2
BYTES_BETWEEN_SYNCS = 5 * RATE * BYTES_PER_SAMPLE  # the most that a power cut can take


class Spool:
    """Whoever holds its lock owns it. The system frees the lock of a process that dies."""

    def __init__(self, space: Space, episode_id: str) -> None:
        self.episode_id = episode_id
        self.speakers: dict[Channel, str] = {}
        self.caller = ""  # who the microphone becomes, if it starts as a room and the far side then speaks
        self._space = space
        self._tapes: dict[Channel, Tape] = {}
        self._folder = space.folder / SPOOL_FOLDER / episode_id
        self._lock = FileLock(f"{self._folder}.lock", blocking=False, thread_local=False)

    def create(self, speakers: Mapping[Channel, str], caller: str = "") -> None:
        self.speakers, self.caller = dict(speakers), caller
        with self._guarded():
            self._lock.acquire()
            self._folder.mkdir(mode=0o700)
            for channel in speakers:
                self._tape(channel).path.touch()
            (self._folder / CALLER_FILE).write_bytes(self._space.seal(caller.encode()))
            with (self._folder / SPEAKERS_FILE).open("wb", buffering=0) as file:
                file.write(self._space.seal(msgspec.json.encode(self.speakers)))
                os.fsync(file.fileno())

    def claim(self) -> bool:
        """Take over a spool that was left behind. False if it is in use, or was finished meanwhile."""
        with self._guarded():
            try:
                self._lock.acquire()
                described = self._read(SPEAKERS_FILE)
                self.speakers = msgspec.json.decode(described, type=dict[Channel, str])
            except Timeout:
                return False
            except (FileNotFoundError, LockedError, msgspec.DecodeError):
                # No sound is written before this file is whole.
                self.remove()
                return False
            with suppress(FileNotFoundError, LockedError):  # an older version's spool has none
                self.caller = self._read(CALLER_FILE).decode(errors="replace")
        return True

    def is_in_use(self) -> bool:
        with self._guarded(), suppress(Timeout), self._lock:
            return False
        return True

    def release(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def append(self, channel: Channel, samples: Samples) -> None:
        tape, pcm = self._tape(channel), to_pcm(samples)
        with self._guarded():
            tape.append(pcm, sync=tape.size() % BYTES_BETWEEN_SYNCS + len(pcm) >= BYTES_BETWEEN_SYNCS)

    def append_silence(self, channel: Channel, count: int) -> None:
        with self._guarded():
            self._tape(channel).append(b"", zeros=count * BYTES_PER_SAMPLE)

    def silence(self, stretches: Sequence[tuple[float, float]]) -> None:
        """Overwrite these seconds of every channel, whoever owns the spool."""
        with self._guarded(), suppress(FileNotFoundError):  # it was finished meanwhile
            for tape in (open_tape(path, self._space.key) for path in self._folder.glob("*.pcm")):
                for stretch in stretches:
                    tape.erase(*(max(round(seconds * RATE), 0) * BYTES_PER_SAMPLE for seconds in stretch))

    def seconds(self) -> float:
        with self._guarded():
            return max(self._tape(channel).size() for channel in self.speakers) / BYTES_PER_SAMPLE / RATE

    def read(self, channel: Channel, start: int, most: int) -> Samples:
        """Before the beginning there is silence."""
        if start < 0:
            return np.concatenate([silence(min(-start, most)), self.read(channel, 0, max(most + start, 0))])
        with self._guarded():
            pcm = self._tape(channel).read(start * BYTES_PER_SAMPLE, most * BYTES_PER_SAMPLE)
        return from_pcm(pcm[: len(pcm) - len(pcm) % BYTES_PER_SAMPLE])

    def mixed(self) -> Iterator[Samples]:
        """All of the sound, with its channels added together."""
        for start in range(0, round(self.seconds() * RATE), RATE):
            parts = [self.read(channel, start, RATE) for channel in self.speakers]
            longest = max(map(len, parts))
            yield np.sum([np.pad(part, (0, longest - len(part))) for part in parts], axis=0)

    def _tape(self, channel: Channel) -> Tape:
        if channel not in self._tapes:
            self._tapes[channel] = open_tape(self._folder / f"{channel}.pcm", self._space.key)
        return self._tapes[channel]

    def _read(self, name: str) -> bytes:
        return self._space.unseal((self._folder / name).read_bytes())

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot keep sound in {self._folder} ({error.strerror}): check the disk.") from error


def ref_for(origin: Channel | Literal["gap"], start: float) -> str:
    return f"{origin}@{start}"


def channel_of(turn: Turn) -> str:
    """A memo and the mark of a gap came from no channel."""
    return (turn.ref or "").partition("@")[0]


def spools(space: Space) -> list[Spool]:
    """Those in use too."""
    return [Spool(space, path.name) for path in sorted((space.folder / SPOOL_FOLDER).glob("*")) if path.is_dir()]
