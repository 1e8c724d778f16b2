import os
import threading

import numpy as np
import pytest

from tars.audio.devices import Microphone, SystemAudio
from tars.audio.player import play
from tars.audio.samples import silence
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
class PortAudioError(Exception): pass
def query_devices(kind=None):
    if kind: raise PortAudioError('Error querying device -1')
    return []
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


def test_real_microphones_are_listed_by_the_names_that_people_know(virtual_audio, cli):
    virtual_audio.plug_in("Jabra")
    listed = cli("devices", "--json")
    assert [each["id"] for each in listed["inputs"]] == ["microphone", "Jabra"]
    assert listed["inputs"][1] == {"id": "Jabra", "name": "Jabra microphone", "is_default": True}
    assert listed["system"] == {"device": "Jabra earphones", "problem": None}


def test_with_no_output_playing_says_so(sounddevice_is):
    sounddevice_is(NO_INPUTS)
    with pytest.raises(AudioError, match="nothing to play sound through"):
        play([silence(16_000)], threading.Event())


def test_a_failed_check_says_what_to_do_for_each_side(sounddevice_is, command):
    sounddevice_is(NO_INPUTS)
    done = command("devices", "--check", check=False)
    assert done.returncode == 1
    assert "Microphone: No microphone was found" in done.stdout and "System audio: System audio needs" in done.stdout
