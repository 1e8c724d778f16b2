"""From the end of speech to stored text, beside what bare faster-whisper takes on the same utterances.

python -m benchmarks.latency --data SPEECH_FOLDER [--speaker-model PATH] [--utterances N]

Speech is played in real time into a virtual microphone, with the default settings, previews and the extractor on.
"""

import argparse
import json
import os
import queue
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.speech_clips import read_clips
from tars.app.listening import listen
from tars.app.tars import Tars
from tars.audio.samples import RATE, Samples
from tars.capture.events import Done, Heard, Listening, Preview
from tars.home import Home
from tars.models.catalog import speech_model
from tars.speech.detection import FRAME, TAIL, VoiceDetector
from tests.virtual_audio import VirtualAudio

TARGET, TARGET_OVER_BARE = 2.0, 1.0


def utterances_in(data: Path, count: int) -> list[Samples]:
    """Each ends where its speech does."""
    clips = [clip for clip in read_clips(data) if clip.group == "librispeech"]
    found = []
    for at in np.random.default_rng(0).permutation(len(clips))[:count]:
        detector = VoiceDetector()
        first, *_ = [*detector.feed(clips[at].samples), *detector.finish()]
        found.append(first.samples[: -TAIL * FRAME])
    return found


def live(tars: Tars, audio: VirtualAudio, utterances: list[Samples]) -> tuple[list[float], int]:
    """The seconds that each took, and the number of previews."""
    events = queue.SimpleQueue()
    companion = tars.open("tars")
    tars.shelf.embedder.require()
    companion.start_working()
    previews = 0

    def until(is_wanted) -> float:
        nonlocal previews
        while True:
            at, event = events.get()
            previews += isinstance(event, Preview) and bool(event.text)
            if isinstance(event, Done):
                sys.exit(f"The capture ended early. {event.problem}{event.reason}")
            if is_wanted(event):
                return at

    waits = []
    with closing(listen(tars, companion, lambda event: events.put((time.monotonic(), event)))) as capture:
        until(lambda event: isinstance(event, Listening))
        for samples in utterances:
            audio.say(samples)
            ended, near_end = time.monotonic(), capture.elapsed - 0.6
            waits.append(until(lambda event, end=near_end: isinstance(event, Heard) and event.turn.end > end) - ended)
    return waits, previews


def bare(tars: Tars, utterances: list[Samples]) -> list[float]:
    from faster_whisper import WhisperModel

    whisper = WhisperModel(str(tars.store.fetch(speech_model("auto"))), device="cpu", compute_type="int8")
    waits = []
    for samples in [utterances[0], *utterances]:
        began = time.monotonic()
        list(whisper.transcribe(samples)[0])
        waits.append(time.monotonic() - began)
    return waits[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--speaker-model", default="auto")
    parser.add_argument("--utterances", type=int, default=13)
    arguments = parser.parse_args()
    utterances = utterances_in(arguments.data, arguments.utterances)
    with tempfile.TemporaryDirectory() as folder:
        home, audio = Home(Path(folder)), VirtualAudio(Path(folder))
        home.config.write_text(f"[speech]\nspeaker_model = {json.dumps(arguments.speaker_model)}\n")
        os.environ["PULSE_SERVER"] = audio.address
        audio.start()
        try:
            with Tars(home) as tars:
                speakers = "on" if tars.voice_model.get() else "off, for want of a model"
                ours, previews = live(tars, audio, utterances)
                theirs = bare(tars, utterances)
        finally:
            audio.stop()
    more = median(np.subtract(ours, theirs))
    length = median(map(len, utterances)) / RATE
    print(f"{len(ours)} utterances, median {length:.1f} s long; {previews} previews; speakers {speakers}")
    print(f"bare faster-whisper  {median(theirs):5.2f} s")
    print(f"tars listen          {median(ours):5.2f} s (target {TARGET}), at worst {max(ours):.2f} s")
    print(f"more than bare       {more:5.2f} s (target {TARGET_OVER_BARE}), ratio {median(ours) / median(theirs):.2f}")
    sys.exit(bool(median(ours) > TARGET or more > TARGET_OVER_BARE))


if __name__ == "__main__":
    main()
