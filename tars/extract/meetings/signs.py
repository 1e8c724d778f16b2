"""The few numbers that are kept of each clause of a meeting: the heads' odds, then its traits."""

from collections.abc import Sequence

import numpy as np

from tars.extract.heads import cues
from tars.extract.heads.trained import Example, load_head, predict
from tars.extract.reading import NO_VECTOR, Reading
from tars.models.encoder import Vectors

LABELS = ("action", "decision", "fact", "none", "question", "rejected", "support")
# The `meeting` head learned from short everyday meetings, and the other two from the words of long real ones.
HEADS = {
    "meeting": tuple(label for label in LABELS if label != "none"),
    "discussion": ("action", "decision"),
    "discussion-turn": ("action", "decision"),
}
ODDS = sum(map(len, HEADS.values()))
_TRAITS = ("asks", "dated", "names someone", *(f"{family} 0" for family in cues.FAMILIES))
SIGNS = ODDS + len(_TRAITS) + 1


def signs_of(readings: Sequence[Reading], speakers: Sequence[str], at: int, names: frozenset[str]) -> Vectors:
    """A row for each clause of turn `at`."""
    odds = {
        "discussion-turn": load_head("discussion-turn").odds(cues.turn_example([each.text for each in readings], at))
    }
    rows = []
    for number, clause in enumerate(readings[at].clauses):
        example = cues.meeting_example(readings, speakers, at, number, names)
        odds["meeting"] = predict("meeting", example)
        odds["discussion"] = load_head("discussion").odds(example._replace(vector=NO_VECTOR))
        by_heads = [odds[head][label] for head, labels in HEADS.items() for label in labels]
        rows.append([*by_heads, *traits_of(example, readings[at].words(clause))])
    return np.array(rows, np.float32).reshape(-1, SIGNS)


def traits_of(example: Example, words: str) -> list[float]:
    return [
        *(float(trait in example.cues) for trait in _TRAITS),
        min(len(cues.words(cues.unstammered(words))), 30) / 10,
    ]
