"""A meeting as a recogniser might have written it down, with its marks carried along."""

import random
import re
from collections.abc import Iterator
from itertools import groupby

from tars.text import CJK, is_chinese
from training.corpus import Mark, Marked, Meeting

WRONG = 0.05
DROPPED = 0.04
HESITATES = 0.06
CUT_AT_PAUSE = 0.25
CUT_ELSEWHERE = 0.015
_WORD = re.compile(rf"[{CJK}][^\w\s]*\s*|[^\s{CJK}]+\s*")
_PAUSE = re.compile(r"[.,?!;:。，？！；：、]+(?=\s*$)")

Word = tuple[str, list[str]]  # with the labels of the marks that cover it


def misheard(meeting: Meeting, seed: int = 0) -> Meeting:
    """Words are wrong or lost and turns are cut at pauses. Half lose their punctuation and case, most their names."""
    chance = random.Random(f"{seed} {meeting.title}")
    is_bare, is_verbatim = chance.random() < 0.5, chance.random() < 0.4
    voices = list(dict.fromkeys(meeting.speakers))
    numbered = [f"Speaker {number + 1}" for number in range(len(voices))]
    names = dict(zip(voices, chance.choice([voices, numbered, numbered, ["Speaker"] * len(voices)]), strict=True))
    heard = [word.lower() for turn in meeting.turns for word in _WORD.findall(turn.text)]
    alike = {first: list(words) for first, words in groupby(sorted(heard), _sound)}
    speakers, turns = [], []
    for speaker, turn in zip(meeting.speakers, meeting.turns, strict=True):
        for piece in _pieces(turn, chance):
            words = list(_garbled(piece, alike, is_verbatim, chance))
            if is_bare:
                words = [(_PAUSE.sub("", word).lower(), labels) for word, labels in words]
            if (said := _joined(words)).text:
                speakers.append(names[speaker])
                turns.append(said)
    return meeting._replace(speakers=speakers, turns=turns)


def _sound(word: str) -> str:
    return "一" if is_chinese(word) else word[0]


def _pieces(turn: Marked, chance: random.Random) -> Iterator[list[Word]]:
    piece: list[Word] = []
    for word in _WORD.finditer(turn.text):
        piece.append(
            (
                word[0],
                [
                    mark.label
                    for mark in turn.marks
                    if mark.start < word.end() - word[0].count(" ") and word.start() < mark.end
                ],
            )
        )
        if len(piece) > 3 and chance.random() < (CUT_AT_PAUSE if _PAUSE.search(word[0]) else CUT_ELSEWHERE):
            yield piece
            piece = []
    yield piece


def _garbled(
    words: list[Word], alike: dict[str, list[str]], is_verbatim: bool, chance: random.Random
) -> Iterator[Word]:
    for word, labels in words:
        if is_verbatim and chance.random() < HESITATES:
            fillers = ("呃", "那个") if is_chinese(word) else ("uh ", "um ", "um, ", "you know ", f"{word.strip()} ")
            yield chance.choice(fillers), labels
        if (luck := chance.random()) < WRONG:
            other = _PAUSE.sub("", chance.choice(alike[_sound(word.lower())])).strip()
            yield other + re.search(r"\W*$", word)[0], labels
        elif luck > WRONG + DROPPED:
            yield word, labels


def _joined(words: list[Word]) -> Marked:
    text, spans = "", {}
    for word, labels in words:
        for label in labels:
            spans[label] = (spans.get(label, [len(text)])[0], len(text) + len(word.rstrip()))
        text += word
    return Marked(text.rstrip(), [Mark(label, *span, None) for label, span in spans.items()])
