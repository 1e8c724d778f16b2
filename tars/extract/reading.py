"""A turn as the trained heads see it: its clauses and words, with the encoder's vector for any stretch of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from tars.extract.language.clauses import Clause, split_clauses
from tars.models.encoder import Encoder, Vectors, unit

# About as much as the encoder takes at once.
WINDOW_BYTES = 800
NO_VECTOR: Vectors = np.zeros(0, np.float32)


@dataclass(frozen=True)
class Reading:
    text: str
    clauses: list[Clause]
    states: Vectors  # a row for each token; no columns when there is no encoder
    offsets: NDArray[np.int32]

    def words(self, clause: Clause) -> str:
        return self.text[clause.start : clause.end]

    def vector(self, start: int, end: int) -> Vectors:
        """What these characters mean where they stand."""
        inside = self.states[(self.offsets[:, 0] < end) & (self.offsets[:, 1] > start)]
        return unit(inside.sum(axis=0, dtype=np.float32))

    @cached_property
    def whole(self) -> Vectors:
        return self.vector(0, len(self.text))


def read(texts: Sequence[str], encoder: Encoder | None) -> list[Reading]:
    clauses = [split_clauses(text) for text in texts]
    if not encoder:
        nothing = np.zeros((0, 0), np.float32), np.zeros((0, 2), np.int32)
        return [Reading(text, found, *nothing) for text, found in zip(texts, clauses, strict=True)]
    windows = [(number, *span) for number, text in enumerate(texts) for span in _windows(text, clauses[number])]
    states: list[list[Vectors]] = [[] for _ in texts]
    offsets: list[list[NDArray[np.int32]]] = [[] for _ in texts]
    pieces = [texts[number][start:end] for number, start, end in windows]
    for (number, start, _), encoded in zip(windows, encoder.read(pieces), strict=True):
        states[number].append(encoded.states[1:-1])
        offsets[number].append(np.array(encoded.offsets[1:-1], np.int32).reshape(-1, 2) + start)
    return [
        Reading(text, clauses[number], np.concatenate(states[number]), np.concatenate(offsets[number]))
        for number, text in enumerate(texts)
    ]


@lru_cache(maxsize=4)
def read_one(text: str, encoder: Encoder | None) -> Reading:
    """All the notes of a long turn share one reading of it, which may take tens of megabytes."""
    return read([text], encoder)[0]


def _windows(text: str, clauses: list[Clause]) -> Iterator[tuple[int, int]]:
    start = 0
    for clause in clauses[1:]:
        if len(text[start : clause.end].encode()) > WINDOW_BYTES:
            yield start, clause.start
            start = clause.start
    yield start, len(text)
