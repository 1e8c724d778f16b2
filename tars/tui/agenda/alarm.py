"""Telling the user that something has fallen due."""

from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING

from textual.timer import Timer
from textual.widget import Widget

from tars.dates import now
from tars.errors import TarsError
from tars.text import clip, one_line, printable
from tars.tui.actions import key_of
from tars.tui.background import in_thread
from tars.tui.seat import Seat

if TYPE_CHECKING:
    from tars.memory.agenda import Task

# Timers stand still while a laptop sleeps, so a long wait looks at the clock this often.
LONGEST_WAIT_SECONDS = 60
TOAST_SECONDS = 15
MOST_NAMED = 3
TOKENS_EACH = 30


class Alarm:
    """It reads the ledger after a write and when the next thing is due. With nothing to come it has no timer."""

    def __init__(self, desk: Widget, seat: Seat) -> None:
        self._desk = desk
        self._seat = seat
        self._next: datetime | None = None
        self._timer: Timer | None = None

    async def check(self) -> None:
        fallen, self._next, is_locked = await in_thread(self._read)
        self._wait()
        if fallen:
            self._announce(fallen, is_locked)

    def _read(self) -> tuple[list["Task"], datetime | None, bool]:
        space = self._seat.companion().space
        upcoming = space.agenda.next_due(now())  # first, so that nothing falls between the two
        return space.agenda.take_fallen_due(), upcoming, bool(space.key)

    def _wait(self) -> None:
        if self._timer:
            self._timer.stop()
        if self._next:
            seconds = min(max((self._next - now()).total_seconds(), 1), LONGEST_WAIT_SECONDS)
            self._timer = self._desk.set_timer(seconds, self._wake)

    def _wake(self) -> None:
        if self._next and self._next <= now():
            self._desk.run_worker(self._ring())
        else:
            self._wait()

    async def _ring(self) -> None:
        with suppress(TarsError):  # the desk reports a ledger that cannot be read, and checks again
            await self.check()

    def _announce(self, fallen: list["Task"], is_locked: bool) -> None:
        app, persona = self._desk.app, self._seat.persona
        named = [clip(one_line(task.text), TOKENS_EACH) for task in fallen[:MOST_NAMED]]
        named += [f"and {len(fallen) - MOST_NAMED:,} more"] * (len(fallen) > MOST_NAMED)
        way = f"{key_of('agenda')} opens the agenda"
        way = way if self._desk.display else f"/persona {persona.name}, then {way}"
        app.notify("\n".join([*named, way]), title=f"Due · {printable(persona.title)}", timeout=TOAST_SECONDS)
        if self._seat.tars.config.tui.desktop_alerts and not app.app_focus and app._driver:
            app.bell()
            # A desktop keeps its alerts in the clear, so it is not given a locked persona's words.
            app._driver.write(desktop_alert(persona.title if is_locked else f"{persona.title}: {'; '.join(named)}"))


def desktop_alert(text: str) -> str:
    """OSC 9, which also works over SSH. It begins with a word, since a number there is a command to some terminals."""
    return f"\x1b]9;Due · {one_line(printable(text))}\x1b\\"
