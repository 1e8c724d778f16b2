"""Word errors of live and of imported speech, and the words that come from sound with no speech in it.

python -m benchmarks.word_errors --data SPEECH_FOLDER [--sets librispeech …] [--paths live] [--names "Ada,Tomas"]

Each speaker's clips are joined into one stream, a second apart. Case and punctuation are dropped and nothing else is
evened out, so "Mr" for "mister" and "20" for "twenty" are errors. Mandarin is scored by character.
"""

import argparse
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import jellyfish
import numpy as np

from benchmarks.speech_clips import Clip, read_clips
from tars.audio.samples import RATE, Samples, silence
from tars.config import SpeechConfig
from tars.models.store import ModelStore
from tars.report import Reporter
from tars.speech.dictation import Dictation, Phrase
from tars.speech.transcriber import lazy_transcriber
from tars.speech.vocabulary import Vocabulary

TARGET, LIVE_WITHIN = 0.12, 0.02


def live(dictation: Dictation, blocks: list[Samples]) -> Iterator[Phrase]:
    for block in blocks:
        yield from dictation.feed(block)
    yield from dictation.finish()


PATHS = {"live": live, "imported": Dictation.read}


def units(text: str, language: str) -> list[str]:
    words = re.sub(r"[^\w\s]", "", re.sub("[-—]", " ", text.lower())).split()
    return list("".join(words)) if language == "zh" else words


def edits(said: list[str], heard: list[str]) -> int:
    letters = {word: chr(0x4E00 + number) for number, word in enumerate({*said, *heard})}
    return jellyfish.levenshtein_distance(*("".join(map(letters.get, words)) for words in (said, heard)))


def streams(clips: list[Clip]) -> list[list[Clip]]:
    """A clip with no speaker of its own is a stream by itself."""
    by_speaker: dict[object, list[Clip]] = {}
    for number, clip in enumerate(clips):
        by_speaker.setdefault(clip.speaker or number, []).append(clip)
    return list(by_speaker.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="base")
    parser.add_argument("--sets", nargs="+", help="folders of the data; by default all")
    parser.add_argument("--paths", nargs="+", choices=PATHS, default=list(PATHS))
    parser.add_argument("--names", default="", help="the names in memory, with commas between")
    parser.add_argument("--show", action="store_true", help="print each stream's errors and what was heard")
    options = parser.parse_args()
    transcriber = lazy_transcriber(SpeechConfig(options.model, ""), ModelStore(Reporter()), Reporter()).require()
    vocabulary = Vocabulary(options.names.split(","))
    clips = read_clips(options.data)
    rates, invented = {}, 0
    for group in options.sets or dict.fromkeys(clip.group for clip in clips):
        for path in options.paths:
            errors, total, began = 0, 0, time.process_time()
            for stream in streams([clip for clip in clips if clip.group == group]):
                sound = np.concatenate([part for clip in stream for part in (clip.samples, silence(RATE))])
                blocks = np.array_split(sound, 2 * len(sound) // RATE)
                heard = [phrase.text for phrase in PATHS[path](Dictation(transcriber, vocabulary=vocabulary), blocks)]
                said = units(" ".join(clip.text for clip in stream), stream[0].language)
                wrong = edits(said, units(" ".join(heard), stream[0].language))
                errors, total = errors + wrong, total + len(said)
                if options.show:
                    print(f"  {stream[0].speaker} {wrong}/{len(said)}: {' | '.join(heard)}")
            if total:
                rates[group, path] = errors / total
            else:
                invented += errors
            score = f"{errors / total:6.1%} of {total}" if total else f"{errors} words"
            print(f"{group:13} {path:9} {score:16} {time.process_time() - began:5.0f} s of CPU", flush=True)
    read = [rate for (group, _), rate in rates.items() if group == "librispeech"] or [0]
    print(f"targets: librispeech {TARGET:.0%}, live within {100 * LIVE_WITHIN:.0f} points, no words from non-speech")
    sys.exit(max(read) > TARGET or max(read) - min(read) > LIVE_WITHIN or invented > 0)


if __name__ == "__main__":
    main()
