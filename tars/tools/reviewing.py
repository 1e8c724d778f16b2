"""The review list: what TARS suspects, and leaves for the user to settle."""

from typing import Literal, cast

from tars.errors import InputError, NotFoundError
from tars.memory.closings import Closing
from tars.memory.records import Doubt, Memory
from tars.memory.space import Space
from tars.memory.undoing import Undo, undoably
from tars.tools.auditing import Junk, put_away, vouch_for
from tars.tools.specs import Verdict

Entry = Doubt | Closing
# The user has more answers than the tools offer: that the older of a pair holds, and two on junk.
Answer = Verdict | Literal["older", "archive", "keep"]


def to_review(space: Space) -> list[Entry]:
    return [*space.closings.open(), *space.truth.doubts()]


def open_entry(space: Space, id: str) -> Entry:
    shapes: list[type[Entry]] = [Doubt, Closing]
    entry = space.find_among(shapes, id)
    if entry not in to_review(space):
        what = "pair" if isinstance(entry, Doubt) else "proposal"
        raise NotFoundError(f"The {what} {id} needs no verdict any more: `tars review` lists those that do.")
    return entry


def settle(space: Space, entry: Entry, verdict: Verdict, source: str) -> Memory:
    match entry, verdict:
        case Closing() as closing, "accept":
            return space.closings.accept(closing, source=source)
        case Closing() as closing, "dismiss":
            return space.closings.dismiss(closing)
        case Doubt() as doubt, "replace" | "both" | "same" as holds:
            return space.life.settle(doubt, holds, source=source)
    if isinstance(entry, Closing):
        raise InputError(f"{entry.id} proposes to close an action: answer accept or dismiss.")
    raise InputError(f"{entry.id} is a pair of memories: answer replace, both or same.")


def answer(space: Space, entry: Entry | Junk, given: Answer, source: str) -> Undo:
    """Settle an entry, in a way that can be taken back."""

    def change() -> None:
        if isinstance(entry, Junk):
            (put_away if given == "archive" else vouch_for)(space, entry, source=source)
        elif isinstance(entry, Doubt) and given == "older":
            settle(space, entry, "both", source)
            space.life.invalidate(entry.newer, entry.older, source=source)
        else:
            settle(space, entry, cast(Verdict, given), source)

    if isinstance(entry, Junk):
        return undoably(space, [entry.id], change, source=source)
    ids = [entry.older, entry.newer] if isinstance(entry, Doubt) else [entry.action]
    return undoably(space, ids, change, source=source, also=[entry])
