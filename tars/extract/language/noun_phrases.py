"""The noun phrases of a text, which are the things that it names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tars.dates.clock import MONTHS, WEEKDAYS
from tars.dates.english import ORDINAL_WORD
from tars.extract.language.grammar import is_past_tense, is_verb
from tars.extract.language.lexicon import (
    DETERMINERS,
    FUNCTION_WORDS,
    NOUN_VERBS,
    PREPOSITIONS,
    VAGUE,
    VAGUE_CHINESE,
    VERBS,
)
from tars.recall.terms import fold
from tars.text import is_chinese

LONGEST = 3  # words
_TOKEN = re.compile(r"([^\W\d_]+(?:-[^\W\d_]+)*)(['’]\w+)?|\d[\d.,:]*\w*|\S")
_CALENDAR = re.compile(rf"(?:{'|'.join((*MONTHS, *WEEKDAYS))}|{ORDINAL_WORD})s?", re.IGNORECASE)
# The segmenter's tags for nouns, names of places and firms, verbs used as nouns, and foreign words.
_NOUN_TAGS = ("n", "ns", "nt", "nz", "vn", "eng")


class Phrase(NamedTuple):
    start: int
    end: int
    words: str
    before: str  # the word before it in lower case, such as its article

    @property
    def is_plural(self) -> bool:
        return self.words.endswith("s") and not self.words.endswith(("ss", "us", "is"))


def noun_phrases(text: str) -> list[Phrase]:
    return list(_in_chinese(text) if is_chinese(text) else _in_english(text))


def _in_english(text: str) -> Iterator[Phrase]:
    run: list[re.Match[str]] = []
    before = ""
    for token in _TOKEN.finditer(f"{text}."):
        goes_on = _names_something(token, run[-1][1].lower() if run else before, is_first=not run)
        if goes_on:
            run.append(token)
        if run and (not goes_on or token[2]):
            start, end = run[-LONGEST:][0].start(), run[-1].end(1)
            if len(run) > 1 or run[0][1].lower().removesuffix("s") not in VAGUE:
                yield Phrase(start, end, text[start:end], before)
            run = []
        if not run:
            before = token[0].lower()


def _names_something(token: re.Match[str], previous: str, *, is_first: bool) -> bool:
    word = (token[1] or "").lower()
    is_short = len(word) < 3 and not (len(word) == 2 and token[1].isupper())
    if is_short or word in FUNCTION_WORDS or _CALENDAR.fullmatch(word) or token[2] in ("'t", "’t"):
        return False
    stems = {word, word.removesuffix("s"), word.removesuffix("es")}
    if word.endswith("ly") and word not in ("family", "supply", "assembly", "monthly", "weekly"):
        return False
    if is_first and previous in DETERMINERS and previous not in ("this", "that"):
        return True
    if stems & VERBS or is_past_tense(word):
        return False
    if word.endswith("ing"):
        stem = word.removesuffix("ing")
        return not is_first and not any(map(is_verb, (stem, f"{stem}e", stem[:-1])))
    if stems & NOUN_VERBS:  # "the flour order", but not "the shops order" or "to order"
        return previous in PREPOSITIONS - {"to"} if is_first else not previous.endswith("s")
    return True


def _in_chinese(text: str) -> Iterator[Phrase]:
    import rjieba  # late, since its dictionary takes 40 MB

    simplified = fold(text)
    at = start = nouns = 0
    for word, tag in [*rjieba.tag(simplified if len(simplified) == len(text) else text), ("", "")]:
        is_noun = tag in _NOUN_TAGS and word not in VAGUE_CHINESE and not re.search(r"^\d+$|[这那来了]", word)
        if nouns and (not is_noun or nouns == LONGEST):
            if at - start > 1:
                yield Phrase(start, at, text[start:at], "")
            nouns = 0
        start, nouns = (start if nouns else at), nouns + is_noun
        at += len(word)
