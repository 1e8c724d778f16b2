"""The sound of meetings, for those who keep it: an Opus file for each recording, which only its owner can read."""

import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

from tars.audio.samples import RATE, Samples
from tars.errors import StoreError
from tars.memory.space import Space

AUDIO_FOLDER = "audio"
BITS_A_SECOND = 24_000  # 11 MB an hour


def keep_audio(space: Space, episode_id: str, blocks: Iterable[Samples]) -> None:
    """All of an episode's sound, from its second 0. The file appears whole or not at all."""
    import av

    path = _path(space, episode_id)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        descriptor, aside = mkstemp(".part", f"{episode_id}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                count = _encode(blocks, file)
                file.flush()
                os.fsync(descriptor)
            if count:
                Path(aside).replace(path)
        finally:
            Path(aside).unlink(missing_ok=True)
    except (OSError, av.FFmpegError) as error:
        raise StoreError(f"Cannot keep sound in {path.parent} ({error.strerror}): check the disk.") from error


def has_audio(space: Space, episode_id: str) -> bool:
    return _path(space, episode_id).exists()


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


def _path(space: Space, recording: str) -> Path:
    return space.folder / AUDIO_FOLDER / f"{recording}.opus"
