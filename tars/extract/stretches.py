"""Joining the clauses that a head liked into stretches, each of which becomes one memory."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tars.extract.reading import Reading

Odds = dict[str, float]
NOTHING = "none"
_NO_MEMORY = (NOTHING, "support", "rejected")


class Stretch(NamedTuple):
    start: int
    end: int
    kind: str
    confidence: float
    sentence: tuple[int, int]  # where the sentence around it starts and ends


def worth(odds: Odds) -> float:
    return 1 - sum(odds.get(label, 0) for label in _NO_MEMORY)


def kind_of(odds: Sequence[Odds]) -> str:
    kinds = [kind for kind in odds[0] if kind not in _NO_MEMORY]
    return max(kinds, key=lambda kind: sum(each[kind] for each in odds))


def find_stretches(
    reading: Reading, odds: Sequence[Odds], *, keep: float, join: float, parts: Callable[[int, int], bool]
) -> list[Stretch]:
    """A clause worth `keep` starts a stretch, and draws in neighbours worth `join`.

    `parts(a, b)` says whether two clauses that are both worth keeping say separate things.
    """
    clauses = reading.clauses
    runs: list[list[int]] = []
    for number, each in enumerate(odds):
        if worth(each) < join:
            continue
        run = runs[-1] if runs and runs[-1][-1] == number - 1 else []
        anchor = max(run, key=lambda at: worth(odds[at]), default=None)
        if anchor is None:
            runs.append([number])
        elif worth(each) >= keep and worth(odds[anchor]) >= keep:
            runs.append([number]) if parts(anchor, number) else run.append(number)
        else:
            run.append(number) if clauses[number].sentence == clauses[number - 1].sentence else runs.append([number])
    stretches = []
    for run in runs:
        if (confidence := max(worth(odds[at]) for at in run)) >= keep:
            first, last = clauses[run[0]], clauses[run[-1]]
            around = [clause for clause in clauses if first.sentence <= clause.sentence <= last.sentence]
            kind = kind_of([odds[at] for at in run])
            stretches.append(Stretch(first.start, last.end, kind, confidence, (around[0].start, around[-1].end)))
    return stretches
