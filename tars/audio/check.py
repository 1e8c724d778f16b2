"""Finding out before a call whether both of its sides will be heard."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal

import numpy as np
from msgspec import Struct

from tars.audio.devices import Device, Microphone, SystemAudio
from tars.audio.player import play
from tars.audio.samples import RATE, Samples, loudness
from tars.errors import AudioError

Channel = Literal["mic", "system"]
State = Literal["ok", "quiet", "silent", "unavailable"]
OnLevel = Callable[[Channel, float], None]

SECONDS = 4.0
QUIET = 0.2  # on the level meter: 48 dB below full scale, a room in which nobody speaks

SPEAK_UP = "Very little was heard: speak during the check, and if you did, move closer or raise the input volume."
MUTED = "Only silence came: check that the microphone is not muted, and that this terminal may use it."
NOT_A_MICROPHONE = "This input is only what the computer plays: plug in a microphone, or choose one."
NO_TONE = (
    "The test tone was not heard: allow this terminal in System Settings, under Privacy & Security, Screen & System "
    "Audio Recording, and restart it. With a virtual device, the output must be a Multi-Output Device that includes it."
    if sys.platform == "darwin"
    else "The test tone was not heard: check that the output is not muted or turned right down."
)


class Side(Struct, frozen=True):
    channel: Channel
    state: State
    device: str = ""
    level: float = 0.0  # the highest, from 0 to 1
    advice: str = ""  # empty when all is well


def check_sides(device: str = "", on_level: OnLevel = lambda *_: None, seconds: float = SECONDS) -> list[Side]:
    """The microphone, then system audio. Blocks while it listens to both and plays a soft tone. Keeps no sound.

    `on_level` is called on other threads, ten times a second for each side.
    """
    with ThreadPoolExecutor() as pool:
        sides = [
            pool.submit(_check, "mic", Microphone(device), on_level, seconds),
            pool.submit(_check, "system", SystemAudio(), on_level, seconds),
        ]
    return [side.result() for side in sides]


def _check(channel: Channel, source: Device, on_level: OnLevel, seconds: float) -> Side:
    level, is_silent = 0.0, True
    try:
        for block in _listen(source, seconds, with_tone=channel == "system"):
            on_level(channel, now := loudness(block))
            level, is_silent = max(level, now), is_silent and not block.any()
    except AudioError as error:
        return Side(channel, "unavailable", advice=str(error))
    assert source.held
    name, level = source.held.name, round(level, 2)
    if channel == "system":
        return Side(channel, "ok", name, level) if level else Side(channel, "silent", name, level, NO_TONE)
    if source.held.hears_output:
        return Side(channel, "unavailable", name, level, NOT_A_MICROPHONE)
    if is_silent:
        return Side(channel, "silent", name, level, MUTED)
    return Side(channel, "ok", name, level) if level >= QUIET else Side(channel, "quiet", name, level, SPEAK_UP)


def _listen(source: Device, seconds: float, *, with_tone: bool) -> Iterator[Samples]:
    blocks = source.open()
    tone = threading.Thread(target=_play_tone if with_tone else None, daemon=True)
    tone.start()
    count = 0
    for block in blocks:
        count += len(block)
        if count >= seconds * RATE and not tone.is_alive():
            source.stop()
        if len(block):
            yield block


def _play_tone() -> None:
    times = np.arange(RATE // 2) / RATE
    tone = 0.1 * np.sin(2 * np.pi * 660 * times) * np.hanning(len(times))
    with suppress(AudioError):  # the side is then reported as silent
        play([tone.astype(np.float32)], threading.Event())
