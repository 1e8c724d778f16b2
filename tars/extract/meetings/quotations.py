"""Quoting the sentence before an action whose own words do not show what it is about."""

import re
from collections.abc import Sequence

from tars.extract.language.clauses import word_count
from tars.extract.language.fluency import fluent
from tars.extract.language.lexicon import DETERMINERS
from tars.extract.language.noun_phrases import Phrase, noun_phrases
from tars.extract.meetings.pronouns import BUSINESS, Earlier
from tars.recall.terms import content_terms
from tars.text import is_chinese, is_question

NEAREST = 3  # sentences
MOST_WORDS = 14  # in a quotation

_PRONOUN = re.compile(
    r"(?<=\w )(?:it(?!'| is| was| will)|them|(?:those|that|this)(?: one)?"
    r"(?= (?:off|up|out|on|by|to|in|for|with|before|after|\w+ed)\b|\W*$))\b|它",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r" \(after “.*”\)|（前文：“.*”）")


def matter_of(words: str, before: Sequence[Earlier], participants: Sequence[str]) -> Earlier | None:
    """The latest sentence that names something which a pronoun in the words could stand for."""
    people = {term for name in participants for term in content_terms(name) if len(term) > 1}

    def things(text: str) -> list[Phrase]:
        return [each for each in noun_phrases(text) if people.isdisjoint(content_terms(each.words))]

    pronoun = _PRONOUN.search(words)
    if not pronoun or things(words[: pronoun.start()]):
        return None
    for earlier in before[:NEAREST]:
        text = fluent(earlier.text)
        if any(_could_be(pronoun[0].lower(), each) for each in things(text)):
            return earlier if word_count(text) <= MOST_WORDS and _is_business(text) else None
    return None


def _is_business(text: str) -> bool:
    """A plan, a question or a bare heading. An aside has no place in notes that go to others."""
    return bool(BUSINESS.search(text)) or is_question(text) or " " not in text


def _could_be(pronoun: str, phrase: Phrase) -> bool:
    if is_chinese(pronoun):
        return True
    is_plural = pronoun in ("them", "those")
    return phrase.is_plural if is_plural else not phrase.is_plural and phrase.before in DETERMINERS - {"that", "this"}


def with_matter(words: str, matter: str) -> str:
    """A quotation claims only that it was said. A guess at what "it" stands for is wrong half the time."""
    return f"{words}（前文：“{fluent(matter)}”）" if is_chinese(words) else f"{words} (after “{fluent(matter)}”)"


def without_matter(text: str) -> str:
    return _QUOTATION.sub("", text)
