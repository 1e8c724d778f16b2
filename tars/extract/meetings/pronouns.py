"""What "it", "them" and "the second one" stand for, from what was said just before."""

import re
from itertools import islice
from typing import NamedTuple

from tars.extract.language.fluency import fluent, tidy
from tars.extract.language.lexicon import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS
from tars.extract.language.noun_phrases import Phrase, noun_phrases
from tars.extract.meetings.forms import COMMITS, NEEDS, PROPOSES
from tars.extract.proposals import Passage, readable
from tars.memory.records import Span
from tars.text import is_chinese, sentences

REACH = 3  # turns
MOST_SENTENCES = 8
LONGEST_READ = 3000  # characters at the end of each turn
# A wrong guess misleads where a pronoun only puzzles, so only what was just the business at hand will do.
NEAREST = 3  # sentences

_PRONOUN = re.compile(
    r"\b(?:(?:that|this) one|it|them|him|(?:that|this|those|these|her)(?= (?P<next>\w+)|\W*$))\b"
    r"|(?<=把)(?:[它这這那][个個们們]?)(?=[发發给給改做弄交写寫订訂放])|^[这這那][个個事](?:事儿?)?(?=[，我你就交])",
    re.IGNORECASE,
)
# Here it stands for nothing, or for a whole matter.
_IDIOM = re.compile(
    r"\b(?:(?:make|call|break|leave|want|give|raise|announce|mention|discuss|put|spring|about|after|before|to|of)"
    r" (?:it|this|that)|(?:it|that|this)(?:'s| is| was|'ll be| will be| has to|'ll have to"
    r"| should| might| would| could| sounds| seems| looks)"
    r"(?! (?:\w+ed|due)\b(?! that|:))|it's (?:agreed|decided|settled))\b",
    re.IGNORECASE,
)
_TOLD = re.compile(r"\b(?:tell|ring|call|phone|ask|let|chase|warn|remind|message|text|with|to) $", re.IGNORECASE)
_PERSON = re.compile(r"(?:[^aeiou]ers?|[ts]ors?|ists?|ians?|clients?|agents?|lords?|nurses?|agency|company|council)$")
# After these comes what is to be dealt with.
BUSINESS = re.compile(
    rf"{PROPOSES.pattern}|{NEEDS.pattern}|\b(?:we(?:'re| are)? (?!have|had|were|did)|decided|agreed|needs?|wants?|who\b"
    r"|(?:can|could|would|will|did|have) you\b|about|where(?:'s| is| are)|^(?:is|are|has|have)\b)",
    re.IGNORECASE,
)
_CHOICE = re.compile(
    r"\bthe (?P<which>first|second|third|former|latter|last)(?: (?:one|option|idea|choice)\b|(?=\W*$))"
    r"|(?:第(?P<number>[一二三])[个個种種](?:方案)?(?=\W*$)|(?P<end>[前后後])者)",
    re.IGNORECASE,
)
_PLACES = {"first": 0, "former": 0, "second": 1, "third": 2, "一": 0, "前": 0, "二": 1, "三": 2}
_LISTED = "first|option one|option 1|第一|方案一", "second|option two|option 2|第二|方案二", "third|第三|方案三"


class Earlier(NamedTuple):
    """A sentence, or the part of one, that came before a note."""

    span: Span
    text: str
    speaker: str
    at: int  # which of the passage's turns


class Resolved(NamedTuple):
    words: str
    sources: list[Span]  # where the words that were put in come from


def said_before(passage: Passage, at: int, offset: int) -> list[Earlier]:
    """The latest first."""
    found = []
    for number in range(max(at - REACH, 0), at + 1):
        turn = passage.turns[number]
        text = readable(turn)[: offset if number == at else None]
        skipped = max(len(text) - LONGEST_READ, 0)
        places = [(skipped + start, skipped + end) for start, end in sentences(text[skipped:])]
        found += [Earlier(Span(turn.id, *each), text[slice(*each)], turn.speaker, number) for each in places]
    return found[::-1][:MOST_SENTENCES]


