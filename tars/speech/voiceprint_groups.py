"""Comparing voices, and sorting stretches of speech into them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from tars.audio.samples import Samples

# In seconds of speech.
HALF_NOISE = 1.0  # an embedding of this much is half voice and half whatever happened to be said
ENOUGH = 1.5  # to be sure of a voice
BARELY_ENOUGH = 1.0

# Likenesses.
UNLIKE = 0.3
SAME = 0.5
SURELY_SAME = 0.7

SHARE_OF_TYPICAL = 0.62  # of the likeness that a meeting's voices have to themselves
SAMPLE = 200  # the stretches that it is measured on
MINOR = 0.03  # a voice with less of a meeting than this is likely laughter or an overlap, unless it is unlike the rest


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


def _nearest(sound: Sound, voices: Sequence[Sound]) -> tuple[int, float]:
    """The place of the voice that is most like it, and their likeness."""
    likenesses = [sound.likeness(voice) for voice in voices]
    return (int(np.argmax(likenesses)), max(likenesses)) if voices else (-1, -np.inf)


def cluster(sounds: Sequence[Sound], fixed: Sequence[Sound] = ()) -> list[int]:
    """A voice's number for each sound. The first numbers are those of `fixed`, which are different people."""
    voices = list(fixed)
    longest_first = sorted(sounds, key=lambda sound: -sound.seconds)
    for sound in longest_first:  # in one cheap pass, what is beyond doubt
        place, likeness = _nearest(sound, voices)
        if likeness >= SURELY_SAME:
            voices[place] = pooled([voices[place], sound])
        elif sound.seconds >= HALF_NOISE / 2 or not voices:
            voices.append(sound)
    voices = _joined(voices, len(fixed), _threshold(longest_first[:SAMPLE]))
    minor = MINOR * sum(voice.seconds for voice in voices)
    people = voices[: len(fixed)]
    for voice in sorted(voices[len(fixed) :], key=lambda voice: -voice.seconds):
        if not people or (voice.seconds >= ENOUGH and (voice.seconds >= minor or _nearest(voice, people)[1] < UNLIKE)):
            people.append(voice)
    return [_nearest(sound, people)[0] for sound in sounds]


def _threshold(sounds: Sequence[Sound]) -> float:
    """In a clear recording each voice is very like itself, so more can be asked, and similar people stay apart."""
    table = _likenesses(sounds)
    alike = table[table >= SAME]
    return float(np.clip(SHARE_OF_TYPICAL * np.median(alike), SAME, SHARE_OF_TYPICAL)) if len(alike) else SAME


def _likenesses(sounds: Sequence[Sound]) -> Samples:
    """Of each with each other."""
    vectors = np.stack([sound.vector for sound in sounds])
    table: Samples = np.einsum("ik,jk->ij", vectors, vectors)
    np.fill_diagonal(table, -np.inf)
    return table


def _joined(voices: list[Sound], fixed: int, threshold: float) -> list[Sound]:
    """Join the two that are most alike, until no two are the same."""
    table = _likenesses(voices)
    table[:fixed, :fixed] = -np.inf
    left = dict(enumerate(voices))
    while table.max() >= threshold:
        kept, gone = sorted(divmod(int(table.argmax()), len(table)))
        weights = [left[kept].seconds, left[gone].seconds]
        table[kept] = table[:, kept] = np.average(table[[kept, gone]], axis=0, weights=weights)
        table[gone] = table[:, gone] = -np.inf
        left[kept] = pooled([left[kept], left.pop(gone)])
    return list(left.values())
