"""A stretch of words that is worth keeping: what it is about, whom, and how it compares with another."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tars.extract.heads import cues
from tars.extract.heads.trained import Example, likeliest, predict
from tars.extract.language.clauses import plain
from tars.extract.reading import Reading
from tars.models.encoder import Vectors
from tars.recall.terms import content_terms, fold

LONGEST_VALUE = 60
LONGEST_LOOKED_AT = 400  # characters
# A value that is a word too long still names the thing; one that is a word short may not.
VALUE_GENEROSITY = 0.5

_CHANGE = re.compile(
    r"\b(?:now(?:adays)?|any ?more|no (?:longer|more)|instead|these days|switch\w*|swap\w*|mov(?:ed|ing)|relocat\w+"
    r"|chang\w+|new|quit|left|leaving|stopp\w+|g[ai]ve(?:n)? up|sold|trad\w+|replac\w+|upgrad\w+|ditch\w+|dropp\w+"
    r"|scrap\w+|promot\w+|retired|broke up|split|divorc\w+|actually|correction|wrong|sorry|meant|turn(?:s|ed)|gone"
    r"|went off|back (?:to|on|in)|from (?:today|this|next)|since|became|started|finally|again|died|passed away|upped"
    r"|raised|lowered|cancel\w+|not)\b|现在|如今|不再|不.{1,4}了|改|换|搬|辞|跳槽|戒|卖|分手|离婚|错|更正|其实|转|升"
    r"|退|停|新"
)
_ADDITION = re.compile(
    r"\b(?:also|too|as well|second|another|other|extra|on the side|side|part.time|weekends?|\w+days|evenings|this week"
    r"|visiting|staying|used to|grew up|for work|at work|plus|both|on top)\b|也|还|另|兼职|副业|第二|周末|出差|以前"
    r"|小时候"
)
_LEAD_IN = re.compile(r"^(?:(?:in|at|to|for|from|as|with|on|of|an?|the|my|is|now) |[在是])+(?=\S)")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|hates?|dislikes?|stopped|quit|dont|cant)\b|n't\b|[不没别]|讨厌|戒")


@dataclass(frozen=True)
class Statement:
    reading: Reading
    start: int
    end: int

    @property
    def words(self) -> str:
        return self.reading.text[self.start : self.end]

    @property
    def _last_looked_at(self) -> int:
        return min(self.end, self.start + LONGEST_LOOKED_AT)

    @property
    def attribute(self) -> str:
        return likeliest(self.attributes)

    @property
    def subject(self) -> str:
        return likeliest(self.subjects)

    @cached_property
    def attributes(self) -> dict[str, float]:
        return predict("attribute", self._topic)

    @cached_property
    def subjects(self) -> dict[str, float]:
        return predict("subject", self._topic)

    @cached_property
    def _topic(self) -> Example:
        return cues.topic_example(self.reading, self.start, self.end)

    @cached_property
    def vector(self) -> Vectors:
        return self.reading.vector(self.start, self.end)

    @cached_property
    def terms(self) -> set[str]:
        return set(content_terms(self.words))

    @cached_property
    def surroundings(self) -> str:
        return plain(self.reading.text[max(self.start - 120, 0) : self._last_looked_at + 60])

    @property
    def signals_change(self) -> bool:
        return bool(self.change_words)

    @cached_property
    def change_words(self) -> set[str]:
        return set(_CHANGE.findall(self.surroundings))

    @property
    def signals_addition(self) -> bool:
        return bool(_ADDITION.search(fold(self.words)))

    @property
    def is_negative(self) -> bool:
        return is_negative(self.words)

    @cached_property
    def value(self) -> str:
        """The run of words most likely to be the thing named."""
        best, best_sum, run_start, run_sum = "", -math.inf, self.start, 0.0
        for first, last, example in cues.value_examples(self.reading, self.start, self._last_looked_at):
            odds = predict("value", example)
            if run_sum <= 0:
                run_start, run_sum = first, 0.0
            run_sum += math.log(max(odds["inside"], 1e-9) / max(odds["outside"], 1e-9)) + VALUE_GENEROSITY
            if run_sum > best_sum:
                best, best_sum = self.reading.text[run_start:last], run_sum
        return _LEAD_IN.sub("", best).strip(" ,.!?，。！？")[:LONGEST_VALUE]


def is_negative(words: str) -> bool:
    return bool(_NEGATION.search(plain(words)))


def pair_example(older: Statement, newer: Statement) -> Example:
    """What the head that tells a change from an addition or a repeat is shown."""
    old_value, new_value = set(content_terms(older.value)), set(content_terms(newer.value))
    traits = {
        "attribute": _agreement(older.attributes, newer.attributes),
        "subject": _agreement(older.subjects, newer.subjects),
        "shared": min(len((older.terms - old_value) & (newer.terms - new_value)), 3),
        "old value again": bool(old_value & set(content_terms(newer.surroundings))),
        "new value known": bool(new_value) and new_value <= older.terms,
        "flips": older.is_negative != newer.is_negative,
        "signal": newer.signals_change,
        "addition": newer.signals_addition,
        "likeness": round(8 * float(older.vector @ newer.vector)),
    }
    names = [f"{name}={value}" for name, value in traits.items()]
    about = [
        f"{older.attribute}>{newer.attribute}",
        f"{older.subject}>{newer.subject}",
        *(f"{older.attribute} & {name}" for name in names),
    ]
    worded = [
        *cues.words_and_pairs("new", cues.words(newer.surroundings)),
        *(f"old:{word}" for word in cues.words(older.words[:LONGEST_LOOKED_AT])),
    ]
    overlap = 6 * older.vector * newer.vector
    vector = np.concatenate([newer.vector, overlap, overlap.sum(keepdims=True)[: len(overlap)] / 3])
    return Example(vector, [*names, *cues.crossed(names), *about, *worded])


def _agreement(one: dict[str, float], other: dict[str, float]) -> int:
    """Of two sets of odds, from 0 to 3."""
    return round(3 * sum(math.sqrt(odds * other[name]) for name, odds in one.items()))
