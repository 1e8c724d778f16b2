"""A trained logistic head over an embedding and named cues. `training/` makes the weights."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tars.models.encoder import Vectors

WEIGHTS = Path(__file__).parent / "weights"


class Example(NamedTuple):
    vector: Vectors  # empty when there is no encoder
    cues: Sequence[str]


def hashed(cues: Sequence[str]) -> NDArray[np.uint32]:
    return np.fromiter(set(map(zlib.crc32, map(str.encode, cues))), np.uint32)


class Head(NamedTuple):
    labels: list[str]
    dense: Vectors
    keys: NDArray[np.uint32]  # the hashes of the known cues, sorted
    sparse: Vectors  # a row for each key
    bias: Vectors

    def odds(self, example: Example) -> dict[str, float]:
        """Each label's probability."""
        keys = hashed(example.cues)
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        logits = self.bias + example.vector @ self.dense + self.sparse[rows[self.keys[rows] == keys]].sum(axis=0)
        return dict(zip(self.labels, softmax(logits).tolist(), strict=True))


class Network(NamedTuple):
    """One hidden layer."""

    first: Vectors
    first_bias: Vectors
    second: Vectors
    second_bias: Vectors

    def odds(self, rows: Vectors) -> Vectors:
        return softmax(np.maximum(rows @ self.first + self.first_bias, 0) @ self.second + self.second_bias)


def softmax(logits: Vectors) -> Vectors:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Vectors = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def predict(task: str, example: Example) -> dict[str, float]:
    """A task that must go on without the encoder has a second head, trained on cues alone."""
    return load_head(task if len(example.vector) else f"{task}-cues").odds(example)


def likeliest(odds: dict[str, float]) -> str:
    return max(odds, key=lambda label: odds[label])


@cache
def load_head(name: str) -> Head:
    with np.load(WEIGHTS / f"{name}.npz") as saved:
        dense, sparse, bias = (saved[part].astype(np.float32) for part in ("dense", "sparse", "bias"))
        return Head(saved["labels"].tolist(), dense, saved["keys"], sparse, bias)


@cache
def load_network(name: str) -> Network:
    with np.load(WEIGHTS / f"{name}.npz") as saved:
        return Network(**saved)
