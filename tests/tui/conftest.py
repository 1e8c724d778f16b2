"""A user at the keyboard of the real app, who sees only what is drawn."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from rich.cells import cell_len
from textual import events

from tars.tui.app import TarsApp
from tars.tui.dialogs import AskText

NO_SERVER = "[server]\nenabled = false\n"


class User:
    def __init__(self, pilot, tars):
        self.pilot = pilot
        self.app, self.tars, self.press, self.click = pilot.app, tars, pilot.press, pilot.click

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def draft(self):
        return self.app.main.query_one("Prompt").text

    def place_of(self, text):
        return next(
            (cell_len(line.partition(text)[0]), y) for y, line in enumerate(self.screen.split("\n")) if text in line
        )

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.until(lambda: self.app.screen is not self.app.main or text in self.draft)

    async def say(self, text):
        await self.paste(text)
        await self.press("enter")

    async def answer(self, text):
        """Type into a dialog, once it is there."""
        await self.until(lambda: isinstance(self.app.screen, AskText) and self.app.focused)
        await self.paste(text)
        await self.until(lambda: text in self.app.focused.text)
        await self.press("enter")

    async def ask(self, text):
        await self.say(text)
        await self.until(lambda: not self.app.main.desk.chat.is_replying)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts))

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen)

    async def until(self, condition):
        for _ in range(800):
            if condition():
                return
            await asyncio.sleep(0.05)
        raise AssertionError(f"Still waiting, with this on the screen:\n{self.screen}")


@pytest.fixture
def tui(open_tars):
    """Opens the TUI; opening it again is a restart. With `settings=None` the home has no config.toml."""

    @asynccontextmanager
    async def open_(settings="", *, server=NO_SERVER, size=(160, 50), persona="tars"):
        tars = open_tars(None if settings is None else f"{settings}\n{server}")
        app = TarsApp(tars, persona)
        try:
            async with app.run_test(size=size, notifications=True) as pilot:
                yield User(pilot, tars)
        finally:
            app.close()

    return open_


@pytest.fixture
def no_jobs(monkeypatch):
    """Jobs stay queued and no model loads, for screens that only show the ledger."""
    monkeypatch.setattr("tars.app.companion.Companion.start_working", lambda _: None)
