"""Cutting an utterance at the pauses where another voice may take over."""

from bisect import insort
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tars.audio.samples import RATE, Samples
from tars.speech.detection import Utterance
from tars.speech.voiceprint import VoiceModel
from tars.speech.voiceprint_groups import SURELY_SAME, Sound, pooled

FRAME = RATE // 50  # samples
AROUND_A_PAUSE = RATE // 6
SHORTEST_PIECE = RATE * 4 // 5
LONGEST_PIECE = RATE * 6
LEAST_HEARD = RATE * 2 // 5
MOST_HEARD = RATE * 3  # of a piece: more costs time and tells little


class Piece(NamedTuple):
    start: int  # samples into the utterance
    end: int
    sound: Sound


def pieces_of(utterance: Utterance, model: VoiceModel) -> list[Piece]:
    """Each is in one voice. Its neighbours may be in another."""
    pieces = []
    for start, end in pairwise(_cuts(utterance)):
        speech = _trimmed(utterance.samples[start:end])
        speech = speech[max(len(speech) - MOST_HEARD, 0) // 2 :][:MOST_HEARD]
        pieces.append(Piece(start, end, Sound.of(model.embed(speech), len(speech) / RATE)))
    while likenesses := [one.sound.likeness(other.sound) for one, other in pairwise(pieces)]:
        at = int(np.argmax(likenesses))
        if likenesses[at] < SURELY_SAME:
            break
        pieces[at : at + 2] = [joined(pieces[at : at + 2])]
    return pieces


def joined(pieces: list[Piece]) -> Piece:
    return Piece(pieces[0].start, pieces[-1].end, pooled([piece.sound for piece in pieces]))


def _cuts(utterance: Utterance) -> list[int]:
    """Of two pauses that are too close to tell a voice between them, the deeper."""

    def level(at: int) -> float:
        return float(utterance.samples[max(at - AROUND_A_PAUSE, 0) : at + AROUND_A_PAUSE].std())

    cuts = [0, len(utterance.samples)]
    for pause in sorted(utterance.pauses, key=level):
        if all(abs(pause - cut) >= SHORTEST_PIECE for cut in cuts):
            insort(cuts, pause)
    # People also take over with no pause, and noise hides pauses.
    while long := [(start, end) for start, end in pairwise(cuts) if end - start > LONGEST_PIECE]:
        for start, end in long:
            insort(cuts, min(range(start + SHORTEST_PIECE, end - SHORTEST_PIECE, FRAME), key=level))
    return cuts


def _trimmed(samples: Samples) -> Samples:
    """Without the quiet at its ends, which tells of the room and not of the voice."""
    if len(samples) < LEAST_HEARD:
        return np.pad(samples, (0, LEAST_HEARD - len(samples)))
    levels = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME).std(axis=1)
    quiet, loud = np.percentile(levels, [5, 95])
    voiced = np.flatnonzero(levels >= quiet + (loud - quiet) / 10)
    speech = samples[voiced[0] * FRAME : (voiced[-1] + 1) * FRAME] if len(voiced) else samples
    return speech if len(speech) >= LEAST_HEARD else samples
