"""A terminal's last line, which can be redrawn while the user types on it."""

import codecs
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tars.text import one_line, printable

_SPECIAL_KEY = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)?")
BACKSPACES, CTRL_U, CTRL_W = "\x7f\b", "\x15", "\x17"


class LastLine:
    """Any thread may call. Where standard error is no terminal, it draws nothing."""

    def __init__(self) -> None:
        self.is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._lock = threading.RLock()
        self._shown = ""

    def draw(self, state: str = "", words: str = "") -> None:
        """Words that do not fit lose their beginning."""
        if not self.is_terminal:
            return
        from rich.cells import cell_len, set_cell_size

        width = shutil.get_terminal_size().columns - 1
        line = f"{state}  {printable(words).expandtabs(1)[-width:]}" if words else state
        while cell_len(line) > width and len(line) > len(state) + 2:
            line = f"{state}  {line[len(state) + 3 :]}"
        with self._lock:
            if line != self._shown:
                self._shown = line
                fitted = set_cell_size(line, width) if cell_len(line) > width else line
                print(f"\r\x1b[K{fitted}", end="", file=sys.stderr, flush=True)

    @contextmanager
    def cleared(self) -> Iterator[None]:
        """For printing. The next `draw` brings the line back."""
        with self._lock:
            self.draw()
            yield


class Keyboard:
    """Lines typed at a terminal, which is kept from echoing them. A pipe on standard input is left alone."""

    def __init__(self) -> None:
        self.typed = ""
        self.is_there = bool(sys.stdin and sys.stdin.isatty()) and _is_foreground()
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")

    def lines(self) -> Iterator[str]:
        """Those finished since it was last asked. It never waits."""
        for key in _SPECIAL_KEY.sub("", self._keys() if self.is_there else ""):
            if key in "\r\n":
                line, self.typed = one_line(self.typed), ""
                yield line
            elif key in BACKSPACES:
                self.typed = self.typed[:-1]
            elif key in (CTRL_U, CTRL_W):
                self.typed = "" if key == CTRL_U else re.sub(r"\S*\s*$", "", self.typed)
            else:
                self.typed += printable(key)

    @contextmanager
    def held(self) -> Iterator[None]:
        if sys.platform == "win32" or not self.is_there:
            yield
        else:
            import termios
            import tty

            before = termios.tcgetattr(sys.stdin)
            tty.setcbreak(sys.stdin)
            try:
                yield
            finally:
                if _is_foreground():
                    termios.tcsetattr(sys.stdin, termios.TCSANOW, before)

    def _keys(self) -> str:
        if sys.platform == "win32":
            import msvcrt

            keys = ""
            while msvcrt.kbhit():
                keys += msvcrt.getwch()
            return re.sub(r"[\0\xe0][A-Z]", "", keys)  # an arrow or the like
        import select

        is_waiting = _is_foreground() and select.select([sys.stdin], [], [], 0)[0]
        return self._decoder.decode(os.read(sys.stdin.fileno(), 4096)) if is_waiting else ""


def _is_foreground() -> bool:
    """The system stops a background job that touches its terminal, and that would stop the recording."""
    try:
        return sys.platform == "win32" or os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        return False
