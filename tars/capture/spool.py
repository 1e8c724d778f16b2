"""A meeting's sound on disk until it is text: a folder named after the episode, with a raw file for each channel."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from tars.audio.samples import RATE, Samples, from_pcm, silence, to_pcm
from tars.capture.events import Channel
from tars.errors import StoreError
from tars.memory.records import Turn
from tars.memory.space import Space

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
        self._folder = space.folder / SPOOL_FOLDER / episode_id
        self._lock = FileLock(f"{self._folder}.lock", blocking=False, thread_local=False)

    def create(self, speakers: Mapping[Channel, str], caller: str = "") -> None:
        self.speakers, self.caller = dict(speakers), caller
        with self._guarded():
            self._lock.acquire()
            self._folder.mkdir(mode=0o700)
            for channel in speakers:
                self._path(channel).touch()
            (self._folder / CALLER_FILE).write_bytes(caller.encode())
            with (self._folder / SPEAKERS_FILE).open("wb", buffering=0) as file:
                file.write(msgspec.json.encode(self.speakers))
                os.fsync(file.fileno())

    def claim(self) -> bool:
        """Take over a spool that was left behind. False if it is in use, or was finished meanwhile."""
        with self._guarded():
            try:
                self._lock.acquire()
                described = (self._folder / SPEAKERS_FILE).read_bytes()
                self.speakers = msgspec.json.decode(described, type=dict[Channel, str])
            except Timeout:
                return False
            except (FileNotFoundError, msgspec.DecodeError):  # no sound is written before this file is whole
                self.remove()
                return False
            with suppress(FileNotFoundError):  # an older version's spool has none
                self.caller = (self._folder / CALLER_FILE).read_bytes().decode(errors="replace")
        return True

    def release(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def append(self, channel: Channel, samples: Samples) -> None:
        with self._guarded(), self._path(channel).open("ab") as file:
            before = file.tell()
            file.write(to_pcm(samples))
            if file.tell() // BYTES_BETWEEN_SYNCS > before // BYTES_BETWEEN_SYNCS:
                file.flush()
                os.fsync(file.fileno())

    def append_silence(self, channel: Channel, count: int) -> None:
        """It takes no room on most disks."""
        with self._guarded(), self._path(channel).open("ab") as file:
            file.truncate(file.tell() + count * BYTES_PER_SAMPLE)

    def seconds(self) -> float:
        with self._guarded():
            return max(self._path(channel).stat().st_size for channel in self.speakers) / BYTES_PER_SAMPLE / RATE

    def read(self, channel: Channel, start: int, most: int) -> Samples:
        """Before the beginning there is silence."""
        if start < 0:
            return np.concatenate([silence(min(-start, most)), self.read(channel, 0, max(most + start, 0))])
        with self._guarded(), self._path(channel).open("rb") as file:
            file.seek(start * BYTES_PER_SAMPLE)
            pcm = file.read(most * BYTES_PER_SAMPLE)
        return from_pcm(pcm[: len(pcm) - len(pcm) % BYTES_PER_SAMPLE])

    def mixed(self) -> Iterator[Samples]:
        """All of the sound, with its channels added together."""
        for start in range(0, round(self.seconds() * RATE), RATE):
            parts = [self.read(channel, start, RATE) for channel in self.speakers]
            longest = max(map(len, parts))
            yield np.sum([np.pad(part, (0, longest - len(part))) for part in parts], axis=0)

    def _path(self, channel: Channel) -> Path:
        return self._folder / f"{channel}.pcm"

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
