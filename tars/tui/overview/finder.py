"""Finding an entity by any part of its name."""

from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList

from tars.memory.entities import Entity
from tars.tools.neighbourhood import matching
from tars.tui.dialogs import Dialog
from tars.tui.theme import MUTED, literal

MOST_LISTED = 100


class Finder(Dialog[Entity]):
    DEFAULT_CSS = """
    Finder Input, Finder Input:focus { background: $panel; padding: 0 1; margin-bottom: 1; }
    Finder .dialog OptionList { height: 10; text-wrap: nowrap; text-overflow: ellipsis; }
    """
    KEYS = "Enter chooses · {dialog.cancel} cancels"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("up", "up", show=False), Binding("down", "down", show=False)]

    def __init__(self, entities: list[Entity]) -> None:
        self._entities = entities
        self._found: list[Entity] = []
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        super().__init__("Find", "", Input(placeholder="A person, a place or a thing", compact=True), self._list)

    def on_mount(self) -> None:
        self._narrow("")

    def action_up(self) -> None:
        self._list.action_cursor_up()

    def action_down(self) -> None:
        self._list.action_cursor_down()

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _chosen(self) -> None:
        if self._found:
            self.dismiss(self._found[self._list.highlighted or 0])

    def _narrow(self, words: str) -> None:
        self._found = matching(self._entities, words)[:MOST_LISTED]
        self._list.set_options([*map(_row, self._found)] or [literal("Nobody and nothing is called that.", MUTED)])
        self._list.highlighted = 0 if self._found else None


def _row(entity: Entity) -> Content:
    aside = "".join(f" · {each}" for each in (entity.type, *entity.aliases) if each)
    return literal(entity.name) + literal(aside, MUTED)
