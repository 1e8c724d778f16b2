"""Trains the head that compares two decisions: `python -m training.across`."""

import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from tars.extract.decisions.decision import Decision, said_around
from tars.extract.decisions.differences import decisions_example
from tars.extract.decisions.reversals import is_worth_weighing
from tars.extract.language.fluency import tidy
from tars.extract.reading import Reading, read
from tars.models.encoder import Encoder
from training import corpus
from training.encoder import load_encoder
from training.fit import fit, save

DATA = corpus.DATA / "across"
# The columns after the first, with what the head should call each.
COLUMNS = {"reverse": "reverse", "compatible": "add", "repeat": "repeat", "unrelated": "add"}
DENSE_SCALE, CUE_SCALE = 4, 0.25
STRANGERS = 2
DAY = datetime(2026, 3, 10, tzinfo=UTC)


class Pair(NamedTuple):
    split: str
    group: str  # where it comes from, for reporting
    label: str
    older: Decision
    newer: Decision
    is_previous: bool = False


def split_of(text: str) -> str:
    """A quarter is held out. Settings are chosen by cross-validation on the rest."""
    return "train" if corpus.split_of(text) == "train" else "test"


def written_pairs(encoder: Encoder | None) -> Iterator[Pair]:
    """Each as two meetings, and as one."""
    for path in sorted(DATA.glob("*-decisions-*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines()):
            cells = [cell.rpartition(" >> ") for cell in line.split(" || ")]
            notes = read([tidy(words) for _, _, words in cells], encoder)
            older = Decision(notes[0], cells[0][2], "", DAY, "one")
            for (column, label), (lead, _, words), note in zip(COLUMNS.items(), cells[1:], notes[1:], strict=True):
                yield Pair(split_of(line), column, label, older, Decision(note, words, lead, DAY, "two"))
                near = Decision(note, words, lead, DAY, "one", 1 + number % 6)
                yield Pair(split_of(line), f"{column}, nearby", label, older, near, is_previous=number % 3 > 0)


def meeting_pairs(encoder: Encoder | None) -> Iterator[Pair]:
    """Every two decisions of a meeting; and decisions of different meetings that happen to share a word."""
    everyone: list[tuple[str, Decision]] = []
    for number, meeting in enumerate(corpus.meetings()):
        split = "test" if meeting.split != "train" else "train"
        marks = [
            (at, mark)
            for at, turn in enumerate(meeting.turns)
            for mark in turn.marks
            if mark.label[0] in "DX" and not mark.label.endswith("+")
        ]
        notes = read([tidy(meeting.turns[at].text[mark.start : mark.end]) for at, mark in marks], encoder)
        texts = [turn.text for turn in meeting.turns]
        decisions = [
            spoken_decision(note, texts, at, mark.start, mark.end, str(number))
            for note, (at, mark) in zip(notes, marks, strict=True)
        ]
        for later, (_, mark) in enumerate(marks):
            for earlier, (_, old) in enumerate(marks[:later]):
                label = "reverse" if old.label == f"X{mark.label[1:]}" else "add"
                pair = decisions[earlier], decisions[later]
                yield Pair(split, f"{label}, in a meeting", label, *pair, is_previous=earlier == later - 1)
        everyone += [(split, each) for each in decisions]
    chance = random.Random(0)
    for split, newer in everyone:
        others = [old for its, old in everyone if its == split and old.episode != newer.episode]
        alike = [old for old in others if is_worth_weighing(old, newer)]
        for older in chance.sample(alike, min(STRANGERS, len(alike))):
            yield Pair(split, "strangers", "add", older, newer)


def spoken_decision(note: Reading, texts: Sequence[str], at: int, start: int, end: int, episode: str) -> Decision:
    return Decision(note, *said_around(texts[at], start, end, texts[at - 1] if at else ""), DAY, episode, at)


def all_pairs(encoder: Encoder | None) -> list[Pair]:
    return [*written_pairs(encoder), *meeting_pairs(encoder)]


def train(name: str, pairs: Sequence[Pair]) -> None:
    pairs = [pair for pair in pairs if pair.split == "train" and is_worth_weighing(pair.older, pair.newer)]
    examples = [decisions_example(pair.older, pair.newer, is_previous=pair.is_previous) for pair in pairs]
    save(name, fit(examples, [pair.label for pair in pairs], dense_scale=DENSE_SCALE, cue_scale=CUE_SCALE))
    print(f"{name}: {len(pairs):,} examples", flush=True)


if __name__ == "__main__":
    train("decisions", all_pairs(load_encoder()))
    train("decisions-cues", all_pairs(None))
