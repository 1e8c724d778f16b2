"""Taking back a meeting's local notes when later turns, or the meeting as a whole, do not bear them out."""

from collections.abc import Sequence

from msgspec.structs import replace

from tars.extract.filing import file_proposals, is_vouched_for
from tars.extract.proposals import LOCAL, Proposal
from tars.memory.records import Memory, Turn
from tars.memory.space import Space

WITHDRAWN = "the rest of the meeting did not bear it out"
REINSTATED = "the rest of the meeting bore it out after all"


def refile(space: Space, proposals: Sequence[Proposal], turns: Sequence[Turn]) -> None:
    """Make the proposals the local notes of these turns. Call inside a transaction."""
    ids = {turn.id for turn in turns}
    own = [memory.id for memory in space.memories.drawn_from(ids) if _is_open_to_review(memory, ids)]
    spans = [proposal.memory.evidence[0] for proposal in proposals]
    for memory in space.memories.by_id(own):
        if _was_withdrawn(space, memory) and any(map(memory.evidence[0].overlaps, spans)):
            space.history.change(replace(memory, status="active"), REINSTATED, source=LOCAL)
    confirmed = file_proposals(space, proposals)
    if unconfirmed := [each for each in space.memories.by_id(set(own) - confirmed) if each.status == "active"]:
        successors = space.memories.successors_among(memory.id for memory in unconfirmed)
        for memory in unconfirmed:
            # A revision by anyone else means that the user has had a hand in it, if only to bring it back.
            if memory.id not in successors and all(each.source == LOCAL for each in space.history.of(memory.id)):
                space.history.change(replace(memory, status="archived"), WITHDRAWN, source=LOCAL)


def _is_open_to_review(memory: Memory, turn_ids: set[str]) -> bool:
    is_from_them = any(span.turn in turn_ids for span in memory.evidence[:1])
    return memory.source == LOCAL and is_from_them and not is_vouched_for(memory)


def _was_withdrawn(space: Space, memory: Memory) -> bool:
    return memory.status == "archived" and [each.reason for each in space.history.of(memory.id)][-1:] == [WITHDRAWN]
