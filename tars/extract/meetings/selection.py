"""Choosing a meeting's notes from its clauses' odds: decisions, actions, open questions and key facts."""

import re
from collections.abc import Iterator, Sequence

from tars.extract.heads import cues
from tars.extract.heads.stretches import NOTHING, Odds, Stretch, find_stretches, kind_of
from tars.extract.language.fluency import tidy
from tars.extract.meetings.forms import announced_kind, is_request
from tars.extract.meetings.hearing import Heard, text_of
from tars.extract.meetings.hints import HINT, terms_of, with_hints
from tars.extract.meetings.network import weigh
from tars.extract.meetings.non_notes import sifted
from tars.extract.meetings.write_up import Said, write_up
from tars.extract.proposals import Passage
from tars.extract.reading import Reading, read
from tars.memory.records import Memory, Span

KEEP = {"decision": 0.42, "action": 0.48, "question": 0.55, "fact": 0.65}
JOIN = 0.3
SUPPORTS = 0.3
TURNED_DOWN = 0.15
# How many turns later an acceptance may come.
REPLY_REACH = 2
# Talk this many turns from a memo, and on its subject, needs this share of the usual evidence.
MEMO_REACH, MEMO_DISCOUNT = 10, 0.4
_QUOTATION = re.compile(r'"[^"]+"|“[^“”]+”|「[^「」]+」')
_DECLINES = re.compile(
    r"\W*(?:(?:oh|um|uh|no|sorry|i'm sorry|i'm afraid|actually)\W+)*"
    r"(?:i (?:really )?(?:can't|cannot|won't be able)(?! (?:see why|wait))|i'd rather not|.{0,4}(?:不行|没空|做不了))",
    re.IGNORECASE,
)


def meeting_memories(passage: Passage, heard: Sequence[Heard], first: int) -> list[Memory]:
    """The notes that start in the passage's turns from index `first` on. A closed meeting comes whole."""
    readings = read([text_of(turn) for turn in passage.turns], None)
    speakers = [turn.speaker for turn in passage.turns]
    odds = weigh([each.signs for each in heard], speakers, is_whole=passage.episode.closed)
    memos = [_memo(at, readings[at], each.memo_kind) for at, each in enumerate(heard) if each.memo_kind]
    memos = [memo for memo in memos if any(map(str.isalnum, memo.words))]
    groups: list[list[Said]] = []
    for at, reading in enumerate(readings):
        near = [memo for memo in memos if abs(memo.at - at) <= MEMO_REACH]
        is_flagged = any(terms_of(memo.words) & terms_of(reading.text) for memo in near)
        for stretch in [] if heard[at].memo_kind else _stretches(reading, odds[at], MEMO_DISCOUNT if is_flagged else 1):
            said = Said(at, stretch, tidy(reading.text[stretch.start : stretch.end]))
            if any(memo.stretch.kind == stretch.kind and terms_of(said.words) <= terms_of(memo.words) for memo in near):
                continue
            if stretch.kind == "action" and _is_declined(said, readings):
                continue
            group = next((group for group in reversed(groups) if _says_again(group[-1], said, passage)), None)
            if group:
                group.append(said)
            else:
                groups.append([said])
    groups = [group for group in groups if group[0].at >= first]
    hints = list(_hints(passage, readings, odds, groups)) if passage.episode.closed else []
    spoken = [
        write_up(passage, group, _acceptance(passage, readings, odds, group), backing)
        for group, backing in sorted(with_hints(groups, hints), key=lambda each: each.tellings[0].at)
    ]
    return sifted(passage, spoken) + [write_up(passage, [memo], None) for memo in memos if memo.at >= first]


def _memo(at: int, reading: Reading, kind: str) -> Said:
    span = len(reading.text) - len(reading.text.lstrip()), len(reading.text.rstrip())
    return Said(at, Stretch(*span, kind, 1.0, span), reading.text.strip())


def _hints(
    passage: Passage, readings: Sequence[Reading], odds: Sequence[Sequence[Odds]], groups: Sequence[list[Said]]
) -> Iterator[Said]:
    """The clauses that are in no note, and yet sound a little like a decision."""
    noted = [said for group in groups for said in group]
    for at, reading in enumerate(readings):
        for clause, each in zip(reading.clauses, odds[at], strict=True):
            if passage.turns[at].is_memo or each["decision"] < max(HINT, each["rejected"]):
                continue
            if not any(said.at == at and said.stretch.start <= clause.start < said.stretch.end for said in noted):
                span = clause.start, clause.end
                yield Said(at, Stretch(*span, "decision", each["decision"], span), tidy(reading.words(clause)))


def _stretches(reading: Reading, odds: Sequence[Odds], discount: float) -> list[Stretch]:
    # The network leans on what is said around a note. One that is stated outright stands unless it is turned down.
    stated = [announced_kind(reading.words(clause)) for clause in reading.clauses]
    odds = [
        dict.fromkeys(each, 0.0) | {kind: 0.9, NOTHING: 0.1} if kind and each["rejected"] < TURNED_DOWN else each
        for kind, each in zip(stated, odds, strict=True)
    ]

    def parts(first: int, second: int) -> bool:
        is_new_sentence = reading.clauses[first].sentence != reading.clauses[second].sentence
        return kind_of([odds[first]]) != kind_of([odds[second]]) or (
            is_new_sentence and kind_of([odds[first]]) == "action"
        )

    found = find_stretches(reading, odds, keep=discount * min(KEEP.values()), join=discount * JOIN, parts=parts)
    return _unquoted(reading.text, [each for each in found if each.confidence >= discount * KEEP[each.kind]])


def _unquoted(text: str, stretches: Sequence[Stretch]) -> list[Stretch]:
    """What is wholly inside quotation marks is someone else's words. But some transcripts quote every turn."""
    whole = text.strip()
    quoted = [each.span() for each in _QUOTATION.finditer(text) if each[0] != whole]
    return [each for each in stretches if not any(start <= each.start and each.end <= end for start, end in quoted)]


def _is_declined(said: Said, readings: Sequence[Reading]) -> bool:
    """The heads take "I can't" for "I can" too often, and no one should be given a task that they refused."""
    answer = "".join(each.text for each in readings[said.at + 1 : said.at + 2]).replace("’", "'")
    # "I can't today, but I'll do it tomorrow" accepts.
    return (
        is_request(said.words)
        and bool(_DECLINES.match(answer))
        and "commits" not in cues.families(_DECLINES.sub("", answer, count=1))
    )


def _says_again(earlier: Said, later: Said, passage: Passage) -> bool:
    """As when a request is answered with a promise, a proposal with the decision, or a summing-up repeats either."""
    if earlier.stretch.kind != later.stretch.kind:
        return False
    before, after = terms_of(earlier.words), terms_of(later.words)
    is_one_speaker = passage.turns[earlier.at].speaker == passage.turns[later.at].speaker
    if later.stretch.kind == "action" and is_one_speaker and before - after and after - before:
        return False  # whoever hands out tasks words them alike
    if later.at - earlier.at > REPLY_REACH:
        return len(after) >= 2 and after <= before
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
        agreeing = [clause for clause, each in clauses if each["support"] >= SUPPORTS]
        if agreeing and not passage.turns[at].is_memo:
            return Span(passage.turns[at].id, agreeing[0].start, agreeing[-1].end)
    return None
