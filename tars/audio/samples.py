"""The one format that speech is worked on in: 16 kHz, mono, floats from -1 to 1."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from av import AudioFrame, AudioResampler

Samples = NDArray[np.float32]

RATE = 16_000
QUIETEST_DECIBELS = -60


def silence(count: int) -> Samples:
    return np.zeros(count, np.float32)


def to_pcm(samples: Samples) -> bytes:
    return (samples * 32768).clip(-32768, 32767).astype("<i2").tobytes()


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768)


def loudness(samples: Samples) -> float:
    """From 0 to 1, on the decibel scale of a level meter."""
    decibels = 10 * np.log10(np.mean(np.square(samples)) + 1e-12)
    return float(np.clip(1 - decibels / QUIETEST_DECIBELS, 0, 1))


class Converter:
    """Turns a stream of frames in any format, even one that changes on the way, into Samples."""

    def __init__(self, rate: int = RATE) -> None:
        """Another `rate` is for a device to play."""
        self._rate = rate
        self._resampler: AudioResampler | None = None
        self._format: tuple[str, str, int] | None = None

    def convert(self, frame: "AudioFrame") -> Samples:
        from av import AudioResampler

        format = (frame.format.name, frame.layout.name, frame.sample_rate)
        if not self._resampler or format != self._format:
            self._resampler, self._format = AudioResampler("s16", "mono", self._rate), format
        frame.pts = None
        return from_pcm(b"".join(each.to_ndarray().tobytes() for each in self._resampler.resample(frame)))

    def convert_pcm(self, pcm: bytes, rate: int, channels: int) -> Samples:
        """Interleaved 16-bit sound, as a device gives it. Its channels have no layout, so they are averaged."""
        from av import AudioFrame

        frame = AudioFrame.from_ndarray(from_pcm(pcm).reshape(1, -1, channels).mean(axis=2), "flt", "mono")
        frame.sample_rate = rate
        return self.convert(frame)
