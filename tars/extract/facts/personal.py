"""Finding the facts, preferences, events and the like in what people say of their own life and work."""

import re
from typing import cast

from msgspec.structs import replace

from tars.extract.facts.relations import person_in
from tars.extract.facts.statements import Statement
from tars.extract.heads import cues
from tars.extract.heads.stretches import Stretch, find_stretches, kind_of
from tars.extract.heads.trained import predict
from tars.extract.language.dates import due_date, event_date, lean_of, names_a_date, with_absolute_dates
from tars.extract.language.fluency import tidy
from tars.extract.language.wording import LONGEST_WORDED, about, says_we, sentence
from tars.extract.proposals import LOCAL, new_memory
from tars.extract.reading import Reading
from tars.memory.records import Episode, Kind, Memory, Span, Turn

KEEP = 0.55
JOIN = 0.35
PLAINLY = 0.7
# What passes for these in a meeting is mostly its business, or an anecdote.
_PASSING = ("other", "project", "goal", "tool", "device", "style", "money", "trait", "media")

# A clause that opens like this leans on the one before it.
_CONTINUES = re.compile(
    r"(?:(?:and|but|so) )?(?:he|she|it|they|his|her|its|their|that|which|who|turn(?:s|ed) out)\b|[他她它]", re.I
)
_REMINDER = re.compile(r"^(?:please )?(?:remind me to|don't let me forget to|todo:?|to do:)\s*", re.IGNORECASE)
# These name a day that comes round again, not the day on which something happened.
_RECURRING = ("birthday", "schedule")
# Events that begin a state. They are kept as facts with a date, so that they enter the profile and can be replaced.
_BEGUN_BY = {
    "home": r"\b(?:moved|relocated|emigrated) (?:back |house )?(?:to|into)\b|搬[到去来]",
    "employer": r"\b(?:joined|started (?:at|with|work\w* (?:at|for)))\b|入职|跳槽",
    "job": r"\b(?:promoted to|started as|became)\b|升[职任]",
}


def personal_stretches(reading: Reading, keep: float = KEEP) -> list[Stretch]:
    odds = [predict("message", cues.message_example(reading, number)) for number in range(len(reading.clauses))]

    def parts(first: int, second: int) -> bool:
        one, other = reading.clauses[first], reading.clauses[second]
        kinds = {kind_of([odds[first]]), kind_of([odds[second]])}
        if _CONTINUES.match(reading.words(other)) or ("lesson" in kinds and kinds <= {"lesson", "blocker", "event"}):
            return False
        if min(len(cues.words(reading.words(clause))) for clause in (one, other)) < 3:
            return one.sentence != other.sentence
        topics = {Statement(reading, each.start, each.end).attribute for each in (one, other)}
        return one.sentence != other.sentence or len(topics) > 1

    return find_stretches(reading, odds, keep=keep, join=min(JOIN, keep), parts=parts)


def is_lasting(reading: Reading, stretch: Stretch) -> bool:
    """Whether it tells of someone's life or of a dated event, and not of their mood or of the work in hand."""
    if stretch.kind == "event" and names_a_date(reading.text[stretch.start : stretch.end]):
        return True
    statement = Statement(reading, stretch.start, stretch.end)
    is_plain = statement.attributes[statement.attribute] >= PLAINLY
    return is_plain and statement.attribute not in _PASSING and statement.subject != "work"


def begins_a_state(words: str, attribute: str) -> bool:
    return attribute in _BEGUN_BY and bool(re.search(_BEGUN_BY[attribute], words, re.I))


def personal_memory(episode: Episode, turn: Turn, reading: Reading, stretch: Stretch) -> Memory:
    kind, said = cast(Kind, stretch.kind), turn.time.date()
    statement = Statement(reading, stretch.start, stretch.end)
    attribute, subject = statement.attribute, statement.subject
    words = tidy(reading.text[stretch.start : stretch.end])
    around = reading.text[slice(*stretch.sentence)]
    tense = lean_of(words)
    happened = due = None
    if kind == "action":
        words = _REMINDER.sub("I need to ", words)
        due = due_date(words, said) or due_date(around, said)
    elif kind == "event":
        happened = event_date(words, said) or event_date(around, said)
    elif kind == "fact" and attribute not in _RECURRING and tense == "past":
        happened = event_date(words, said)
    if kind == "event" and begins_a_state(words, attribute) and tense != "future":
        kind = "fact"
    lean = "future" if kind in ("action", "decision") else tense
    words = with_absolute_dates(words[:LONGEST_WORDED], said, lean, weekdays=kind == "action" or happened is not None)
    # "The key is under the mat" stands alone as it is; "new to knitting" needs to say who is.
    has_subject = bool(person_in(words) or re.match(r"the \w", words, re.IGNORECASE))
    is_own = not has_subject and subject != "other" and (subject != "work" or kind == "action")
    # A document has no speaker to tell its "we" from another's.
    must_name = episode.kind != "document" if says_we(words) else is_own
    text = sentence(about(turn.speaker, words, must_name=must_name))
    return replace(
        new_memory(episode, turn, [Span(turn.id, stretch.start, stretch.end)], kind, text, LOCAL),
        date=happened or said,
        due=due,
        owner=turn.speaker or None if kind == "action" else None,
        confidence=round(stretch.confidence, 2),
        subject=subject,
        attribute=attribute,
        value=statement.value,
    )
