"""A decision as it is compared with another: its subject, its values, and any sign of a change of mind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from tars.dates import find_dates
from tars.extract.language.clauses import plain, words_with_places
from tars.extract.language.dates import without_dates
from tars.extract.language.topic_terms import topic_terms
from tars.extract.reading import Reading
from tars.models.encoder import Vectors, unit
from tars.recall.terms import content_terms, fold, is_unspaced, terms

INTRODUCTION, LEAD = 30, 200  # characters

_SIGNS = {
    "instead": r"\b(?:instead|after all|rather than|no longer|any ?more|back (?:to|on|in)|again|from now on)\b"
    r"|, not \w|不再|恢复|以后",
    "changes": r"\b(?:switch|swap|chang|mov(?:e|ing)|push|postpon|delay|replac|renam|revers|revert|extend|rais|lower"
    r"|cut|reduc|increas|trim|go(?:es|ing)? (?:up|down)|put back|going back|br(?:ing|ought) forward|make (?:it|that))"
    r"|改|换|挪|推迟|推到|延|提前到|提高|增加到|降到|减到|缩短|调",
    "drops": r"\b(?:scrap|scratch|forget|drop|cancel|stop|abandon|ditch|get(?:ting)? rid|pull(?:ing)? out|hold off"
    r"|call(?:ing)? off|turn(?:ing)? down|declin)|取消|算了|停|砍|作废|不.{1,8}了",
    "rethinks": r"\b(?:actually|wait|hang on|hold on|second thoughts?|on reflection|in that case|go back|we said"
    r"|last (?:week|time|month)|change of plan|changes|our minds?|take that back|revisit|sorry)\b"
    r"|等等|等会|等一下|不对|上次|之前|那就不|那不|还是.*吧",
    "objects": r"\b(?:no|can't|cannot|won't|too|but|isn't|problem)\b|不行|不了|太|不够|来不及|但",
    "keeps": r"\b(?:still|stays?|stands|stick\w*|keep|remains?|continue|unchanged|no change|confirm\w*|as (?:we said"
    r"|agreed|before|planned)|like we said|it is)\b|不变|照旧|照样|继续|维持|还是(?!.*吧)|确定|确认|定了",
    "adds": r"^and\b|\b(?:also|too|as well|each|every|plus|another|next (?:item|thing))\b|也|另外|还有|每|顺便",
}
# "Scrap that" leaves no doubt, so long as it is plain what "that" is.
_RETRACTS = re.compile(
    r"\b(?:(?:scrap|scratch|forget|strike|ignore) (?:that|what i)|take that back|change of plan|on second thoughts?"
    r"|changed my mind)\b(?! (?:we|the|it)\b)|刚才.{0,6}(?:不算|作废)"
)
_REJECTED = re.compile(
    r"\b(?:instead of|rather than|not|no longer|from|off|replac\w+|drop\w*|scrap\w*|forget|cancel\w*|stop\w*|ditch\w*)"
    r" (.+?)(?=[,.;]| (?:to|with|for|and|in|on|at) |$)|(?:不[再用]?|从|取消)(.+?)(?=[，,。 了到改换]|$)"
)
# A choice that is named only to be given up.
_GIVEN_UP = re.compile(
    r"\b(?:scrap|scratch|forget(?: about)?|instead of|rather than) (.{3,30}?)(?=[,.;]| (?:then|and|we|let's)\b|$)"
    r"|(?:^|[，,。])([^，,。]{2,12}?)就?(?:不要了|不用了|不去了|算了|作废|取消)"
)
_PREPOSITIONS = set("in at on for to from by with of into until before after 在 用 给 到 去".split())
_NEGATION = re.compile(r"\b(?:not|no|never|without)\b|n't\b|[不别没](?!变|问题|意见)")
_NUMBER = re.compile(
    r"\d+(?:[.:]\d+)?|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif"
    r"|six|seven|eigh|nine)ty|hundred|thousand|million|daily|weekly|fortnightly|monthly|quarterly)\b"
    r"|[一二两三四五六七八九十百千万]{2,}|[二两三四五六七八九十]"
)


class Word(NamedTuple):
    term: str
    after: str  # the word before it
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Decision:
    note: Reading
    spoken: str  # with the words around it, which a note leaves out and which may show a change of mind
    lead: str  # what was said just before
    time: datetime
    episode: str | None = None
    position: int = 0

    @cached_property
    def topics(self) -> set[str]:
        return topic_terms(_NUMBER.sub(" ", fold(self.note.text)))

    @cached_property
    def lead_topics(self) -> set[str]:
        return topic_terms(f"{self.lead} {self.spoken}") - self.topics

    @cached_property
    def words(self) -> list[Word]:
        """Those that make up its topics; in Chinese, characters."""
        found, before = [], "^"
        letters = {char for term in self.topics if is_unspaced(term) for char in term}
        for match in words_with_places(self.note.text):
            term = "".join(terms(match[0])[:1])
            if term in self.topics or term in letters:
                found.append(Word(term, before, match.start(), match.end()))
            if term not in ("the", "a", "an"):
                before = term
        return found

    @cached_property
    def outline(self) -> list[str]:
        """Its topics and figures in order, with the prepositions that tell "in Leeds" from "for a month"."""
        topics = {word.start: word.term for word in self.words}
        found = [
            topics.get(match.start()) or (word if word in _PREPOSITIONS or _NUMBER.fullmatch(word) else "")
            for match in words_with_places(self.note.text)
            for word in [fold(match[0])]
        ]
        return list(dropwhile(_PREPOSITIONS.__contains__, filter(None, found)))

    @cached_property
    def dates(self) -> set[object]:
        return {mention.period for mention in find_dates(self.note.text, self.time.date(), "future")}

    @cached_property
    def figures(self) -> set[str]:
        return set(_NUMBER.findall(fold(without_dates(self.note.text, self.time.date()))))

    @cached_property
    def is_negative(self) -> bool:
        return bool(_NEGATION.search(plain(self.note.text)))

    @cached_property
    def signs(self) -> list[str]:
        return _signs(self.spoken)

    @cached_property
    def lead_signs(self) -> list[str]:
        return _signs(self.lead)

    @property
    def takes_back(self) -> bool:
        return bool(_RETRACTS.search(plain(f"{self.lead[-2 * INTRODUCTION :]} {self.spoken}")))

    @cached_property
    def rejected(self) -> set[str]:
        """What it turns away from, as "Leeds" in "York instead of Leeds"."""
        return topic_terms(" ".join(map("".join, _REJECTED.findall(plain(f"{self.spoken}, {self.note.text}")))))

    def gives_up(self, other: "Decision") -> bool:
        """Whether it names what the other chose, as in "scrap Friday" after "we will meet on Friday"."""
        if not self.episode or self.episode != other.episode:  # a week later, the same words may mean another thing
            return False
        chosen = set(terms(_GIVEN_UP.sub(" ", plain(other.note.text))))
        named = (set(content_terms("".join(each))) for each in _GIVEN_UP.findall(plain(self.spoken)))
        return not other.is_negative and any(words and words <= chosen for words in named)

    def meaning(self, words: Sequence[Word]) -> Vectors:
        return unit(sum((self.note.vector(word.start, word.end) for word in words), np.zeros_like(self.note.whole)))


def said_around(text: str, start: int, end: int, before: str) -> tuple[str, str]:
    """A decision's `spoken` and `lead`, from its place in a turn and the turn before."""
    opening = max(start - INTRODUCTION, 0)
    return text[opening : end + INTRODUCTION // 2], f"{before} {text[:opening]}"[-LEAD:]


def _signs(text: str) -> list[str]:
    return [name for name, pattern in _SIGNS.items() if re.search(pattern, plain(text))]
