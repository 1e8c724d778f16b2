"""What a microphone hears of the loudspeakers beside it."""

import numpy as np

from tars.audio.samples import RATE


def echo_of(sound, *, delay=0.15, gain=0.5, ringing=0.3, drift=1e-4, seed=0):
    """A small loudspeaker that distorts, a room that rings for so many seconds, and a clock that runs fast."""
    played = np.tanh(3 * sound) / 3
    times = np.arange(int(ringing * RATE) + 1) / RATE
    room = np.random.default_rng(seed).normal(size=len(times)) * 10 ** (-3 * times / max(ringing, 1e-3))
    room /= np.linalg.norm(room)
    room[0] = 1  # as much sound comes directly as from the walls
    size = 1 << (len(sound) + len(room)).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    heard = np.fft.irfft(np.fft.rfft(played, size) * np.fft.rfft(room, size) * hertz / (300 + 1j * hertz))
    places = np.arange(len(sound)) * (1 + drift) - delay * RATE
    heard = np.interp(places, np.arange(size), heard, left=0)
    return (heard * gain * sound.std() / heard.std()).astype(np.float32)


def placed(seconds, *sounds):
    """So many seconds of silence, with each (start, sound) added."""
    whole = np.zeros(int(seconds * RATE), np.float32)
    for start, sound in sounds:
        whole[int(start * RATE) :][: len(sound)] += sound
    return whole
