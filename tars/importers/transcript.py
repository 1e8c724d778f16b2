"""TARS's own transcript format: JSON Lines, a turn a line."""

import re
from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from tars.dates import with_zone
from tars.errors import InputError
from tars.files import explain
from tars.importers.drafts import Draft
from tars.importers.headings import title_in_name
from tars.importers.limits import check_turns
from tars.importers.source import Source
from tars.memory.episodes import NewTurn
from tars.memory.records import EpisodeKind, Role

Seconds = Annotated[float, Meta(ge=0, le=10**7)]

_ROLES: dict[str, Role] = {"user": "user", "human": "user"}
# A few lines of title may come first, but not a bracket or a code fence.
_TITLE = re.compile(r'\s*+(?:[^{\[`\s].*\n\s*+){0,5}(?=\{[ \t]*")')


class Line(Struct, frozen=True):
    text: str
    session: str | int | None = None
    title: str | None = None
    time: str | None = None
    speaker: str | int | None = None
    role: str | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    ref: str | int | None = None


def read(source: Source) -> list[Draft] | None:
    """An episode for each session. One bad line refuses the whole file, so that nothing is half imported."""
    title = _TITLE.match(source.text)
    if not title or (title[0].strip() and not source.text.rstrip().endswith("}")):
        return None
    sessions: dict[str, list[tuple[Line, datetime | None]]] = {}
    # Not splitlines, which also breaks at characters that JSON strings may hold.
    for number, text in enumerate(source.text[title.end() :].split("\n"), title[0].count("\n") + 1):
        if not text.strip():
            continue
        try:
            line = msgspec.json.decode(text.strip(), type=Line, strict=False)
            time = datetime.fromisoformat(line.time.strip()) if line.time else None
        except msgspec.ValidationError as error:
            raise InputError(f"Line {number}: {explain(error)}.") from error
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f'Line {number} is not JSON: each line should look like {{"text": "…"}}.') from error
        except ValueError as error:
            raise InputError(f"Line {number}: time must be ISO 8601, such as 2026-03-10T10:00:00.") from error
        if line.text.strip():
            sessions.setdefault(_text(line.session), []).append((line, time))
            check_turns(len(sessions[_text(line.session)]))
    return [_draft(session, lines, source) for session, lines in sessions.items()]


def _draft(session: str, lines: list[tuple[Line, datetime | None]], source: Source) -> Draft:
    stated = next((time for _, time in lines if time), None)
    began = time = with_zone(stated or source.modified)
    turns = []
    for line, own_time in lines:
        time = with_zone(own_time) if own_time else time
        # System prompts and tool output are no more the user's words than a reply is.
        role = _ROLES.get(line.role.strip().lower(), "assistant") if line.role else None
        speaker = _text(line.speaker) or {"user": source.user, "assistant": "Assistant", None: ""}[role]
        # With no time of its own, a turn is placed `start` seconds into its episode.
        at = None if line.start is not None and time == began else time
        turns.append(NewTurn(line.text, speaker, role, at, line.start, line.end, _text(line.ref) or None))
    title = next((line.title for line, _ in lines if line.title), title_in_name(session) or title_in_name(source.name))
    kind: EpisodeKind = "chat" if any(turn.role for turn in turns) else "meeting"
    return Draft(kind, title, began, turns, origin=(session, stated.isoformat() if stated else ""))


def _text(value: str | int | None) -> str:
    return "" if value is None else str(value).strip()
