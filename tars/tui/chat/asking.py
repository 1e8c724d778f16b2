"""A reply on its way: a thread gathers what arrives, and the screen draws it at a pace of its own."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol

from rich.cells import cell_len

from tars.chat.shapes import Reply, ToolUse
from tars.text import one_line
from tars.tui.actions import key_of
from tars.tui.background import in_thread
from tars.tui.chat.prompt import Draft
from tars.tui.chat.view import ExchangeView
from tars.tui.theme import MUTED, literal

SECONDS_BETWEEN_DRAWS = 0.08
SECONDS_OF_A_PAUSE = 0.4
SECONDS_TO_PRESS_AGAIN = 3
PIECE = 400  # characters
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
        self.text = ""  # as far as it has come
        self.cancel = threading.Event()
        self._laid_out = 0  # characters of it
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
        """Words that wait to be laid out run past beside the spinner."""
        now = time.monotonic()
        if now < self._stoppable_until:
            words = f"{key_of('cancel')} again stops the reply"
        else:
            words = one_line(self.text[self._laid_out :][-200:])
        while words and cell_len(words) > self.view.remark.size.width - 2:
            words = words[1:]
        self.view.remark.say(literal(f"{SPINNER[int(now * 10) % len(SPINNER)]} {words}", MUTED), fits=True)

    async def run(self, prepare: Callable[[], Ask], title: str) -> Reply | None:
        """None if it was stopped, which does not wait for a stalled model."""
        asking = in_thread(lambda: prepare()(self._fragments.append, self.cancel, on_tool=self._use, confirm=self._ask))
        try:
            while not asking.done() and not self.cancel.is_set():
                await asyncio.wait([asking], timeout=SECONDS_OF_A_PAUSE if self._is_typing else SECONDS_BETWEEN_DRAWS)
                await self._draw(may_wait=True)
                await self._put_question(title)
            await self._draw(may_wait=False)
            while self._laid_out < len(self.text):
                await asyncio.sleep(SECONDS_BETWEEN_DRAWS)
                await self._draw(may_wait=False)
            return None if self.cancel.is_set() else asking.result()
        finally:
            if not asking.done():
                self.cancel.set()
                asking.cancel()

    @property
    def _is_typing(self) -> bool:
        return time.monotonic() - self._draft.typed_at < SECONDS_OF_A_PAUSE

    async def _draw(self, *, may_wait: bool) -> None:
        """Laying out a reply holds up any key that comes meanwhile. So it waits for a pause, and goes in pieces."""
        text = "".join(self._fragments)
        if not (may_wait and self._is_typing):
            self._laid_out = min(self._laid_out + max(PIECE, (len(text) - self._laid_out) // 8), len(text))
            self.view.show_tools(list(self._tools.values()))
            await self.view.stream(text[: self._laid_out])
        if text != self.text:
            self.text = text
            self._on_growth(text)
        self.spin()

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
