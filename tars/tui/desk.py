"""A persona's chat and live pane. A desk keeps working while another is in view."""

import asyncio
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from tars.errors import TarsError
from tars.tui.background import after_paint, attempt, in_thread
from tars.tui.chat.pane import ChatPane
from tars.tui.live.pane import LivePane
from tars.tui.seat import Seat

SECONDS_BEFORE_TRYING_AGAIN = 10
SECONDS_BETWEEN_RELOADS = 0.25  # so that a burst of writes is drawn once


class Desk(Widget):
    @dataclass
    class Written(Message):
        """Something in this persona's memory has changed."""

        seat: Seat

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.seat = seat
        self.chat = ChatPane(seat)
        self.live = LivePane(seat)
        self.memory_count: int | None = None

    @property
    def activity(self) -> str:
        return self.live.activity or ("replying" if self.chat.is_replying else "")

    def compose(self) -> ComposeResult:
        yield self.live
        yield self.chat

    def on_mount(self) -> None:
        after_paint(self, self._follow)

    @attempt()
    async def _follow(self) -> None:
        from tars.tui.agenda.alarm import Alarm

        reported, alarm = "", Alarm(self, self.seat)
        while True:
            try:
                changes = await in_thread(self.seat.changes)
                self.memory_count = changes.memory_count
                self.post_message(self.Written(self.seat))
                await self.chat.arrivals.reload(self.seat)
                self.chat.arrivals.add(changes.from_outside)
                await self.chat.reload()
                if changes.has_hidden_words:
                    self.chat.renew_history()
                await self.live.reload(renews_related=changes.has_hidden_words)
                await alarm.check()
                await asyncio.sleep(SECONDS_BETWEEN_RELOADS)
            except TarsError as error:
                if str(error) != reported:
                    self.notify(reported := str(error), severity="error")
                await asyncio.sleep(SECONDS_BEFORE_TRYING_AGAIN)
