"""One Cortex tenant's files: messages, memories and resources, and those that MemClaw migrated from OpenClaw."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from tars.dates import with_zone
from tars.errors import InputError
from tars.importers.decoding import is_text
from tars.importers.stores.cortex_names import DEFAULT, kind_of, uri, voice_of
from tars.importers.stores.found import Entry, Found, LeftOut, damaged
from tars.importers.stores.openclaw import blocks_of
from tars.importers.stores.reading import files_under, front_matter, guarded, modified, text_of
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode, Memory, derived_id

SYSTEM = "cortex"
DIMENSIONS = ("session", "user", "agent", "resources")

_SUMMARIES = (".abstract.md", ".overview.md")
_MESSAGE = re.compile(r"\s*# \S* ?(User|Assistant|System)\s(.*?)^## Content[ \t]*\n(.*)", re.DOTALL | re.MULTILINE)
_METADATA = re.compile(r"\n## Metadata\s+```json\n(?:(?!```).)*```\s*\Z", re.DOTALL)
_TITLE = re.compile(r"\s*# (.*)\n")
_BOOKKEEPING = re.compile(r"^\*\*(?:Added|Confidence)\*\*:.*\n?", re.MULTILINE)


class _Session(Struct):
    created_at: datetime | None = None
    title: str | None = None
    description: str | None = None
    tags: list[str] = []
    user_id: str | None = None
    agent_id: str | None = None


class _Indexed(Struct):
    file: str = ""
    created_at: datetime | None = None
    updated_at: datetime | None = None
    confidence: float = 1.0
    archived: bool = False


class _Index(Struct):
    memories: dict[str, _Indexed] = {}


class Tenant:
    def __init__(self, root: Path, name: str, folders: Sequence[Path]) -> None:
        self._root = root
        self._name = name
        self._folders = folders
        self._index = cache(self._read_index)

    def read(self) -> Iterator[Entry]:
        threads: dict[str, list[Path]] = defaultdict(list)
        for folder in self._folders:
            for path in [folder] if folder.is_symlink() else files_under(folder):
                parts = self._parts(path)
                if path.name in _SUMMARIES:
                    yield LeftOut("/".join(parts), "It is a summary, and TARS writes its own.")
                elif parts[0] == "session" and parts[2:3] == ("timeline",) and not path.name.startswith("."):
                    threads[parts[1]].append(path)
                elif not path.name.startswith("."):
                    yield from guarded("/".join(parts), self._file, path)
        for thread, messages in threads.items():
            yield from guarded(f"session/{thread}", self._thread, thread, messages)

    def _parts(self, path: Path) -> tuple[str, ...]:
        return path.relative_to(self._root).parts

    def _thread(self, thread: str, messages: Sequence[Path]) -> Iterator[Entry]:
        session, turns = _Session(), []
        try:
            if (path := self._root / "session" / thread / ".session.json").exists():
                session = msgspec.json.decode(text_of(path, self._root), type=_Session)
        except (msgspec.MsgspecError, InputError, OSError) as error:
            yield damaged(f"session/{thread}/.session.json", error)
        for path in messages:
            try:
                turns.append(self._message(path))
            except (ValueError, InputError, OSError) as error:
                yield LeftOut("/".join(self._parts(path)), f"{str(error).rstrip('.')}.", is_damaged=True)
        if turns:
            owners = {"user_id": session.user_id or DEFAULT, "agent_id": session.agent_id or DEFAULT}
            given = {"description": session.description, "tags": session.tags}
            episode = Episode(
                id=derived_id(SYSTEM, self._name, thread),
                kind="chat",
                title=session.title or "",
                time=session.created_at or turns[0].time or modified(messages[0]),
                closed=True,
                ref=thread,
                metadata=owners | {name: value for name, value in given.items() if value},
            )
            yield Found(f"session/{thread}", episode, turns=turns)

    def _message(self, path: Path) -> NewTurn:
        fields, text = front_matter(text_of(path, self._root))
        role, stamp = str(fields.get("role", "user")), str(fields.get("timestamp", ""))
        if not fields and (message := _MESSAGE.match(text)):
            role, stamp, text = message[1], _field(message[2], "Timestamp"), _METADATA.sub("", message[3])
        speaker, voice = voice_of(role, "")
        return NewTurn(text, speaker, voice, _time(stamp) or modified(path), ref="/".join(self._parts(path)[2:]))

    def _file(self, path: Path) -> Iterator[Entry]:
        parts, text = self._parts(path), text_of(path, self._root)
        id, name = derived_id(SYSTEM, self._name, *parts), "/".join(parts)
        with path.open("rb") as file:
            if not is_text(file.read(4096)):
                raise InputError("It is not text: import it by itself.")
        if parts[0] in ("user", "agent") and len(parts) > 2:
            yield self._memory(id, path, text)
            return
        episode = Episode(id=id, kind="document", title=path.name, time=modified(path), closed=True, ref=uri(parts))
        yield Found(name, episode, turns=list(blocks_of(re.sub(r"\A(?:\s*<!--.*?-->)+", "", text, flags=re.DOTALL))))

    def _memory(self, id: str, path: Path, text: str) -> Found:
        parts = self._parts(path)
        indexed = self._index(*parts[:2]).get("/".join(parts[2:]), _Indexed())
        time = indexed.created_at or _time(_field(text, "Added")) or _day_of(parts) or modified(path)
        heading = _TITLE.match(text)
        title, body = (heading[1].strip(), text[heading.end() :]) if heading else ("", text)
        body = re.sub(r"^\*\*([^*\n]{1,40})\*\*:", r"\1:", _BOOKKEEPING.sub("", body), flags=re.MULTILINE).strip()
        memory = Memory(
            id=id,
            kind=kind_of(parts),
            text=body or title,
            title=title,
            time=time,
            date=_date(_field(text, "Date")) or time.date(),
            status="forgotten" if indexed.archived else "active",  # recall still finds what TARS archives
            confidence=indexed.confidence,
            ref=uri(parts),
        )
        return Found("/".join(parts), memory, updated=indexed.updated_at)

    def _read_index(self, dimension: str, owner: str) -> dict[str, _Indexed]:
        path = self._root / dimension / owner / ".memory_index.json"
        try:
            index = msgspec.json.decode(text_of(path, self._root), type=_Index) if path.exists() else _Index()
        except msgspec.MsgspecError as error:
            raise InputError(f"{path.name} is damaged, so it may be archived: delete that to import it.") from error
        return {each.file.replace("\\", "/"): each for each in index.memories.values()}


def _field(text: str, name: str) -> str:
    found = re.search(rf"^\*\*{name}\*\*:(.*)", text, re.MULTILINE)
    return found[1].strip() if found else ""


def _time(stamp: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(stamp.removesuffix(" UTC"))
        return with_zone(time if time.tzinfo else time.replace(tzinfo=UTC))
    except (ValueError, InputError):
        return None


def _date(said: str) -> date | None:
    """A model wrote it, so it may be anything. It stays in the text either way."""
    return time.date() if (time := _time(said[:10])) else None


def _day_of(parts: Sequence[str]) -> datetime | None:
    """Of memories/YYYY-MM/DD/."""
    return _time(f"{'-'.join(parts[3:5])}T12:00")
