import os

import numpy as np
import pytest

from tars.audio.devices import Microphone, SystemAudio, inputs
from tars.errors import AudioError

ONLY_48_KHZ_STEREO = """
import array, math, types
default = types.SimpleNamespace(device=(0, 0))
class PortAudioError(Exception): pass
def query_devices(): return [dict(index=0, name="USB", max_input_channels=2, default_samplerate=48000.0)]
class RawInputStream:
    def __init__(self, *, samplerate, channels, blocksize, callback, **_):
        assert (samplerate, channels) == (48000, 2)
        tone = array.array("h", (int(16384 * math.sin(n // 2 * math.tau / 48)) for n in range(2 * blocksize)))
        self.start = lambda: [callback(tone) for _ in range(10)]
"""
NO_INPUTS = """
import types
default = types.SimpleNamespace(device=(-1, -1))
def query_devices(): return []
"""


@pytest.fixture
def sounddevice_is(tmp_path, monkeypatch):
    """Stands in for hardware that a virtual sound server cannot be."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return (tmp_path / "sounddevice.py").write_text


def test_a_native_format_is_converted(sounddevice_is):
    sounddevice_is(ONLY_48_KHZ_STEREO)
    microphone = Microphone()
    blocks = microphone.open()
    microphone.stop()
    second = np.concatenate(list(blocks))
    assert len(second) == pytest.approx(16_000, abs=50)
    assert np.abs(np.fft.rfft(second, 16_000)).argmax() == 1000
    assert second.max() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("library", "source", "sentence"),
    [
        ("raise OSError('PortAudio library not found')", Microphone, "needs the PortAudio library"),
        (NO_INPUTS, Microphone, "No microphone was found"),
        (ONLY_48_KHZ_STEREO, SystemAudio, "System audio needs PulseAudio or PipeWire"),
        (ONLY_48_KHZ_STEREO, lambda: Microphone("Yeti"), r"no input 'Yeti': give --device one of 1 \(USB\)"),
    ],
    ids=["portaudio", "microphone", "monitor", "device"],
)
def test_what_is_missing_is_named(sounddevice_is, library, source, sentence):
    sounddevice_is(library)
    with pytest.raises(AudioError, match=sentence):
        source().open()


def test_inputs_are_listed(virtual_audio):
    assert [(each.id, each.is_default) for each in inputs()] == [("microphone", True)]
