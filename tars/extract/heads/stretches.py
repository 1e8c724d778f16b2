"""Joining the clauses that a head liked into stretches, each of which becomes one memory."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tars.extract.reading import Reading

Odds = dict[str, float]
NOTHING = "none"
AROUND = 1000  # characters of its sentence on either side of a stretch, at most
_NO_MEMORY = (NOTHING, "support", "rejected")


class Stretch(NamedTuple):
    start: int
    end: int
    kind: str
    confidence: float
    sentence: tuple[int, int]  # where the sentence around it starts and ends


def kind_of(odds: Sequence[Odds]) -> str:
    kinds = [kind for kind in odds[0] if kind not in _NO_MEMORY]
    return max(kinds, key=lambda kind: sum(each[kind] for each in odds))


def find_stretches(
    reading: Reading, odds: Sequence[Odds], *, keep: float, join: float, parts: Callable[[int, int], bool]
) -> list[Stretch]:
    """A clause worth `keep` starts a stretch, and draws in neighbours worth `join`.

    `parts(a, b)` says whether two clauses that are both worth keeping say separate things.
    """
    clauses, worths = reading.clauses, [_worth(each) for each in odds]
    runs: list[list[int]] = []
    best = 0  # the worthiest clause of the last run
    for number in (at for at, worth in enumerate(worths) if worth >= join):
        if not runs or runs[-1][-1] != number - 1:
            is_apart = True
        elif min(worths[number], worths[best]) >= keep:
            is_apart = parts(best, number)
        else:
            is_apart = clauses[number].sentence != clauses[number - 1].sentence
        if is_apart:
            runs.append([])
        runs[-1].append(number)
        if is_apart or worths[number] > worths[best]:
            best = number
    starts = {clause.sentence: clause.start for clause in reversed(clauses)}
    ends = {clause.sentence: clause.end for clause in clauses}
    stretches = []
    for run in runs:
        if (confidence := max(worths[at] for at in run)) >= keep:
            first, last = clauses[run[0]], clauses[run[-1]]
            around = max(starts[first.sentence], first.start - AROUND), min(ends[last.sentence], last.end + AROUND)
            stretches.append(Stretch(first.start, last.end, kind_of([odds[at] for at in run]), confidence, around))
    return stretches


def _worth(odds: Odds) -> float:
    return 1 - sum(odds.get(label, 0) for label in _NO_MEMORY)
