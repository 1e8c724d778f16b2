"""Running a program in a terminal of its own, and a home that holds a long chat."""

import os
import pty
import select
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from tars.app.tars import Tars
from tars.home import Home
from tars.memory.episodes import NewTurn

PAINTED = "for commands"
SECONDS_TO_APPEAR = 60
LONG_AT_THE_END = 100  # messages; those before them are short, to be indexed quickly

REPLY = """\
There are two ways to do it, and **the second** is safer. Both start from `main`, and neither needs a restart.

- Copy the folder while nothing is writing to it, which is quick
- Ask the program for a backup, which also works while it runs
- Check either by opening the copy

```sh
rsync --archive --delete ~/notes/ /media/backup/notes/
```

Tell me which you prefer, and I will remind you to check it next week.

"""


class Terminal:
    def __init__(self, descriptor: int, process: psutil.Process) -> None:
        self._descriptor = descriptor
        self.process = process

    def type(self, text: str) -> None:
        os.write(self._descriptor, text.encode())

    def wait_for(self, text: str, seconds: float = SECONDS_TO_APPEAR) -> None:
        deadline, output = time.monotonic() + seconds, b""
        while text.encode() not in output:
            if time.monotonic() > deadline:
                raise SystemExit(f"{text!r} was never drawn.")
            output = output[-100:] + self._read(1)

    def drain(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self._read(left)

    def _read(self, seconds: float) -> bytes:
        return os.read(self._descriptor, 1 << 16) if select.select([self._descriptor], [], [], seconds)[0] else b""


@contextmanager
def in_terminal(command: list[str], home: Path, size: tuple[int, int] = (24, 80)) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, size)
    environment = {**os.environ, "TARS_HOME": str(home), "TERM": "xterm-256color"}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    try:
        yield Terminal(ours, psutil.Process(process.pid))
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def write_chat(home: Path, messages: int) -> None:
    """Short questions and Markdown replies, with every job on them done. The last is "Question MESSAGES"."""
    turns = []
    for number in range(2, messages + 1, 2):
        reply = REPLY if messages - number < LONG_AT_THE_END else f"Answer **{number}**."
        turns += [NewTurn(f"Question {number}?", role="user"), NewTurn(reply, role="assistant")]
    with Tars(Home(home)) as tars:
        companion = tars.open("tars")
        companion.space.episodes.append(companion.space.episodes.start("chat", source="chat").id, turns)
        companion.settle()
