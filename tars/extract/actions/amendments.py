"""An action whose date or owner is changed later in its meeting: "make that Monday", "Dana will do it instead"."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from msgspec.structs import replace

from tars.dates import find_dates, spoken_date
from tars.extract.actions.errands import LONGEST_LEAD, Errand, errand
from tars.extract.language.dates import chinese_date, due_date, without_dates
from tars.extract.language.wording import NOBODY, name_for
from tars.extract.proposals import LOCAL, readable
from tars.memory.records import Memory, Span, Turn, derived_id
from tars.memory.space import Space
from tars.text import is_chinese, is_question, sentences

# How many turns after an action "that" can still mean it.
REACH = 4
LONGEST_AMENDMENT = 2000  # characters
MARKED_WITHIN = 300  # characters in which an "I can't" marks what follows as a change

_CHANGES = re.compile(
    r"\b(?:actually|instead|rather|sorry|make (?:it|that)|push\w*|mov(?:e|ed|ing)|slip\w*|chang\w+|bring|forward|wait"
    r"|second thoughts?|in that case|after all|scratch|(?:let's|better) say|say|off your?(?: plate| hands)?"
    r"|(?:take|takes|taking|hand) (?:\w+ ){0,3}?over)\b|\bthen\W*$"
    r"|改[到成为由]?|推迟到?|推到|挪到?|延到|提前到|换成?|还是|那就|不对|算了|接手",
    re.IGNORECASE,
)
_CANNOT = re.compile(
    r"\b(?:can't|cannot|won't|not going to|no time|swamped|too (?:tight|soon|late)|i'm (?:away|off|out|on leave))\b"
    r"|来不及|没空|没时间|不行|出差|请假|忙不过来|太赶",
    re.IGNORECASE,
)
_UNSURE = re.compile(r"n't\b|\b(?:if|not|cannot|maybe|might|unless|away|was|were)\b|如果|要是|也许|不|没", re.I)
_AGREES = re.compile(
    r"\W*(?:(?:yes|yeah|yep|sure|ok|okay|fine|of course|will do|can do|no problem)\b|[好行嗯可]|没问题)", re.I
)
_VOLUNTEERS = re.compile(
    r"\b(?:i'll|i will|i can(?!')|let me|i'm taking|leave it (?:to|with) me)\b|我来|我去|交给我", re.I
)
_ASSIGNS = (
    r"\b{0}(?:'ll| will| can(?!')| takes| is (?:taking|doing)| does|,? (?:can|could|would) you|, you)\b"
    r"|\b(?:give|hand|pass|assign)\b.* to {0}\b|(?:交给|改由|换成?|让){0}|{0}[，, ]?你?(?:来|负责|接手)"
)
_CLAUSE_BREAK = re.compile(r"[,，]|\b(?:so|but)\b|(?<=[^\x00-\x7f]) ")
_HANDING = re.compile(r"\b(?:give|hand|pass|assign|leave|works?|better|deadline|due|later|earlier)\b|交给|负责", re.I)
# Words that name no errand must at least point to one.
_POINTS_BACK = re.compile(
    r"\b(?:make|push|move|bring|do|doing|tak\w+|handle|cover|pick|give|hand|pass|have|get|send|leave(?=.* me\b))"
    r" (?:it|that|them|this|those)\b|\b(?:instead|take over|let's say)\b|[改推挪延换]|提前|那就|我来|交给|负责|接手"
    r"|^(?:\W|\b(?:ok|okay|so|fine|well|no|sorry|actually|by|on|then)\b)*$",
    re.IGNORECASE,
)


class Amendment(NamedTuple):
    span: Span
    words: str
    is_marked: bool  # its words, or those just before, say that something changes


def amend_actions(space: Space, turns: Sequence[Turn], first_new: int) -> None:
    """For a meeting's turns from index `first_new` on, and the one before, which they may agree to."""
    episode = turns[0].episode
    people = space.episodes.participants(episode)
    actions = _open_actions(space, episode)
    for at in range(max(first_new - 1, 0), len(turns)):
        noted = {action.evidence[0].turn for action in actions}
        for amendment in _amendments(turns, at) if actions else ():
            if (amendment.is_marked or turns[at].id in noted) and _amend(space, amendment, turns, at, actions, people):
                actions = _open_actions(space, episode)


def _open_actions(space: Space, episode_id: str) -> list[Memory]:
    notes = space.memories.of_episode(episode_id)
    return [note for note in notes if note.kind == "action" and note.status == "active" and not note.edited]


def _amendments(turns: Sequence[Turn], at: int) -> Iterator[Amendment]:
    text = readable(turns[at]).replace("’", "'")
    before, after = (readable(turns[each]) if 0 <= each < len(turns) else "" for each in (at - 1, at + 1))
    for start, end in sentences(text):
        words = text[start:end]
        if len(words) <= LONGEST_AMENDMENT and (not is_question(words) or _AGREES.match(after)):
            lead = f"{before[-MARKED_WITHIN:]} {text[max(end - MARKED_WITHIN, 0) : end]}"[-MARKED_WITHIN:]
            is_marked = bool(_CHANGES.search(words) or _CANNOT.search(lead))
            yield Amendment(Span(turns[at].id, start, end), words, is_marked)


