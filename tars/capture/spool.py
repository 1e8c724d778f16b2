"""A meeting's sound on disk until it is text: a folder named after the episode, with a raw file for each channel."""

import os
import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, get_args

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from tars.audio.samples import RATE, Samples, from_pcm, silence, to_pcm
from tars.capture.events import Channel
from tars.errors import LockedError, StoreError
from tars.memory.records import Turn
from tars.memory.space import Space
from tars.memory.tape import Tape, open_tape
from tars.speech.dictation import UNKNOWN_SPEAKER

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
        self._sizes: dict[Channel, int] = {}  # of each file, when its owner last wrote to it
        self._mending = threading.Lock()
        self._folder = space.folder / SPOOL_FOLDER / episode_id
        self._lock = FileLock(f"{self._folder}.lock", blocking=False, thread_local=False)

    def create(self, speakers: Mapping[Channel, str], caller: str = "") -> None:
        self.speakers, self.caller = dict(speakers), caller
        with self._guarded():
            self._lay_out()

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
                # The sound matters more than the names that go with it.
                tapes = {channel: self._tape(channel).path for channel in get_args(Channel)}
                self.speakers = {each: UNKNOWN_SPEAKER for each, path in tapes.items() if _size(path)}
                if not self.speakers:
                    self.remove()
                    return False
            for channel in self.speakers:
                self._tape(channel).path.touch(mode=0o600)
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

    def mend(self, channel: Channel, count: int) -> bool:
        """Whether the file of a channel of `count` samples was deleted or cut short. If so, silence fills it again."""
        with self._guarded(), self._mending:
            path = self._tape(channel).path
            if path.exists() and _size(path) >= self._sizes.get(channel, 0):
                return False
            self._lay_out()
            self._tapes[channel] = tape = open_tape(path, self._space.key)
            self._append(channel, b"", zeros=max(count * BYTES_PER_SAMPLE - tape.size(), 0))
        return True

    def append(self, channel: Channel, samples: Samples) -> None:
        tape, pcm = self._tape(channel), to_pcm(samples)
        with self._guarded():
            self._append(channel, pcm, sync=tape.size() % BYTES_BETWEEN_SYNCS + len(pcm) >= BYTES_BETWEEN_SYNCS)

    def append_silence(self, channel: Channel, count: int) -> None:
        with self._guarded():
            self._append(channel, b"", zeros=count * BYTES_PER_SAMPLE)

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

    def _lay_out(self) -> None:
        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        if not (self._lock.is_locked and Path(self._lock.lock_file).exists()):
            self._lock.release()
            self._lock.acquire()
        self._folder.mkdir(mode=0o700, exist_ok=True)
        for name in (CALLER_FILE, SPEAKERS_FILE, *(self._tape(channel).path.name for channel in self.speakers)):
            (self._folder / name).touch(mode=0o600)
        (self._folder / CALLER_FILE).write_bytes(self._space.seal(self.caller.encode()))
        with (self._folder / SPEAKERS_FILE).open("wb", buffering=0) as file:
            file.write(self._space.seal(msgspec.json.encode(self.speakers)))
            os.fsync(file.fileno())

    def _append(self, channel: Channel, pcm: bytes, *, zeros: int = 0, sync: bool = False) -> None:
        (tape := self._tape(channel)).append(pcm, zeros=zeros, sync=sync)
        self._sizes[channel] = _size(tape.path)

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


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def ref_for(origin: Channel | Literal["gap"], start: float) -> str:
    return f"{origin}@{start}"


def channel_of(turn: Turn) -> str:
    """A memo and the mark of a gap came from no channel."""
    return (turn.ref or "").partition("@")[0]


def spools(space: Space) -> list[Spool]:
    """Those in use too."""
    return [Spool(space, path.name) for path in sorted((space.folder / SPOOL_FOLDER).glob("*")) if path.is_dir()]
