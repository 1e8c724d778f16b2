"""Windows and macOS, against stand-ins shaped like their libraries. This shows TARS's logic, and nothing of theirs."""

import queue
import sys
from contextlib import nullcontext
from types import SimpleNamespace as Stub

import numpy as np
import pytest

from tars.audio.holder.macos import MacOS
from tars.audio.holder.timeline import on_time
from tars.audio.holder.windows import Windows
from tars.audio.samples import from_pcm, silence
from tars.errors import AudioError


@pytest.fixture
def system(monkeypatch):
    system = Stub(speaker=Stub(id=7, name="Speakers"), microphones=[])
    system.soundcard = Stub(default_speaker=lambda: system.speaker, default_microphone=lambda: Stub(id=1))
    system.sounddevice = Stub(
        default=Stub(device=(0, 0)),
        query_devices=lambda: [
            {"index": index, "name": name, "max_input_channels": 2} for index, name in enumerate(system.microphones)
        ],
    )
    monkeypatch.setitem(sys.modules, "soundcard", system.soundcard)
    monkeypatch.setitem(sys.modules, "sounddevice", system.sounddevice)
    monkeypatch.setitem(sys.modules, "catap", None)
    return system


def test_an_hour_of_stops_and_starts_does_not_drift():
    now = 0.0

    def chunks():
        nonlocal now
        for _ in range(1200):
            now += 1
            yield np.ones(1000, np.float32)
            now += 2
            yield silence(1960)  # 40 ms short, which would come to 48 s
        now += 8 * 3600  # asleep
        yield silence(0)

    sound = np.concatenate(list(on_time(chunks(), 1000, lambda: now)))
    assert (len(sound), sound.sum()) == (3_600_000, 1_200_000)


def test_windows_lists_each_microphone_once(system):
    system.microphones = ["Headset Microphone (Jabra Evolv", "Headset Microphone (Jabra Evolve2)"]
    system.sounddevice.query_hostapis = lambda: [
        {"name": "MME", "devices": [0], "default_input_device": 0},
        {"name": "Windows WASAPI", "devices": [1], "default_input_device": 1},
    ]
    assert [(each.name, each.is_default) for each in Windows().inputs()] == [(system.microphones[1], True)]


def test_windows_hears_the_default_output_until_it_changes(system):
    system.speaker = Stub(id="{7}", name="Speakers")
    chunks = [np.full((4800, 2), [0.5, 0], np.float32)]

    def record(_):
        if not chunks:
            raise RuntimeError("Error 0x88890004")
        return chunks.pop()

    recorder = nullcontext(Stub(record=record))
    system.soundcard.get_microphone = lambda id, include_loopback: Stub(recorder=lambda *_, **__: recorder)
    blocks = queue.SimpleQueue()
    stream = Windows().hear_system(blocks.put)
    assert from_pcm(blocks.get()).tolist() == [0.25] * 4800 and blocks.get() == b""
    assert stream.is_current()
    system.speaker = Stub(id="{8}", name="Headset")
    assert not stream.is_current()


def test_macos_hears_a_tap(system, monkeypatch):
    format = Stub(sample_rate=44100.0, num_channels=1, is_float=True, bytes_per_sample=4)
    session = Stub(stream_format=format, capture_failed=False, start=lambda: None)

    def record_system_audio(*, mono, on_buffer):
        on_buffer(Stub(data=np.full(4410, 0.5, np.float32).tobytes(), format=format))
        return session

    monkeypatch.setitem(sys.modules, "catap", Stub(record_system_audio=record_system_audio))
    blocks = queue.SimpleQueue()
    stream = MacOS().hear_system(blocks.put)
    assert stream.held.rate == 44100 and stream.is_current()
    assert from_pcm(blocks.get()).tolist() == [0.5] * 4410
    session.capture_failed = True
    assert not any(from_pcm(block).any() for block in iter(blocks.get, b""))


def test_an_older_macos_is_guided_to_a_virtual_device(system):
    system.microphones = ["MacBook Pro Microphone"]
    with pytest.raises(AudioError, match="brew install blackhole-2ch"):
        MacOS().output_name()
    system.microphones.append("BlackHole 2ch")
    assert MacOS().output_name() == "BlackHole 2ch"
