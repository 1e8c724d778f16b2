"""Storing an extractor's proposals. Reading the same turns again, or with a better extractor, doubles nothing."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from tars.extract.proposals import LOCAL, MODEL, Proposal
from tars.memory.records import Memory, Turn
from tars.memory.space import Space

# A local note less sure than this is archived when a model reads the same words and notes nothing.
STANDS_ALONE = 0.7


def file_proposals(space: Space, proposals: Sequence[Proposal]) -> set[str]:
    """The ids of the memories that they became. Call inside a transaction."""
    filed: dict[str, str] = {}  # by the id that each was proposed under
    drawn_from = cache(lambda turn: space.memories.drawn_from([turn]))  # one turn may give a thousand notes
    for proposal in proposals:
        new = proposal.memory
        if _is_off_limits(space, new):
            continue
        if earlier := space.memories.get(_earlier_reading(new, drawn_from(new.evidence[0].turn), set(filed.values()))):
            filed[new.id] = earlier.id
            if not _may_rewrite(earlier, new):
                continue
            if (better := _rewritten(earlier, new)) != earlier:
                space.memories.put(better)
            apply_verdict(space, proposal._replace(memory=better, repeats=None), filed)
        elif repeated := _current(space, proposal.repeats, filed):
            filed[new.id] = space.truth.strengthen(repeated.id, new, source=new.source).id
        else:
            filed[new.id] = space.memories.put(new).id
            apply_verdict(space, proposal, filed)
    return set(filed.values())


def apply_verdict(space: Space, proposal: Proposal, filed: dict[str, str]) -> None:
    """For a memory that is stored. Whatever the verdict names is checked again, since time has passed."""
    new = proposal.memory
    if repeated := _current(space, proposal.repeats, filed):
        space.truth.strengthen(repeated.id, new, source=new.source)
        return
    for relation in proposal.relations:
        space.graph.relate(*relation, valid_from=new.valid_from, memory=new.id)
    for name in proposal.entities:
        space.graph.observe(name, new.id)
    for id in proposal.replaces:
        if (old := _current(space, id, filed)) and old.id != new.id:
            space.truth.supersede(old.id, new, source=new.source)
    if successor := _current(space, proposal.replaced_by, filed):
        space.truth.supersede(new.id, successor, source=new.source)
    for id in proposal.doubts:
        if (other := _current(space, id, filed)) and other.id != new.id:
            space.truth.doubt(*sorted((other, new), key=lambda each: each.time))


def archive_guesses(space: Space, turns: Sequence[Turn], confirmed: set[str]) -> None:
    """The unsure local notes on turns that a model has read, but for those that it noted too."""
    ids = {turn.id for turn in turns}
    drawn = space.memories.drawn_from(ids)
    successors = space.memories.successors_among(memory.id for memory in drawn)
    for memory in drawn:
        is_a_guess = memory.source == LOCAL and memory.confidence < STANDS_ALONE and _is_untouched(memory)
        if is_a_guess and memory.evidence[0].turn in ids and memory.id not in confirmed | successors:
            space.history.change(replace(memory, status="archived"), "the model saw nothing to note", source=MODEL)


def is_vouched_for(memory: Memory) -> bool:
    """Edited, pinned or said again, so that no later reading may rewrite or withdraw it."""
    return bool(memory.edited or memory.confirmations or memory.pinned)


def _current(space: Space, id: str | None, filed: dict[str, str]) -> Memory | None:
    memory = space.memories.get(filed.get(id, id)) if id else None
    return memory if memory and memory.status == "active" else None


def _is_off_limits(space: Space, new: Memory) -> bool:
    """Asked at the last moment, since the user may have forgotten the words while they were being read."""
    span = new.evidence[0]
    turns = space.episodes.turns_by_id([span.turn])
    return any(turn.is_recital or turn.has_forgotten(span.start, span.end) for turn in turns)


def _earlier_reading(new: Memory, drawn: Sequence[Memory], taken: set[str]) -> str:
    """The id of the memory that was already drawn from these words, if any was."""
    span = new.evidence[0]
    for memory in drawn:
        is_main = any(map(span.overlaps, memory.evidence[:1]))
        supports = (memory.kind == new.kind or memory.confirmations) and any(map(span.overlaps, memory.evidence))
        if (is_main or supports) and memory.id not in taken:
            return memory.id
    return new.id


def _may_rewrite(earlier: Memory, new: Memory) -> bool:
    """A model's reading replaces the local one. Neither touches what the user changed or what is history."""
    is_same_reading = earlier.source == new.source and earlier.evidence[0].overlaps(new.evidence[0])
    return (is_same_reading or (earlier.source, new.source) == (LOCAL, MODEL)) and _is_untouched(earlier)


def _is_untouched(memory: Memory) -> bool:
    return memory.status == "active" and not is_vouched_for(memory)


def _rewritten(earlier: Memory, new: Memory) -> Memory:
    # The earlier spans stay, so that forgetting the memory hides all the words that it ever rested on.
    return replace(
        earlier,
        kind=new.kind,
        text=new.text,
        date=new.date if new.date != new.time.date() else earlier.date,
        owner=new.owner or earlier.owner if new.kind == "action" else None,
        due=new.due or earlier.due if new.kind == "action" else None,
        evidence=tuple(dict.fromkeys((*earlier.evidence, *new.evidence))),
        confidence=new.confidence,
        source=new.source,
    )
