"""What other assistants and commands have just written to this persona's memory."""

from textual.content import Content

from tars.memory.records import Memory, Turn
from tars.text import one_line
from tars.tui.chat.line import Line
from tars.tui.theme import MUTED, kind_label, lines, literal, note_line

MOST_SHOWN = 3


class Arrivals(Line):
    def __init__(self) -> None:
        super().__init__("arrivals")
        self._rows: dict[str, Content] = {}

    def add(self, records: list[Memory | Turn]) -> None:
        for record in records:
            self._rows.pop(record.id, None)
            is_shown_in_chat = isinstance(record, Memory) and record.source == "chat"  # a model's tool wrote it
            if record.status == "active" and not is_shown_in_chat:
                self._rows[record.id] = _row(record)
        self._rows = dict(list(self._rows.items())[-MOST_SHOWN:])
        self.say_often(lines(list(self._rows.values())))

    def clear(self) -> None:
        self._rows = {}
        self.say(Content())


def _row(record: Memory | Turn) -> Content:
    if isinstance(record, Turn):
        return Content.assemble(("+ ", MUTED), kind_label("recorded"), literal(f" {one_line(record.visible[:300])}"))
    return Content.assemble(literal(f"+ {record.source or 'noted'} · ", MUTED), note_line(record))
