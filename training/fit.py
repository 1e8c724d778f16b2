"""Fits a logistic head, or a small network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from tars.extract.heads.trained import WEIGHTS, Example, Head, Network, hashed, load_head, softmax

MOST_CUES = 25_000
DECAY = 3e-3
HIDDEN = 32  # units


class Packed(NamedTuple):
    """An example in a tenth of the memory."""

    vector: np.ndarray
    keys: np.ndarray


def pack(example: Example) -> Packed:
    return Packed(example.vector.astype(np.float16), hashed(example.cues))


def fit(
    examples: Sequence[Example | Packed],
    labels: Sequence[str],
    *,
    dense_scale: float,
    cue_scale: float,
    rounds: int = 120,
    least_seen: int = 2,
) -> Head:
    """L2-regularised; a larger scale trusts those inputs more.

    scikit-learn wants one matrix, and multiplying embeddings as a sparse one is ten times slower.
    """
    names = sorted(set(labels))
    truth = np.eye(len(names), dtype=np.float32)[[names.index(label) for label in labels]]
    vectors = np.stack([example.vector for example in examples], dtype=np.float32)
    centre = vectors.mean(axis=0)
    vectors = (vectors - centre) * np.float32(dense_scale)
    keys, cues = _cue_matrix(examples, least_seen)
    cues *= np.float32(cue_scale)
    width = vectors.shape[1]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, len(names)).astype(np.float32)
        logits = vectors @ weights[:width] + cues @ weights[width:-1] + weights[-1]
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        error = np.exp(logits) - truth
        gradient = np.vstack(
            [vectors.T @ error + weights[:width], cues.T @ error + weights[width:-1], error.sum(axis=0)]
        )
        penalty = np.square(weights[:-1], dtype=np.float64).sum() / 2
        return penalty - (logits * truth).sum(dtype=np.float64), gradient.ravel().astype(np.float64)

    start = np.zeros((width + len(keys) + 1) * len(names))
    options = {"maxiter": rounds, "ftol": 1e-5, "maxcor": 5}
    weights = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x.reshape(-1, len(names))
    dense, by_cue = weights[:width] * dense_scale, weights[width:-1] * cue_scale
    strongest = np.sort(np.argsort(-np.abs(by_cue).max(axis=1))[:MOST_CUES])
    return Head(names, dense, keys[strongest], by_cue[strongest], weights[-1] - centre @ dense)


def odds_of(head: Head, examples: Sequence[Packed]) -> np.ndarray:
    """A row of probabilities for each example: `Head.odds`, for many at once."""
    keys = np.concatenate([example.keys for example in examples])
    rows = np.minimum(np.searchsorted(head.keys, keys), len(head.keys) - 1)
    starts = np.cumsum([0, *(len(example.keys) for example in examples)])
    known = sparse.csr_matrix((head.keys[rows] == keys, rows, starts), shape=(len(examples), len(head.keys)))
    vectors = np.stack([example.vector for example in examples], dtype=np.float32)
    return softmax(vectors @ head.dense.astype(np.float32) + known @ head.sparse + head.bias).astype(np.float32)


def fit_network(rows: np.ndarray, truth: np.ndarray, weights: np.ndarray, *, seed: int) -> Network:
    """One hidden layer, by Adam with weight decay and a falling rate. `truth` has a column for each label."""
    chance, steps = np.random.default_rng(seed), 2000
    centre, spread = rows[::7].mean(axis=0), rows[::7].std(axis=0) + 0.05
    shapes = (rows.shape[1], HIDDEN), HIDDEN, (HIDDEN, truth.shape[1]), truth.shape[1]
    parts = [chance.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    speeds, sizes = ([np.zeros_like(part) for part in parts] for _ in range(2))
    for step, batch in enumerate(chance.choice(len(rows), (steps, 256), p=weights / weights.sum())):
        inputs = (rows[batch] - centre) / spread
        inner = np.maximum(inputs @ parts[0] + parts[1], 0)
        error = (softmax(inner @ parts[2] + parts[3]) - truth[batch]) / len(batch)
        inner_error = (error @ parts[2].T) * (inner > 0)
        gradients = inputs.T @ inner_error, inner_error.sum(axis=0), inner.T @ error, error.sum(axis=0)
        for part, speed, size, gradient in zip(parts, speeds, sizes, gradients, strict=True):
            if part.ndim == 2:
                gradient += DECAY * part
            speed += 0.1 * (gradient - speed)
            size += 0.01 * (gradient**2 - size)
            part -= 0.005 * (1 - step / steps) * speed / (np.sqrt(size) + 1e-8)
    first = parts[0] / spread[:, None]
    return Network(first, parts[1] - centre @ first, parts[2], parts[3])


def averaged(networks: Sequence[Network]) -> Network:
    """One wider network whose logits are the mean of theirs."""
    first, first_bias, second, second_bias = zip(*networks, strict=True)
    return Network(
        np.hstack(first), np.hstack(first_bias), np.vstack(second) / len(networks), np.mean(second_bias, axis=0)
    )


def save(name: str, head: Head) -> None:
    # Rounded to steps of 1/256, which changes no decision and lets the file compress.
    dense, by_cue = ((np.round(part * 256) / 256).astype(np.float16) for part in (head.dense, head.sparse))
    np.savez_compressed(WEIGHTS / name, labels=head.labels, dense=dense, keys=head.keys, sparse=by_cue, bias=head.bias)
    load_head.cache_clear()


def _cue_matrix(examples: Sequence[Example | Packed], least_seen: int) -> tuple[np.ndarray, sparse.csr_matrix]:
    """A column for each cue that was seen often enough."""
    rows = [each.keys if isinstance(each, Packed) else hashed(each.cues) for each in examples]
    keys, columns, counts = np.unique(np.concatenate(rows), return_inverse=True, return_counts=True)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), len(keys)))
    return keys[counts >= least_seen], matrix[:, counts >= least_seen]
