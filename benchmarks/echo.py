"""A call over loudspeakers: how many of the far side's words go to the user, and how many of the user's are kept.

python -m benchmarks.echo --data SPEECH_FOLDER [--rooms N]

In each simulated room the far side speaks alone, then with the user talking over it, then with the user answering
0.2 s after it. The baseline transcribes the microphone as it is.
"""

import argparse
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from benchmarks.speech_clips import Clip, read_clips
from benchmarks.word_errors import units
from tars.app.listening import finish_leftovers
from tars.app.tars import Tars
from tars.audio.samples import RATE
from tars.capture.spool import Spool
from tars.home import Home
from tests.rooms import echo_of, placed

LEVEL = 0.05
SECONDS_EACH = 16
SCENES = ("alone", "over", "after")


def levelled(clip: Clip) -> Clip:
    """Without the silence at its ends, and as loud as every other."""
    loud = np.flatnonzero(np.abs(clip.samples) > 0.1 * np.abs(clip.samples).max())
    samples = clip.samples[max(loud[0] - RATE // 10, 0) : loud[-1] + RATE // 10]
    return clip._replace(samples=samples * LEVEL / samples.std())


def users_words(tars: Tars, channels: dict) -> list[list[str]]:
    """In each scene."""
    companion = tars.open("tars")
    spool = Spool(companion.space, companion.space.episodes.start("meeting").id)
    spool.create({channel: channel for channel in channels})
    for channel, sound in channels.items():
        spool.append(channel, sound)
    spool.release()
    finish_leftovers(tars, companion)
    scenes = [[] for _ in SCENES]
    for turn in companion.space.episodes.turns(spool.episode_id):
        if turn.speaker == "mic":
            scenes[int(turn.start // SECONDS_EACH)] += units(turn.text, "en")
    return scenes


def shared(said: list[str], heard: list[str]) -> int:
    return sum(block.size for block in SequenceMatcher(None, said, heard, autojunk=False).get_matching_blocks())


def measure(tars: Tars, clips: list[Clip], seed: int, counts: Counter) -> None:
    random = np.random.default_rng(seed)
    user = random.choice(sorted({clip.speaker for clip in clips}))
    mixed = [clips[at] for at in random.permutation(len(clips))]
    theirs = [clip for clip in mixed if clip.speaker != user][:3]
    over, after = [clip for clip in mixed if clip.speaker == user][:2]
    room = {"delay": random.uniform(0, 0.5), "gain": 10 ** random.uniform(-1, 0), "ringing": random.uniform(0.1, 0.7)}
    seconds, answers_at = 3 * SECONDS_EACH, 2 * SECONDS_EACH + 1.2 + room["delay"] + len(theirs[2].samples) / RATE
    far = placed(seconds, *((1 + at * SECONDS_EACH, clip.samples) for at, clip in enumerate(theirs)))
    own = placed(seconds, (SECONDS_EACH + 1.5, over.samples), (answers_at, after.samples))
    noise = random.normal(0, 10 ** random.uniform(-3.5, -2.5), len(far))
    mic = own + noise + echo_of(far, **room, drift=random.uniform(-2e-4, 2e-4), seed=seed)
    for way, channels in {"baseline": {"mic": mic}, "TARS": {"mic": mic, "system": far}}.items():
        scenes = zip(SCENES, users_words(tars, channels), theirs, ("", over.text, after.text), strict=True)
        for scene, heard, far_clip, text in scenes:
            said, far_said = units(text, "en"), units(far_clip.text, "en")
            counts[way, scene, "kept"] += shared(said, heard)
            counts[way, scene, "said"] += len(said)
            counts[way, scene, "leaked"] += shared(far_said, [word for word in heard if word not in said])
            counts[way, scene, "far"] += len(far_said)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rooms", type=int, default=20)
    arguments = parser.parse_args()
    clips = [levelled(clip) for clip in read_clips(arguments.data) if clip.group == "librispeech"]
    clips = [clip for clip in clips if 1.5 * RATE < len(clip.samples) < 6.5 * RATE]
    spoken = Counter(clip.speaker for clip in clips)
    clips = [clip for clip in clips if spoken[clip.speaker] > 1]
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        Home(Path(folder)).config.write_text('[speech]\nspeaker_model = ""\n')
        with Tars(Home(Path(folder))) as tars:
            for seed in range(arguments.rooms):
                measure(tars, clips, seed, counts)
    print(f"{'':16}far side's words given to the user   user's words kept")
    for scene in SCENES:
        for way in ("baseline", "TARS"):
            leaked, far, kept, said = (counts[way, scene, name] for name in ("leaked", "far", "kept", "said"))
            print(f"{scene:6}{way:10}{leaked:4} of {far:<29}" + f"{kept} of {said}" * bool(said))


if __name__ == "__main__":
    main()
