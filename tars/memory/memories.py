"""Memories: storing them and finding them by their fields."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date as Date
from typing import Any

from tars.dates import Period, now
from tars.errors import InputError, NotFoundError
from tars.memory.intake import MAX_MEMORY, accept, accept_label, accept_metadata
from tars.memory.jobs import Jobs
from tars.memory.ledger import LIST, Ledger, as_list
from tars.memory.links import Links
from tars.memory.records import KINDS, Kind, Memory, Status, new_id

CURRENT: tuple[Status, ...] = ("active",)
_UNEXPIRED = "(status != 'active' OR valid_to IS NULL OR valid_to > ?)"


def check_kind(kind: str) -> Kind:
    if kind not in KINDS:
        raise InputError(f"There is no kind {kind!r}: choose from {', '.join(KINDS)}.")
    return kind


def accept_tags(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (accept_label(tag, "The tag") for tag in tags))))


def check_shares(memory: Memory) -> Memory:
    for name in ("importance", "valence", "arousal"):
        if (share := getattr(memory, name)) is not None and not 0 <= share <= 1:
            raise InputError(f"The {name} {share} is out of range: give one from 0 to 1.")
    return memory


class Memories:
    def __init__(self, ledger: Ledger, links: Links, jobs: Jobs) -> None:
        self._ledger = ledger
        self._links = links
        self._jobs = jobs

    def remember(
        self,
        text: str,
        *,
        kind: str = "fact",
        date: Date | None = None,
        tags: Iterable[str] = (),
        pinned: bool = False,
        scope: str = "",
        source: str = "",
        owner: str = "",
        importance: float = 0.5,
        valence: float | None = None,
        arousal: float | None = None,
        title: str = "",
        ref: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Memory:
        """Store a memory as given; an action's date is when it is due. A job then weighs it against the others."""
        time = now()
        memory = Memory(
            id=new_id(),
            kind=check_kind(kind),
            text=accept(text, "The memory", MAX_MEMORY),
            time=time,
            date=date if date and kind != "action" else time.date(),
            due=date if kind == "action" else None,
            valid_from=min(date or time.date(), time.date()),
            tags=accept_tags(tags),
            pinned=pinned,
            scope=accept_label(scope, "The scope"),
            source=source,
            owner=accept_label(owner, "The owner") or None,
            importance=importance,
            valence=valence,
            arousal=arousal,
            title=accept_label(title, "The title"),
            ref=ref,
            metadata=accept_metadata(metadata or {}),
        )
        with self._ledger.transaction():
            self._jobs.queue("reconcile", memory.id)
            return self._ledger.put(check_shares(memory))

    def put(self, memory: Memory) -> Memory:
        """Store a memory that was drawn from turns, or a new state of any memory."""
        with self._ledger.transaction():
            self._links.add(memory.id, [span.turn for span in memory.evidence])
            if memory.episode:
                self._jobs.queue("summarise", memory.episode)
            return self._ledger.put(memory)

    def get(self, memory_id: str) -> Memory | None:
        return self._ledger.get(Memory, memory_id)

    def require(self, memory_id: str) -> Memory:
        if memory := self.get(memory_id):
            return memory
        raise NotFoundError(f"There is no memory {memory_id!r}: `tars list` shows them.")

    def by_ref(self, ref: str) -> Memory | None:
        """The one that its writer knows by this id, in any state."""
        return next(iter(self._ledger.select(Memory, "WHERE ref = ? ORDER BY status = 'forgotten', id", ref)), None)

    def survivor(self, memory: Memory) -> Memory:
        """The memory that a repeat was merged into; otherwise itself."""
        return self.require(memory.merged_into) if memory.merged_into else memory

    def by_id(self, ids: Iterable[str]) -> list[Memory]:
        return self._ledger.get_many(Memory, ids)

    def drawn_from(self, turn_ids: Iterable[str]) -> list[Memory]:
        """Every memory, in any state, that rests on one of these turns."""
        return self.by_id(self._links.derived_from(turn_ids))

    def successors_among(self, ids: Iterable[str]) -> set[str]:
        """Those that have superseded another."""
        sql = f"SELECT superseded_by FROM memories WHERE superseded_by IN {LIST} AND status = 'superseded'"
        return set(self._ledger.column(sql, as_list(ids)))

    def of_episode(self, episode_id: str) -> list[Memory]:
        """What was noted in an episode and not forgotten, in the order it was said."""
        clauses = """WHERE status != 'forgotten' AND merged_into IS NULL AND id IN
            (SELECT derived FROM links JOIN turns ON turns.id = links.source WHERE turns.episode = ?)
            ORDER BY julianday(time), rowid"""
        return self._ledger.select(Memory, clauses, episode_id)

    def recent(
        self,
        *,
        kinds: Sequence[str] | None = None,
        statuses: Sequence[Status] | None = CURRENT,
        attributes: Sequence[str] | None = None,
        scope: str | None = None,
        tag: str | None = None,
        pinned: bool | None = None,
        period: Period | None = None,
        limit: int = -1,
        offset: int = 0,
    ) -> list[Memory]:
        """Newest first. A filter of None lets everything through. What has expired counts as superseded."""
        filters = {
            f"kind IN {LIST}": None if kinds is None else as_list(map(check_kind, kinds)),
            f"status IN {LIST}": None if statuses is None else as_list(statuses),
            _UNEXPIRED: None if statuses is None or "superseded" in statuses else now().date().isoformat(),
            f"attribute IN {LIST}": None if attributes is None else as_list(attributes),
            "scope = ?": scope,
            "? IN (SELECT value FROM json_each(memories.tags))": tag,
            "pinned = ?": pinned,
            "date >= ?": period and period.first.isoformat(),
            "date <= ?": period and period.last.isoformat(),
        }
        used = {clause: value for clause, value in filters.items() if value is not None}
        clauses = f"WHERE {' AND '.join(used) or 1} ORDER BY julianday(time) DESC, rowid DESC LIMIT ? OFFSET ?"
        return self._ledger.select(Memory, clauses, *used.values(), limit, offset)

    def count(self, statuses: Sequence[Status] | None = CURRENT) -> int:
        if statuses is None:
            return int(self._ledger.value("SELECT count(*) FROM memories"))
        # In two steps, each of which reads an index and no row.
        count = int(self._ledger.value(f"SELECT count(*) FROM memories WHERE status IN {LIST}", as_list(statuses)))
        if "active" in statuses and "superseded" not in statuses:
            sql = "SELECT count(*) FROM memories WHERE status = 'active' AND valid_to <= ?"
            count -= self._ledger.value(sql, now().date().isoformat())
        return count
