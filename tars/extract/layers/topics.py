"""What an episode is about, from the phrases that it keeps coming back to."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tars.extract.language.lexicon import DETERMINERS, PREPOSITIONS, VAGUE
from tars.extract.language.noun_phrases import Phrase, noun_phrases
from tars.memory.records import Memory, Turn
from tars.recall.terms import content_terms, terms
from tars.text import is_chinese

MOST_TOPICS = 5
TITLE_TOPICS = 3
# What a mention counts for in a decision or a memo, and in another note, beside the one in the turn.
SETTLED, NOTED = 2.0, 0.9
OPENING_TURNS = 3  # in which people say what they have come for, so that a mention counts double
LEAST_SCORE = 2.1
LEAST_SHARE = 0.2  # of the weightiest topic's score
_CALLED_BY = ("mr", "mrs", "ms", "dr")


class Topic(NamedTuple):
    words: str
    takes_article: bool


def topics_of(turns: Sequence[Turn], notes: Sequence[Memory]) -> list[Topic]:
    """The weightiest first. Each was named more than once, and no two share a word."""
    # The people who are there are not what it is about.
    people = {term for speaker in {turn.speaker for turn in turns} for term in terms(speaker) if len(term) > 1}
    people.update(_CALLED_BY)
    texts = [(turn.current, 1 + SETTLED * turn.is_memo + (at < OPENING_TURNS)) for at, turn in enumerate(turns)]
    texts += [(note.text, SETTLED if note.kind == "decision" else NOTED) for note in notes]
    mentions: defaultdict[tuple[str, ...], list[Phrase]] = defaultdict(list)
    weights: defaultdict[str, float] = defaultdict(float)
    for text, weight in texts:
        for phrase in noun_phrases(text):
            if (key := _key(phrase.words)) and people.isdisjoint(key):
                mentions[key] += [phrase] * (weight >= 1 or phrase.before == "the")
                for term in key:
                    weights[term] += weight

    def score(key: tuple[str, ...]) -> float:
        # A phrase gains from its words' other mentions: "the tank" is "the water tank" again.
        return math.sqrt(len(mentions[key]) * sum(weights[term] for term in key)) * (1.7 if len(key) > 1 else 1)

    topics: list[Topic] = []
    taken: set[str] = set()
    ranked = sorted(
        (key for key, each in mentions.items() if len(each) > 1 and _is_a_thing(each)), key=score, reverse=True
    )
    for key in ranked:
        phrases = mentions[key]
        is_weighty = score(key) >= max(LEAST_SCORE, LEAST_SHARE * score(ranked[0]))
        if len(topics) < MOST_TOPICS and is_weighty and taken.isdisjoint(key):
            taken.update(key)
            spellings = Counter(each.words for each in phrases)
            words = max(spellings, key=lambda each: (each.islower(), spellings[each]))
            topics.append(Topic(words, 3 * sum(each.before in DETERMINERS for each in phrases) > len(phrases)))
    return topics


def title_from(topics: Sequence[Topic]) -> str:
    title = listed([topic.words for topic in topics[:TITLE_TOPICS]])
    return title[:1].upper() + title[1:]


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    comma, last = ("、", "和") if any(map(is_chinese, items)) else (", ", " and ")
    return last.join(filter(None, [comma.join(items[:-1]), *items[-1:]]))


def _key(words: str) -> tuple[str, ...]:
    found = content_terms(words)
    return tuple(term for term in found if len(term) > 1) if is_chinese(words) else tuple(found)


def _is_a_thing(mentions: Sequence[Phrase]) -> bool:
    """Adjectives and unknown verbs pass for phrases too, but seldom follow an article or a preposition."""
    words = mentions[0].words
    if is_chinese(words):
        return True
    if all(word.removesuffix("s") in VAGUE for word in words.lower().split()):
        return False
    introduced = sum(each.before in (DETERMINERS | PREPOSITIONS) - {"to", "that"} for each in mentions)
    return 3 * introduced >= len(mentions) or (" " in words and introduced > 0)
