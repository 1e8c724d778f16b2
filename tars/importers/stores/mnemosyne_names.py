"""What mnemosyne's names are in TARS, for its importer and its dialect alike."""

from datetime import date, datetime, timedelta

from tars.dates.clock import local
from tars.errors import InputError
from tars.memory.records import Kind

ID_PREFIX = "mem_"
USUAL_TYPE = "user"
SESSION, GLOBAL = "session", "global"

_KINDS: dict[str, Kind] = {"feedback": "preference", "episodic": "event"}


def kind_of(memory_type: str) -> Kind:
    return _KINDS.get(memory_type, "fact")


def tags_of(memory_type: str) -> tuple[str, ...]:
    """None for the usual type: tags are searched, and "user" would find every memory."""
    return () if memory_type == USUAL_TYPE else (memory_type,)


def scope_of(scope: str) -> str:
    return "" if scope == GLOBAL else scope


def day_of(text: str) -> date | None:
    """Of an ISO date or time; None for an empty text."""
    try:
        time = datetime.fromisoformat(text.strip()) if text.strip() else None
        return time and (local(time) if time.tzinfo else time).date()
    except (ValueError, OverflowError) as error:
        raise InputError(f"{text[:40]!r} is not a date: give one such as 2026-06-15.") from error


def day_after(valid_until: str) -> date | None:
    """mnemosyne names a memory's last day, and TARS the first on which it no longer holds."""
    last = day_of(valid_until)
    return last + timedelta(days=1) if last and last < date.max else None
