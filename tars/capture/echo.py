"""Finding the far side's voice in what the microphone heard, and taking it out.

It compares spectrograms and not waves, so two clocks that drift apart and a loudspeaker that distorts do no harm.
Everything is counted in frames of 16 ms.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tars.audio.samples import Samples

Power = NDArray[np.float32]  # by frame, then by frequency

HOP = 256
WINDOW = np.sin(np.pi * np.arange(2 * HOP) / (2 * HOP)).astype(np.float32)  # used twice, its overlaps add up to 1
BAND = 8  # frequencies that are fitted together
VOICE_BINS, VOICE_BANDS = slice(5, 128), slice(0, 20)
FAINT = 1e-7  # about the rounding of 16-bit sound

# The delay can be negative, since two devices do not start at the same instant.
EARLIEST, LATEST = -32, 64
STANDS_OUT = 6.0  # how many deviations the likeness at the true delay is above that at others
FADES = (0.5, 0.8)  # what is left of a room's ringing after a frame: a small room, and a hall
ROUNDS = 16
UNEXPLAINED = 5.0  # a band this much louder than the echo and the noise holds something else
OVERDRIVEN = 0.02  # unless it is as faint as this beside the whole echo, as the buzz of a loud vowel is
OWN_SHARE = 0.12  # with this share of such bands, the near side is speaking
OWN_SPAN, OWN_MARGIN = 13, 10
OVERDO = 2.0  # how many times the expected echo is taken from under the near side's voice


def find_delay(near: Samples, far: Samples) -> int | None:
    """How many frames later the far side is heard in the microphone, if it is."""
    size = 1 << (len(near) // HOP + 4 * LATEST).bit_length()
    ours, theirs = (np.fft.rfft(_detail(_power(_spectra(sound))), size, axis=0) for sound in (near, far))
    likeness = np.fft.irfft((ours * theirs.conj()).sum(axis=1))[np.arange(EARLIEST, LATEST)]
    deviation = 1.48 * np.median(np.abs(likeness - np.median(likeness)))
    return EARLIEST + int(likeness.argmax()) if likeness.max() > STANDS_OUT * deviation else None


def without_echo(near: Samples, far: Samples, delay: int) -> Samples:
    """Silence wherever the echo is all that there is, and elsewhere the near side's voice with little of it."""
    spectra = _spectra(near)
    heard = _power(spectra)
    paths = _paths(_power(_spectra(far)), delay)
    banded_paths, banded = _in_bands(paths), _in_bands(heard)
    gains, noise = _fit(banded, banded_paths)
    echo = (paths * gains.repeat(BAND, axis=-1)).sum(axis=0)
    is_own = _is_own(banded, (banded_paths * gains).sum(axis=0) + noise)
    kept = np.sqrt(np.clip(1 - OVERDO * echo / heard, 0, 1)) * (_around(is_own, 2 * OWN_MARGIN + 1) > 0)[:, None]
    halves = (np.fft.irfft(spectra * kept, 2 * HOP) * WINDOW).reshape(-1, 2, HOP)
    return (halves[:-1, 1] + halves[1:, 0]).ravel()[: len(near)].astype(np.float32)


def _spectra(sound: Samples) -> NDArray[np.complex64]:
    padded = np.pad(sound, (HOP, HOP + -len(sound) % HOP))
    return np.fft.rfft(sliding_window_view(padded, 2 * HOP)[::HOP] * WINDOW)[:, :HOP].astype(np.complex64)


def _power(spectra: NDArray[np.complex64]) -> Power:
    return np.square(np.abs(spectra)) + np.float32(FAINT)


def _in_bands(power: Power) -> Power:
    banded: Power = power.reshape(*power.shape[:-1], -1, BAND) @ np.full(BAND, 1 / BAND, np.float32)
    return banded


def _detail(power: Power) -> Power:
    """How each overtone comes and goes. Two people who speak at once share their rhythm, but not this."""
    levels = np.log(power[:, VOICE_BINS] + 0.01 * power[:, VOICE_BINS].mean(axis=0))
    rises = levels[2:] - levels[:-2]
    detail: Power = rises[:, 2:] - rises[:, :-2]
    return detail


def _paths(far: Power, delay: int) -> Power:
    """The ways in which sound may arrive: directly, ringing in the room, and distorted into other frequencies."""
    late = np.pad(far, ((LATEST, LATEST), (0, 0)))[LATEST - delay - 1 :][: len(far) + 2]
    direct = late[:-2] / 4 + late[1:-1] / 2 + late[2:] / 4
    ringing = np.stack([direct] * len(FADES), axis=1)
    fades = np.array(FADES, np.float32)[:, None]
    for frame in range(1, len(ringing)):
        ringing[frame] += fades * ringing[frame - 1]
    distorted = np.broadcast_to(ringing[:, 0].mean(axis=1, keepdims=True), direct.shape)
    return np.stack([direct, *ringing.swapaxes(0, 1), distorted]) + np.float32(FAINT)


def _fit(heard: Power, paths: Power) -> tuple[Power, Power]:
    """Each path's gain and the steady noise, band by band. The near side's voice is an outlier, and is left out."""
    loudest = paths[0].argsort(axis=0)[-len(heard) // 10 :]
    typical = np.median(np.take_along_axis(heard / paths[0], loudest, axis=0), axis=0)
    gains = np.array([0.3, 0.1, 0.003, 1e-5], np.float32)[:, None, None] * typical.astype(np.float32)
    noise = np.quantile(heard, 0.05, axis=0).astype(np.float32)
    for _ in range(ROUNDS):  # multiplicative steps, by which a soft frame counts as much as a loud one
        expected = (paths * gains).sum(axis=0) + noise
        weights = np.where(_is_own(heard, expected), np.float32(0.02), np.float32(1))[:, None] / expected
        pull = weights * np.minimum(heard / expected, UNEXPLAINED)
        gains *= (paths * pull).sum(axis=1, keepdims=True) / (paths * weights).sum(axis=1, keepdims=True)
        noise *= pull.sum(axis=0) / weights.sum(axis=0)
    return gains, noise


def _is_own(heard: Power, expected: Power) -> NDArray[np.bool_]:
    is_unexplained = heard > UNEXPLAINED * (expected + OVERDRIVEN * expected.mean(axis=1, keepdims=True))
    return _around(is_unexplained[:, VOICE_BANDS].mean(axis=1), OWN_SPAN) > OWN_SHARE


def _around(values: NDArray[np.bool_] | NDArray[np.floating], span: int) -> NDArray[np.float64]:
    """The mean of each value and its neighbours."""
    return np.convolve(values, np.full(span, 1 / span))[span // 2 :][: len(values)]
