"""From an id or a `tars://` path to the record that it names."""

from collections.abc import Sequence
from contextlib import suppress

from tars.errors import InputError, NotFoundError
from tars.memory.graph import Relation
from tars.memory.records import Memory
from tars.memory.space import Space
from tars.recall.hits import SHORT_ID
from tars.tools.browsing import FOLDERS, is_listable, no_such
from tars.tools.lines import Shown
from tars.tools.paths import is_path, parse_path
from tars.tools.reviewing import open_entry


def find(spaces: Sequence[Space], place: str) -> tuple[Space, Shown]:
    """In the persona's own memory, which comes first, or one that it may read. A repeat leads to its survivor."""
    own = spaces[0]
    id = place
    if is_path(place):
        path = parse_path(place)
        if path.folder not in FOLDERS:
            raise no_such(path)
        if is_listable(path):
            raise InputError(f"{path} is a list: give the id of one record in it.")
        if path.folder == "entities":
            return own, own.graph.entity(path.name)
        if path.folder == "notes":
            return own, own.rooms.open(path.name)
        if path.folder == "review":
            return own, open_entry(own, path.name)
        id = path.name
    with suppress(NotFoundError):
        return own, _as_it_stands(own, own.find_any(id))
    for space in spaces[1:]:  # another's scratchpad and reminders are its own
        with suppress(NotFoundError):
            return space, _as_it_stands(space, space.find(id))
    with suppress(NotFoundError):
        return own, open_entry(own, id)
    if room := own.rooms.named_by(id):
        return own, own.rooms.open(room)
    return own, own.find_any(id)


def end_of_relation(space: Space, text: str) -> str:
    """A record's whole id if the text is one, even shortened; else the text, as an entity's name."""
    # A short name such as "Abe" or "cafe" could pass for the start of an id.
    if len(text.strip("[] ")) >= SHORT_ID and not space.graph.entities.get(text):
        try:
            record = space.find(text)
        except NotFoundError:
            if _looks_like_an_id(text):
                raise
            return text
        if record.status == "forgotten":
            raise InputError(f"{record.id} is forgotten: restore it first.")
        return space.memories.survivor(record).id if isinstance(record, Memory) else record.id
    return text


def _looks_like_an_id(text: str) -> bool:
    digits = text.strip("[] ")
    return len(digits) in (SHORT_ID, 2 * SHORT_ID) and set(digits) <= set("0123456789abcdef") and not digits.isdigit()


def _as_it_stands(space: Space, record: Shown) -> Shown:
    if isinstance(record, Relation):  # it ends with the memory that it was drawn from
        return next((each for each in space.graph.history([record.subject]) if each.id == record.id), record)
    return space.memories.survivor(record) if isinstance(record, Memory) else record
