"""Looking at a persona's chat: its parts, scrolling and copying. Nothing here writes."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical

from tars.chat.shapes import Exchange
from tars.text import clip, one_line
from tars.tui.actions import key_of
from tars.tui.background import attempt
from tars.tui.chat.arrivals import Arrivals
from tars.tui.chat.asking import Asking
from tars.tui.chat.attachments import Attachments
from tars.tui.chat.blocks import BlockCursor
from tars.tui.chat.opening import OpeningNote
from tars.tui.chat.prompt import Draft
from tars.tui.chat.reading import Reader
from tars.tui.chat.scrollback import Scrollback
from tars.tui.chat.view import ExchangeView
from tars.tui.chat.welcome import ModelOffer, Welcome
from tars.tui.clipboard import copy
from tars.tui.messages import ActivityChanged
from tars.tui.seat import Seat


class ChatViewer(Vertical):
    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.draft = Draft()
        self.arrivals = Arrivals()
        self.seat = seat
        self._scrollback = Scrollback(Reader(seat), self._follow_chat)
        self._cursor = BlockCursor(self._scrollback)
        self._opening = OpeningNote()
        self._attachments = Attachments()
        self._welcome = Welcome(seat)
        self._offer = ModelOffer(seat)
        self._asking: Asking | None = None  # the reply that is on its way
        self._announced: object = (None, "")

    @property
    def is_replying(self) -> bool:
        return self._asking is not None

    @property
    def is_private(self) -> bool:
        return self._scrollback.reader.is_private

    @property
    def usage_text(self) -> str:
        """The tokens and cost of this chat so far, or nothing."""
        usage = self._scrollback.stretch.usage
        return str(usage) if usage else ""

    @property
    def _last(self) -> Exchange | None:
        return self._scrollback.stretch.last

    def compose(self) -> ComposeResult:
        yield from (self._opening, self._welcome, self._scrollback)
        yield from (self.arrivals, self._attachments, self._cursor.hint, self._offer)

    def on_mount(self) -> None:
        # A persona with a past may have a chat to show, and a welcome would only flash before it.
        self._show_welcome(self.seat.is_demo or not self.seat.tars.home.space(self.seat.key).exists())

    def action_copy(self) -> None:
        block = self._cursor.text
        if text := block or (self._last and self._last.answer):
            copy(self, text)
            what = f"“{clip(one_line(text), 10)}”" if block else f"the reply. {key_of('block-up')} picks a block."
            self.notify(f"Copied {what}")

    def action_sources(self) -> None:
        for view in self._scrollback.views[-1:]:
            view.sources.toggle()

    def page(self, direction: int) -> None:
        (self._scrollback.scroll_page_down if direction > 0 else self._scrollback.scroll_page_up)(animate=False)

    @attempt()
    async def jump(self, direction: int) -> None:
        await (self._scrollback.go_to_end if direction > 0 else self._scrollback.go_to_start)()

    def walk(self, direction: int) -> None:
        self._cursor.step(direction)

    async def reload(self) -> None:
        """A reply that is on its way reloads for itself when it ends."""
        if not self.is_replying:
            await self._scrollback.reload()
            await self._opening.reload(self._scrollback.reader, has_chat=self._last is not None)

    def renew_history(self) -> None:
        """What Up brings back is taken from the chat again, which has nothing that was forgotten."""
        self.draft.clear_sent()
        if not self.is_replying:
            self._follow_chat()

    @on(ExchangeView.BlockClicked)
    def _choose_block(self, event: ExchangeView.BlockClicked) -> None:
        self._cursor.toggle(event.block)

    def _follow_chat(self) -> None:
        last = self._last
        self._show_welcome(not (last or self.is_replying or self.is_private))
        if not self.draft.sent:
            self.draft.sent = [view.exchange.question for view in self._scrollback.views if view.exchange.question]
        if (last, self.usage_text) != self._announced:
            self._announced = (last, self.usage_text)
            self.post_message(ActivityChanged())

    def _dismiss_notes(self) -> None:
        self._offer.display = False
        self._opening.clear()
        self.arrivals.clear()

    def _show_welcome(self, is_shown: bool) -> None:
        self._welcome.display, self._scrollback.display = is_shown, not is_shown
