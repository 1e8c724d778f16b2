"""Whose an action is."""

import re
from collections.abc import Sequence

from tars.extract.language.lexicon import FUNCTION_WORDS
from tars.extract.language.wording import NOBODY
from tars.extract.meetings.forms import COMMITS, ERRAND, NAME, is_order, is_request
from tars.memory.voices import is_unnamed
from tars.text import is_chinese

_TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof"}
_ADDRESSED = re.compile(
    rf"\b({NAME})(?:'ll| will| (?:{ERRAND})e?s\b| is going to| to\b|,? (?:can|could|would|will) you|, please)"
)
_OWN = re.compile(r"\b(?:i|me|mine|my|myself|you'll (?:have|get|see))\b", re.IGNORECASE)
_OWN_IN_CHINESE = re.compile(
    r"(?<![给給跟诉訴帮幫找发發])我(?![们們，]|$)|[给給]我.{1,3}(?:天|星期|周|[时時][间間])，|交[给給]我来?(?:[，吧]|$)"
)
# The speaker is the one who is waiting for it.
_WANTS = re.compile(
    r"\b(?:i|we)(?:'d|'ll)? (?:need|want|like)\b(?! to)|^you (?!will|should have)|\bto me by|[给給]我|你们"
)


def owner_of(
    words: str, lead: str, speaker: str, answerer: str, is_accepted: bool, participants: Sequence[str]
) -> str | None:
    """`lead` is what comes before the words in their sentence, where a name often stands."""
    others = [each for each in participants if each not in (*NOBODY, speaker)]
    own = None if speaker in NOBODY else speaker
    asked = answerer if answerer in others else others[0] if len(participants) == 2 and others else None
    is_asked = is_request(words) or is_order(words)
    if not is_request(words) and COMMITS.search(words):
        return own
    if named := named_first(f"{lead[-40:]} {words}".strip(), len(lead[-40:]), others, participants):
        return named
    if _OWN_IN_CHINESE.search(words):
        return own
    if addressed := _ADDRESSED.search(f"{lead[-25:]} {words}"):
        return next((each for each in participants if addressed[1] in each.split()), addressed[1])
    if is_asked or _WANTS.search(words.lower()):
        return asked
    if _OWN.search(f"{lead} {words}") or re.search(r"(?:\bwill|'ll)\b|[给給][你您]", words):
        return own
    return asked if is_accepted else own


def called(label: str, participants: Sequence[str]) -> str:
    """A pattern for what someone is called: their label, or a part of it that is nobody else's."""
    if is_chinese(label):
        parts = [label[-3:], label[-2:], label[:-2]]
    else:
        parts = [] if is_unnamed(label) else [word for word in label.split() if word.lower().strip(".") not in _TITLES]
    others = " ".join(each for each in participants if each != label).lower()
    own = [
        each for each in parts if len(each) > 1 and each.lower() not in others and each.lower() not in FUNCTION_WORDS
    ]
    return rf"(?<![a-z])(?:{'|'.join(map(re.escape, [label, *own]))})(?![a-z])"


def named_first(text: str, start: int, others: Sequence[str], participants: Sequence[str]) -> str | None:
    """Whoever is spoken to or given the work, not the one to whom something goes.

    Of several, the last one before the words that begin at `start` are under way.
    """
    found = []
    for name in others:
        for match in re.finditer(called(name, participants), text, re.IGNORECASE):
            before, after = text[: match.start()].lower(), text[match.end() :]
            is_object = re.search(
                r"(?:\b(?:to|with|from|tell|ask|send|give|and you|you and) |[给給跟和找向诉訴])$", before
            )
            is_called = (match.start() < start + 30 and not after.startswith("'s ")) or not after.strip("?.!？。")
            if is_called and not is_object:
                found.append((match.start() > start + 12, -match.start(), name))
    return min(found)[2] if found else None
