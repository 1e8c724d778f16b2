"""OpenClaw's own memory: MEMORY.md, and a log for each day in memory/."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from tars.dates import with_zone
from tars.importers.stores.found import Entry, Found, Store
from tars.importers.stores.reading import front_matter, guarded, modified, text_of
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode, derived_id
from tars.text import one_line, passages

SYSTEM = "openclaw"
NOTES, LOGS = "MEMORY.md", "memory"

_LOG = re.compile(r"(\d{4}-\d\d-\d\d)(?:-[\w-]+)?\.md")
_HEADING = re.compile(r"#{1,6} .*")
# A fenced block stays whole. Anything else ends at a blank line, a heading or the next item of a list.
_BLOCK = re.compile(r"^```(?s:.*?)^```|^#{1,6} .*|\S.*(?:\n(?!#{1,6} |[-*+] |```)[ \t]*\S.*)*", re.MULTILINE)


def find(path: Path) -> Iterator[Store]:
    if path.is_dir():
        workspace = path.parent if path.name == LOGS else path
        files = _logs(workspace) if path.name == LOGS else _notes(workspace) + _logs(workspace)
    elif path.name == NOTES:
        workspace, files = path.parent, _notes(path.parent)
    else:
        workspace, files = path.parent.parent, [path] * bool(path.parent.name == LOGS and _LOG.fullmatch(path.name))
    if files:
        yield Store(SYSTEM, path, partial(_read, files, workspace), claims=files)


def blocks_of(text: str) -> Iterator[NewTurn]:
    """Each is known by its own words, so that adding one changes no other. A heading goes with the block under it."""
    headings: list[str] = []
    for block in map(str.strip, _BLOCK.findall(text)):
        if _HEADING.fullmatch(block):
            headings.append(block)
        elif any(map(str.isalnum, block)):
            for passage in passages(block):
                yield NewTurn("\n".join([*headings, passage]), ref=derived_id(*headings[-1:], one_line(passage)))
                headings = []
    if headings:
        yield NewTurn("\n".join(headings), ref=derived_id(*headings))


def _logs(workspace: Path) -> list[Path]:
    return [path for path in sorted((workspace / LOGS).glob("*.md")) if _LOG.fullmatch(path.name)]


def _notes(workspace: Path) -> list[Path]:
    """Other programs keep a MEMORY.md too."""
    is_openclaws = ".openclaw" in workspace.absolute().parts or (workspace / LOGS).is_dir()
    return [workspace / NOTES] if is_openclaws and (workspace / NOTES).is_file() else []


def _read(files: Sequence[Path], workspace: Path) -> Iterator[Entry]:
    for path in files:
        yield from guarded(path.name, _file, path, workspace)


def _file(path: Path, workspace: Path) -> Iterator[Entry]:
    turns = list(blocks_of(front_matter(text_of(path, workspace))[1]))
    day = _LOG.fullmatch(path.name)
    time = with_zone(datetime.fromisoformat(f"{day[1]}T12:00")) if day else modified(path)
    id, title = derived_id(SYSTEM, path.name), f"OpenClaw {path.stem if day else 'memory'}"
    episode = Episode(id=id, kind="journal" if day else "document", title=title, time=time, closed=True)
    yield Found(path.name, episode, turns=turns)
