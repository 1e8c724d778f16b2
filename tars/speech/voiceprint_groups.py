"""Comparing voices, and sorting stretches of speech into them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from tars.audio.samples import Samples

# In seconds of speech.
HALF_NOISE = 1.0  # an embedding of this much is half voice and half whatever happened to be said
ENOUGH = 1.5  # less cannot start a new voice

# Likenesses.
SAME = 0.5
SURELY_SAME = 0.65


class Sound(NamedTuple):
    """A voice, as heard in one stretch or several. The product of two vectors is their likeness.

    That is the mean cosine between their stretches, less what shortness takes from it, so that one threshold serves
    a word and a whole meeting.
    """

    vector: Samples
    seconds: float

    @classmethod
    def of(cls, embedding: Samples, seconds: float) -> Self:
        return cls(embedding * float((1 + HALF_NOISE / seconds) ** 0.5), seconds)

    def likeness(self, other: "Sound") -> float:
        return float(self.vector @ other.vector)


def pooled(sounds: Sequence[Sound]) -> Sound:
    seconds = np.array([sound.seconds for sound in sounds], np.float32)
    return Sound(np.average([sound.vector for sound in sounds], axis=0, weights=seconds), float(seconds.sum()))


def nearest(sound: Sound, voices: Sequence[Sound]) -> tuple[int, float]:
    """The place of the voice that is most like it, and their likeness."""
    likenesses = [sound.likeness(voice) for voice in voices]
    return (int(np.argmax(likenesses)), max(likenesses)) if voices else (-1, -np.inf)


def cluster(sounds: Sequence[Sound], fixed: Sequence[Sound] = ()) -> list[int]:
    """A voice's number for each sound. The first numbers are those of `fixed`, which are different people."""
    voices = list(fixed)
    for sound in sorted(sounds, key=lambda sound: -sound.seconds):  # in one cheap pass, what is beyond doubt
        place, likeness = nearest(sound, voices)
        if likeness >= SURELY_SAME:
            voices[place] = pooled([voices[place], sound])
        elif sound.seconds >= HALF_NOISE / 2 or not voices:
            voices.append(sound)
    voices = _joined(voices, len(fixed))
    heard = [voice for voice in voices[len(fixed) :] if voice.seconds >= ENOUGH]
    voices = [*voices[: len(fixed)], *heard] or [pooled(sounds)]
    return [nearest(sound, voices)[0] for sound in sounds]


def _joined(voices: list[Sound], fixed: int) -> list[Sound]:
    """Join the two that are most alike, until no two are the same."""
    vectors = np.stack([voice.vector for voice in voices])
    table = np.einsum("ik,jk->ij", vectors, vectors)
    table[:fixed, :fixed] = -np.inf
    np.fill_diagonal(table, -np.inf)
    left = dict(enumerate(voices))
    while table.max() >= SAME:
        kept, gone = sorted(divmod(int(table.argmax()), len(table)))
        weights = [left[kept].seconds, left[gone].seconds]
        table[kept] = table[:, kept] = np.average(table[[kept, gone]], axis=0, weights=weights)
        table[gone] = table[:, gone] = -np.inf
        left[kept] = pooled([left[kept], left.pop(gone)])
    return list(left.values())
