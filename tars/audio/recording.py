"""Reading the sound of an audio or video file, a little at a time."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import chain, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tars.audio.samples import RATE, Converter, Samples, silence
from tars.dates import with_zone
from tars.errors import AudioError

if TYPE_CHECKING:
    from av.container import InputContainer

BLOCK = RATE // 10
MOST_TRACKS = 16
LATEST_START = 3600  # seconds; a track that claims more has a clock of its own


class Recording:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened() as container:
            self.seconds = (container.duration or 0) / 1e6  # 0 if the file does not say
            self._tracks = _tracks_of(container)
            made = datetime.fromtimestamp(int(path.stat().st_mtime))
            with suppress(ValueError):
                made = datetime.fromisoformat(container.metadata.get("creation_time", ""))
        self.time = with_zone(made).astimezone()

    def blocks(self) -> Iterator[Samples]:
        """All its tracks as one. A damaged stretch is passed over, so that the rest is still heard."""
        is_empty = True
        for blocks in zip_longest(*(self._track(*track) for track in self._tracks), fillvalue=silence(0)):
            mixed = silence(max(map(len, blocks)))
            for block in blocks:
                mixed[: len(block)] += block / math.sqrt(len(blocks))
            yield mixed
            is_empty = False
        if is_empty:
            raise AudioError(f"{self.path} is damaged or holds no sound: record or export it again.")

    def _track(self, index: int, delay: float) -> Iterator[Samples]:
        """In blocks of one length, so that tracks stay in step. Each is read by itself, however they are stored."""
        import av

        converter, unread = Converter(), silence(round(delay * RATE))
        with self._opened() as container, suppress(av.FFmpegError):
            for packet in container.demux(container.streams.audio[index]):
                with suppress(av.FFmpegError):
                    unread = np.concatenate([unread, *map(converter.convert, packet.decode())])
                while len(unread) >= BLOCK:
                    yield unread[:BLOCK]
                    unread = unread[BLOCK:]
        if len(unread):
            yield unread

    @contextmanager
    def _opened(self) -> Iterator["InputContainer"]:
        import av

        try:
            if not self.path.stat().st_size:
                raise AudioError(f"{self.path} is empty: record or export it again.")
            # A playlist may name addresses, and FFmpeg would fetch them.
            options = {"protocol_whitelist": "file"}
            with av.open(f"file:{self.path}", "r", container_options=options, metadata_errors="replace") as container:
                if not container.streams.audio:
                    raise AudioError(f"{self.path} has no sound track: give a recording with sound.")
                yield container
        except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
            raise AudioError(f"Cannot read {self.path}: {error.strerror}.") from error
        except (av.FFmpegError, OSError) as error:
            raise AudioError(f"{self.path} is damaged or is not a recording: record or export it again.") from error


def _tracks_of(container: "InputContainer") -> list[tuple[int, float]]:
    """The number of each sound track to hear, and how many seconds late it starts.

    A screen recorder may keep each side of a call on its own track. A dubbing or a commentary is left out.
    """
    from av.stream import Disposition

    tracks = {number: each for number, each in enumerate(container.streams.audio) if each.codec_context}
    main = max(tracks.values(), key=lambda each: Disposition.default in each.disposition, default=None)
    asides = Disposition.dub | Disposition.comment | Disposition.visual_impaired
    starts = {
        number: float((each.start_time or 0) * (each.time_base or 0))
        for number, each in tracks.items()
        if main and (each is main or (each.language in (main.language, None, "und") and not each.disposition & asides))
    }
    first = min(starts.values(), default=0)
    return [(number, min(start - first, LATEST_START)) for number, start in starts.items()][:MOST_TRACKS]


class Playback:
    """A recording in place of a device."""

    def __init__(self, path: Path, *, real_time: bool) -> None:
        self.name = path.name
        self._path = path
        self._real_time = real_time
        self._stopped = threading.Event()

    def open(self) -> Iterator[Samples]:
        blocks = Recording(self._path).blocks()
        return self._paced(chain([next(blocks)], blocks))  # a file with no sound fails here, not on the way

    def stop(self) -> None:
        self._stopped.set()

    def _paced(self, blocks: Iterator[Samples]) -> Iterator[Samples]:
        due = time.monotonic()
        for block in blocks:
            due += len(block) / RATE
            if self._stopped.wait(due - time.monotonic() if self._real_time else 0):
                return
            yield block
