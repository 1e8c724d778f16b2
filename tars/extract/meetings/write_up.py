"""Making one note of what was found in a meeting: its words, owner, due date and evidence."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, cast

from msgspec.structs import replace

from tars.extract.heads.stretches import Stretch
from tars.extract.language.dates import (
    due_date,
    implied_due_date,
    lean_of,
    with_absolute_dates,
    with_capitals,
    without_dates,
)
from tars.extract.language.fluency import core, fluent, unhedged
from tars.extract.language.wording import LONGEST_WORDED, NOBODY, in_third_person, name_for, sentence, with_you_named
from tars.extract.meetings.forms import COMMITS, NEEDS, PROPOSES, is_order, is_request
from tars.extract.meetings.owners import called, named_first, owner_of
from tars.extract.meetings.phrasing import action_note, decision_note
from tars.extract.meetings.pronouns import Earlier, resolved, said_before
from tars.extract.meetings.quotations import matter_of, with_matter
from tars.extract.proposals import LOCAL, Passage, new_memory, readable
from tars.memory.records import Kind, Memory, Span, Turn
from tars.recall.terms import content_terms
from tars.text import is_chinese, is_question

_CUE = re.compile(
    rf"{COMMITS.pattern}|{PROPOSES.pattern}|\b(?:can|could) you\b|\byou(?:'ll| will|(?: \w+)?(?:'re| are) going)"
    r"|\bwe(?:'ve)? (?:decided|agreed)",
    re.IGNORECASE,
)
_SUGGESTS = re.compile(
    rf"{PROPOSES.pattern}|{NEEDS.pattern}|\b(?:how|what) about\b|要不|不如|建[议議]|可以|得有人|[谁誰]", re.I
)
_ASKS = re.compile(
    r"^(?:wh(?:o|at|ere|en|y|ich)|how|is|are|was|do|does|did|can|will|would|should|has|have)\b|(.)[不没沒]\1|[还還]是|是否",
    re.I,
)
# All that a yes is made of.
_ASSENT = re.compile(
    r"\b(?:agreed?|decided|decision|settled|deal|done|sounds?|good|great|fine|ok|okay|sure|yes|yeah|yep|right|alright"
    r"|perfect|works?|let'?s|go|going|do|take|handle|sort|leave|care|plan|idea|happy|problem|then|instead|way|try|shall)\b"
    r"|[没沒][问問][题題]|同意|可以|[这這那][么麼样樣]|[负負][责責]|[好行定办辦来來弄做按照听聽说說交]",
    re.IGNORECASE,
)


class Said(NamedTuple):
    at: int  # which of the passage's turns
    stretch: Stretch
    words: str


def write_up(passage: Passage, group: list[Said], acceptance: Span | None, hints: Sequence[Said] = ()) -> Memory:
    group = [said._replace(words=said.words[:LONGEST_WORDED]) for said in group]
    turn, kind = passage.turns[group[0].at], cast(Kind, group[0].stretch.kind)
    day, is_settled = turn.time.date(), kind in ("decision", "action")
    spans = [_span(passage, said) for said in group]
    spans += [acceptance] if acceptance and is_settled else []
    # The fullest telling, and of equals the last.
    said = max(reversed(group), key=lambda each: min(len(_substance(each.words, day)), 3))
    speaker, words, borrowed, before = _standing_alone(passage, said, is_settled)
    owner = due = None
    if kind == "action":
        owner, due = _owner(passage, group, acceptance), _due(passage, group, [*spans, *borrowed])
        name = called(owner or speaker or "-", passage.participants)
        words = action_note(words, speaker, owner, name, _listener(passage, said, speaker))
    else:
        words = decision_note(words) if kind == "decision" else words
        words = words if speaker in NOBODY else in_third_person(words, name_for(speaker, words))
        if kind == "decision" and not turn.is_memo and (listener := _listener(passage, said, speaker)):
            words = with_you_named(words, name_for(listener, words))
    matter = matter_of(words, before, passage.participants) if kind == "action" and not turn.is_memo else None
    lean = "future" if is_settled else lean_of(words)
    words = with_capitals(with_absolute_dates(words, day, lean, weekdays=kind == "action", years=False))
    words = " ".join(words.rstrip("?？").split()) if is_settled else words
    if matter:
        words, borrowed = with_matter(words, matter.text), [*borrowed, matter.span]
    asks = kind == "question" and (is_question(words) or _ASKS.search(words))
    mark = ("？" if is_chinese(words) else "?") if asks else ""
    # What a note borrows is evidence too, so that forgetting the note hides all of its words.
    borrowed += [_span(passage, hint) for hint in hints]
    spans += [span for span in borrowed if not any(map(span.overlaps, spans))]
    memory = new_memory(passage.episode, turn, spans, kind, sentence((words.rstrip("?？") or words) + mark), LOCAL)
    confidence = max(each.stretch.confidence for each in group)
    return replace(memory, owner=owner, due=due, confidence=round(confidence, 2), subject="work")


def _span(passage: Passage, said: Said) -> Span:
    return Span(passage.turns[said.at].id, said.stretch.start, said.stretch.end)


def _standing_alone(passage: Passage, said: Said, is_settled: bool) -> tuple[str, str, list[Span], list[Earlier]]:
    """Whose words they are, the words, what they borrow, and the sentences before them."""
    turn = passage.turns[said.at]
    speaker, words, borrowed = turn.speaker, said.words, []
    before = said_before(passage, said.at, said.stretch.start)
    substance = _substance(words, turn.time.date())
    is_bare = not substance or (len(substance) == 1 and re.search(r"(?:'ll|\bwill) \w+$", words))  # "I'll put"
    if is_settled and is_bare and (proposal := _proposal(before)):
        speaker, words, borrowed = proposal.speaker, proposal.text, [proposal.span]
        before = before[before.index(proposal) + 1 :]
    words = words if turn.is_memo else core(fluent(words), _CUE)
    people = frozenset(word for name in passage.participants for word in (name.lower(), *name.lower().split()))
    words = unhedged(words) if is_settled else words
    if said.stretch.kind == "fact":  # its "it" is whatever the same speaker has just brought up
        before = [each for each in before[:1] if each.at == said.at]
    words, sources = resolved(words, before, people) if said.stretch.kind != "question" else (words, [])
    return speaker, words, [*borrowed, *sources], before


def _substance(words: str, day: date) -> list[str]:
    """What the words say beside yes, and when."""
    return content_terms(_ASSENT.sub(" ", without_dates(words, day)))


def _proposal(before: Sequence[Earlier]) -> Earlier | None:
    """What a bare yes agrees to: the latest thing that was suggested or asked for, or else said."""
    told = [each for each in before if len(content_terms(_ASSENT.sub(" ", each.text))) >= 2]
    asked = (each for each in told[:3] if _SUGGESTS.search(each.text) or is_request(each.text) or is_order(each.text))
    return next(asked, None) or next((each for each in told[:1] if not is_question(each.text)), None)


def _owner(passage: Passage, group: list[Said], acceptance: Span | None) -> str | None:
    first = group[0]
    turn = passage.turns[first.at]
    if turn.is_memo:  # nobody else has seen it, so only a name makes it theirs
        return named_first(first.words, 0, passage.participants, passage.participants) or (
            None if turn.speaker in NOBODY else turn.speaker
        )
    answers = [passage.turns[said.at] for said in group[1:]]
    answers += [each for each in passage.turns if acceptance and each.id == acceptance.turn]
    is_accepted = any(each.speaker != turn.speaker for each in answers)
    answers += passage.turns[first.at + 1 : first.at + 2]
    answerer = next((each.speaker for each in answers if each.speaker != turn.speaker and not each.is_memo), "")
    lead = readable(turn)[first.stretch.sentence[0] : first.stretch.start]
    return owner_of(unhedged(fluent(first.words)), lead, turn.speaker, answerer, is_accepted, passage.participants)


def _listener(passage: Passage, said: Said, speaker: str) -> str | None:
    """Who "you" is: the only other one there, or in Chinese, where it is plainly one person, whoever spoke last."""
    others = [each for each in passage.participants if each != speaker]
    if is_chinese(said.words):
        others = [each.speaker for each in passage.turns[: said.at] if each.speaker != speaker][-1:] or others
    return others[0] if len(others) == 1 and others[0] not in NOBODY else None


def _due(passage: Passage, group: list[Said], spans: Sequence[Span]) -> date | None:
    """A day named in the answer corrects the one that was asked for. Failing both, it may come just after them."""
    turns: dict[str, Turn] = {each.id: each for each in passage.turns}
    first, day = group[0], passage.turns[group[0].at].time.date()
    own = [readable(turns[span.turn])[span.start : span.end] for span in reversed(spans) if span.turn in turns]
    rest = readable(passage.turns[first.at])[first.stretch.end : first.stretch.sentence[1]]
    found = (read(text, day) for texts in (own, [rest]) for read in (due_date, implied_due_date) for text in texts)
    return next(filter(None, found), None)
