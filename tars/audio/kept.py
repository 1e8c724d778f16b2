"""The sound of meetings, for those who keep it: an Opus file for each recording, which only its owner can read."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import mkstemp
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from tars.audio.samples import RATE, Converter, Samples, silence
from tars.errors import AudioError, LockedError, StoreError
from tars.memory.space import Space

if TYPE_CHECKING:
    from av.container import InputContainer

AUDIO_FOLDER = "audio"
BITS_A_SECOND = 24_000  # 11 MB an hour
SECONDS_TO_SETTLE = 0.2  # the decoder needs a run-up after a seek


def keep_audio(space: Space, episode_id: str, blocks: Iterable[Samples]) -> None:
    """All of an episode's sound, from its second 0. The file appears whole or not at all."""
    import av

    path = path_of(space, episode_id)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        descriptor, aside = mkstemp(".part", f"{episode_id}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                count = _encode(blocks, encoded := BytesIO())
                file.write(space.seal(encoded.getvalue()))
                file.flush()
                os.fsync(descriptor)
            if count:
                Path(aside).replace(path)
        finally:
            Path(aside).unlink(missing_ok=True)
    except (OSError, av.FFmpegError) as error:
        raise StoreError(f"Cannot keep sound in {path.parent} ({error.strerror}): check the disk.") from error


def has_audio(space: Space, episode_id: str) -> bool:
    """Splitting and merging leave the files as they are: a turn's sound is in that of its origin."""
    turns = space.episodes.turns(episode_id)
    return any(path_of(space, origin).exists() for origin in {turn.origin for turn in turns if not turn.is_muted})


def read_audio(space: Space, origin: str, start: float, end: float) -> Samples:
    """Those seconds of a recording, without decoding what comes before them."""
    import av

    converter = Converter()
    blocks, first = [silence(0)], None
    with _opened(space, origin) as container:
        container.seek(round(max(start - SECONDS_TO_SETTLE, 0) * av.time_base))
        for frame in container.decode(audio=0):
            at = frame.time or 0
            first = at if first is None else first
            if at > end:
                break
            blocks.append(converter.convert(frame))
    skipped = max(round((start - (first or 0)) * RATE), 0)
    return np.concatenate(blocks)[skipped : skipped + round((end - start) * RATE)]


def all_audio(space: Space, origin: str) -> Iterator[Samples]:
    with _opened(space, origin) as container:
        yield from map(Converter().convert, container.decode(audio=0))


def path_of(space: Space, origin: str) -> Path:
    return space.folder / AUDIO_FOLDER / f"{origin}.opus"


@contextmanager
def _opened(space: Space, origin: str) -> Iterator["InputContainer"]:
    import av

    path = path_of(space, origin)
    try:
        source = BytesIO(space.unseal(path.read_bytes())) if space.key else str(path)
        with av.open(source, "r", format="ogg") as container:
            yield container
    except (OSError, LockedError, av.FFmpegError) as error:
        raise AudioError(f"The sound in {path} is damaged or gone: only its text is left.") from error


def _encode(blocks: Iterable[Samples], file: BinaryIO) -> int:
    """The number of samples written."""
    import av

    count = 0
    with av.open(file, "w", format="ogg") as container:
        # A low effort, since a long meeting is encoded while its user waits for the notes.
        stream = container.add_stream(
            "libopus", RATE, {"compression_level": "3"}, layout="mono", bit_rate=BITS_A_SECOND
        )
        for block in filter(len, blocks):
            frame = av.AudioFrame.from_ndarray(block.clip(-1, 1).reshape(1, -1), "flt", "mono")
            frame.sample_rate, frame.pts = RATE, count
            container.mux(stream.encode(frame))
            count += len(block)
        container.mux(stream.encode(None))
    return count
