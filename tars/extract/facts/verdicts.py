"""How a newer statement stands to an older one. Trained heads propose, and rules keep mere likeness from deciding."""

import re
from typing import Literal

from tars.dates import find_dates, now
from tars.extract.facts.personal import begins_a_state
from tars.extract.facts.relations import person_in
from tars.extract.facts.statements import Statement, pair_example
from tars.extract.heads.trained import predict
from tars.extract.language.dates import lean_of
from tars.recall.terms import content_terms, terms

Verdict = Literal["add", "repeat", "change", "doubt"]

RELATED = 0.35
CHANGE = 0.45
UNSIGNALLED_CHANGE = 0.7
CHANGE_OF_ONE_VALUE = 0.15
REPEAT = 0.25
DOUBT = 0.2
# A person has one of each of these at a time, so a new value needs no "now" or "instead" to replace the old.
ONE_AT_A_TIME = ("name", "age", "birthday", "home", "employer", "job", "diet", "relationship", "vehicle")

_NUMBERED_THING = re.compile(r"(?:(?!(?:i|my|we|is|are|at|on|to|in)\b)[^\W\d]+ ?){1,3}#?(\d+)\W*[^\W\d]", re.IGNORECASE)
_OWN_SLOT = re.compile(r"(?:my|the user's) ([a-z' ]+?) is |我的(\D+?)是", re.IGNORECASE)


def verdict(older: Statement, newer: Statement, *, is_pinned: bool = False) -> tuple[Verdict, float]:
    """With how likely that is; for an addition or a doubt, how likely a change is."""
    named = [_named_in(each.words) for each in (older, newer)]
    if all(named) and named[0] != named[1]:
        return "add", 0
    example = pair_example(older, newer)
    related, odds = predict("related", example)["related"], predict("pair", example)
    if odds["repeat"] >= REPEAT and related >= RELATED and _adds_nothing(older, newer):
        return "repeat", odds["repeat"]
    if _tells_an_occasion(older) and _tells_an_occasion(newer) and not newer.signals_change:
        return "add", 0
    if _has_one_value(older, newer, is_named=all(named)) and not newer.signals_addition:
        is_sure = related >= RELATED / 2 and (newer.signals_change or odds["change"] >= CHANGE_OF_ONE_VALUE)
    elif _shows_change(older, newer) or older.is_negative != newer.is_negative:
        is_sure = related >= RELATED and odds["change"] >= CHANGE
    else:
        # With no word of a change, two that look alike are most likely two items of one list.
        # And the head's opinion alone does not outweigh the user's pin.
        is_plausible = newer.subject != "other" and not _look_alike(older, newer) and not is_pinned
        is_sure = is_plausible and related >= RELATED and odds["change"] >= UNSIGNALLED_CHANGE
    chance = related * odds["change"]
    return "change" if is_sure else "doubt" if chance >= DOUBT else "add", chance


def _tells_an_occasion(statement: Statement) -> bool:
    """Something that was done on a named day, which stays true whatever is done on another."""
    words = statement.words
    has_day = any(each.period.first == each.period.last for each in find_dates(words, now().date(), "past"))
    return has_day and lean_of(words) == "past" and not begins_a_state(words, statement.attribute)


def _shows_change(older: Statement, newer: Statement) -> bool:
    """A "new" that both share is part of their pattern, as in "the new shelf holds…", and no news."""
    return bool(newer.change_words - older.change_words) if _look_alike(older, newer) else newer.signals_change


def _named_in(words: str) -> str:
    """Whom or what it is about, if it says: a person by name, or a thing by number, as in "locker 12"."""
    numbered = _NUMBERED_THING.match(words[:80])
    return numbered[1] if numbered else person_in(words)


def _has_one_value(older: Statement, newer: Statement, *, is_named: bool) -> bool:
    """Whether both give one person's one home, employer or the like, and give it differently."""
    is_one_person = older.subject == newer.subject and (is_named or newer.subject not in ("other", "work"))
    is_one_attribute = older.attribute in ONE_AT_A_TIME and newer.attributes[older.attribute] >= 0.3
    # As in "my editor is Vim" and "my editor is Zed".
    old_slot, new_slot = (_OWN_SLOT.match(each.words.lower()) for each in (older, newer))
    is_one_slot = bool(old_slot and new_slot and old_slot.groups() == new_slot.groups()) and newer.subject == "self"
    is_new_value = not older.terms.issuperset(content_terms(newer.value))
    return is_new_value and ((is_one_person and is_one_attribute) or is_one_slot)


def _adds_nothing(older: Statement, newer: Statement) -> bool:
    particulars = content_terms(" ".join([newer.value, *re.findall(r"\d+|(?<=[a-z,] )[A-Z]\w+", newer.words)]))
    added = newer.terms - older.terms
    swaps_a_word = added and older.terms - newer.terms and _share_a_frame(older, newer)
    is_known = bool(particulars) and older.terms.issuperset(particulars) and len(added) <= 4
    return is_known and not swaps_a_word and older.is_negative == newer.is_negative


def _look_alike(older: Statement, newer: Statement) -> bool:
    return _share_a_frame(older, newer) or 2 * len(older.terms & newer.terms) >= len(older.terms | newer.terms)


def _share_a_frame(older: Statement, newer: Statement) -> bool:
    """Whether they are worded the same, but for the content terms that only one of them has."""
    unshared = older.terms ^ newer.terms
    old, new = ([term for term in terms(each.words) if term not in unshared] for each in (older, newer))
    return old == new
