"""Trains the heads and the network that find a meeting's notes: `python -m training.meetings --ami PATH`."""

import argparse
import random
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tars.extract.heads import cues
from tars.extract.heads.trained import WEIGHTS, Head, Network
from tars.extract.meetings.network import features
from tars.extract.meetings.signs import HEADS, LABELS, traits_of
from tars.extract.reading import Reading, read
from tars.models.encoder import Encoder
from tars.recall.terms import content_terms
from training import corpus
from training.encoder import load_encoder
from training.fit import Packed, averaged, fit, fit_network, odds_of, pack, save
from training.noise import misheard

FOLDS = 3
NETWORKS = 3  # fitted from different seeds, and averaged
# How far each head trusts its embeddings and its cues, and the share of AMI's idle clauses that it sees.
RECIPES = {"meeting": (1.5, 0.3, 0.06), "meeting-cues": (0, 0.4, 0.04), "discussion": (0, 0.25, 0.4)}
# The rest of AMI is read without the encoder, since the network must also serve when there is none.
AMI_ENCODED = 48
# AMI's annotators linked few of the turns that bear a note out, so each counts for more. One bar then suits both.
AMI_WEIGHTS = {"decision": 10.0, "action": 14.0, "none": 3.0}


class Sample(NamedTuple):
    """A meeting, or a few turns of one, ready to learn from. The last three fields have an entry for each clause."""

    meeting: corpus.Meeting
    source: str  # written, misheard, excerpt or ami
    fold: int
    sizes: list[int]  # how many clauses each turn has
    examples: list[Packed]
    traits: np.ndarray
    labels: list[str]  # empty where it is not known

    @property
    def is_encoded(self) -> bool:
        return bool(len(self.examples[0].vector))


def sample_of(meeting: corpus.Meeting, source: str, encoder: Encoder | None) -> Sample:
    readings = read([turn.text for turn in meeting.turns], encoder)
    names = cues.first_names(meeting.speakers)
    examples, traits, labels = [], [], []
    for at, (turn, reading) in enumerate(zip(meeting.turns, readings, strict=True)):
        labels += _ami_labels(meeting, turn, reading) if source == "ami" else _marked_labels(turn, reading)
        for number, clause in enumerate(reading.clauses):
            example = cues.meeting_example(readings, meeting.speakers, at, number, names)
            examples.append(pack(example))
            traits.append(traits_of(example, reading.words(clause)))
    fold = zlib.crc32((corpus.series_of(meeting.title) if source == "ami" else meeting.title).encode()) % FOLDS
    return Sample(meeting, source, fold, [len(each.clauses) for each in readings], examples, np.array(traits), labels)


def _marked_labels(turn: corpus.Marked, reading: Reading) -> Iterator[str]:
    for clause in reading.clauses:
        mark = corpus.mark_on(clause, turn.marks)
        # An agreement that says the whole thing again is as good a note as the first telling.
        is_brief = len([term for term in content_terms(cues.unstammered(reading.words(clause))) if len(term) > 1]) < 4
        yield "support" if mark.endswith("+") and is_brief else corpus.KINDS.get(mark[0], "none")


def _ami_labels(meeting: corpus.Meeting, turn: corpus.Marked, reading: Reading) -> list[str]:
    """AMI marks whole turns. The note is taken to be the clause most like its summary, and the rest to be unknown."""
    marks = [mark for mark in turn.marks if mark.label[0] in "DA"]
    labels = ["" if marks else "none"] * len(reading.clauses)
    said = [set(content_terms(cues.unstammered(reading.words(clause)))) for clause in reading.clauses]
    for mark in marks:
        summary = set(content_terms(meeting.notes[mark.label][0])) - {"remot"}
        likeness = [len(terms & summary) + min(len(terms), 9) / 10 for terms in said]
        for number, each in enumerate(likeness):
            if each >= min(max(likeness), 2) and each >= 0.2:
                labels[number] = corpus.KINDS[mark.label[0]]
    return labels


def variants(meeting: corpus.Meeting) -> Iterator[tuple[corpus.Meeting, str]]:
    yield meeting, "written"
    yield misheard(meeting), "misheard"
    # Live, a turn is first read before anyone has answered it. And a recording may be only a few turns.
    chance = random.Random(meeting.title)
    for length in (1, 1, 1, 1, 2, 3):
        window = slice(start := chance.randrange(len(meeting.turns)), start + length)
        yield meeting._replace(speakers=meeting.speakers[window], turns=meeting.turns[window]), "excerpt"


def fit_head(name: str, samples: Sequence[Sample]) -> Head:
    """`discussion` learns from AMI alone. The others learn from the written meetings, and AMI's idle talk."""
    chance, chosen = random.Random(0), []
    dense_scale, cue_scale, idle_share = RECIPES[name]
    for sample in (each for each in samples if each.is_encoded or not dense_scale):
        for example, label in zip(sample.examples, sample.labels, strict=True):
            if sample.source != "ami":
                is_wanted = name != "discussion"
            elif label == "none":
                is_wanted = chance.random() < idle_share
            else:
                is_wanted = bool(label) and name == "discussion"
            if is_wanted:
                chosen.append((example if dense_scale else _without_vector(example), label))
    return fit(*zip(*chosen, strict=True), dense_scale=dense_scale, cue_scale=cue_scale, rounds=40, least_seen=4)


def _without_vector(example: Packed) -> Packed:
    return example._replace(vector=example.vector[:0])


