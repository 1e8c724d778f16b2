"""Past chats: search them as you type, read one, and reopen it."""

import asyncio
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from tars.chat.shapes import PastChat
from tars.memory.records import Turn
from tars.text import clip, plural
from tars.tui.actions import key_of
from tars.tui.background import attempt, in_thread
from tars.tui.chat.pane import ChatPane
from tars.tui.page import Page
from tars.tui.records import Records
from tars.tui.seat import Seat
from tars.tui.theme import MUTED, lines, literal

MOST_LISTED = 200
TURNS_PREVIEWED, TOKENS_PREVIEWED = 20, 150
SECONDS_BETWEEN_KEYS = 0.08


class ChatsPage(Page):
    DEFAULT_CSS = """
    ChatsPage Input, ChatsPage Input:focus { background: $panel; padding: 0 1; }
    ChatsPage #preview Static { padding: 0 1; }
    """
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "reopen", "Reopen", tooltip="Carry on with this chat", priority=True, id="chats.reopen"),
        Binding("ctrl+f", "forget", "Forget", priority=True, id="chats.forget"),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("down", "move(1)", show=False, priority=True),
    ]

    def __init__(self, seat: Seat, words: str = "") -> None:
        super().__init__(seat)
        self._input = Input(words, "Search by word or meaning", select_on_focus=False, compact=True)
        self._list = Records(_row, "Chats", id="chats", wrap=False)
        self._preview = Static()
        self._searched: str | None = None

    def body(self) -> ComposeResult:
        yield self._input
        yield Container(self._list, VerticalScroll(self._preview, id="preview", classes="pane"), classes="panes")

    async def load(self) -> None:
        if self._searched is not None:
            await asyncio.sleep(SECONDS_BETWEEN_KEYS)
        words = self._input.value
        found = await in_thread(lambda: self.seat.companion().chat().past(words, MOST_LISTED))
        self._list.show(found, from_top=words != self._searched)
        self._searched = words
        self.set_heading("past chats", f"{len(found)}{'+' * (len(found) == MOST_LISTED)}")
        self._describe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._list.chosen) if action in ("reopen", "forget") else super().check_action(action, parameters)

    def action_move(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()

    @attempt()
    async def action_reopen(self) -> None:
        if chat := self._list.chosen:
            pane = next(each for each in self.app.screen_stack[0].query(ChatPane) if each.seat is self.seat)
            await pane.reopen(chat.id)
            self.dismiss()

    @attempt()
    async def action_forget(self) -> None:
        if chat := self._list.chosen:
            await self.forget(chat.id)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._list and event.chain == 2:
            self.action_reopen()

    @on(Input.Changed)
    def _typed(self) -> None:
        self.reload()

    @on(OptionList.OptionHighlighted)
    @attempt()
    async def _describe(self) -> None:
        if not (chat := self._list.chosen):
            nothing = (
                "No chat has that."
                if self._searched
                else f"No chats yet. {key_of('page.close')} goes back to the prompt."
            )
            self._preview.update(literal(nothing, MUTED))
            return
        turns = await in_thread(lambda: self.space.episodes.last_turns(chat.id, TURNS_PREVIEWED))
        if chat == self._list.chosen:
            self._preview.update(Content("\n\n").join([_turn(turn) for turn in turns if turn.visible]))


def _row(chat: PastChat) -> Content:
    facts = f"  {chat.time:%Y-%m-%d %H:%M} · {plural(chat.turns, 'message')}{' · open' * chat.is_open}"
    return lines([literal(chat.title, "bold") + literal(facts, MUTED), literal(chat.excerpt, "$foreground 80%")])


def _turn(turn: Turn) -> Content:
    return literal(clip(turn.visible, TOKENS_PREVIEWED), "bold" if turn.role == "user" else "$foreground 80%")
