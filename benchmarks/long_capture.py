"""Resident memory over a two-hour call, fed as fast as it is transcribed, with extraction and indexing running.

python -m benchmarks.long_capture --data SPEECH_FOLDER [--speaker-model PATH] [--minutes N]

Someone speaks every 20 s: the two sides take turns, with read speech and the demo meeting's lines, and the far side
echoes in the microphone.
"""

import argparse
import json
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from benchmarks.speech_clips import read_clips
from tars.app.demo import RECORDING
from tars.app.listening import equipment
from tars.app.tars import Tars
from tars.audio.recording import Recording
from tars.audio.samples import RATE, Samples, silence
from tars.capture.events import Done, Event, Trouble
from tars.capture.recorder import Input
from tars.capture.session import Capture
from tars.home import Home
from tars.speech.detection import VoiceDetector
from tests.rooms import echo_of, placed

TARGET = 1.1
SETTLED_MINUTES = 10
SECONDS_A_TURN = 20


class Side:
    """One channel of the call. It stays a turn or so ahead of the transcript."""

    def __init__(self, name: str, lines: list[Samples], minutes: int) -> None:
        self.name = name
        self.capture: Capture | None = None
        self._lines = lines
        self._turns = minutes * 60 // SECONDS_A_TURN
        self._stopped = threading.Event()

    def open(self) -> Iterator[Samples]:
        for turn in range(self._turns):
            while turn * SECONDS_A_TURN > self.capture.elapsed - self.capture.lag + SECONDS_A_TURN:
                if self._stopped.wait(0.05):
                    return
            yield from np.split(self._sound(turn), SECONDS_A_TURN)

    def stop(self) -> None:
        self._stopped.set()

    def _sound(self, turn: int) -> Samples:
        line = placed(SECONDS_A_TURN, (1, self._lines[turn % len(self._lines)]))
        if turn % 2:
            return echo_of(line) if self.name == "mic" else line
        return line if self.name == "mic" else silence(len(line))


def lines_of(data: Path) -> list[Samples]:
    lines = [clip.samples[: 17 * RATE] for clip in read_clips(data) if clip.group == "librispeech"]
    detector = VoiceDetector()
    lines += [each.samples for block in Recording(RECORDING).blocks() for each in detector.feed(block)]
    return [lines[at] for at in np.random.default_rng(0).permutation(len(lines))]


def follow(tars: Tars, lines: list[Samples], minutes: int) -> dict[int, list[int]]:
    """The bytes that were resident during each minute of the call."""
    companion, problems, resident = tars.open("tars"), [], {}
    companion.start_working()

    def on_event(event: Event) -> None:
        if isinstance(event, Trouble) or (isinstance(event, Done) and event.problem):
            problems.append(event)

    mic, system = Side("mic", lines, minutes), Side("system", lines, minutes)
    inputs = [Input("mic", mic, "Speaker"), Input("system", system, "Others", is_optional=True)]
    mic.capture = system.capture = capture = Capture(companion.space, inputs, equipment(tars), on_event)
    capture.start()
    with closing(capture):
        while not capture.wait(0.1):
            minute = min(int(capture.elapsed - capture.lag) // 60 + 1, minutes)
            if minute not in resident and minute % 10 == 1 and minute - 1 in resident:
                print(f"minute {minute - 1:3}  {median(resident[minute - 1]) / 1e6:5.0f} MB", flush=True)
            resident.setdefault(minute, []).append(psutil.Process().memory_info().rss)
    if problems:
        sys.exit(str(problems))
    space, episode = companion.space, capture.episode.id
    print(f"{space.episodes.length(episode)} turns, {len(space.memories.of_episode(episode))} notes")
    return resident


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--speaker-model", default="auto")
    parser.add_argument("--minutes", type=int, default=120)
    arguments = parser.parse_args()
    lines, began = lines_of(arguments.data), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.config.write_text(f"[speech]\nspeaker_model = {json.dumps(arguments.speaker_model)}\n")
        with Tars(home) as tars:
            speakers = "on" if tars.voice_model.get() else "off, for want of a model"
            resident = follow(tars, lines, arguments.minutes)
    settled = min(SETTLED_MINUTES, arguments.minutes)
    early, late = median(resident[settled]), median(resident[arguments.minutes])
    peak = max(median(sizes) for minute, sizes in resident.items() if minute >= settled)
    print(f"took {(time.monotonic() - began) / 60:.1f} min; speakers {speakers}")
    print(f"{early / 1e6:.0f} MB in minute {settled}, {late / 1e6:.0f} MB at the end, {peak / 1e6:.0f} MB at worst")
    print(f"ratio {late / early:.2f}, at worst {peak / early:.2f} (target {TARGET})")
    sys.exit(peak > TARGET * early)


if __name__ == "__main__":
    main()
