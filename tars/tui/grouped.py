"""A list of records under headings, in which a long group ends in a row that shows more of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content

from tars.tui.records import R, Records
from tars.tui.theme import MUTED, literal


@dataclass(frozen=True)
class Heading:
    """A row that the highlight passes over."""

    id: str
    label: Content


@dataclass(frozen=True)
class More:
    id: str
    label: str


class Grouped(Records[R | Heading | More], Generic[R]):
    DEFAULT_CSS = "Grouped > .option-list--option-disabled { color: $foreground; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", "Open", id="list.open")]

    def __init__(self, row: Callable[[R], Content], title: str, *, id: str) -> None:
        def any_row(each: R | Heading | More) -> Content:
            if isinstance(each, Heading):
                return each.label
            return literal(f"  {each.label}", f"italic {MUTED}") if isinstance(each, More) else row(each)

        super().__init__(any_row, title, id=id, wrap=False)

    @property
    def record(self) -> R | None:
        chosen = self.chosen
        return None if isinstance(chosen, Heading | More) else chosen

    def show(self, records: Sequence[R | Heading | More], *, from_top: bool = False) -> None:
        super().show(records, from_top=from_top)
        for at, each in enumerate(self.records):
            if isinstance(each, Heading):
                self.disable_option_at_index(at)
        if isinstance(self.chosen, Heading):
            self.action_cursor_down()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "select" or self.chosen is not None

    def scroll_to_highlight(self, top: bool = False) -> None:
        super().scroll_to_highlight(top)
        at = self.highlighted
        if at and at <= self.scroll_y and isinstance(self.records[at - 1], Heading):
            self.scroll_to(y=at - 1, animate=False, immediate=True)

    def on_click(self, event: events.Click) -> None:
        """One click chooses a record, so that the keys apply to it; two open it."""
        event.prevent_default()
        at = event.style.meta.get("option")
        if at is not None and not isinstance(self.records[at], Heading):
            self.highlighted = at
            if event.chain > 1 or isinstance(self.chosen, More):
                self.action_select()
