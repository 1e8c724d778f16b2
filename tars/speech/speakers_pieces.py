"""Cutting an utterance at the pauses where another voice may take over."""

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
LEAST_HEARD = RATE * 2 // 5


class Piece(NamedTuple):
    start: int  # samples into the utterance
    end: int
    sound: Sound


def pieces_of(utterance: Utterance, model: VoiceModel) -> list[Piece]:
    """Each is in one voice. Its neighbours may be in another."""
    pieces = []
    for start, end in pairwise(_cuts(utterance)):
        speech = _trimmed(utterance.samples[start:end])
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
    samples = utterance.samples
    cuts = [0, len(samples)]
    for pause in sorted(
        utterance.pauses, key=lambda at: samples[max(at - AROUND_A_PAUSE, 0) : at + AROUND_A_PAUSE].std()
    ):
        if all(abs(pause - cut) >= SHORTEST_PIECE for cut in cuts):
            cuts.append(pause)
    return sorted(cuts)


def _trimmed(samples: Samples) -> Samples:
    """Without the quiet at its ends, which tells of the room and not of the voice."""
    if len(samples) < LEAST_HEARD:
        return np.pad(samples, (0, LEAST_HEARD - len(samples)))
    levels = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME).std(axis=1)
    quiet, loud = np.percentile(levels, [5, 95])
    voiced = np.flatnonzero(levels >= quiet + (loud - quiet) / 10)
    speech = samples[voiced[0] * FRAME : (voiced[-1] + 1) * FRAME] if len(voiced) else samples
    return speech if len(speech) >= LEAST_HEARD else samples
