"""The terminal interface. It shows what the core does, and holds no memory logic of its own."""

import asyncio
import gc
import signal

from tars.app.tars import Tars
from tars.tui.app import TarsApp


def run(tars: Tars, persona: str, served_at: str = "") -> None:
    """`served_at` is the address of a server that already serves this home."""
    gc.freeze()  # what is imported stays for good, and collections that skip it are shorter
    app = TarsApp(tars, persona)
    app.main.served_at = served_at

    def quit_in_order(*_: object) -> None:
        asyncio.get_running_loop().call_soon_threadsafe(app.call_later, app.action_quit)

    # Otherwise it would leave the terminal on the alternate screen, reporting the mouse.
    signal.signal(signal.SIGTERM, quit_in_order)
    try:
        app.run()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        app.close()
