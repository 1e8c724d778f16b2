"""What each `tars://` path lists."""

from collections.abc import Sequence
from typing import NamedTuple

from tars.dates import parse_period
from tars.errors import NotFoundError
from tars.memory.records import ORDINARY_KINDS
from tars.memory.space import Space
from tars.text import clip
from tars.tools.lines import Shown, any_line
from tars.tools.paths import Path
from tars.tools.reviewing import to_review

ENTRY_TOKENS = 160
FOLDERS = {
    "episodes": "chats, meetings, journal entries and documents, newest first",
    "memories": "what is true now, newest first",
    "kinds": "memories by kind, the persona's inner life among them",
    "tags": "memories by tag",
    "scopes": "episodes and memories by scope",
    "days": "episodes and memories by date",
    "entities": "people, places and things",
    "reminders": "open reminders, soonest first",
    "review": "memories that may conflict, and actions said to be done; revise takes an entry's id and a verdict",
    "scratchpad": "working notes",
    "notes": "the persona's private notes, by room",
}


class Folder(NamedTuple):
    path: Path
    about: str


class Listing(NamedTuple):
    path: Path
    entries: list[Folder | Shown]
    next_offset: int | None


def is_listable(path: Path) -> bool:
    """Otherwise it names one record."""
    return not path.name or path.folder in ("kinds", "tags", "scopes", "days")


def browse(space: Space, path: Path, limit: int, offset: int) -> Listing:
    end = offset + limit
    entries = _inside(space, path, end + 1) if path.name else _top(space, path, end + 1)
    return Listing(path, list(entries[offset:end]), end if len(entries) > end else None)


def listing_text(space: Space, listing: Listing) -> str:
    lines = [_entry_line(space, entry) for entry in listing.entries] or [f"There is nothing at {listing.path}."]
    more = [f"(There is more: browse again with offset={listing.next_offset}.)"] * bool(listing.next_offset)
    return "\n".join([*lines, *more])


def _top(space: Space, path: Path, most: int) -> Sequence[Folder | Shown]:
    match path.folder:
        case "":
            return [Folder(Path(name), about) for name, about in FOLDERS.items()]
        case "episodes":
            return space.episodes.recent(limit=most)
        case "memories":
            return space.memories.recent(kinds=ORDINARY_KINDS, limit=most)
        case "kinds" | "tags" | "scopes" | "days":
            counts = getattr(space.census, path.folder)()
            return [Folder(Path(path.folder, str(name)), f"{count:,}") for name, count in counts.items()]
        case "entities":
            return [Folder(Path("entities", each.name), each.type) for each in space.graph.visible()]
        case "reminders":
            return space.reminders.recent()
        case "review":
            return to_review(space)
        case "scratchpad":
            return space.scratchpad.read()
        case "notes":
            return space.rooms.recent()
    raise no_such(path)


def _inside(space: Space, path: Path, most: int) -> Sequence[Shown]:
    episodes, memories, name = space.episodes, space.memories, path.name
    match path.folder:
        case "kinds":
            return memories.recent(kinds=[name], limit=most)
        case "tags":
            return memories.recent(kinds=ORDINARY_KINDS, tag=name, limit=most)
        case "scopes":
            return [
                *episodes.recent(scope=name, limit=most),
                *memories.recent(kinds=ORDINARY_KINDS, scope=name, limit=most),
            ]
        case "days":
            days = parse_period(name)
            kinds = (*ORDINARY_KINDS, "impression")
            return [*episodes.recent(period=days, limit=most), *memories.recent(kinds=kinds, period=days, limit=most)]
    raise no_such(path)


def no_such(path: Path) -> NotFoundError:
    return NotFoundError(f"There is no {clip(str(path), 20)}: under tars:// are {', '.join(FOLDERS)}.")


def _entry_line(space: Space, entry: Folder | Shown) -> str:
    if isinstance(entry, Folder):
        return f"{entry.path} ({entry.about})" if entry.about else str(entry.path)
    return clip(any_line(space, entry), ENTRY_TOKENS)
