"""`tars import` of a long recording, with speakers and notes, beside bare faster-whisper on the same file.

python -m benchmarks.import_speed --data SPEECH_FOLDER [--minutes 60] [--speaker-model PATH]

The recording is the English clips, read speech and meeting talk, shuffled and repeated with short gaps.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import wave
from pathlib import Path

from benchmarks.speech_clips import read_clips
from tars.audio.samples import RATE, silence, to_pcm
from tars.models.catalog import EMBEDDER, speech_model
from tars.models.store import ModelStore
from tars.report import Reporter

TARGET = 1.2

BASELINE = """
import sys
from faster_whisper import WhisperModel

segments, _ = WhisperModel(sys.argv[1], device="cpu", compute_type="int8").transcribe(sys.argv[2])
print(sum(len(segment.text.split()) for segment in segments))
"""


def assemble(data: Path, minutes: float, path: Path) -> None:
    clips = [clip.samples for clip in read_clips(data) if clip.language == "en" and clip.text]
    dice, left = random.Random(0), int(minutes * 60 * RATE)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        while left:
            for clip in dice.sample(clips, len(clips)):
                for part in (clip, silence(int(dice.uniform(0.1, 0.7) * RATE))):
                    file.writeframes(to_pcm(part[:left]))
                    left -= min(len(part), left)


def timed(*arguments: object) -> tuple[float, float, str]:
    """Seconds by the clock, seconds of CPU, and what Python printed."""
    began, before = time.perf_counter(), os.times()
    done = subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - began, cpu, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--model", default="base")
    parser.add_argument("--speaker-model", type=Path, help="by default the one that TARS downloads")
    options = parser.parse_args()
    store = ModelStore(Reporter())
    store.fetch(EMBEDDER)
    whisper = store.fetch(speech_model(options.model))
    speaker_model = str(options.speaker_model.resolve()) if options.speaker_model else "auto"
    settings = {"model": options.model, "device": "cpu", "speaker_model": speaker_model}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TARS_HOME"] = folder
        lines = (f"speech.{key} = {json.dumps(value)}\n" for key, value in settings.items())
        Path(folder, "config.toml").write_text("".join(lines), encoding="utf-8")
        assemble(options.data, options.minutes, recording := Path(folder, "recording.wav"))
        bare, bare_cpu, words = timed("-c", BASELINE, whisper, recording)
        whole, whole_cpu, printed = timed("-m", "tars", "import", recording, "--json")
    summary = json.loads(printed)
    if not summary["turns"]:
        sys.exit(f"Nothing was imported: {summary['skipped']}")
    print(f"bare faster-whisper {bare:6.1f} s ({bare_cpu:.0f} of CPU), {int(words)} words")
    print(f"tars import         {whole:6.1f} s ({whole_cpu:.0f} of CPU), {summary['turns']} turns")
    print(f"ratio               {whole / bare:6.2f}   ({whole_cpu / bare_cpu:.2f} by CPU; target {TARGET})")
    sys.exit(whole > TARGET * bare)


if __name__ == "__main__":
    main()
