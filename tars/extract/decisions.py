"""How a meeting's decision stands to an earlier one: it reverses it, says it again, or stands beside it."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from tars.dates import find_dates
from tars.extract.clauses import words_with_places
from tars.extract.heads import Example, predict
from tars.extract.reading import Reading
from tars.extract.subjects import topic_terms
from tars.extract.verdicts import Verdict
from tars.models.encoder import Vectors, unit
from tars.recall.terms import fold, is_unspaced, terms
from tars.text import is_chinese

# A wrong replacement hides a true decision, so what is only likely goes to the review list.
REVERSES = 0.6
REPEATS = 0.8
DOUBT = 0.3
INTRODUCTION, LEAD = 30, 200  # characters
# In one meeting, "no, scrap that" needs no word in common with what it scraps.
NEARBY_TURNS = 15
COMMON = 4  # decisions in force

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
RETRACTED_TURNS = 4
_REJECTED = re.compile(
    r"\b(?:instead of|rather than|not|no longer|from|off|replac\w+|drop\w*|scrap\w*|forget|cancel\w*|stop\w*|ditch\w*)"
    r" (.+?)(?=[,.;]| (?:to|with|for|and|in|on|at) |$)|(?:不[再用]?|从|取消)(.+?)(?=[，,。 了到改换]|$)"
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
        text = self.note.text
        for start, end, _ in reversed(find_dates(text, self.time.date(), "future")):
            text = f"{text[:start]} {text[end:]}"
        return set(_NUMBER.findall(fold(text)))

    @cached_property
    def is_negative(self) -> bool:
        return bool(_NEGATION.search(_plain(self.note.text)))

    @cached_property
    def signs(self) -> list[str]:
        return _signs(self.spoken)

    @cached_property
    def lead_signs(self) -> list[str]:
        return _signs(self.lead)

    @property
    def takes_back(self) -> bool:
        return bool(_RETRACTS.search(_plain(f"{self.lead[-2 * INTRODUCTION :]} {self.spoken}")))

    @cached_property
    def rejected(self) -> set[str]:
        """What it turns away from, as "Leeds" in "York instead of Leeds"."""
        return topic_terms(" ".join(map("".join, _REJECTED.findall(_plain(f"{self.spoken}, {self.note.text}")))))

    def meaning(self, words: Sequence[Word]) -> Vectors:
        return unit(sum((self.note.vector(word.start, word.end) for word in words), np.zeros_like(self.note.whole)))


def said_around(text: str, start: int, end: int, before: str) -> tuple[str, str]:
    """A decision's `spoken` and `lead`, from its place in a turn and the turn before."""
    opening = max(start - INTRODUCTION, 0)
    return text[opening : end + INTRODUCTION // 2], f"{before} {text[:opening]}"[-LEAD:]


def common_topics(texts: Sequence[str]) -> set[str]:
    """Words that many decisions share, such as the product's name, and so do not show two to be on one matter."""
    counts = Counter(term for text in texts for term in topic_terms(text))
    return {term for term, count in counts.items() if count >= COMMON}


def is_worth_weighing(older: Decision, newer: Decision) -> bool:
    return bool(older.topics & newer.topics) or _turns_between(older, newer) <= NEARBY_TURNS


def decision_verdict(
    older: Decision, newer: Decision, *, is_previous: bool, common: Set[str] = frozenset()
) -> tuple[Verdict, float]:
    """`is_previous` says that the meeting decided nothing between the two, and `common` is from `common_topics`."""
    if not is_worth_weighing(older, newer):
        return "add", 0
    if is_previous and newer.takes_back and _turns_between(older, newer) <= RETRACTED_TURNS and not older.takes_back:
        return "change", 1
    odds = predict("decisions", decisions_example(older, newer, is_previous=is_previous))
    if odds["repeat"] >= REPEATS and _adds_nothing(older, newer):
        return "repeat", odds["repeat"]
    chance, gap = odds["reverse"], _turns_between(older, newer)
    if not (older.topics & newer.topics) - common and not (is_previous and gap <= NEARBY_TURNS):
        return "add", 0
    if gap < np.inf and not _shows_change(older, newer):
        chance /= 2  # a meeting that changes its mind says so; without that, these are two items of one list
    return "change" if chance >= REVERSES else "doubt" if chance >= DOUBT else "add", chance


def decisions_example(older: Decision, newer: Decision, *, is_previous: bool) -> Example:
    """What the head is shown. It sees how the two differ, and never what they are about, which would not carry over."""
    shared = {piece for term in older.topics & newer.topics for piece in (term if is_unspaced(term) else [term])}
    kept = [[word for word in each.words if word.term in shared] for each in (older, newer)]
    gone, new = ([word for word in each.words if word.term not in shared] for each in (older, newer))
    per_word = 2 if is_chinese(newer.note.text) else 1
    gap = _turns_between(older, newer)
    traits: dict[str, object] = {
        "shared": min(len(shared) // per_word, 3),
        "gone": min(-(-len(gone) // per_word), 3),
        "new": min(-(-len(new) // per_word), 3),
        "same slot": any(one.after == other.after for one in gone for other in new if one.after != "^"),
        "opens alike": bool(newer.words) and newer.words[0].term in shared,
        "ends alike": bool(newer.words) and newer.words[-1].term in shared,
        "old opening": bool(older.words) and older.words[0].term in shared,
        "old ending": bool(older.words) and older.words[-1].term in shared,
        "dates": _compared(older.dates, newer.dates),
        "figures": _compared(older.figures, newer.figures),
        "flips": older.is_negative != newer.is_negative,
        "recalled": gap > 1 and bool(older.topics & newer.lead_topics),
        "signal": bool({"instead", "changes", "drops"} & set(newer.signs) - set(older.signs)),
        "place": "far" if gap > NEARBY_TURNS else "next" if gap <= 1 else "previous" if is_previous else "near",
    }
    edits = [edit for edit, *_ in SequenceMatcher(None, older.outline, newer.outline).get_opcodes()]
    is_named = [
        any(each.note.text[word.start].isupper() for word in words if word.start)
        for each, words in ((older, gone), (newer, new))
    ]
    # Each of these alone suggests a reversal, if the subject is the same.
    signs_of_it = {
        "signal": traits["signal"],
        "flips": traits["flips"],
        "rejects": bool(newer.rejected & (older.topics - older.rejected)),
        "value": "differ" in (traits["dates"], traits["figures"]),
        "swap": edits.count("replace") == 1 and len(edits) <= 3 and "insert" not in edits and len(new) <= 2 * per_word,
        "name": all(is_named),
    }
    subject = (
        "none"
        if not shared
        else "most"
        if len(new) <= len(kept[1])
        else "some"
        if len(new) <= 3 * len(kept[1])
        else "little"
    )
    traits |= {"subject": subject, "shape": " ".join(edits[:4])}
    strong = [f"{sign} of {subject}" for sign, holds in signs_of_it.items() if holds] or [f"no sign of {subject}"]
    strong += [f"{len(strong)} signs, {bool(shared)}"]
    names = [f"{name}={value}" for name, value in traits.items()]
    signs = [*(f"says {sign}" for sign in newer.signs), *(f"after {sign}" for sign in newer.lead_signs)]
    cues = [
        *names,
        *signs,
        # Three times over, since regularisation would otherwise hold a strong cue to the weight of a weak one.
        *(f"{cue} {copy}" for cue in (*strong, *(f"{sign} any={bool(shared)}" for sign in signs)) for copy in range(3)),
        *(f"{one} & {other}" for at, one in enumerate(names) for other in names[:at]),
        *(
            f"{sign} & {name}"
            for sign in signs
            for name in (names[0], names[2], f"place={traits['place']}", f"any={bool(shared)}")
        ),
        *(f"said {sign}" for sign in older.signs),
        *(f"{side} after {word.after}" for side, words in (("kept", kept[1]), ("new", new)) for word in words),
        *(f"chinese & {name}" for name in names if per_word > 1),
    ]
    if not len(newer.note.whole):
        return Example(newer.note.whole, cues)
    pairs = [(older.words, newer.words), (gone, new), (kept[0], kept[1])]
    likeness = [older.meaning(one) @ newer.meaning(other) for one, other in pairs]
    # How much of each sentence's meaning lies in the words that they share.
    weight = [each.meaning(words) @ each.note.whole for each, words in zip((older, newer), kept, strict=True)]
    return Example(np.array([older.note.whole @ newer.note.whole, *likeness, *weight], np.float32), cues)


def _shows_change(older: Decision, newer: Decision) -> bool:
    is_said = {"instead", "changes", "drops", "rethinks"} & {
        *newer.signs,
        *newer.lead_signs,
    } or "objects" in newer.lead_signs
    differs = "differ" in (_compared(older.dates, newer.dates), _compared(older.figures, newer.figures))
    return bool(is_said) or differs or older.is_negative != newer.is_negative


def _adds_nothing(older: Decision, newer: Decision) -> bool:
    """A reversal that passed for a repeat would be lost, so no word may have been swapped for another."""
    old, new = ({word.term for word in each.words} for each in (older, newer))
    swaps = bool(old - new and new - old) and "keeps" not in newer.signs
    has_news = newer.dates - older.dates or newer.figures - older.figures
    return not swaps and not has_news and older.is_negative == newer.is_negative


def _turns_between(older: Decision, newer: Decision) -> float:
    return abs(newer.position - older.position) if older.episode and older.episode == newer.episode else np.inf


def _compared(old: set[str] | set[object], new: set[str] | set[object]) -> str:
    if old and new:
        return "same" if new <= old else "differ"
    return "dropped" if old else "added" if new else "none"


def _signs(text: str) -> list[str]:
    return [name for name, pattern in _SIGNS.items() if re.search(pattern, _plain(text))]


def _plain(text: str) -> str:
    return fold(text).replace("’", "'")