def resolved(words: str, before: list[Earlier], people: frozenset[str]) -> Resolved:
    """With the first pronoun that points outside the words spelled out. `people` are those present, in lower case."""
    if (choice := _CHOICE.search(words)) and (option := _option(choice, before)):
        return Resolved(words[: choice.start()] + option.words + words[choice.end() :], option.sources)
    pronoun = next(filter(_stands_alone, _PRONOUN.finditer(words)), None)
    if not pronoun or any(each.start() <= pronoun.start() < each.end() for each in _IDIOM.finditer(words)):
        return Resolved(words, [])
    head, tail = words[: pronoun.start()], words[pronoun.end() :]
    word = pronoun[0].lower()
    is_told = bool(_TOLD.search(head) or tail.strip().partition(" ")[0] in DETERMINERS)
    is_person = word in ("him", "her") or (word == "them" and is_told)

    def fits(phrase: Phrase) -> bool:
        is_new = people.union(tail.lower().split()).isdisjoint(phrase.words.lower().split())
        return is_new and _agrees(word, is_person, phrase)

    if named := [each for each in noun_phrases(head) if people.isdisjoint(each.words.lower().split())]:
        # In "the report is late, I'll send it", only the promise is kept.
        promise = COMMITS.search(head, named[-1].end)
        return Resolved(head + _the(named[0]) + tail if promise and fits(named[0]) else words, [])
    for earlier in before[: NEAREST if len(head.split()) <= 5 else 0]:
        if phrase := next(filter(fits, _at_hand(earlier.text)), None):
            start = earlier.span.start
            return Resolved(
                head + _the(phrase) + tail, [Span(earlier.span.turn, start + phrase.start, start + phrase.end)]
            )
        if COMMITS.search(earlier.text) and noun_phrases(earlier.text):
            break  # the talk has moved on to someone else's task
    return Resolved(words, [])


def _stands_alone(pronoun: re.Match[str]) -> bool:
    """As in "send that over", and unlike "send that file" or "agreed that we"."""
    after = (pronoun["next"] or "").lower()
    is_clause = after in DETERMINERS or after in ("we", "i", "you", "they", "it", "there", "all", "no")
    return not after or (after in FUNCTION_WORDS and not is_clause and after not in ("first", "last", "next"))


def _at_hand(text: str) -> list[Phrase]:
    """What a sentence asks about or plans for, and what it opens with, as in "the report is ready"."""
    phrases = noun_phrases(text)
    if is_chinese(text):
        return phrases if len(phrases) == 1 else []
    cues = [cue.end() for cue in BUSINESS.finditer(text)]
    objects = (each for end in reversed(cues) for each in phrases if _is_object(each, text, end))
    subjects = (each for each in phrases[:1] if tidy(text[: each.start]).lower() in ("the", "our", "your"))
    return [*islice(objects, 1), *subjects]


def _is_object(phrase: Phrase, text: str, cue: int) -> bool:
    """Whether no more than a verb and an article stand between the end of a cue and the phrase."""
    between = text[cue : phrase.start].lower().split(maxsplit=4)
    return cue <= phrase.start and len(between) <= 4 and not PREPOSITIONS & set(between) - {"to", "up", "out", "about"}


def _agrees(pronoun: str, is_person: bool, phrase: Phrase) -> bool:
    if is_chinese(pronoun):
        return True
    if is_person:
        return bool(_PERSON.search(phrase.words)) and (pronoun == "them" or not phrase.is_plural)
    if pronoun in ("them", "those", "these"):
        return phrase.is_plural
    return phrase.before in DETERMINERS and not phrase.is_plural


def _the(phrase: Phrase) -> str:
    return phrase.words if is_chinese(phrase.words) else f"the {phrase.words}"


def _option(choice: re.Match[str], before: list[Earlier]) -> Resolved | None:
    """From "the second option is the hall", or from "the boathouse or the hall"."""
    place = _PLACES.get((choice["which"] or choice["number"] or choice["end"]).lower(), -1)
    for earlier in before:
        text = fluent(earlier.text).rstrip("?？")
        listed = re.search(
            rf"(?:{_LISTED[place]})(?: one| option| idea|[个個种種])?(?: is| would be|是|[:,，：]) ?([^,;，；]+)",
            text,
            re.I,
        )
        if listed and place >= 0:
            return Resolved(listed[1], [earlier.span])
    for earlier in before:
        options = re.split(r",? or (?:else )?|，?(?:[还還]是|或者)", fluent(earlier.text).rstrip("?？"))
        if len(options) > max(place, 1):
            option = options[place]
            if place == 0 and (phrases := noun_phrases(option)):  # it still has the start of the sentence on it
                last = phrases[-1]
                option = f"{last.before} " * (last.before in DETERMINERS) + option[last.start :]
            return Resolved(re.split("[,，]", option)[0], [earlier.span])
    return None
