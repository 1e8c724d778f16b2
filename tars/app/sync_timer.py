"""Syncing in the background, for the TUI and `tars serve`."""

import threading
import time

from tars.app.tars import Tars
from tars.errors import TarsError

# Until the first sync, and between looks at the settings.
PAUSE_SECONDS = 3.0


class SyncTimer:
    """Syncs the personas that this process has open, for as long as the settings ask for it."""

    def __init__(self, tars: Tars) -> None:
        self._tars = tars
        self._stopping = threading.Event()
        self._failing: set[str] = set()
        self._thread = threading.Thread(target=self._keep, name="sync", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """A sync that is cut short does no harm, so this waits only a moment."""
        self._stopping.set()
        self._thread.join(3)

    def _keep(self) -> None:
        latest: dict[str, float] = {}
        while not self._stopping.wait(PAUSE_SECONDS):
            settings = self._tars.config.sync
            if not settings.target or not settings.minutes or self._tars.home.is_project:
                continue
            for name in self._tars.opened():
                if name not in latest or time.monotonic() >= latest[name] + 60 * settings.minutes:
                    self._sync(name)
                    latest[name] = time.monotonic()

    def _sync(self, name: str) -> None:
        """A failure is told once, until a sync has worked again."""
        from tars.app.syncing import sync_persona

        try:
            if name in self._tars.opened():  # it may have been closed meanwhile, to be locked
                sync_persona(self._tars, name)
            self._failing.discard(name)
        except (TarsError, OSError) as error:
            if name not in self._failing and not self._stopping.is_set():
                self._tars.reporter.warn(str(error))
            self._failing.add(name)
