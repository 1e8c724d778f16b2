"""What a meeting settles: decisions, actions with their owner and due date, open questions and key facts."""

from collections.abc import Sequence

from tars.extract import cues
from tars.extract.heads import predict
from tars.extract.minutes import Said, write_up
from tars.extract.notes import announced_kind, is_request
from tars.extract.proposals import Passage
from tars.extract.reading import Reading
from tars.extract.stretches import NOTHING, Odds, Stretch, find_stretches, kind_of
from tars.extract.wording import tidy
from tars.memory.records import Memory, Span
from tars.recall.terms import content_terms

KEEP = {"decision": 0.45, "action": 0.5, "question": 0.6, "fact": 0.7}
JOIN = 0.3
SUPPORTS = 0.3
# How many turns later an acceptance may come.
REPLY_REACH = 2


def meeting_memories(passage: Passage, readings: Sequence[Reading], first: int) -> list[Memory]:
    """The notes that start in the passage's turns from index `first` on."""
    speakers, names = [turn.speaker for turn in passage.turns], cues.first_names(passage.participants)
    odds = [
        [
            predict("meeting", cues.meeting_example(readings, speakers, at, number, names))
            for number in range(len(reading.clauses))
        ]
        for at, reading in enumerate(readings)
    ]
    groups: list[list[Said]] = []
    for at, reading in enumerate(readings):
        for stretch in _stretches(reading, odds[at]):
            said = Said(at, stretch, tidy(reading.text[stretch.start : stretch.end]))
            group = next((group for group in groups[:-4:-1] if _says_again(group[-1], said)), None)
            group.append(said) if group else groups.append([said])
    return [
        write_up(passage, group, _acceptance(passage, readings, odds, group))
        for group in groups
        if group[0].at >= first
    ]


def _stretches(reading: Reading, odds: Sequence[Odds]) -> list[Stretch]:
    # The head leans on what is said around a note. One that is stated outright needs none of that.
    stated = [announced_kind(reading.words(clause)) for clause in reading.clauses]
    odds = [
        dict.fromkeys(each, 0.0) | {kind: 0.9, NOTHING: 0.1} if kind else each
        for kind, each in zip(stated, odds, strict=True)
    ]

    def parts(first: int, second: int) -> bool:
        is_new_sentence = reading.clauses[first].sentence != reading.clauses[second].sentence
        return kind_of([odds[first]]) != kind_of([odds[second]]) or (
            is_new_sentence and kind_of([odds[first]]) == "action"
        )

    found = find_stretches(reading, odds, keep=min(KEEP.values()), join=JOIN, parts=parts)
    return [stretch for stretch in found if stretch.confidence >= KEEP[stretch.kind]]


def _says_again(earlier: Said, later: Said) -> bool:
    """As when a request is answered with a promise, or a proposal with the decision."""
    if earlier.stretch.kind != later.stretch.kind or later.at - earlier.at > REPLY_REACH:
        return False
    before, after = set(content_terms(earlier.words)), set(content_terms(later.words))
    if 2 * len(before & after) >= min(len(before), len(after)):
        return True
    answers = later.at == earlier.at + 1 and len(after - before) <= 3
    return answers and (later.stretch.kind == "decision" or is_request(earlier.words))


def _acceptance(
    passage: Passage, readings: Sequence[Reading], odds: Sequence[Sequence[Odds]], group: list[Said]
) -> Span | None:
    if len(group) > 1:  # saying it again was the acceptance
        return None
    last = group[-1].at
    for at in range(last + 1, min(last + 1 + REPLY_REACH, len(readings))):
        clauses = zip(readings[at].clauses, odds[at], strict=True)
        if agreeing := [clause for clause, each in clauses if each["support"] >= SUPPORTS]:
            return Span(passage.turns[at].id, agreeing[0].start, agreeing[-1].end)
    return None
