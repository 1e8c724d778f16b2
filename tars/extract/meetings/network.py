"""The network that weighs each clause of a meeting again, in the light of the talk around it and of the whole."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tars.extract.heads.stretches import Odds
from tars.extract.heads.trained import load_network
from tars.extract.meetings.signs import LABELS, ODDS, SIGNS
from tars.models.encoder import Vectors

# The signs that say an action or a decision, by any head.
_NOTED = [0, 1, *range(ODDS - 4, ODDS)]


def weigh(signs: Sequence[Vectors], speakers: Sequence[str], *, is_whole: bool) -> list[list[Odds]]:
    """The odds of each clause of each turn, from a matrix of signs for each turn."""
    if not any(map(len, signs)):
        return [[] for _ in signs]
    rows = iter(load_network("meeting-context").odds(features(signs, speakers, is_whole=is_whole)).tolist())
    return [[dict(zip(LABELS, next(rows), strict=True)) for _ in turn] for turn in signs]


def features(signs: Sequence[Vectors], speakers: Sequence[str], *, is_whole: bool) -> Vectors:
    """A row for each clause. Unless the turns are a whole meeting, only those nearby count."""
    own = np.concatenate(signs)
    turn = np.repeat(np.arange(len(signs)), [len(each) for each in signs])
    # Low odds differ much in logarithms and high ones in themselves. The square root shows some of both.
    roots = np.sqrt(own[:, :ODDS])
    peaks = np.zeros((len(signs), SIGNS), np.float32)
    np.maximum.at(peaks, turn, np.hstack([roots, own[:, ODDS:]]))
    voices = np.unique(speakers, return_inverse=True)[1] + 1
    near = [
        own,
        np.log(own[:, :ODDS] + 1e-4),
        peaks[turn, :ODDS],
        *(_shifted(roots, step) * (_shifted(turn + 1, step) == turn + 1)[:, None] for step in (-1, 1)),
        *(_shifted(peaks, step)[turn] for step in (-1, 1)),
        *(_shifted(peaks[:, :ODDS], step)[turn] for step in (-2, 2)),
        *((_shifted(voices, step) == voices)[turn] for step in (-1, 1)),
    ]
    whole = _in_the_whole(own, voices[turn])
    return np.column_stack([*near, whole * is_whole]).astype(np.float32)


def _in_the_whole(own: Vectors, voices: NDArray[np.intp]) -> Vectors:
    """Where each clause stands, how much is being settled around it, and how it compares with the rest."""
    noted, lengths, count = own[:, _NOTED], own[:, -1] + 0.01, len(own)
    said, at = np.cumsum(lengths), np.arange(count)
    sums = np.vstack([np.zeros(len(_NOTED)), np.cumsum(noted, axis=0)])
    columns = [
        np.ones(count),
        said / said[-1],
        np.log1p(said[-1] - said),
        np.log1p(said),
        np.bincount(voices, lengths)[voices] / said[-1],
        np.tile(np.sqrt(own[:, :ODDS].mean(axis=0)), (count, 1)),
        noted / (noted.max(axis=0) + 0.01),
    ]
    for reach in (5, 20, 80):
        columns.append(np.sqrt(np.abs(sums[at] - sums[np.maximum(at - reach, 0)]) / reach))
        columns.append(np.sqrt(np.abs(sums[np.minimum(at + 1 + reach, count)] - sums[at + 1]) / reach))
    return np.column_stack(columns)


def _shifted(rows: NDArray[Any], step: int) -> NDArray[Any]:
    """For each row, the one `step` further on; zeros past either end."""
    padding = np.zeros((abs(step), *rows.shape[1:]), rows.dtype)
    return np.concatenate([rows, padding])[step:] if step > 0 else np.concatenate([padding, rows])[:step]
