"""A persona's chat. It mirrors the open episode, with the reply that is on its way at the end."""

import asyncio
import threading
import time

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content

from tars.errors import TarsError
from tars.text import one_line
from tars.tui.background import in_thread
from tars.tui.chat.arrivals import Arrivals
from tars.tui.chat.exchanges import Exchange, read_exchanges
from tars.tui.chat.view import ExchangeView
from tars.tui.chat.welcome import ModelOffer, Welcome
from tars.tui.messages import ActivityChanged, Refused
from tars.tui.seat import Seat
from tars.tui.theme import KEY, MUTED, literal

SECONDS_BETWEEN_DRAWS = 0.06
SECONDS_TO_PRESS_AGAIN = 3
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"

UNANSWERED = Content.assemble(("Not answered. ", MUTED), ("/retry", KEY))


class ChatPane(Vertical):
    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.is_replying = False
        self.arrivals = Arrivals()
        self._seat = seat
        self._views: list[ExchangeView] = []
        self._scroll = VerticalScroll(classes="messages", can_focus=False)
        self._welcome = Welcome(seat)
        self._offer = ModelOffer(seat)
        self._mirroring = asyncio.Lock()
        self._cancel = threading.Event()
        self._cancel_until = 0.0

    def compose(self) -> ComposeResult:
        yield from (self._welcome, self._scroll, self.arrivals, self._offer)

    def on_mount(self) -> None:
        self._scroll.anchor()
        # A persona with a past may have a chat to show, and a welcome would only flash before it.
        self._show_welcome(self._seat.is_demo or not self._seat.tars.home.space(self._seat.key).exists())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "cancel":
            return self.is_replying or self._offer.display or self.arrivals.display
        if action == "sources":
            return bool(self._views and self._views[-1].exchange.sources)
        if action == "retry":
            return not self.is_replying and bool(self._views) and not self._views[-1].exchange.answer
        return not self.is_replying

    def send(self, text: str) -> None:
        if self.is_replying:
            self.post_message(Refused(text, "A reply is on its way: wait for it, or press Esc twice to stop it."))
            return
        self._offer.display = False
        self.arrivals.clear()
        self._set_replying(True)
        self._reply(text)

    def action_retry(self) -> None:
        self._set_replying(True)
        self._reply(None)

    def action_sources(self) -> None:
        self._views[-1].sources.toggle()

    def action_cancel(self) -> None:
        if not self.is_replying:
            self._offer.display = False
            self.arrivals.clear()
        elif time.monotonic() < self._cancel_until:
            self._cancel.set()
        else:
            self._cancel_until = time.monotonic() + SECONDS_TO_PRESS_AGAIN

    async def action_clear(self) -> None:
        await in_thread(lambda: self._seat.companion().chat().clear())
        await self.reload()

    def page(self, direction: int) -> None:
        (self._scroll.scroll_page_down if direction > 0 else self._scroll.scroll_page_up)(animate=False)

    async def reload(self) -> None:
        """A reply that is on its way reloads for itself when it ends."""
        if not self.is_replying:
            async with self._mirroring:
                await self._mirror(await in_thread(read_exchanges, self._seat))

    @work
    async def _reply(self, text: str | None) -> None:
        """Answer a new message, or with None the last one again."""
        async with self._mirroring:
            view = self._views[-1] if text is None else ExchangeView(self._seat.persona, Exchange(question=text))
            if text is not None:
                self._show_welcome(False)
                await self._scroll.mount(view)
            self._scroll.anchor()
            try:
                await self._converse(view, text)
            except TarsError as error:
                if text is not None and not view.exchange.key:
                    await view.remove()
                    self._show_welcome(not self._views)
                self.post_message(Refused("" if view.exchange.key else text or "", str(error)))
        self._set_replying(False)

    async def _converse(self, view: ExchangeView, text: str | None) -> None:
        """A failure after the message was stored is shown under it. Any other is raised."""
        view.remark(literal(SPINNER[0], MUTED))
        earlier = {each.key for each in await in_thread(read_exchanges, self._seat)}
        failure = None
        try:
            remark = await self._stream(view, text)
        except TarsError as error:
            failure = error
            remark = Content.assemble(literal(f"{one_line(str(error))} ", "$text-error"), ("/retry", KEY))
        exchanges = await in_thread(read_exchanges, self._seat)
        if text is not None:
            if not exchanges or exchanges[-1].key in earlier:
                raise failure or TarsError("The message was stopped before it was stored.")
            view.exchange.key = exchanges[-1].key
            self._views.append(view)
        view.remark(remark)
        await self._mirror(exchanges)

    async def _stream(self, view: ExchangeView, text: str | None) -> Content:
        """Draw the reply as it comes, and give the remark that goes under it."""
        fragments: list[str] = []
        cancel = self._cancel = threading.Event()

        def ask() -> str:
            chat = self._seat.companion().chat()
            if text is None:
                return chat.retry(fragments.append, cancel).note
            return chat.ask(text, fragments.append, cancel).note

        asking = in_thread(ask)
        try:
            while not asking.done() and not cancel.is_set():  # a stalled model must not hold up a cancel
                now = time.monotonic()
                hint = " Esc again stops the reply" if now < self._cancel_until else ""
                view.remark(literal(SPINNER[int(now * 10) % len(SPINNER)] + hint, MUTED))
                await asyncio.wait([asking], timeout=SECONDS_BETWEEN_DRAWS)
                await view.stream("".join(fragments))
            return literal("Stopped." if cancel.is_set() else asking.result(), MUTED)
        finally:
            cancel.set()
            asking.cancel()

    async def _mirror(self, exchanges: list[Exchange]) -> None:
        views = {view.exchange.key: view for view in self._views}
        mirrored: list[ExchangeView] = []
        for exchange in reversed(exchanges):
            if view := views.pop(exchange.key, None):
                await view.show(exchange)
            else:
                view = ExchangeView(self._seat.persona, exchange)
                await self._scroll.mount(view, before=mirrored[-1] if mirrored else None)
                if not mirrored and not exchange.answer:
                    view.remark(UNANSWERED)
            mirrored.append(view)
        await self._scroll.remove_children(list(views.values()))
        if self._views != mirrored[::-1]:
            self._views = mirrored[::-1]
            self.post_message(ActivityChanged())
        self._show_welcome(not self._views)

    def _show_welcome(self, is_shown: bool) -> None:
        self._welcome.display, self._scroll.display = is_shown, not is_shown

    def _set_replying(self, is_replying: bool) -> None:
        self.is_replying, self._cancel_until = is_replying, 0
        self.post_message(ActivityChanged())
