"""Proposing to close the open action that a claim such as "I sent it" refers to."""

from collections.abc import Sequence

from tars.config import UserConfig
from tars.dates import find_dates
from tars.extract.actions.claims import Claim, claims_in
from tars.extract.actions.errands import LONGEST_LEAD, Errand, errand, is_same_person
from tars.extract.language.wording import NOBODY
from tars.extract.proposals import readable
from tars.memory.records import Memory, Span, Turn
from tars.memory.space import Space
from tars.recall.terms import terms
from tars.text import sentences

ACTIONS_LOOKED_AT = 200
# How many sentences back "it" may point.
REACH = 3


def propose_closings(space: Space, turns: Sequence[Turn], first_new: int, user: UserConfig) -> None:
    """For the turns from index `first_new` on. Most hold no claim, and cost a few regular expressions."""
    actions: list[Memory] | None = None
    for at, turn in list(enumerate(turns))[first_new:]:
        earlier = [each.visible for each in turns[max(at - REACH, 0) : at] if not each.is_recital]
        text = readable(turn)
        for claim in claims_in(text, "".join(earlier[-1:])):
            if actions is None:
                actions = space.memories.recent(kinds=["action"], limit=ACTIONS_LOOKED_AT)
            ahead = {each.id for each in turns[at:]}
            older = [each for each in actions if each.time <= turn.time and ahead.isdisjoint(each.evidence_turns[:1])]
            older = [each for each in older if turn.id not in each.evidence_turns]
            if action := action_meant(claim, turn, earlier, older, user):
                space.closings.propose(action.id, Span(turn.id, claim.start, claim.end), turn.time)


def action_meant(
    claim: Claim, turn: Turn, earlier: Sequence[str], actions: Sequence[Memory], user: UserConfig
) -> Memory | None:
    """None unless one action fits better than all the others."""
    text = readable(turn)
    words = text[claim.start : claim.end]
    dated = [mention.period.last for mention in find_dates(words, turn.time.date(), "past")]
    actions = [each for each in actions if _does(claim, each) and all(day >= each.time.date() for day in dated)]
    if not actions:
        return None
    people = [turn.speaker, *{each.owner for each in actions}]
    leads = [each[-LONGEST_LEAD:] for each in (*earlier, text[: claim.start])]
    said = [each[start:end] for each in leads for start, end in sentences(each)][-REACH:]
    subjects = (errand(each, people) for each in (words, *reversed(said)))
    subject = next(filter(None, (_beyond(claim, each) for each in subjects)), None)
    scored = sorted(((_fit(claim, subject, turn, each, people, user), at) for at, each in enumerate(actions)))
    best, at = scored[-1]
    return actions[at] if best and (len(scored) == 1 or scored[-2][0] < best) else None


def _does(claim: Claim, action: Memory) -> bool:
    """Drafting a quote does not send it, but sending it shows that it was drafted."""
    deeds = errand(action.text, [action.owner]).deeds
    is_handed_over = bool(claim.verbs & {"send", "publish"}) and deeds <= {"write", "change"}
    return not claim.verbs or is_handed_over or not claim.verbs.isdisjoint({*deeds, *terms(action.text)})


def _beyond(claim: Claim, said: Errand) -> Errand | None:
    """What is named apart from the verb, if anything is."""
    return said._replace(things=things) if (things := said.things - claim.verbs) else None


def _fit(
    claim: Claim, subject: Errand | None, turn: Turn, action: Memory, people: Sequence[str | None], user: UserConfig
) -> float:
    is_theirs = is_same_person(action.owner, turn.speaker, user) or (not action.owner and turn.role == "user")
    task = errand(action.text, people)
    if not subject:  # nothing says what "it" is, so the verb and the owner must
        return float(is_theirs and not claim.verbs.isdisjoint({*task.deeds, *terms(action.text)}))
    if not (overlap := subject.overlap(task)):
        return 0
    # "The hotel for the Oslo trip" is not "the flights for the Oslo trip".
    if task.object not in {"", *subject.things} and subject.things - task.things:
        return 0
    shared = len(subject.things & task.things)
    is_anothers = claim.is_own and not is_theirs and turn.speaker not in NOBODY and bool(action.owner)
    return 0 if is_anothers and (overlap < 1 or shared < 2) else overlap + shared / 10 + is_theirs / 2
