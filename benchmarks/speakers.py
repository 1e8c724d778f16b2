"""How much speech goes to the right speaker, in four-voice mixes of LibriSpeech clips.

    python -m benchmarks.speakers --data SPEECH_FOLDER --model SPEAKER_MODEL

Labels are matched to speakers one to one, in the way that is best for them. Speech that the voice detector missed
counts as wrong, and silence is not counted.
No Whisper is needed: each utterance is stored as a turn with no words of its own.
"""

import argparse
import json
import tempfile
import time
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tars.audio.recording import Recording
from tars.audio.samples import RATE
from tars.memory.episodes import NewTurn
from tars.memory.space import Space
from tars.models.store import ModelStore
from tars.report import Reporter
from tars.speech.detection import VoiceDetector
from tars.speech.speakers import Speakers
from tars.speech.voiceprint import lazy_voice_model

VOICES, ROUNDS = 4, 3
FRAME = RATE // 50


class Condition(NamedTuple):
    gaps: tuple[float, float] = (0.2, 1.5)  # seconds between voices
    turns: tuple[float, float] | None = None  # seconds that a clip is cut to
    noise: float | None = None  # decibels below the speech
    reverberation: float = 0  # seconds for an echo to fall by 60 dB


CONDITIONS = {
    "clean": Condition(),
    "gaps of 0.2 to 0.5 s": Condition(gaps=(0.2, 0.5)),
    "turns of 1 to 3 s": Condition(turns=(1, 3)),
    "noise at 10 dB": Condition(noise=10),
    "reverberation of 0.5 s": Condition(reverberation=0.5),
    "noise and reverberation": Condition(noise=10, reverberation=0.5),
}


def read(data, folder):
    for row in map(json.loads, (data / "manifest.jsonl").read_text("utf-8").splitlines()):
        if row["file"].startswith(folder):
            yield row, np.concatenate(list(Recording(data / row["file"]).blocks()))


def speech_in(clip):
    """From which sample to which it is loud, over pauses of up to 0.2 s."""
    levels = clip[: len(clip) // FRAME * FRAME].reshape(-1, FRAME).std(axis=1)
    loud = np.flatnonzero(levels > np.percentile(levels, 95) / 8)
    return [(run[0] * FRAME, (run[-1] + 1) * FRAME) for run in np.split(loud, np.flatnonzero(np.diff(loud) > 10) + 1)]


def read_clips(data):
    """By speaker, at one loudness and without the silence at their ends."""
    clips = {}
    for row, sound in read(data, "librispeech"):
        spans = speech_in(sound)
        clip = sound[spans[0][0] : spans[-1][1]]
        clips.setdefault(row["speaker"], []).append(clip * 0.05 / clip.std())
    return clips


def mix(clips, condition, random):
    """The sound, and who speaks from when to when."""
    people = random.choice(sorted(clips), VOICES, replace=False)
    unused = {who: list(random.permutation(len(clips[who]))) for who in people}
    rounds = ROUNDS * 2 if condition.turns else ROUNDS
    parts, truth, at = [], [], 0
    for who in np.concatenate([random.permutation(people) for _ in range(rounds)]):
        clip = clips[who][unused[who].pop()]
        if condition.turns:
            clip = clip[: int(random.uniform(*condition.turns) * RATE)]
        parts += [clip, np.zeros(int(random.uniform(*condition.gaps) * RATE))]
        truth += [(who, (at + start) / RATE, (at + end) / RATE) for start, end in speech_in(clip)]
        at += len(clip) + len(parts[-1])
    sound = np.concatenate(parts)
    if condition.reverberation:
        sound = reverberated(sound, condition.reverberation, random)
    if condition.noise is not None:
        spectrum = np.fft.rfft(random.standard_normal(len(sound)))
        pink = np.fft.irfft(spectrum / np.sqrt(np.maximum(np.fft.rfftfreq(len(sound), 1 / RATE), 50)), len(sound))
        sound = sound + pink * sound.std() / pink.std() * 10 ** (-condition.noise / 20)
    return sound.astype(np.float32), truth


def reverberated(sound, seconds, random):
    """One room for all the voices, in which the echoes are as loud as the direct sound."""
    length = int(seconds * RATE)
    response = random.standard_normal(length) * np.logspace(0, -3, length)
    response /= np.linalg.norm(response)
    response[0] = 1
    size = 1 << (len(sound) + length).bit_length()
    return np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(response, size))[: len(sound)] / np.sqrt(2)


def utterances_in(sound):
    detector = VoiceDetector()
    found = [each for at in range(0, len(sound), RATE) for each in detector.feed(sound[at : at + RATE])]
    return [*found, *detector.finish()]


def label(utterances, model):
    """The turns as they were labelled live, and as they are in the end."""
    with tempfile.TemporaryDirectory() as folder:
        space = Space(Path(folder) / "spaces" / "benchmark")
        episode = space.episodes.start("meeting").id
        speakers = Speakers(space, episode, model)
        with space.transaction():
            for part in (part for utterance in utterances for part in speakers.split(utterance)):
                space.episodes.append(episode, [NewTurn("words", part.speaker, start=part.start, end=part.end)])
            live = space.episodes.turns(episode)
            speakers.finish()
            final = space.episodes.turns(episode)
        space.close()
    return live, final


def score(turns, truth):
    """The share of speech that has the right speaker, and whether the number of voices is right."""
    people, labels = sorted({who for who, _, _ in truth}), sorted({turn.speaker for turn in turns})
    shared = np.zeros((len(people), max(len(labels), len(people))))
    for who, start, end in truth:
        for turn in turns:
            shared[people.index(who), labels.index(turn.speaker)] += max(min(end, turn.end) - max(start, turn.start), 0)
    best = max(shared[range(len(people)), order].sum() for order in permutations(range(shared.shape[1]), len(people)))
    return best / sum(end - start for _, start, end in truth), len(labels) == len(people)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder with manifest.jsonl")
    parser.add_argument("--model", default="auto", help="as speech.speaker_model")
    parser.add_argument("--mixes", type=int, default=20, help="for each condition")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    model = lazy_voice_model(arguments.model, ModelStore(Reporter()), Reporter())
    model.require()
    clips = read_clips(arguments.data)
    print("| speech | right speaker, live | right count, live | right speaker, final | right count, final |")
    print("|---|---|---|---|---|")

    def mixes(number, condition):
        return (
            mix(clips, condition, np.random.default_rng([arguments.seed, number, n])) for n in range(arguments.mixes)
        )

    trials = {name: mixes(number, condition) for number, (name, condition) in enumerate(CONDITIONS.items())}
    trials["real meetings, overlaps included"] = (
        (sound, [(each["speaker"], each["start"], each["end"]) for each in row["segments"]])
        for row, sound in read(arguments.data, "conversation")
    )
    heard = detecting = labelling = 0
    for name, recordings in trials.items():
        scores = []
        for sound, truth in recordings:
            began = time.thread_time()
            utterances = utterances_in(sound)
            detected = time.thread_time()
            live, final = label(utterances, model)
            labelling += time.thread_time() - detected
            detecting += detected - began
            heard += len(sound) / RATE
            scores.append([*score(live, truth), *score(final, truth)])
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in np.mean(scores, axis=0))} |", flush=True)
    print(f"\nCPU time: {labelling / heard:.3f} of real time, {labelling / detecting:.1f} times voice detection's.")


if __name__ == "__main__":
    main()
