"""The CPU that the TUI uses with 100 messages open and nothing going on, beside an empty Textual app.

python -m benchmarks.idle [--seconds N]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.first_paint import EMPTY_APP
from benchmarks.terminal import PAINTED, in_terminal, write_chat

LIMIT = 3.0
MESSAGES = 100
SECONDS_TO_SETTLE = 15  # the models and the server load


def idle_cpu(command: list[str], home: Path, ready: str, seconds: float) -> float:
    """Per cent of one core, with the prompt focused and its cursor blinking."""
    with in_terminal(command, home, size=(50, 160)) as terminal:
        terminal.wait_for(ready)
        terminal.drain(SECONDS_TO_SETTLE)
        before = sum(terminal.process.cpu_times()[:2])
        terminal.drain(seconds)
        return 100 * (sum(terminal.process.cpu_times()[:2]) - before) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "config.toml").write_text("[server]\nport = 0\n")
        write_chat(home, MESSAGES)
        empty = idle_cpu([sys.executable, "-c", EMPTY_APP], home, PAINTED, seconds)
        tars = idle_cpu([sys.executable, "-m", "tars"], home, f"Question {MESSAGES}", seconds)
    print(f"Idle CPU: tars {tars:.2f}%, empty app {empty:.2f}%, ratio {tars / empty:.2f} (at most {LIMIT})")
    sys.exit(tars / empty > LIMIT)


if __name__ == "__main__":
    main()
