"""Trains the heads that need no outside data and writes their weights: `python -m training.train [TASK…]`."""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from tars.extract.facts.statements import pair_example
from tars.extract.heads import cues
from tars.extract.heads.trained import Example
from tars.extract.reading import Reading, read
from tars.models.encoder import Encoder
from training import corpus
from training.encoder import load_encoder
from training.fit import fit, save
from training.pairs import statements, strangers

Labelled = Iterator[tuple[Example, str]]

_MEMO_TAGS = {
    "decision": (("decision: ", "decided: ", "agreed: ", "Agreed - "), ("决定：", "结论：")),
    "action": (("todo: ", "TODO ", "action: ", "remember to ", "follow up: "), ("待办：", "记得", "跟进：")),
    "question": (("question: ", "open: ", "Q: ", "unclear: "), ("问题：", "待定：")),
    "fact": (("note: ", "fyi ", "NB "), ("注意：", "备注：")),
}
_JOINTS = {"en": (" and ", " and ", ", and ", ", ", " but "), "zh": ("，", "，而且", " ")}


def _training_messages() -> list[tuple[str, corpus.Marked]]:
    said = [(each.language, each.said) for each in corpus.messages() if each.split == "train"]
    return said + [
        (pair.language, side) for pair in corpus.pairs() if pair.split == "train" for side in (pair.earlier, pair.later)
    ]


def _messages(encoder: Encoder | None, extra: Sequence[corpus.Marked] = ()) -> Iterator[tuple[corpus.Marked, Reading]]:
    said = [*(each for _, each in _training_messages()), *extra]
    return zip(said, read([each.text for each in said], encoder), strict=True)


def _run_together(count: int) -> Iterator[corpus.Marked]:
    """Short messages joined up, as people say several things at once. Junk too, or length would be a cue."""
    chance, groups = random.Random(0), defaultdict(list)
    short = [
        (language, said)
        for language, said in _training_messages()
        if len(said.text.encode()) < 70 and language != "other"
    ]
    for language, said in short:
        groups[language, bool(said.marks)].append(said)
    for language, first in chance.sample(short, count):
        text, marks = "", []
        for said in (first, *chance.sample(groups[language, bool(first.marks)], chance.choice((1, 2)))):
            marks += [
                corpus.Mark(mark.label, mark.start + len(text), mark.end + len(text), None) for mark in said.marks
            ]
            text += said.text + (" " if said.text[-1] in ".?!。？！" else "。" if language == "zh" else ". ")
        yield corpus.Marked(text.strip(), marks)


def _said_in_one_breath(count: int) -> Iterator[corpus.Marked]:
    """Marked clauses joined by "and". Nearly every message has one mark, which would teach that a second is junk."""
    chance, clauses = random.Random(0), defaultdict(list)
    for language, said in _training_messages():
        for mark in said.marks:
            if language in _JOINTS and re.match(
                r"(?:i|my)\b|我", words := said.text[mark.start : mark.end], re.IGNORECASE
            ):
                clauses[language].append((mark.label, words))
    for language in chance.choices(list(clauses), [len(each) for each in clauses.values()], k=count):
        text, marks = "", []
        for label, words in chance.sample(clauses[language], chance.choice((2, 2, 3))):
            text += chance.choice(_JOINTS[language]) if text else ""
            marks.append(corpus.Mark(label, len(text), len(text := text + words), None))
        yield corpus.Marked(text + chance.choice(("", "。" if language == "zh" else ".", "!")), marks)


def message(encoder: Encoder | None) -> Labelled:
    for said, reading in _messages(encoder, [*_run_together(900), *_said_in_one_breath(600)]):
        for number, clause in enumerate(reading.clauses):
            yield cues.message_example(reading, number), corpus.mark_on(clause, said.marks).partition("/")[0]


def _topic(encoder: Encoder | None, field: int) -> Labelled:
    for said, reading in _messages(encoder):
        for mark in said.marks:
            yield cues.topic_example(reading, mark.start, mark.end), mark.label.split("/")[field]


def value(encoder: Encoder | None) -> Labelled:
    for said, reading in _messages(encoder):
        for mark in said.marks:
            if mark.value:
                for start, _, example in cues.value_examples(reading, mark.start, mark.end):
                    yield example, "inside" if mark.value[0] <= start < mark.value[1] else "outside"


def pair(encoder: Encoder | None) -> Labelled:
    pairs = [each for each in corpus.pairs() if each.split == "train"]
    for each, (older, newer) in zip(pairs, statements(pairs, encoder), strict=True):
        yield pair_example(older, newer), each.relation


def related(encoder: Encoder | None) -> Labelled:
    pairs = [each for each in corpus.pairs() if each.split == "train"]
    found = statements(pairs, encoder)
    for each, (older, newer) in zip(pairs, found, strict=True):
        if each.relation != "add":
            yield pair_example(older, newer), "related"
    for earlier, later in strangers(pairs, 3):
        yield pair_example(found[earlier][0], found[later][1]), "unrelated"


def memo(encoder: Encoder | None) -> Labelled:
    """The meetings' notes, whole and as someone would jot them down."""
    chance, memos = random.Random(0), []
    for each in (each for each in corpus.meetings() if each.split != "test"):
        for label, (text, *rest) in each.notes.items():
            kind, jotted = corpus.KINDS[label[0]], text.rstrip(".。")
            if kind == "action":
                task = re.sub(rf"^{re.escape(rest[0])}(?: will )?", "", jotted)
                forms = (task, task, f"{rest[0]} to {task}", f"{rest[0]}: {task}", f"need to {task}")
                jotted = chance.choice(forms[:1] if each.language == "zh" else forms)
            if chance.random() < 0.3:
                jotted = chance.choice(_MEMO_TAGS[kind][each.language == "zh"]) + jotted
            memos.append((chance.choice((text, jotted, jotted.lower(), re.sub(r"\b[Tt]he ", "", jotted))), kind))
    for (_, kind), reading in zip(memos, read([text for text, _ in memos], encoder), strict=True):
        yield cues.memo_example(reading), kind


# Each task's examples, and how far to trust its embeddings and its cues. The scales were chosen on the dev split.
TASKS: dict[str, tuple[Callable[[Encoder | None], Labelled], float, float]] = {
    "message": (message, 2, 0.7),
    "attribute": (lambda encoder: _topic(encoder, 1), 4, 0.6),
    "subject": (lambda encoder: _topic(encoder, 2), 3, 0.8),
    "value": (value, 2, 0.6),
    "related": (related, 1, 0.15),
    "pair": (pair, 3, 0.25),
    "memo": (memo, 3, 0.8),
}


def train(tasks: list[str], encoder: Encoder) -> None:
    for task in tasks:
        source, dense_scale, cue_scale = TASKS[task]
        for name, used, trust in ((task, encoder, 1), (f"{task}-cues", None, 1.4)):
            examples, labels = zip(*source(used), strict=True)
            save(name, fit(examples, labels, dense_scale=dense_scale, cue_scale=trust * cue_scale))
        print(f"{task}: {len(labels):,} examples", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(TASKS)}; by default all")
    train(parser.parse_args().tasks or list(TASKS), load_encoder())
