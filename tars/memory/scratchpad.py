"""Working notes that outlast a conversation, and are never indexed or read by the extractor."""

from datetime import datetime

from msgspec.structs import replace

from tars.dates import now
from tars.memory.intake import MAX_MEMORY, accept
from tars.memory.ledger import Ledger
from tars.memory.records import Presence, Record, new_id


class Jotting(Record, frozen=True, kw_only=True):
    TABLE = "jottings"

    text: str
    time: datetime
    source: str = ""
    status: Presence = "active"


class Scratchpad:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def write(self, text: str, *, source: str = "") -> Jotting:
        return self._ledger.put(
            Jotting(id=new_id(), text=accept(text, "The note", MAX_MEMORY), time=now(), source=source)
        )

    def read(self) -> list[Jotting]:
        """Oldest first."""
        return self._ledger.select(Jotting, "WHERE status = 'active' ORDER BY rowid")

    def clear(self) -> list[Jotting]:
        with self._ledger.transaction():
            return [self._ledger.put(replace(jotting, status="forgotten")) for jotting in self.read()]

    def put_back(self, cleared: list[Jotting]) -> None:
        with self._ledger.transaction():
            for jotting in self._ledger.get_many(Jotting, (each.id for each in cleared)):
                self._ledger.put(replace(jotting, status="active"))
