"""The memory list: search as you type, see the evidence, forget and restore."""

import asyncio
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, OptionList, Static

from tars.errors import TarsError
from tars.memory.records import Memory
from tars.text import one_line
from tars.tui.background import in_thread
from tars.tui.memory.reading import MOST_LISTED, describe, find
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, kind_label, literal

SECONDS_BETWEEN_KEYS = 0.08


class MemoryScreen(ModalScreen[None]):
    CSS = """
    MemoryScreen {
        background: $background 0%;
        .dialog { margin-top: 1; background: $background; }
        Input, Input:focus { background: $panel; padding: 0 1; margin-bottom: 1; }
        OptionList { height: 1fr; max-height: 100%; text-wrap: nowrap; }
        OptionList > .option-list--option { padding: 0 1; }
        OptionList > .option-list--option-highlighted { background: $panel; }
        #detail { padding: 0 1; }
        &.-narrow #detail { height: 8; border-top: solid $foreground 15%; }
        &.-wide .dialog > Container { layout: horizontal; }
        &.-wide OptionList { width: 3fr; }
        &.-wide #detail { width: 2fr; padding: 0 2; border-left: solid $foreground 15%; }
        &.-empty OptionList { display: none; }
        &.-empty #detail { border: none; padding: 0 1; }
    }
    """
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False, id="memory.up"),
        Binding("down", "move(1)", show=False, id="memory.down"),
        Binding("pageup", "move(-10)", show=False, id="memory.page-up"),
        Binding("pagedown", "move(10)", show=False, id="memory.page-down"),
        Binding("ctrl+f", "forget", "Forget", priority=True, id="memory.forget"),
        Binding("ctrl+r", "restore", "Restore", id="memory.restore"),
        Binding("ctrl+z", "undo", "Undo", id="memory.undo"),
        Binding("f3", "switch", "Kept/forgotten", id="memory.switch"),
        Binding("escape,f2", "dismiss", "Close", id="memory.close"),
    ]

    def __init__(self, seat: Seat, words: str = "") -> None:
        super().__init__()
        self._seat = seat
        self._memories: list[Memory] = []
        self._undoable: list[str] = []
        self._shows_forgotten = False
        self._input = Input(words, "Search by word or meaning", select_on_focus=False, compact=True)
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._detail = Static()

    @property
    def _chosen(self) -> Memory | None:
        return None if self._list.highlighted is None else self._memories[self._list.highlighted]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield self._input
            yield Container(self._list, VerticalScroll(self._detail, id="detail", can_focus=False))
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.search()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("forget", "restore"):
            return bool(self._memories) and self._shows_forgotten == (action == "restore")
        return action != "undo" or bool(self._undoable)

    def action_move(self, step: int) -> None:
        if self._memories:
            self._list.highlighted = min(max((self._list.highlighted or 0) + step, 0), len(self._memories) - 1)

    def action_switch(self) -> None:
        self._shows_forgotten = not self._shows_forgotten
        self.search(from_top=True)

    def action_forget(self) -> None:
        if memory := self._chosen:
            self._undoable.append(memory.id)
            self._change(memory.id, forget=True)

    def action_restore(self) -> None:
        if memory := self._chosen:
            self._change(memory.id, forget=False)

    def action_undo(self) -> None:
        self._change(self._undoable.pop(), forget=False)

    def on_written(self) -> None:
        self.search()

    @on(Input.Changed)
    def _typed(self) -> None:
        self.search(from_top=True)

    @work(exclusive=True, group="search")
    async def search(self, *, from_top: bool = False) -> None:
        await asyncio.sleep(SECONDS_BETWEEN_KEYS)
        try:
            found = await in_thread(find, self._seat, self._input.value, forgotten=self._shows_forgotten)
        except TarsError as error:
            self.notify(str(error), severity="error")
            return
        # A write from elsewhere must not move the highlight onto another memory just as a key forgets it.
        ids, chosen = [each.id for each in found], self._chosen
        at = 0 if from_top or not chosen else ids.index(chosen.id) if chosen.id in ids else self._list.highlighted
        self._memories = found
        self._list.set_options(map(_row, found))
        self._list.highlighted = min(at or 0, len(found) - 1) if found else None
        count = f"{len(found)}{'+' * (len(found) == MOST_LISTED)}"
        state = "forgotten" if self._shows_forgotten else "memory"
        self.query_one(".dialog").border_title = literal(f"{self._seat.persona.title} · {state} · {count}")
        self.set_class(not found, "-empty")
        self.refresh_bindings()
        self._show_detail()

    @on(OptionList.OptionHighlighted)
    def _highlighted(self) -> None:
        self._show_detail()

    @work(exclusive=True, group="detail")
    async def _show_detail(self) -> None:
        try:
            self._detail.update(await in_thread(describe, self._seat, self._chosen) if self._chosen else self._empty())
        except TarsError as error:
            self._detail.update(literal(str(error), "$text-error"))

    @work
    async def _change(self, memory_id: str, *, forget: bool) -> None:
        def change() -> None:
            space = self._seat.companion().space
            (space.forgetting.forget if forget else space.forgetting.restore)(space.memories.require(memory_id))

        try:
            await in_thread(change)
        except TarsError as error:
            self.notify(str(error), severity="error")
        else:
            self.query_one(".dialog").border_subtitle = "Forgotten: Ctrl+Z brings it back" if forget else "Restored"

    def _empty(self) -> Content:
        if self._input.value.strip():
            return literal("No memory matches that.", MUTED)
        if self._shows_forgotten:
            return literal("Nothing is forgotten. F3 goes back to what is kept.", MUTED)
        return literal("Nothing is noted yet. Tell me something in the chat, or /listen to a meeting.", MUTED)


def _row(memory: Memory) -> Content:
    status = "" if memory.status in ("active", "forgotten") else f"{memory.status} · "
    text = literal(status + one_line(memory.text[:300]), "" if memory.status == "active" else MUTED)
    return kind_label(memory.kind, width=11) + text
