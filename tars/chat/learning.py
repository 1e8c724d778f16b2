"""What a message left in memory, through the extractor or the model's tools, and taking that back."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from tars.chat.deeds import Deed
from tars.chat.shapes import Learned
from tars.memory.comments import Comment
from tars.memory.graph import Relation
from tars.memory.records import Episode, Memory, Record, Revision, Turn
from tars.memory.reminders import Reminder
from tars.memory.rooms import PrivateNote
from tars.memory.scratchpad import Jotting
from tars.memory.space import Space
from tars.text import one_line
from tars.tools.lines import relation_line, reminder_line, short

SOURCE = "undo"


def notes_of(space: Space, message: str) -> list[Memory]:
    """Those that the extractor first drew from it. What it only repeated was known already."""
    drawn = space.memories.drawn_from([message])
    return [each for each in drawn if each.status != "forgotten" and each.evidence_turns[:1] == [message]]


def learned(space: Space, notes: Sequence[Memory], deeds: Sequence[Deed]) -> list[Learned]:
    records = [*notes, *(deed.record(space) for deed in deeds)]
    found = (_describe(space, record) for record in records if record)
    return list({each.id: each for each in found if each}.values())


def take_back(space: Space, notes: Sequence[Memory], deeds: Sequence[Deed]) -> None:
    """What was added is forgotten, and what was changed or superseded is as it was. Call inside a transaction."""
    added = list(notes)
    for deed in reversed(deeds):
        match record := deed.record(space):
            case None:
                pass
            case _ if deed.before:
                space.ledger.put(deed.earlier(record))
                space.veils.lift(record.id, "forgotten")
            case Memory():
                added.append(record)
            case Revision():
                _revert(space, record)
            case Turn():
                added += notes_of(space, record.id)
                _give_way(space, added)
                space.forgetting.forget(record)
            case Episode():
                space.forgetting.forget(record)
            case PrivateNote():
                space.ledger.put(replace(record, status="forgotten"))
            case Reminder() | Relation() | Comment() | Jotting():
                space.forgetting.mark(record, "forgotten")
    _give_way(space, added)


def _give_way(space: Space, memories: Sequence[Memory]) -> None:
    """Forget them, and make current again what they replaced."""
    ids = {each.id for each in memories}
    for id in ids:
        memory = space.memories.require(id)
        if memory.status == "forgotten":
            continue
        if memory.superseded_by in (None, *ids):  # else something later has replaced them both
            for old in space.truth.replaced_by(id):
                space.truth.reinstate(old.id, source=SOURCE)
        if memory.merged_into:  # or the memory that it repeated would be forgotten with it
            memory = space.memories.put(replace(memory, merged_into=None))
        space.forgetting.forget(memory)


def _revert(space: Space, revision: Revision) -> None:
    memory = space.memories.get(revision.memory)
    if memory and memory.status != "forgotten":
        space.life.revert(msgspec.convert(revision.before, Memory), source=SOURCE)


def _describe(space: Space, record: Record) -> Learned | None:
    if getattr(record, "status", "") == "forgotten":
        return None
    match record:
        case Memory() if record.status != "archived":
            replaces = tuple(old.text for old in space.truth.replaced_by(record.id))
            return Learned(record.id, record.kind, one_line(record.text), replaces)
        case Revision() if (memory := space.memories.get(record.memory)) and memory.status != "forgotten":
            return Learned(memory.id, record.reason, one_line(memory.text))
        case Reminder():
            return Learned(record.id, "reminder", reminder_line(space, record).removeprefix(f"{short(record.id)} "))
        case Relation():
            return Learned(record.id, "relation", relation_line(space, record).removeprefix(f"{short(record.id)} "))
        case Comment() | Jotting():
            return Learned(record.id, "comment" if isinstance(record, Comment) else "scratchpad", one_line(record.text))
        case PrivateNote():  # its text may be locked
            return Learned(record.id, "private note", record.room)
        case Turn():
            return Learned(record.id, "recorded", one_line(record.visible))
    return None
