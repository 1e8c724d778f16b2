"""One persona's place in the TUI, and its way into the core. Every method that opens memory blocks."""

import tempfile
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tars.app.tars import Tars
from tars.errors import TarsError
from tars.home import Home
from tars.personas import DEFAULT_PERSONA, Persona

if TYPE_CHECKING:
    from tars.app.companion import Companion
    from tars.tui.news import Changes, News

# This process's writes are seen at once, and another's within this time.
POLL_SECONDS = 1.0

DEMO = ":demo"  # not a name that a persona can have


class Seat:
    is_demo = False

    def __init__(self, tars: Tars, persona: Persona) -> None:
        self.tars = tars
        self.persona = persona
        self.key = persona.name
        self._news: News | None = None
        self._written = threading.Event()
        self._closed = False
        self.admitted = threading.Event()  # cleared while the user is asked for the passphrase
        self.admitted.set()

    def companion(self) -> "Companion":
        self.admitted.wait()
        if self._closed:  # a thread that is still on its way must not open again what was put away
            raise TarsError(f"{self.persona.title} was closed.")
        return self.tars.open(self.persona.name)

    def chat_id(self) -> str | None:
        return next((turn.episode for turn, _ in self.companion().chat().history(1)), None)

    def changes(self) -> "Changes":
        """The first call opens the persona. Each later one waits until something is written, by any process."""
        from tars.tui.news import News

        companion = self.companion()
        if not self._news:
            self._news = News(companion.space)
            companion.space.ledger.on_commit(self._written.set)
            companion.start_working()
        else:
            while not self._closed and not self._news.is_waiting():
                self._written.wait(POLL_SECONDS)
                self._written.clear()
        return self._news.take()

    def close(self) -> None:
        self._closed = True
        self._written.set()


class DemoSeat(Seat):
    """A scratch home that borrows the user's settings and loaded models, and leaves nothing behind."""

    is_demo = True

    def __init__(self, real: Tars) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tars-demo-", ignore_cleanup_errors=True)
        scratch = Tars(Home(Path(self._folder.name)), real.reporter, patience=real.patience)
        scratch.config, scratch.shelf, scratch.transcriber = real.config, real.shelf, real.transcriber
        persona = replace(
            scratch.persona(DEFAULT_PERSONA),
            title="Demo",
            description="A scratch memory, thrown away when you leave",
            greeting="Three people are planning a launch. Watch the notes appear, then ask about it.",
            colour="#b49cf5",
        )
        super().__init__(scratch, persona)
        self.key = DEMO

    def close(self) -> None:
        super().close()
        self.tars.close()
        self._folder.cleanup()
