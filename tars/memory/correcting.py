"""Changing what a turn says or who said it, with all that rests on its characters."""

from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from tars.errors import InputError
from tars.memory.closings import Closing
from tars.memory.intake import MAX_TURN, accept, accept_label
from tars.memory.records import Memory, Span, Turn, Veil
from tars.memory.rewording import Rewording

if TYPE_CHECKING:
    from tars.memory.space import Space

Placed = TypeVar("Placed", Span, Veil, Closing)

UNCONFIRMED = 0.0  # the confidence of a note whose words have changed, until an extractor finds it in them again


def reword(space: "Space", turn_id: str, text: str, *, reader: str, recogniser: str = "") -> Turn:
    """`text` takes the place of `Turn.visible`. It is the user's own, unless a `recogniser` heard it.

    The untouched notes whose words change are handed to the extractor named `reader`, to be written again.
    """
    text = accept(text, "The corrected text", MAX_TURN)
    with space.transaction():
        turn = _correctable(space, turn_id)
        if text == turn.visible:
            return space.ledger.put(replace(turn, recogniser=recogniser)) if recogniser else turn
        new = Rewording(turn.text, turn.forgotten, text)
        corrected = replace(
            turn,
            text=new.text,
            veils=tuple(_carried(veil, new) for veil in turn.veils),
            wordings=(*turn.wordings, turn.text),
            edited=turn.edited or not recogniser,
            recogniser=recogniser or turn.recogniser,
        )
        space.ledger.put(corrected)
        for closing in space.ledger.select(Closing, "WHERE turn = ?", turn.id):
            space.ledger.put(_carried(closing, new))
        reread = [turn.id]
        for note in space.memories.drawn_from([turn.id]):
            is_changed = any(new.changes(span.start, span.end) for span in note.evidence if span.turn == turn.id)
            if is_changed and (_is_untouched(note) or _may_return(space, note)):
                note = _unconfirmed(note, reader)
                reread += note.evidence_turns
            evidence = (_carried(span, new) if span.turn == turn.id else span for span in note.evidence)
            space.memories.put(replace(note, evidence=tuple(evidence)))
        for each in space.episodes.turns_by_id(reread):
            space.jobs.rewind(each.episode, each.position)
        space.veils.clear_layers([turn.episode])
        return corrected


def credit(space: "Space", turn_id: str, speaker: str) -> Turn:
    """Give one turn to another speaker."""
    if not (speaker := accept_label(speaker, "The speaker's name")):
        raise InputError("The speaker's name is empty: say who it was.")
    with space.transaction():
        turn = _correctable(space, turn_id)
        space.voices.reassign(turn.episode, {turn.id: speaker})
        return space.ledger.put(replace(_correctable(space, turn_id), edited=True))


def withdraw_unconfirmed(space: "Space", episode_id: str) -> None:
    """Once corrected words have been read again, hide the notes that they no longer bear out."""
    with space.transaction():
        if space.jobs.is_waiting("extract", episode_id) or space.jobs.is_waiting("refine", episode_id):
            return
        for note in space.memories.of_episode(episode_id):
            if note.confidence == UNCONFIRMED and _is_untouched(note):
                # Only the note: its words stay in view.
                hidden = replace(note, status="forgotten", forgotten_by=note.id, status_before="active")
                space.history.change(hidden, "its words were corrected")
                space.impressions.hide([note.id], by=note.id)


def _correctable(space: "Space", turn_id: str) -> Turn:
    turn = space.find_among([Turn], turn_id)
    if turn.status == "forgotten":
        raise InputError(f"Turn {turn.id} is forgotten: restore it first.")
    return turn


def _carried(placed: Placed, new: Rewording) -> Placed:
    start, end = new.carry(placed.start, placed.end)
    return replace(placed, start=start, end=end)


def _is_untouched(note: Memory) -> bool:
    return note.status == "active" and not (note.edited or note.pinned or note.confirmations)


def _may_return(space: "Space", note: Memory) -> bool:
    """An earlier correction withdrew it, and this one may bear it out again."""
    is_withdrawn = note.forgotten_by == note.id and note.confidence == UNCONFIRMED
    return is_withdrawn and not any(turn.forgotten for turn in space.episodes.turns_by_id(note.evidence_turns))


def _unconfirmed(note: Memory, reader: str) -> Memory:
    # A new reading keeps a due date that it does not find itself, and this one may have been misheard.
    active = replace(note, status="active", forgotten_by=None, status_before=None)
    return replace(active, source=reader, confidence=UNCONFIRMED, due=None)
