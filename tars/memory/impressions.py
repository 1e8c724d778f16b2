"""A day's impression: one memory written from others, which lasts only as long as they do."""

from collections.abc import Iterable
from datetime import date as Date

from msgspec.structs import replace

from tars.dates import now
from tars.memory.history import History
from tars.memory.intake import MAX_MEMORY, accept
from tars.memory.ledger import Ledger
from tars.memory.links import Links
from tars.memory.memories import Memories
from tars.memory.records import Episode, Memory, derived_id

SOURCE = "reflect"


class Impressions:
    def __init__(self, ledger: Ledger, links: Links, memories: Memories, history: History) -> None:
        self._ledger = ledger
        self._links = links
        self._memories = memories
        self._history = history

    def of(self, day: Date) -> Memory | None:
        return next((each for each in self._all_of(day) if each.status != "forgotten"), None)

    def is_wanted(self, day: Date, text: str) -> bool:
        """Not if the day has this one already, or has one that somebody wrote, changed or forgot by hand."""
        if present := self.of(day):
            return present.source == SOURCE and not present.edited and present.text != text
        return not any(each.forgotten_by == each.id for each in self._all_of(day))

    def write(self, day: Date, text: str, sources: Iterable[str], *, batch: str) -> Memory:
        text = accept(text, "The impression", MAX_MEMORY)
        with self._ledger.transaction():
            if present := self.of(day):
                written = self._history.change(replace(present, text=text), "rewritten", source=SOURCE, batch=batch)
            else:
                # A hidden one is never reused, since its history would show what was forgotten.
                id = self._ledger.unused(Memory, derived_id("impression", day, len(self._all_of(day))))
                written = self._memories.put(
                    Memory(id=id, kind="impression", text=text, time=now(), date=day, source=SOURCE)
                )
            self._links.add(written.id, sources)
            return written

    def hide(self, sources: Iterable[str], *, by: str) -> None:
        for memory in self._memories.by_id(self._links.derived_from(sources)):
            if memory.source == SOURCE and memory.status != "forgotten":
                self._memories.put(replace(memory, status="forgotten", forgotten_by=by, status_before=memory.status))

    def may_return(self, impression: Memory) -> bool:
        ids = self._links.sources(impression.id)
        sources: list[Memory | Episode] = [*self._memories.by_id(ids), *self._ledger.get_many(Episode, ids)]
        return not self.of(impression.date) and all(each.status != "forgotten" for each in sources)

    def _all_of(self, day: Date) -> list[Memory]:
        return self._ledger.select(Memory, "WHERE date = ? AND kind = 'impression' ORDER BY rowid", day.isoformat())
