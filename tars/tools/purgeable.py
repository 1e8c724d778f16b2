"""From an id or a `tars://` path to the records that purging it would start from. Forgotten ones count too."""

from contextlib import suppress

from tars.errors import InputError, NotFoundError
from tars.memory.closings import Closing
from tars.memory.records import Doubt, Record
from tars.memory.rooms import PrivateNote, Room
from tars.memory.scratchpad import Jotting
from tars.tools.paths import SCRATCHPAD, is_path, parse_path
from tars.tools.toolbox import Toolbox


def find_purgeable(tools: Toolbox, place: str) -> list[Record]:
    space, path = tools.space, parse_path(place)
    if is_path(place):
        if path == SCRATCHPAD:
            return list(space.ledger.select(Jotting))
        if path.folder == "notes" and (notes := space.rooms.all_in(path.name)):
            return list(notes)
        if path.folder == "entities" and (entity := space.graph.entities.get(path.name)):
            return [entity]
    try:
        found = tools.find_own(place)
    except NotFoundError:
        with suppress(NotFoundError):
            return [space.find_among([PrivateNote], place)]
        raise
    if isinstance(found, Room):
        notes = space.rooms.all_in(found.name)
        return [note for note in notes if note.id == place] or list(notes)
    if isinstance(found, Doubt | Closing):
        raise InputError(f"{place} has no words of its own: purge the memory or the turn that it points to.")
    return [found]
