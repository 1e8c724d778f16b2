"""Listing records by their fields and by the letters in them, straight from the ledger, so that it never lags."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tars.dates import Period, now
from tars.memory.ledger import LIST, Ledger, R, as_list
from tars.memory.records import INNER_KINDS, Episode, Memory, Status, Turn

Conditions = dict[str, object]  # each clause with its one parameter; a clause whose parameter is None is left out

_STATUS_TODAY = "(CASE WHEN status = 'active' AND valid_to <= '{today}' THEN 'superseded' ELSE status END)"
_ABOUT = """id IN (SELECT coalesce(merged_into, memories.id) FROM observations JOIN memories ON memories.id = memory
    WHERE entity IN (SELECT id FROM entities WHERE name = ?))"""


class Sieve(NamedTuple):
    """A field of None lets everything through, but for what is forgotten and the inner life, which must be named."""

    words: str = ""  # each must occur, whole or in part
    type: Literal["memory", "episode", "turn"] | None = None  # by default, memories and episodes
    kind: str | None = None
    status: Status | Literal["pinned"] | None = None
    period: Period | None = None
    tag: str | None = None
    scope: str | None = None
    entity: str | None = None


def sift(ledger: Ledger, sieve: Sieve, limit: int, among: Sequence[str] | None = None) -> list[Memory | Episode | Turn]:
    """Newest first. With `among`, only records with those ids, and turns too unless a type is named."""
    found: list[Memory | Episode | Turn] = []
    shared: Conditions = {f"id IN {LIST}": None if among is None else as_list(among)}
    if sieve.type in (None, "memory"):
        found += _select(
            ledger, Memory, "text || ' ' || title || ' ' || tags", sieve, shared | _of_memories(sieve), limit
        )
    if not (sieve.tag or sieve.entity or sieve.status not in (None, "active", "forgotten")):
        if sieve.type in (None, "episode"):
            found += _select(ledger, Episode, "title || ' ' || abstract", sieve, shared | _of_episodes(sieve), limit)
        if not sieve.kind and (sieve.type == "turn" or (not sieve.type and among)):
            found += _turns(ledger, sieve, shared, limit)
    return sorted(found, key=lambda record: record.time, reverse=True)[:limit]


def _of_memories(sieve: Sieve) -> Conditions:
    status = None if sieve.status == "pinned" else sieve.status
    return {
        "merged_into IS NULL AND status != ?": "" if status else "forgotten",
        f"{_STATUS_TODAY.format(today=now().date())} = ?": status,
        "pinned = ?": sieve.status == "pinned" or None,
        "+kind = ?": sieve.kind,  # the plus keeps SQLite on the index of times, where it can stop at the limit
        f"kind NOT IN {LIST}": None if sieve.kind or status == "forgotten" else as_list(INNER_KINDS),
        "? IN (SELECT value FROM json_each(memories.tags))": sieve.tag,
        "scope = ?": sieve.scope,
        _ABOUT: sieve.entity,
        **_within("date", sieve.period),
    }


def _of_episodes(sieve: Sieve) -> Conditions:
    return {
        "merged_into IS NULL AND status = ?": sieve.status or "active",
        "kind = ?": sieve.kind,
        "scope = ?": sieve.scope,
        **_within("substr(time, 1, 10)", sieve.period),
    }


def _turns(ledger: Ledger, sieve: Sieve, shared: Conditions, limit: int) -> list[Turn]:
    """A turn's stored text also holds what was forgotten of it, which must not find it."""
    is_forgotten = sieve.status == "forgotten"
    conditions = shared | {
        "NOT is_recital AND (instr(veils, id) > 0) = ?": is_forgotten,  # by itself, and so to be restored by itself
        "(SELECT status FROM episodes WHERE episodes.id = episode) = ?": "active",
        "(SELECT scope FROM episodes WHERE episodes.id = episode) = ?": sieve.scope,
        **_within("substr(time, 1, 10)", sieve.period),
    }
    words, offset = sieve.words.casefold().split(), 0
    kept: list[Turn] = []
    while len(kept) < limit and (turns := _select(ledger, Turn, "text", sieve, conditions, limit, offset)):
        offset += limit
        shown = (turn for turn in turns if turn.searchable and (turn.visible or is_forgotten))
        kept += [turn for turn in shown if all(word in turn.visible.casefold() for word in words)]
    return kept


def _within(day: str, period: Period | None) -> Conditions:
    return {f"{day} >= ?": str(period.first), f"{day} <= ?": str(period.last)} if period else {}


def _select(
    ledger: Ledger, shape: type[R], text: str, sieve: Sieve, conditions: Conditions, limit: int, offset: int = 0
) -> list[R]:
    used = [(clause, value) for clause, value in conditions.items() if value is not None]
    used += [(f"({text}) GLOB ?", _in_any_case(word)) for word in sieve.words.split()]
    time = "time" if shape is Turn else "julianday(time)"  # as each is indexed
    clauses = f"WHERE {' AND '.join(clause for clause, _ in used)} ORDER BY {time} DESC, rowid DESC LIMIT ? OFFSET ?"
    return ledger.select(shape, clauses, *(value for _, value in used), limit, offset)


def _in_any_case(word: str) -> str:
    """LIKE knows the cases of ASCII letters only."""
    letters = (f"[{char.lower()}{char.upper()}]" if char.isalpha() or char in "*?[" else char for char in word)
    return f"*{''.join(letters)}*"
