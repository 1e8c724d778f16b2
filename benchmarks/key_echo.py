"""From a key to its echo in a terminal, with 2,000 messages open, a reply streaming and capture running.

python -m benchmarks.key_echo [--keys N]

The baseline is an empty Textual input in a process that carries the same load: it listens to the same virtual
microphone and takes the same reply, and draws neither.
"""

import argparse
import os
import random
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.first_paint import EMPTY_APP
from benchmarks.terminal import PAINTED, REPLY, SECONDS_TO_APPEAR, Terminal, in_terminal, write_chat
from tars.app.demo import RECORDING
from tars.audio.recording import Recording
from tars.audio.samples import RATE
from tests.provider import Provider
from tests.virtual_audio import VirtualAudio

LIMIT, LONGEST = 3.0, 0.1
MESSAGES = 2000
WORDS_A_SECOND = 30
SECONDS_BETWEEN_KEYS = (0.05, 0.2)
SECONDS_OF_LOAD_FIRST = 3
QUESTION = "How do I back up my notes?"

LOAD = f"""
import os, pathlib, threading
from tars.app.listening import listen
from tars.app.tars import Tars
from tars.capture.events import Listening
from tars.home import Home

tars, listening = Tars(Home(pathlib.Path(os.environ["TARS_HOME"]))), threading.Event()
companion = tars.open("tars")
companion.start_working()
capture = listen(tars, companion, lambda event: isinstance(event, Listening) and listening.set())
listening.wait()
threading.Thread(target=companion.chat().ask, args=[{QUESTION!r}], daemon=True).start()
"""


class Load:
    """A reply without an end, and the demo meeting spoken into the microphone for as long as it streams."""

    def __init__(self, audio: VirtualAudio) -> None:
        self.has_begun, self.is_over = threading.Event(), threading.Event()
        self._audio = audio
        self._speaker = threading.Thread(target=self._speak, daemon=True)

    def reply(self, _request: object) -> Iterator[str]:
        self._speaker.start()
        self.has_begun.set()
        for word in cycle(REPLY.split(" ")):
            if self.is_over.wait(1 / WORDS_A_SECOND):
                return
            yield f"{word} "

    def end(self) -> None:
        self.is_over.set()
        self._speaker.join()

    def _speak(self) -> None:
        samples = np.concatenate(list(Recording(RECORDING).blocks()))
        for start in cycle(range(0, len(samples), 5 * RATE)):
            if self.is_over.is_set():
                return
            self._audio.say(samples[start : start + 5 * RATE])


def start_tars(terminal: Terminal) -> None:
    terminal.wait_for(f"Question {MESSAGES}")
    terminal.type("/listen\r")
    terminal.wait_for("Recording")
    terminal.type(f"{QUESTION}\r")


def echoes(terminal: Terminal, load: Load, keys: int) -> list[float]:
    """Each key is a letter that was never on the screen, so that no other drawing can pass for its echo."""
    deadline = time.monotonic() + SECONDS_TO_APPEAR
    while not load.has_begun.is_set():
        if time.monotonic() > deadline:
            sys.exit("The reply never began.")
        terminal.drain(0.1)
    terminal.drain(SECONDS_OF_LOAD_FIRST)
    pauses, waits = random.Random(0), []
    for letter in map(chr, range(0x100, 0x100 + keys)):
        pressed = time.perf_counter()
        terminal.type(letter)
        terminal.wait_for(letter)
        waits.append(time.perf_counter() - pressed)
        terminal.drain(pauses.uniform(*SECONDS_BETWEEN_KEYS))

    return waits


def measure(name: str, chat: Path, audio: VirtualAudio, keys: int) -> float:
    """Prints the spread, and gives the 95th percentile."""
    home = shutil.copytree(chat, chat.with_name(name))
    provider, load = Provider(), Load(audio)
    provider.reply = load.reply
    (home / "config.toml").write_text(f"{provider.settings()}[server]\nport = 0\n")
    arguments = ["-m", "tars"] if name == "tars" else ["-c", LOAD + EMPTY_APP]
    with in_terminal([sys.executable, *arguments], home, size=(50, 160)) as terminal:
        terminal.wait_for(PAINTED)
        if name == "tars":
            start_tars(terminal)
        waits = echoes(terminal, load, keys)
        load.end()
    provider.close()
    median, p95 = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    print(f"{name:6} median {median * 1e3:5.1f} ms, 95th percentile {p95 * 1e3:5.1f}, worst {max(waits) * 1e3:5.1f}")
    return p95


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keys", type=int, default=140, choices=range(20, 331), metavar="20..330")
    keys = parser.parse_args().keys
    with tempfile.TemporaryDirectory() as folder:
        chat, audio = Path(folder, "chat"), VirtualAudio(Path(folder))
        write_chat(chat, MESSAGES)
        os.environ["PULSE_SERVER"] = audio.address
        audio.start()
        try:
            empty, tars = (measure(name, chat, audio, keys) for name in ("empty", "tars"))
        finally:
            audio.stop()
    print(f"Ratio at the 95th percentile {tars / empty:.2f} (at most {LIMIT}, and {LONGEST * 1000:.0f} ms)")
    sys.exit(tars / empty > LIMIT or tars > LONGEST)


if __name__ == "__main__":
    main()
