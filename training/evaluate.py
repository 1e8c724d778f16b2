"""Scores the local extractor by language on one split: `python -m training.evaluate [dev|test]`."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence

from tars.extract.facts.personal import personal_stretches
from tars.extract.facts.verdicts import verdict
from tars.extract.local import LocalExtractor
from tars.extract.reading import read
from tars.memory.records import Memory
from tars.models.encoder import Encoder
from tars.models.lazy import Lazy
from tars.report import Reporter
from training import corpus
from training.encoder import load_encoder
from training.pairs import statements, strangers


class Tally:
    """Shares of successes, for each measure in each language and in all."""

    def __init__(self) -> None:
        self._counts: defaultdict[str, defaultdict[str, Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, measure: str, language: str, success: bool) -> None:
        for column in (language, "all"):
            self._counts[measure][column][bool(success)] += 1

    def share(self, measure: str, column: str) -> float:
        counts = self._counts[measure][column]
        return counts[True] / max(counts.total(), 1)

    def count(self, measure: str, column: str) -> int:
        return self._counts[measure][column].total()

    def print(self) -> None:
        columns = ("all", "en", "zh", "mixed", "other")
        print("| measure | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
        for measure, counts in sorted(self._counts.items()):
            cells = [
                f"{each[True] / each.total():.2f} ({each.total()})" if (each := counts[column]) else ""
                for column in columns
            ]
            print(f"| {measure} | " + " | ".join(cells) + " |")


def score_messages(tally: Tally, split: str, encoder: Encoder | None) -> None:
    messages = [each for each in corpus.messages() if each.split == split]
    for message, reading in zip(messages, read([each.said.text for each in messages], encoder), strict=True):
        stretches = personal_stretches(reading)
        if not message.said.marks:
            tally.add("chat: junk refused", message.language, not stretches)
        for mark in message.said.marks:
            start, end = mark.value or (mark.start, mark.end)
            holders = [each for each in stretches if each.start <= start and end - 1 <= each.end]
            tally.add("chat: kept, with its value", message.language, bool(holders))
            if holders:
                tally.add("chat: right kind", message.language, mark.label.startswith(holders[0].kind))


def score_pairs(tally: Tally, split: str, encoder: Encoder | None) -> None:
    pairs = [each for each in corpus.pairs() if each.split == split]
    found = statements(pairs, encoder)
    for pair, (older, newer) in zip(pairs, found, strict=True):
        given, _ = verdict(older, newer)
        if pair.relation == "change":
            tally.add("pairs: change replaces", pair.language, given == "change")
            tally.add("pairs: change replaces or goes to review", pair.language, given in ("change", "doubt"))
        elif pair.relation == "add":
            tally.add("pairs: addition keeps both", pair.language, given in ("add", "doubt"))
        else:
            tally.add("pairs: repeat strengthens", pair.language, given == "repeat")
    for earlier, later in strangers(pairs, 5):
        given, _ = verdict(found[earlier][0], found[later][1])
        tally.add("pairs: unrelated keeps both", pairs[later].language, given in ("add", "doubt"))


def notes_of(meeting: corpus.Meeting, encoder: Encoder | None) -> list[Memory]:
    extractor = LocalExtractor(Lazy(lambda: encoder, Reporter(), ""))
    return [each.memory for each in extractor.extract(corpus.passage_of(meeting))]


def score_notes(tally: Tally, column: str, meeting: corpus.Meeting, notes: Sequence[tuple[Memory, list[int]]]) -> None:
    """Each note comes with its turns' positions. It matches a label of its kind when they share a turn, one to one."""
    places = defaultdict(set)
    for at, turn in enumerate(meeting.turns):
        for mark in turn.marks:
            places[mark.label.rstrip("+")].add(at)
    for kind, letter in (("decision", "D"), ("action", "A")):
        unmatched = [label for label in meeting.notes if label[0] == letter]
        for note, turns in (each for each in notes if each[0].kind == kind):
            label = next((each for each in unmatched if places[each] & set(turns[:4])), None)
            tally.add(f"meeting: {kind} precision", column, bool(label))
            if label:
                unmatched.remove(label)
                tally.add(f"meeting: {kind} recall", column, True)
            if label and kind == "action":
                *_, owner, due = meeting.notes[label]
                tally.add("meeting: right due date", column, str(note.due or "-") == due)
                if owner in meeting.speakers:
                    tally.add("meeting: right owner", column, note.owner == owner)
        for _ in unmatched:
            tally.add(f"meeting: {kind} recall", column, False)


def score_meetings(tally: Tally, split: str, encoder: Encoder | None) -> None:
    for meeting in (each for each in corpus.meetings() if each.split == split):
        notes = [(note, [*map(int, note.evidence_turns)]) for note in notes_of(meeting, encoder)]
        score_notes(tally, meeting.language, meeting, notes)


def evaluate(split: str, encoder: Encoder | None) -> None:
    tally = Tally()
    for score in (score_messages, score_pairs, score_meetings):
        score(tally, split, encoder)
    tally.print()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=("dev", "test"), nargs="?", default="dev")
    parser.add_argument("--no-encoder", action="store_true", help="score the heads that work from cues alone")
    arguments = parser.parse_args()
    evaluate(arguments.split, None if arguments.no_encoder else load_encoder())
