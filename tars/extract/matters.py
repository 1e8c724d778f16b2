"""Saying what a note is about, when its own words do not."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from tars.extract.lexicon import DETERMINERS, VAGUE
from tars.extract.phrases import Phrase, noun_phrases
from tars.extract.proposals import Passage, readable
from tars.extract.wording import lowered
from tars.memory.records import Span
from tars.recall.terms import content_terms
from tars.text import is_chinese

BEFORE, AFTER = 8, 2  # turns in which the matter at hand is looked for
FADING = 0.8  # what a mention keeps of its weight with each turn
LEAST_WEIGHT = 1.0

_PRONOUN = re.compile(
    r"^(?:it|its|they|he|she|that)\b|\b(?:it|them|those(?= off| up| out|\W*$)|(?:that|this)(?: one)?(?= \w+ed |\W*$))\b"
    r"|^[这這那][个個]|它",
    re.IGNORECASE,
)


class Matter(NamedTuple):
    words: str
    source: Span


def matter_of(words: str, passage: Passage, at: int) -> Matter | None:
    """The thing that the turns around `at` keep naming, if the words lean on it."""
    people = {term for name in passage.participants for term in content_terms(name) if len(term) > 1}
    own = [each for each in noun_phrases(words) if people.isdisjoint(content_terms(each.words))]
    pronoun = _PRONOUN.search(words)
    if own and not (pronoun and pronoun.start() < own[0].start and len(own) == 1):
        return None
    said = {term for term in content_terms(words) if len(term) > 1}
    weights: defaultdict[str, float] = defaultdict(float)
    mentions: Counter[str] = Counter()
    found: dict[str, Matter] = {}
    for number in range(max(at - BEFORE, 0), min(at + 1 + AFTER, len(passage.turns))):
        turn = passage.turns[number]
        for phrase in noun_phrases(readable(turn)):
            terms = content_terms(phrase.words)
            if not _is_a_matter(phrase) or not (people | said).isdisjoint(terms) or not terms:
                continue
            key = phrase.words if is_chinese(phrase.words) else terms[-1]
            is_definite = phrase.before in ("the", "our")
            weights[key] += FADING ** abs(at - number) * (1.5 if is_definite else 1) / (1 + (number > at))
            mentions[key] += 1
            if number <= at and (key not in found or len(phrase.words) > len(found[key].words)):
                found[key] = Matter(phrase.words, Span(turn.id, phrase.start, phrase.end))
    best = max((key for key in found if mentions[key] > 1), key=weights.__getitem__, default=None)
    return found[best] if best and weights[best] >= LEAST_WEIGHT else None


def with_matter(words: str, matter: str, kind: str) -> str:
    """An action still opens with its owner. "Re" claims less than putting the thing in the pronoun's place would."""
    if is_chinese(words):
        return f"{words}（{matter}）" if kind == "action" else f"{matter}：{words}"
    return f"{words} (re: {matter})" if kind == "action" else f"{matter[0].upper()}{matter[1:]}: {lowered(words)}"


def _is_a_matter(phrase: Phrase) -> bool:
    if is_chinese(phrase.words):
        return True
    is_a_noun = phrase.before in DETERMINERS - {"that", "this"} or phrase.is_plural
    return is_a_noun and phrase.words.lower().split()[-1].removesuffix("s") not in VAGUE
