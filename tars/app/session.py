"""The Python API: what `tars.open` returns. Its methods take the arguments of the MCP tools of the same names."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date as Date
from datetime import datetime
from typing import Any, Self

from tars.app.purging import Purge
from tars.app.tars import Tars
from tars.errors import InputError
from tars.memory.entities import Entity
from tars.memory.graph import Relation
from tars.memory.records import ORDINARY_KINDS, Memory
from tars.memory.reminders import Reminder
from tars.memory.rooms import Room
from tars.memory.scratchpad import Jotting
from tars.recall.entries import RecordType
from tars.recall.hits import Recalled
from tars.tools import specs
from tars.tools.browsing import Listing
from tars.tools.lines import Shown
from tars.tools.recording import Recorded
from tars.tools.reflecting import Report
from tars.tools.specs import check_call
from tars.tools.stats import Stats, stats
from tars.tools.toolbox import Toolbox

SOURCE = "python"

When = str | Date | datetime | None


class Session:
    """One persona's memory. A write is stored at once; extraction and indexing catch up before the next read."""

    def __init__(self, tars: Tars, persona: str) -> None:
        self._tars = tars
        self._companion = tars.open(persona)
        self._tools = self._companion.tools(SOURCE)
        self._batches = 0
        self._has_written = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._has_written &= failure is None  # the jobs stay queued, and Ctrl-C need not wait for them
        self.close()

    def close(self) -> None:
        try:
            self._reading()
        finally:
            self._tars.close()

    @contextmanager
    def batch(self) -> Iterator[Self]:
        """Every write inside is stored, or if an exception leaves the block, none. Other writers wait meanwhile."""
        self._batches += 1
        try:
            with self._companion.space.transaction():
                yield self
        finally:
            self._batches -= 1

    def remember(self, text: str, **fields: Any) -> Memory:
        """Store one memory. Fields: kind, date, tags, scope, about, pinned, owner, importance, valence, arousal."""
        return self._writing().remember(check_call(specs.Remember, {"text": text, **fields}))

    def record(self, text: str = "", **fields: Any) -> Recorded | Jotting | Room:
        """Store words for the extractor to read. Fields: speaker, episode, close, scope; or path and unlock."""
        return self._writing().record(check_call(specs.Record, {"text": text, **fields}))

    def revise(self, id: str, **changes: Any) -> Memory:
        """Change a memory's text, status or any other field, or comment on it. Its history is kept."""
        return self._writing().revise(check_call(specs.Revise, {"id": id, **changes}))

    def forget(self, id: str) -> None:
        self._writing().forget(check_call(specs.Forget, {"id": id}))

    def purge(self, id: str, *, dry_run: bool = False) -> Purge:
        """Erase a record for good, with all that was made from it. A dry run only says what would go."""
        if self._batches:
            raise InputError("A purge cannot be undone, so it cannot run inside a batch: call it before or after.")
        self._reading()
        self._has_written = not dry_run
        return self._companion.purge(id, dry_run=dry_run)

    def restore(self, id: str) -> Shown:
        return self._writing().restore(id)

    def relate(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        since: When = None,
        end: When | bool = None,
        weight: float = 1.0,
    ) -> Relation:
        """Add a relation, or with `end`, end one."""
        given = {"subject": subject, "predicate": predicate, "object": object, "since": since, "end": end}
        return self._writing().relate(check_call(specs.Relate, given | {"weight": weight}))

    def entity(self, name: str, *, type: str = "", aliases: Iterable[str] = (), tags: Iterable[str] = ()) -> Entity:
        """Add an entity, or add to what is known of one."""
        return self._writing().describe(name, type=type, aliases=aliases, tags=tags)

    def remind(self, text: str | None = None, **fields: Any) -> Reminder | list[Reminder]:
        """Set, change or list reminders. Fields: due, turns, repeat, id, status, scope."""
        return self._tools.remind(check_call(specs.Remind, {"text": text, **fields}))

    def reflect(self, action: str = "consolidate", *, confirm: bool = False) -> Report:
        """A preview unless confirmed; but "undo" acts at once."""
        call = check_call(specs.Reflect, {"action": action, "confirm": confirm or action == "undo"})
        tools = self._reading()
        self._has_written |= call.confirm
        return tools.reflect(call)

    def recall(
        self,
        query: str,
        *,
        type: RecordType | None = None,
        episode: str | None = None,
        min_score: float = 0,
        explain: bool = False,
        **fields: Any,
    ) -> Recalled:
        """`.hits` is the ranking, `.context` a prompt's text. Fields: limit, budget, kind, date, as_of, scope, deep."""
        if self._batches:  # the index would take in writes that may yet be undone
            raise InputError("Recall cannot run inside a batch: call it before or after.")
        call = check_call(specs.Recall, {"query": query, **fields})
        return self._reading().recall(call, type=type, episode=episode, min_score=min_score, explain=explain)

    def briefing(self, scope: str | None = None, *, about: str | None = None) -> str:
        """Where we left off; or with `about`, what to know before meeting that person or taking up that topic."""
        return self._reading().briefing(check_call(specs.Briefing, {"scope": scope, "about": about}))

    def get(self, id: str) -> Shown:
        """The record with this id or `tars://` path."""
        return self._reading().find(id)[1]

    def read(self, id: str, layer: int = 1, offset: int = 0) -> str:
        """A record as text, with its evidence, comments and history."""
        return self._reading().read(check_call(specs.Read, {"id": id, "layer": layer, "offset": offset}))

    def browse(self, path: str = "tars://", limit: int = 20, offset: int = 0) -> Listing:
        return self._reading().browse(check_call(specs.Browse, {"path": path, "limit": limit, "offset": offset}))

    def memories(self, *, kind: str | None = None, tag: str | None = None, scope: str | None = None) -> list[Memory]:
        """The current ones, newest first."""
        return self._reading().space.memories.recent(kinds=[kind] if kind else ORDINARY_KINDS, tag=tag, scope=scope)

    def graph(self, start: str, hops: int = 2, as_of: When = None) -> list[Relation]:
        """The relations within that many hops, nearest first."""
        steps = self._reading().graph(check_call(specs.Graph, {"start": start, "hops": hops, "as_of": as_of}))
        return [relation for step in steps for relation in step]

    def stats(self) -> Stats:
        return stats(self._reading().space)

    def _writing(self) -> Toolbox:
        self._has_written = True
        return self._tools

    def _reading(self) -> Toolbox:
        if self._has_written and not self._batches:
            self._companion.settle()
            self._has_written = False
        return self._tools
