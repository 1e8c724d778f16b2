"""Leaving out what was taken for a note, but would be none to someone who was not there."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from tars.extract.language.clauses import word_count
from tars.extract.language.dates import lean_of
from tars.extract.language.grammar import is_a_statement, is_past_tense
from tars.extract.language.lexicon import DETERMINERS, NUMBERS, VERBS
from tars.extract.language.wording import NOBODY
from tars.extract.meetings.quotations import without_matter
from tars.extract.proposals import Passage
from tars.memory.records import Memory
from tars.recall.terms import content_terms

REACH = 3  # turns, within which a task is given and taken
# It takes this to keep a note that could not be made into a sentence, such as "Name: what they said".
SURE = 0.7
LECTURE_SHARE, LECTURE_WORDS = 0.75, 100

_RUNS_THE_MEETING = re.compile(
    r"\b(?:(?:finish|clos|end|start|open)\w* (?:the|this|our) meeting(?! room| with| at| on)"
    r"|(?:take|have|go) (?:for |a |our )*(?:lunch|coffee|short) break"
    r"|next meeting\b.{0,25} in .{0,12} (?:minutes|hour)|(?:meet again|reconvene) in"
    r"|see (?:you|the others) (?:again|in)|thank the others"
    r"|hand (?:over|back) to \w+\.$|(?:move|moving) on to|next slide|share \w+ screen)"
    r"|(?:^|: )(?:(?:the )?next(?: item| topic| one| up)?|item \w+) is (?!to\b)"
    r"|下一[个個](?:[议議][题題]|[话話][题題])",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"^(?:we will )?(?:do|does|did|is|are|have|would) (?:we|you|they)\b|^(?:is|are) |\b(?:need|have) to decide\b"
    r"|^(?:who|how many|how much)\b(?!ever).{0,30}$"
    r"|(?:^|，).{0,4}[谁誰](?:去|来|來)\w{1,4}。$",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(r"^(?:we will )?(?:suppose|imagine|say we|if [^,]*\bwould)\b|^假[设設]", re.IGNORECASE)
_LONG_AGO = re.compile(r"^(?!.*\bwill\b).*\b(?:years|months) ago\b|^[两兩三五十几幾多]年前", re.IGNORECASE)
# A sentence that was begun and given up.
_BREAKS_OFF = re.compile(r"^(?:\w+ ){1,3}will (?:can|will|an?|the|or|we)\b|\bgoing to be\.$", re.IGNORECASE)
_SCRAP = re.compile(r"(?:about|with|which|though|whereas|like)\b[^,]*$|we \w+\.$", re.IGNORECASE)
_HAPPENS_TO_THEM = re.compile(r"(?:'ll|\bwill) (?:\w+ )?(?:receive|get|be (?:sent|told|given|\w+ed))\b|there will be")
_SETTLES = re.compile(
    r"\b(?:decid|agree|vot|settl|resolv|approv|accept|carri|cho[so]|pick|went with|opt|rul|mov|cancel|is|are)", re.I
)
_ANNOUNCED = re.compile(r"(?:'ve|have|has) (?:decided|agreed)|decision|from now on|会议决定|我[们們]决定", re.I)
_FIGURE = re.compile(
    rf"\d|\b(?:{'|'.join(NUMBERS - {'one'})})\b|[二两兩三四五六七八九十百千万萬]|(?-i:(?<=[a-z] )[A-Z][a-z])", re.I
)


def sifted(passage: Passage, notes: Sequence[Memory]) -> list[Memory]:
    """Of notes from what was said. What was typed as a memo is never in doubt."""
    kept: list[Memory] = []
    lecture = _lecture(passage)
    for note in filter(_is_a_note, notes):
        if lecture.issuperset(note.evidence_turns) and not _outlasts_a_lecture(note):
            continue
        twin = next((each for each in kept if _is_the_same_task(passage, each, note)), None)
        if twin:
            # Whoever answers takes it on, and may name another day.
            evidence = (*note.evidence, *(span for span in twin.evidence if span not in note.evidence))
            kept[kept.index(twin)] = replace(note, due=note.due or twin.due, evidence=evidence)
        else:
            kept.append(note)
    return kept


def _lecture(passage: Passage) -> set[str]:
    """The turns of a voice that holds the floor before others. One that is alone may be dictating."""
    spoken: Counter[str] = Counter()
    for turn in passage.turns:
        spoken[turn.speaker] += word_count(turn.text) * (not turn.is_memo)
    if not passage.episode.closed or len(+spoken) < 2 or spoken.total() < LECTURE_WORDS:
        return set()
    ((speaker, words),) = spoken.most_common(1)
    holds_the_floor = speaker not in NOBODY and words >= LECTURE_SHARE * spoken.total()
    return {turn.id for turn in passage.turns if holds_the_floor and turn.speaker == speaker}


def _outlasts_a_lecture(note: Memory) -> bool:
    """A lecturer's "let's" and "I'll" are about the lecture. Homework has a day, and an announcement says it is one."""
    is_homework = note.due and note.due > note.time.date()
    return note.kind not in ("decision", "action") or bool(is_homework or _ANNOUNCED.search(note.text))


def _is_a_note(note: Memory) -> bool:
    if note.kind == "fact":
        return is_a_statement(note.text) and bool(_FIGURE.search(note.text))
    if note.kind not in ("decision", "action"):
        return True
    text = without_matter(note.text)
    is_empty = _task(note) <= {"thank", "thanks"}
    if is_empty or any(each.search(text) for each in (_RUNS_THE_MEETING, _SUPPOSES, _BREAKS_OFF)):
        return False
    if note.kind == "action":
        if note.due or re.match(r"(?!you)[^:]{1,30}? will ", text, re.IGNORECASE):
            return True
        return not _HAPPENS_TO_THEM.search(text) and (note.confidence >= SURE or not re.match(r"[^:]{1,30}: ", text))
    is_scrap = note.confidence < SURE and _SCRAP.match(text)
    return not (is_scrap or _ASKS.search(text) or _LONG_AGO.search(text) or _only_looks_back(text))


def _only_looks_back(text: str) -> bool:
    """As in "last year we ran out of buns"."""
    opening = re.match(r"(?:(?:last|in) \w+,? )?(?:we|they|it|he|she|the \w+) (\w+) (\w+)", text.lower())
    is_past = opening and is_past_tense(opening[1]) and opening[1] not in VERBS and opening[2] != "better"
    is_object_next = opening and opening[1] in ("cut", "hit") and opening[2] in DETERMINERS
    return bool(is_past and not is_object_next and not _SETTLES.search(text) and lean_of(text) != "future")


def _task(note: Memory) -> set[str]:
    return set(content_terms(without_matter(note.text).replace(note.owner or "\n", " ")))


def _is_the_same_task(passage: Passage, earlier: Memory, later: Memory) -> bool:
    """Two people who each promise the same thing have a task each."""
    if not earlier.kind == later.kind == "action" or not _task(earlier) <= _task(later):
        return False
    places = {turn.id: at for at, turn in enumerate(passage.turns)}
    first, second = (places[note.evidence[0].turn] for note in (earlier, later))
    is_promised = passage.turns[first].speaker == earlier.owner
    return second - first <= REACH and (earlier.owner == later.owner or (first < second and not is_promised))
