"""Asking about each action that someone has said is done."""

from textual.widget import Widget

from tars.memory.closings import Closing
from tars.tui.background import in_thread
from tars.tui.dialogs import Pick
from tars.tui.page import SOURCE
from tars.tui.seat import Seat


async def settle_closings(widget: Widget, seat: Seat) -> None:
    """Call it from a worker. Esc leaves the rest for later."""
    space = (await in_thread(seat.companion)).space

    def describe(closing: Closing) -> str:
        return f"{space.memories.require(closing.action).text}\nSince then: “{space.closings.words(closing)}”"

    if not (closings := await in_thread(space.closings.open)):
        widget.notify("Nobody has said that an open action is done.")
    for closing in closings:
        answers = [("Yes, close it", True), ("No, it is still open", False)]
        is_done = await widget.app.push_screen_wait(Pick("Is this done?", answers, await in_thread(describe, closing)))
        if is_done is None:
            return
        if is_done:
            await in_thread(space.closings.accept, closing, source=SOURCE)
        else:
            await in_thread(space.closings.dismiss, closing)
