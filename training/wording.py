"""Scores how notes are worded, given where they are: `python -m training.wording [train|dev|test] [--show]`."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from tars.extract.heads.stretches import Stretch
from tars.extract.meetings.write_up import Said, write_up
from tars.memory.records import Memory, Span
from tars.recall.terms import content_terms
from tars.text import count_tokens, sentences
from training import corpus

# A pronoun where the note's subject or its first object should be, or a speaker who is not named.
DANGLING = re.compile(
    r"^(?:it|they|that|this is|he|she)\b|\bwill \w+ (?:it|them|that|this one|one)\b|\b(?:i|me|my|you|your)\b"
    r"|[你您它]|我(?!们)|^[这那]个",
    re.IGNORECASE,
)


def written(meeting: corpus.Meeting) -> Iterator[tuple[Memory, list[str], str]]:
    """Each marked note as TARS words it, with its reference and the words that were marked."""
    passage = corpus.passage_of(meeting)
    marks = {mark.label: (at, mark) for at, turn in enumerate(meeting.turns) for mark in turn.marks}
    for label, reference in meeting.notes.items():
        if label not in marks or label[0] not in "DAQF":
            continue
        at, mark = marks[label]
        text = passage.turns[at].text
        around = [(start, end) for start, end in sentences(text) if start < mark.end and mark.start < end]
        stretch = Stretch(mark.start, mark.end, corpus.KINDS[label[0]], 1.0, (around[0][0], around[-1][1]))
        support = marks.get(f"{label}+")
        acceptance = support and Span(str(support[0]), support[1].start, support[1].end)
        words = text[mark.start : mark.end]
        yield write_up(passage, [Said(at, stretch, words)], acceptance), reference, words


def overlap(note: str, reference: str) -> float:
    """F1 on content terms. The references leave an action's date out."""
    ours, theirs = set(content_terms(note)), set(content_terms(reference))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def evaluate(split: str, *, show: bool) -> None:
    scores: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for meeting in (each for each in corpus.meetings() if each.split == split):
        for note, (reference, *rest), words in written(meeting):
            found = {
                f"{note.kind}: overlap": overlap(note.text, reference),
                "dangling": bool(DANGLING.search(note.text)),
                "length over the reference's": count_tokens(note.text) / count_tokens(reference),
            }
            if note.kind == "action":
                found |= {"right owner": note.owner == rest[0], "right due date": str(note.due or "-") == rest[1]}
            for measure, score in found.items():
                scores[measure, "en" if meeting.language == "en" else "zh"].append(score)
            if show:
                wrong = [measure for measure in found if measure.startswith("right") and not found[measure]]
                print(note.kind, meeting.language, words, note.text, note.due, *wrong, reference, *rest, sep=" | ")
    for (measure, language), values in sorted(scores.items()):
        print(f"{measure} ({language}): {mean(values):.2f} of {len(values)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=("train", "dev", "test"), nargs="?", default="dev")
    parser.add_argument("--show", action="store_true", help="print every note beside its reference")
    arguments = parser.parse_args()
    evaluate(arguments.split, show=arguments.show)
