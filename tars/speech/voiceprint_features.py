"""The log mel filterbanks that speaker models are trained on, as Kaldi defines them."""

from functools import cache
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tars.audio.samples import RATE, Samples

BINS = 80
WINDOW, HOP, FFT = 400, 160, 512  # samples
LOWEST_HERTZ = 20
PRE_EMPHASIS = 0.97

Taper = Literal["hamming", "povey"]


def filterbanks(samples: Samples, taper: Taper) -> Samples:
    """A row of 80 for each 10 ms. Kaldi takes samples on the scale of 16-bit integers."""
    frames = sliding_window_view(samples * 32768, WINDOW)[::HOP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames -= PRE_EMPHASIS * np.concatenate([frames[:, :1], frames[:, :-1]], axis=1)
    frames *= np.hamming(WINDOW) if taper == "hamming" else np.hanning(WINDOW) ** 0.85
    power = np.abs(np.fft.rfft(frames, FFT)) ** 2
    # Not a matrix product, whose threads would spin beside Whisper's.
    energies = np.stack([(power[:, first : first + len(each)] * each).sum(axis=1) for first, each in _triangles()], 1)
    logs: Samples = np.log(np.maximum(energies, np.finfo(np.float32).eps), dtype=np.float32)
    return logs


@cache
def _triangles() -> list[tuple[int, Samples]]:
    """Each filter's first frequency bin, and its weights from there."""
    mels = np.log1p(np.fft.rfftfreq(FFT, 1 / RATE) / 700)
    edges, step = np.linspace(np.log1p(LOWEST_HERTZ / 700), mels[-1], BINS + 2, retstep=True)
    rows = np.maximum(1 - np.abs(mels - edges[1:-1, None]) / step, 0).astype(np.float32)
    return [(int(np.flatnonzero(row)[0]), row[row > 0]) for row in rows]
