"""Time to the first frame of the real `tars` command, beside an empty Textual app."""

import argparse
import os
import pty
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

LIMIT = 2.0

EMPTY_APP = """
from textual.app import App
from textual.widgets import Input

class Empty(App):
    def compose(self):
        yield Input(placeholder="type / for commands")

Empty().run()
"""
COMMANDS = {"empty": [sys.executable, "-c", EMPTY_APP], "tars": [str(Path(sys.executable).with_name("tars"))]}
PAINTED = b"for commands"


@contextmanager
def in_terminal(command: list[str]) -> Iterator[int]:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.toml").write_text("[server]\nport = 0\n", encoding="utf-8")
        terminal, inside = pty.openpty()
        termios.tcsetwinsize(inside, (24, 80))
        environment = {**os.environ, "TARS_HOME": home, "TERM": "xterm-256color"}
        process = subprocess.Popen(command, stdin=inside, stdout=inside, stderr=inside, env=environment)
        os.close(inside)
        try:
            yield terminal
        finally:
            process.kill()
            process.wait()
            os.close(terminal)


def first_paint(command: list[str]) -> float:
    """Seconds until the prompt's placeholder is drawn."""
    with in_terminal(command) as terminal:
        started, output = time.perf_counter(), b""
        while PAINTED not in output:
            output += os.read(terminal, 65536)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    runs = [[first_paint(command) for command in COMMANDS.values()] for _ in range(arguments.runs)]
    empty, tars = map(statistics.median, zip(*runs, strict=True))
    print(f"First paint: tars {tars:.2f} s, empty app {empty:.2f} s, ratio {tars / empty:.2f} (at most {LIMIT})")
    sys.exit(tars / empty > LIMIT)


if __name__ == "__main__":
    main()
