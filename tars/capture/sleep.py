"""Noticing that the machine has slept."""

import sys
import time

SECONDS_ASLEEP = 15  # more than a clock is ever corrected by


class SleepWatch:
    def __init__(self) -> None:
        self._wall, self._awake = time.time(), time.monotonic()

    def has_slept(self) -> bool:
        """Since it was last asked, which should be a moment ago."""
        wall, awake = self._wall, self._awake
        self._wall, self._awake = time.time(), time.monotonic()
        # The monotonic clock stops in sleep on Linux and macOS. On Windows it runs on, and the sign is the long wait.
        accounted_for = 0 if sys.platform == "win32" else self._awake - awake
        return self._wall - wall - accounted_for >= SECONDS_ASLEEP