def _amend(
    space: Space, said: Amendment, turns: Sequence[Turn], at: int, actions: Sequence[Memory], people: Sequence[str]
) -> bool:
    turn = turns[at]
    restated = [action for action in actions if action.evidence[0].overlaps(said.span)]
    owner = _new_owner(said.words, turn, people) if said.is_marked else None
    days = _days_offered(said.words, turn.time.date())
    if not owner and not days:
        return False
    ids = {id for action in actions for id in action.evidence_turns}
    places = {each.id: each.position for each in space.episodes.turns_by_id(ids)}
    older = [
        action
        for action in actions
        if (places[action.evidence[0].turn], action.evidence[0].start) < (turn.position, said.span.start)
        and action not in restated
    ]
    subject = _subject(said.words, people)
    if subject.things:
        fitting = [action for action in older if subject.is_part_of(errand(action.text, people))]
    else:
        lead = f"{readable(turns[at - 1]) if at else ''} {readable(turn)[: said.span.start]}"[-LONGEST_LEAD:]
        named = [action for action in older if errand(action.text, people).object in errand(lead, people).things]
        near = [each for each in older if any(0 <= turn.position - places[id] <= REACH for id in each.evidence_turns)]
        points_back = said.is_marked and _POINTS_BACK.search(without_dates(said.words))
        fitting = [each for each in (named or near)[-1:] if points_back and _may_do(subject, each, people)]
    if len(fitting) != 1:
        return False
    (action,) = fitting
    if action.confirmations and any(map(said.span.overlaps, action.evidence)):
        return False  # these words were taken in at an earlier reading
    # Unmarked, it is the same person saying the same thing with another date.
    if not said.is_marked and not any(each.owner == action.owner for each in restated):
        return False
    due = next((day for day in reversed(days) if day != action.due), action.due)
    # A date said in passing does not become the deadline of whatever was noted last.
    due = due if subject.things or action.due or owner else None
    owner = owner or action.owner
    # The extractor may have taken the new date from these words, and the wording from the first ones.
    is_stale = due in days and _reworded(action, owner, due) != action.text
    if (owner, due) == (action.owner, action.due) and not is_stale:
        return False
    _store(space, action, restated, said.span, owner, due)
    return True


def _subject(words: str, people: Sequence[str]) -> Errand:
    """What a change is about. What stands before a comma and says why ("I'm away,") is not that."""
    clauses = [each for each in re.split(r"[,，]|(?<=[^\x00-\x7f]) ", words) if not _CANNOT.search(each)]
    return errand(_HANDING.sub(" ", _CHANGES.sub(" ", ",".join(clauses))), people)


def _may_do(subject: Errand, action: Memory, people: Sequence[str]) -> bool:
    return not subject.deeds or not subject.deeds.isdisjoint(errand(action.text, people).deeds)


def _new_owner(words: str, turn: Turn, people: Sequence[str]) -> str | None:
    for name in (each for each in people if each not in NOBODY):
        if re.search(_ASSIGNS.format(re.escape(name.partition(" ")[0])), words, re.IGNORECASE):
            return name
    return turn.speaker if _VOLUNTEERS.search(words) and turn.speaker not in NOBODY else None


def _days_offered(words: str, today: date) -> list[date]:
    """Not one that is ruled out, as in "I can't do Monday"."""
    days = []
    for start, end, _ in find_dates(words, today, "future"):
        clause = _CLAUSE_BREAK.split(words[:start])[-1]
        rest = _CLAUSE_BREAK.split(words[end:])[0]
        if not _UNSURE.search(clause) and not _CANNOT.search(f"{clause} {rest}"):
            days.append(due_date(words[start:end], today))
    return [day for day in days if day]


def _store(
    space: Space, action: Memory, restated: Sequence[Memory], span: Span, owner: str | None, due: date | None
) -> None:
    # As a repeat, so that the words are evidence, and a second reading of the first ones does not undo this.
    words = replace(action, id=derived_id("amendment", action.id), evidence=(span,), confirmations=0)
    for repeat in restated or [words]:
        action = space.truth.strengthen(action.id, repeat, source=LOCAL)
    final = replace(action, text=_reworded(action, owner, due), owner=owner, due=due)
    space.history.change(final, "changed in the meeting", source=LOCAL)


def _reworded(action: Memory, owner: str | None, due: date | None) -> str:
    text = action.text
    if owner and action.owner:
        was, now = (name_for(each, text) for each in (action.owner, owner))
        text = re.sub(re.escape(was), lambda _: now, text, count=1, flags=re.IGNORECASE)
    dates = find_dates(text, action.time.date(), "future")
    for start, end, period in reversed(dates):
        is_deadline = len(dates) == 1 and (text[:start].endswith("by ") or text[end:].startswith("前"))
        if due and not period.holds(due) and (is_deadline or (action.due and period.holds(action.due))):
            day = chinese_date(due) if is_chinese(text) else spoken_date(due)
            head = re.sub(r"\bin (?:the week of )?$", "by ", text[:start])
            text = f"{head}{day}{text[end:]}"
    return text
