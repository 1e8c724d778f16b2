"""A reply on its way: a thread gathers what arrives, and the screen draws it at a pace of its own."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Protocol

from tars.chat.shapes import Reply, ToolUse
from tars.tui.background import in_thread
from tars.tui.chat.prompt import Draft
from tars.tui.chat.view import ExchangeView
from tars.tui.theme import MUTED, literal

SECONDS_BETWEEN_DRAWS = 0.08
SECONDS_BETWEEN_DRAWS_WHILE_TYPING = 0.8
SECONDS_OF_A_PAUSE = 0.25  # after which typing has stopped
SECONDS_TO_ECHO = 0.02
SECONDS_TO_PRESS_AGAIN = 3
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class Ask(Protocol):
    def __call__(
        self,
        on_text: Callable[[str], None],
        cancel: threading.Event,
        *,
        on_tool: Callable[[ToolUse], None],
        confirm: Callable[[str], bool],
    ) -> Reply: ...


class Asking:
    def __init__(self, view: ExchangeView, draft: Draft, on_growth: Callable[[str], object]) -> None:
        self.view = view
        self.text = ""  # as far as it is drawn
        self.cancel = threading.Event()
        self._draft = draft
        self._on_growth = on_growth
        self._fragments: list[str] = []
        self._tools: dict[str, ToolUse] = {}
        self._question: tuple[str, Future[bool]] | None = None
        self._stoppable_until = 0.0

    def press_stop(self) -> None:
        """It takes two presses, and the first says so."""
        if time.monotonic() < self._stoppable_until:
            self.cancel.set()
        self._stoppable_until = time.monotonic() + SECONDS_TO_PRESS_AGAIN
        self.spin()

    def spin(self) -> None:
        now = time.monotonic()
        hint = " Esc again stops the reply" if now < self._stoppable_until else ""
        self.view.remark.say(literal(SPINNER[int(now * 10) % len(SPINNER)] + hint, MUTED))

    async def run(self, prepare: Callable[[], Ask], title: str) -> Reply | None:
        """None if it was stopped, which does not wait for a stalled model."""
        asking = in_thread(lambda: prepare()(self._fragments.append, self.cancel, on_tool=self._use, confirm=self._ask))
        try:
            while not asking.done() and not self.cancel.is_set():
                await asyncio.wait([asking], timeout=SECONDS_BETWEEN_DRAWS)
                await self._give_way_to_keys()
                await self._draw()
                await self._put_question(title)
            await self._draw()
            return None if self.cancel.is_set() else asking.result()
        finally:
            if not asking.done():
                self.cancel.set()
                asking.cancel()

    async def _give_way_to_keys(self) -> None:
        """A draw holds up any key that comes meanwhile. So it waits for a pause, or failing that follows an echo."""
        key, latest = self._draft.was_typed_in, time.monotonic() + SECONDS_BETWEEN_DRAWS_WHILE_TYPING
        while key.is_set() and time.monotonic() < latest and not self.cancel.is_set():
            key.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(key.wait(), SECONDS_OF_A_PAUSE)
        if key.is_set():
            await asyncio.sleep(SECONDS_TO_ECHO)

    async def _draw(self) -> None:
        self.spin()
        self.view.show_tools(list(self._tools.values()))
        if (text := "".join(self._fragments)) != self.text:
            self.text = text
            await self.view.stream(text)
            self._on_growth(text)

    async def _put_question(self, title: str) -> None:
        from tars.tui.dialogs import Confirm

        if self._question:
            (question, answer), self._question = self._question, None
            first, _, about = question.partition("\n")
            answer.set_result(bool(await self.view.app.push_screen_wait(Confirm(f"{title}: {first}", "Yes", about))))

    def _use(self, use: ToolUse) -> None:
        self._tools = self._tools | {use.id: use}

    def _ask(self, question: str) -> bool:
        answer: Future[bool] = Future()
        self._question = (question, answer)
        while not answer.done() and not self.cancel.wait(SECONDS_BETWEEN_DRAWS):
            pass
        return answer.done() and answer.result()
