"""A chat of any length, of which only the exchanges near the eye are mounted."""

import asyncio
import sys
from collections.abc import Callable

from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget

from tars.chat.shapes import Exchange
from tars.models.usage import Usage
from tars.tui.background import attempt, in_thread
from tars.tui.chat.line import OnePass
from tars.tui.chat.reading import Reader, Shown, Stretch
from tars.tui.chat.remarks import remark_for
from tars.tui.chat.view import ExchangeView

STEP = 4  # exchanges mounted at a time
# In screens beyond the one in view: with less than the first, more are mounted, and past the second they are dropped.
LEAST_MARGIN, MOST_MARGIN = 0.5, 1.0


class Scrollback(OnePass, VerticalScroll, can_focus=False):
    def __init__(self, reader: Reader, on_read: Callable[[], None]) -> None:
        super().__init__(classes="messages")
        self.reader = reader
        self.views: list[ExchangeView] = []
        self.stretch = Stretch([], False, None, "", Usage())
        self._on_read = on_read
        self._before: int | None = None  # the position at which the views stop, or None at the end of the chat
        self._live: ExchangeView | None = None  # of the reply that is on its way
        self._live_from = 0  # it stands for whatever is stored from this position on
        self._began_after: Exchange | None = None
        self._remark = ("", Content())  # how the last reply ended, with its exchange's id
        self._lock = asyncio.Lock()

    @property
    def is_at_end(self) -> bool:
        return self._before is None and max(self.scroll_y, 0) >= self.max_scroll_y  # negative in a short chat

    def on_mount(self) -> None:
        self.anchor()
        self.watch(self, "scroll_y", self._fill, init=False)
        self.watch(self, "virtual_size", self._fill, init=False)

    def on_resize(self) -> None:
        self._fill()

    async def reload(self) -> None:
        async with self._lock:
            chat_id = self.stretch.chat_id
            await self._read(self._before, more=1)
            if self.stretch.chat_id != chat_id:
                await self._go_to_end()

    async def go_to_end(self) -> None:
        async with self._lock:
            await self._go_to_end()

    async def go_to_start(self) -> None:
        async with self._lock:
            await self._mirror([])
            await self._read(2 * STEP, more=2 * STEP)
            self.scroll_home(animate=False, immediate=True)

    async def begin(self, view: ExchangeView, *, replaces_last: bool) -> None:
        """Put a reply that is on its way at the end."""
        async with self._lock:
            self._live, self._live_from = view, sys.maxsize
            await self.mount(view)
            self.anchor()
            await self._go_to_end(more=1)
            self._began_after = last = self.stretch.last
            self._live_from = last.position + (not replaces_last) if last else 0
            await self._mirror(self.stretch.shown)

    async def finish(self, view: ExchangeView, remark: Content, *, is_retry: bool) -> bool:
        """Hand its view over to the stored exchange, and say whether there is one."""
        async with self._lock:
            self._live = None
            self.views.append(view)
            last, earlier = (await in_thread(self.reader.stretch, 1, None)).last, self._began_after
            is_stored = last is not None and (is_retry or earlier is None or last.id != earlier.id)
            if last and is_stored:
                view.exchange.id, self._remark = last.id, (last.id, remark)
            await self._read(self._before, more=1)
            return is_stored

    @attempt()
    async def _fill(self) -> None:
        """Mount more where the eye nears an edge, and drop what is far from it."""
        if not self._lock.locked():  # whoever holds it comes back here
            async with self._lock:
                await self._shift()

    async def _shift(self) -> None:
        if not (height := self.size.height) or not self.is_on_screen:
            return
        regions = self._regions()
        bottom = max((region.bottom for region in regions.values()), default=0)
        top = bottom - height if self.is_at_end else self.scroll_y
        near = Region(0, int(top - MOST_MARGIN * height), self.size.width, int((1 + 2 * MOST_MARGIN) * height))
        kept = [view for view in self.views if regions[view].overlaps(near)] or self.views[-1:]
        if kept != self.views:
            if later := self.views[self.views.index(kept[-1]) + 1 :]:
                self._before = later[0].exchange.position
            self.stretch = self.stretch._replace(has_earlier=self.stretch.has_earlier or kept[0] is not self.views[0])
            await self._replace_views(kept)
        elif self.stretch.has_earlier and top < LEAST_MARGIN * height:
            await self._read(self._before, more=STEP, keeps_first=False)
        elif self._before is not None and bottom - top - height < LEAST_MARGIN * height:
            await self._read(self._before + 2 * STEP, more=2 * STEP)  # an exchange has a turn or more

    async def _go_to_end(self, more: int = 0) -> None:
        if self._before is not None:
            await self._mirror([])
            more = STEP
        if more:
            await self._read(None, more)
        self.anchor()

    async def _read(self, before: int | None, more: int, *, keeps_first: bool = True) -> None:
        """As many exchanges as are mounted and some more, which come after the first unless that is not kept."""
        stretch = await in_thread(self.reader.stretch, max(len(self.views) + more, STEP), before)
        if before is not None and (not stretch.last or before > stretch.last.position):
            before, stretch = None, await in_thread(self.reader.stretch, len(self.views) + more, None)
        ids = [each.exchange.id for each in stretch.shown]
        if keeps_first and self.views and (first := self.views[0].exchange.id) in ids[1:]:
            stretch = stretch._replace(shown=stretch.shown[ids.index(first) :], has_earlier=True)
        if self._before is not None:
            self.release_anchor()  # the bottom was not the end of the chat
        self._before, self.stretch = before, stretch
        await self._mirror(stretch.shown)
        self._on_read()

    async def _mirror(self, wanted: list[Shown]) -> None:
        known = {view.exchange.id: view for view in self.views}
        views: list[ExchangeView] = []
        for shown in reversed(wanted):
            exchange = shown.exchange
            if self._live and exchange.position >= self._live_from:
                continue
            if not (view := known.get(exchange.id)):
                view = ExchangeView(self.reader.seat.persona, exchange)
                view.display = False  # until it is whole
                await self.mount(view, before=views[0] if views else self._live)
            await view.show(shown)
            is_last = not self._live and exchange == self.stretch.last
            ending = self._remark[1] if self._remark[0] == exchange.id else Content()
            view.remark.say(remark_for(exchange, ending, is_last=is_last))
            views.insert(0, view)
        await self._replace_views(views)

    async def _replace_views(self, views: list[ExchangeView]) -> None:
        """All in one frame, and what was in view stays where it was on the screen."""
        gone = [view for view in self.views if view not in views]
        was = self._regions()
        pin = next((view for view in views if view in was and was[view].bottom > self.scroll_y), None)
        for view in (*gone, *views):
            view.display = view in views
        if self._live:
            self._live.display = self._before is None
        if pin and (moved := self._regions()[pin].y - was[pin].y):
            self.set_scroll(None, self.scroll_y + moved)
            self.scroll_target_y = self.scroll_y
        self.views = views
        await self.remove_children(gone)
        self.call_after_refresh(self._fill)

    def _regions(self) -> dict[Widget, Region]:
        """As they will be at the next layout."""
        placements = self.arrange(self.scrollable_content_region.size).placements
        return {placement.widget: placement.region for placement in placements}
