"""How a meeting's decision stands to an earlier one: it reverses it, says it again, or stands beside it."""

from collections import Counter
from collections.abc import Sequence, Set

import numpy as np

from tars.extract.decisions.decision import Decision
from tars.extract.decisions.differences import NEARBY_TURNS, compared, decisions_example, turns_between
from tars.extract.facts.verdicts import Verdict
from tars.extract.heads.trained import predict
from tars.extract.language.topic_terms import topic_terms

# A wrong replacement hides a true decision, so what is only likely goes to the review list.
REVERSES = 0.6
REPEATS = 0.8
DOUBT = 0.3
COMMON = 4  # decisions in force
RETRACTED_TURNS = 4


def common_topics(texts: Sequence[str]) -> set[str]:
    """Words that many decisions share, such as the product's name, and so do not show two to be on one matter."""
    counts = Counter(term for text in texts for term in topic_terms(text))
    return {term for term, count in counts.items() if count >= COMMON}


def is_worth_weighing(older: Decision, newer: Decision) -> bool:
    return bool(older.topics & newer.topics) or turns_between(older, newer) <= NEARBY_TURNS or newer.gives_up(older)


def decision_verdict(
    older: Decision, newer: Decision, *, is_previous: bool, common: Set[str] = frozenset()
) -> tuple[Verdict, float]:
    """`is_previous` says that the meeting decided nothing between the two, and `common` is from `common_topics`."""
    if not is_worth_weighing(older, newer):
        return "add", 0
    if newer.gives_up(older):
        return "change", 1
    if is_previous and newer.takes_back and turns_between(older, newer) <= RETRACTED_TURNS and not older.takes_back:
        return "change", 1
    odds = predict("decisions", decisions_example(older, newer, is_previous=is_previous))
    if odds["repeat"] >= REPEATS and _adds_nothing(older, newer):
        return "repeat", odds["repeat"]
    chance, gap = odds["reverse"], turns_between(older, newer)
    if not (older.topics & newer.topics) - common and not (is_previous and gap <= NEARBY_TURNS):
        return "add", 0
    if gap < np.inf and not _shows_change(older, newer):
        chance /= 2  # a meeting that changes its mind says so; without that, these are two items of one list
    return "change" if chance >= REVERSES else "doubt" if chance >= DOUBT else "add", chance


def _shows_change(older: Decision, newer: Decision) -> bool:
    signs = {*newer.signs, *newer.lead_signs}
    is_said = signs & {"instead", "changes", "drops", "rethinks"} or "objects" in newer.lead_signs
    differs = "differ" in (compared(older.dates, newer.dates), compared(older.figures, newer.figures))
    return bool(is_said) or differs or older.is_negative != newer.is_negative


def _adds_nothing(older: Decision, newer: Decision) -> bool:
    """A reversal that passed for a repeat would be lost, so no word may have been swapped for another."""
    old, new = ({word.term for word in each.words} for each in (older, newer))
    swaps = bool(old - new and new - old) and "keeps" not in newer.signs
    has_news = newer.dates - older.dates or newer.figures - older.figures
    return not swaps and not has_news and older.is_negative == newer.is_negative
