"""A page's list of records."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from textual.message import Message
from textual.visual import Visual
from textual.widgets import OptionList

from tars.tui.theme import literal

ROWS_AHEAD = 20


class Identified(Protocol):
    @property
    def id(self) -> str: ...


R = TypeVar("R", bound=Identified)


class Records(OptionList, Generic[R]):
    """A list whose highlight stays on its record, so that a write from elsewhere cannot move another under a key."""

    class NearEnd(Message):
        """The last rows are coming into view: a list that is loaded in pages needs its next."""

    def __init__(self, row: Callable[[R], Visual], title: str, *, id: str | None = None, wrap: bool = True) -> None:
        super().__init__(id=id, classes="pane" if wrap else "pane lines")
        self.border_title = literal(f" {title} ")
        self.records: list[R] = []
        self._row = row

    @property
    def chosen(self) -> R | None:
        return None if self.highlighted is None else self.records[self.highlighted]

    def show(self, records: Sequence[R], *, from_top: bool = False) -> None:
        if list(records) == self.records and not from_top:
            return
        if self.records and list(records[: len(self.records)]) == self.records and not from_top:
            added, self.records = records[len(self.records) :], list(records)
            self.add_options(map(self._row, added))
            return
        at, chosen, scrolled = 0 if from_top else self.highlighted or 0, self.chosen, self.scroll_y
        self.records = list(records)
        self.set_options(map(self._row, records))
        if not from_top:
            self.scroll_y = scrolled
        if from_top or not chosen or not self.go_to(chosen.id):
            self.highlighted = min(at, len(records) - 1) if records else None

    def go_to(self, id: str) -> bool:
        at = next((at for at, record in enumerate(self.records) if record.id == id), None)
        if at is not None:
            self.highlighted = at
        return at is not None

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value > old_value and self.max_scroll_y - new_value < ROWS_AHEAD:
            self.post_message(self.NearEnd())