def unseen_odds(name: str, samples: Sequence[Sample]) -> list[np.ndarray | None]:
    """Each sample's odds from a head that never saw it, since that is what the network will be given."""
    heads = [fit_head(name, [each for each in samples if each.fold != fold]) for fold in range(FOLDS)]
    columns = [heads[0].labels.index(label) for label in HEADS[name.removesuffix("-cues")]]
    odds: list[np.ndarray | None] = [None] * len(samples)
    for fold, head in enumerate(heads):
        unseen = [
            at for at, each in enumerate(samples) if each.fold == fold and (each.is_encoded or not len(head.dense))
        ]
        examples = [
            each if len(head.dense) else _without_vector(each) for at in unseen for each in samples[at].examples
        ]
        cuts = np.cumsum([len(samples[at].examples) for at in unseen])[:-1]
        for at, rows in zip(unseen, np.split(odds_of(head, examples)[:, columns], cuts), strict=True):
            odds[at] = rows
    return odds


def _turn_examples(sample: Sample) -> list[Packed]:
    texts = [turn.text for turn in sample.meeting.turns]
    return [pack(cues.turn_example(texts, at)) for at in range(len(texts))]


def fit_turn_head(samples: Sequence[Sample]) -> tuple[Head, list[np.ndarray]]:
    """The head, and for each clause of each sample its turn's odds from a head that never saw it."""
    examples = [*map(_turn_examples, samples)]
    rows = [
        (
            sample.fold,
            example,
            next((corpus.KINDS[each] for each in "AD" if any(mark.label[0] == each for mark in turn.marks)), "none"),
        )
        for sample, turns in zip(samples, examples, strict=True)
        for turn, example in zip(sample.meeting.turns, turns, strict=True)
        if sample.source == "ami"
    ]
    heads = [
        fit(
            *zip(*(row[1:] for row in rows if row[0] != fold), strict=True),
            dense_scale=0,
            cue_scale=0.25,
            rounds=40,
            least_seen=3,
        )
        for fold in range(FOLDS + 1)
    ]
    odds = [odds_of(heads[each.fold], turns)[:, :2] for each, turns in zip(samples, examples, strict=True)]
    return heads[FOLDS], [np.repeat(rows, each.sizes, axis=0) for each, rows in zip(samples, odds, strict=True)]


class Talk(NamedTuple):
    """What the network learns from, a turn at a time."""

    signs: list[np.ndarray]
    speakers: list[str]
    labels: list[list[tuple[str, float]]]  # each with its weight


def talk_of(sample: Sample, meeting: np.ndarray | None, by_cues: np.ndarray, *others: np.ndarray) -> Talk:
    odds = by_cues if meeting is None else meeting, *others
    signs = np.split(np.hstack([*odds, sample.traits], dtype=np.float32), np.cumsum(sample.sizes)[:-1])
    labels = iter(sample.labels)
    weights = AMI_WEIGHTS if sample.source == "ami" else dict.fromkeys(LABELS, 1.0)
    weighed = [[(label := next(labels), weights.get(label, 0)) for _ in range(size)] for size in sample.sizes]
    return Talk(signs, sample.meeting.speakers, weighed)


def _lessons(samples: Sequence[Sample], talks: Sequence[Talk]) -> Iterator[tuple[Talk, bool, float]]:
    """Each talk whole and live, with its weight."""
    chance = random.Random(0)
    everyday = [talk for sample, talk in zip(samples, talks, strict=True) if sample.source in ("written", "misheard")]
    for sample, talk in zip(samples, talks, strict=True):
        yield talk, True, 1
        yield talk, False, 1 if sample.source == "excerpt" else 0.3
        if sample.source == "ami":
            # Everyday business amid long talk, or the network would learn to note little in any long meeting.
            mixed = Talk(list(talk.signs), list(talk.speakers), [[("", 0)] * len(each) for each in talk.labels])
            for inserted in chance.sample(everyday, 3):
                at = chance.randrange(len(mixed.signs))
                for field, addition in zip(mixed, inserted, strict=True):
                    field[at:at] = addition
            yield mixed, True, 0.125


def fit_context(samples: Sequence[Sample], talks: Sequence[Talk]) -> Network:
    rows, labels, weights = [], [], []
    for talk, is_whole, share in _lessons(samples, talks):
        clauses = [each for turn in talk.labels for each in turn]
        rows.append(features(talk.signs, talk.speakers, is_whole=is_whole)[[each > 0 for _, each in clauses]])
        labels += [LABELS.index(label) for label, weight in clauses if weight]
        weights += [weight * share for _, weight in clauses if weight]
    table = np.concatenate(rows), np.eye(len(LABELS), dtype=np.float32)[labels], np.array(weights)
    return averaged([fit_network(*table, seed=seed) for seed in range(NETWORKS)])


def train(ami: Path, encoder: Encoder) -> None:
    written = [each for meeting in corpus.meetings() if meeting.split != "test" for each in variants(meeting)]
    real = [meeting for meeting in corpus.labelled_transcripts(ami) if meeting.split != "test"]
    samples = [sample for each in written if (sample := sample_of(*each, encoder)).examples]
    samples += [sample_of(meeting, "ami", encoder if at < AMI_ENCODED else None) for at, meeting in enumerate(real)]
    for name in RECIPES:
        save(name, fit_head(name, samples))
    turn_head, turn_odds = fit_turn_head(samples)
    save("discussion-turn", turn_head)
    odds = [*(unseen_odds(name, samples) for name in RECIPES), turn_odds]
    network = fit_context(samples, [talk_of(*each) for each in zip(samples, *odds, strict=True)])
    np.savez_compressed(WEIGHTS / "meeting-context", **network._asdict())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ami", type=Path, required=True, help="AMI as NAME.turns.jsonl and NAME.labels.jsonl")
    train(parser.parse_args().ami, load_encoder())
