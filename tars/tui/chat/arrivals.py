"""What other assistants and commands have just written to this persona's memory."""

from textual.content import Content

from tars.memory.records import Memory, Turn
from tars.text import one_line
from tars.tui.background import in_thread
from tars.tui.chat.line import Line
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, kind_label, lines, literal, note_line

MOST_SHOWN = 3


class Arrivals(Line):
    def __init__(self) -> None:
        super().__init__("arrivals")
        self._records: list[Memory | Turn] = []

    def add(self, records: list[Memory | Turn]) -> None:
        self._show([*self._records, *records])

    async def reload(self, seat: Seat) -> None:
        """Those in view may since have been reworded, forgotten or purged."""
        if shown := self._records:
            current = await in_thread(_as_they_stand, seat, shown)
            if self._records is shown:  # or they were dismissed meanwhile
                self._show(current)

    def clear(self) -> None:
        self._show([])

    def _show(self, records: list[Memory | Turn]) -> None:
        self._records = [each for each in records if each.status == "active"][-MOST_SHOWN:]
        self.say_often(lines([_row(each) for each in self._records]))


def _as_they_stand(seat: Seat, records: list[Memory | Turn]) -> list[Memory | Turn]:
    ledger = seat.companion().space.ledger
    return [current for each in records if (current := ledger.get(type(each), each.id))]


def _row(record: Memory | Turn) -> Content:
    if isinstance(record, Turn):
        return Content.assemble(("+ ", MUTED), kind_label("recorded"), literal(f" {one_line(record.visible[:300])}"))
    return Content.assemble(literal(f"+ {record.source or 'noted'} · ", MUTED), note_line(record))
