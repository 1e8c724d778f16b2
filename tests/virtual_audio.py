"""Fixtures for sound: speech cut from the demo, a real Whisper, and a microphone and speakers with no hardware.

def test_something(virtual_audio, speech):
    ...  # start listening
    virtual_audio.say(speech.launch)
"""

import ctypes.util
import os
import shutil
import subprocess
import tempfile
import time
import wave
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from tars.audio.recording import Recording
from tars.audio.samples import RATE, Samples, to_pcm
from tars.config import SpeechConfig
from tars.home import BUNDLED
from tars.models.store import ModelStore
from tars.report import Reporter
from tars.speech.detection import VoiceDetector
from tars.speech.transcriber import lazy_transcriber


class Speech(NamedTuple):
    launch: Samples  # "That works for me. We have decided to launch on the twelfth of March."
    report: Samples  # "Sure, I will send the test report by Friday."
    press: Samples  # "Thanks. And Grace will write the press release by Monday."


class VirtualAudio:
    """A private PulseAudio server. Its microphone offers 48 kHz stereo."""

    def __init__(self, folder: Path) -> None:
        self.address = f"unix:{folder}/socket"
        self._folder = folder
        self._plugged: dict[str, list[str]] = {}

    def start(self) -> None:
        modules = [
            f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1",
            # Without norewinds, capture starts two seconds late.
            "module-null-sink sink_name=mic rate=48000 norewinds=1",
            "module-null-sink sink_name=speakers rate=48000 norewinds=1",
            "module-remap-source source_name=microphone master=mic.monitor",
        ]
        self._server = subprocess.Popen(
            ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
            + [f"--load={module}" for module in modules],
            env={**os.environ, "HOME": str(self._folder), "XDG_RUNTIME_DIR": str(self._folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while self._control("set-default-source", "microphone") or self._control("set-default-sink", "speakers"):
            assert self._server.poll() is None, "PulseAudio did not start"
            time.sleep(0.05)

    def stop(self) -> None:
        self._server.terminate()
        self._server.wait()

    def say(self, samples: Samples) -> None:
        """Into the microphone. Returns when it has been said."""
        self._play("mic", samples)

    def play(self, samples: Samples) -> None:
        """Through the speakers, whose monitor is the system audio."""
        self._play("speakers", samples)

    def plug_in(self, name: str, *, as_default: bool = True) -> None:
        """A headset, whose devices people know as "NAME microphone" and "NAME earphones"."""
        self._plugged[name] = [
            self._load("module-null-sink", f"sink_name={name}_mic", "norewinds=1"),
            self._load(
                "module-null-sink", f"sink_name={name}_ears", "norewinds=1", _named("sink", f"{name} earphones")
            ),
            self._load(
                "module-remap-source",
                f"source_name={name}",
                f"master={name}_mic.monitor",
                _named("source", f"{name} microphone"),
            ),
        ]
        if as_default:
            self.choose(name, f"{name}_ears")

    def unplug(self, name: str) -> None:
        for module in reversed(self._plugged.pop(name)):
            assert not self._control("unload-module", module)

    def choose(self, source: str, sink: str) -> None:
        """As the defaults."""
        for kind, name in (("source", source), ("sink", sink)):
            while self._control(f"set-default-{kind}", name) or self._ask(f"get-default-{kind}") != name:
                time.sleep(0.05)  # PipeWire gets round to it a moment later

    def say_into(self, headset: str, samples: Samples) -> None:
        self._play(f"{headset}_mic", samples)

    def play_into(self, headset: str, samples: Samples) -> None:
        self._play(f"{headset}_ears", samples)

    def _load(self, *module: str) -> str:
        return self._ask("load-module", *module)

    def _ask(self, *arguments: str) -> str:
        return subprocess.check_output(["pactl", "-s", self.address, *arguments], text=True).strip()

    def _play(self, sink: str, samples: Samples) -> None:
        command = ["paplay", "-s", self.address, "-d", sink, "--raw", f"--rate={RATE}", "--channels=1"]
        subprocess.run([*command, "--format=s16le"], input=to_pcm(samples), check=True)

    def _control(self, *arguments: str) -> int:
        return subprocess.run(["pactl", "-s", self.address, *arguments], capture_output=True).returncode


class VirtualPipeWire(VirtualAudio):
    """The same devices on a private PipeWire. The fixture uses it when TARS_TEST_SERVER is "pipewire"."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.address = f"unix:{folder}/pulse/native"

    def start(self) -> None:
        environment = {"PATH": os.environ["PATH"], "HOME": str(self._folder), "XDG_RUNTIME_DIR": str(self._folder)}
        environment |= {f"DBUS_{bus}_BUS_ADDRESS": f"unix:path={self._folder}/none" for bus in ("SESSION", "SYSTEM")}
        # WirePlumber 0.4, with its usual routing, but without sound cards, Bluetooth or Flatpak, which want D-Bus.
        routing = 'load_module("metadata") device_defaults.enable() stream_defaults.enable()'
        for part, script in (("main", routing), ("bluetooth", "")):
            (folder := self._folder / f".config/wireplumber/{part}.lua.d").mkdir(parents=True, exist_ok=True)
            (folder / "90-enable-all.lua").write_text(script)
        self._servers = []
        for command in (["pipewire"], ["pipewire-pulse"], ["wireplumber"]):
            self._servers.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
            while not (self._folder / "pipewire-0").exists():
                assert self._servers[0].poll() is None, "PipeWire did not start"
                time.sleep(0.05)
        while self._control("info"):
            time.sleep(0.05)
        self._load("module-null-sink", "sink_name=mic")
        self._load("module-null-sink", "sink_name=speakers")
        self._load("module-remap-source", "source_name=microphone", "master=mic.monitor")
        self.choose("microphone", "speakers")

    def stop(self) -> None:
        for server in reversed(self._servers):
            server.terminate()
            server.wait()


def _named(kind: str, description: str) -> str:
    return f"{kind}_properties=\"device.description='{description}'\""


def write_wav(path: Path, samples: Samples, rate: int = RATE, channels: int = 1) -> Path:
    stretched = np.interp(np.arange(0, len(samples), RATE / rate), np.arange(len(samples)), samples)
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(to_pcm(np.repeat(stretched, channels)))
    return path


@pytest.fixture
def virtual_audio(monkeypatch):
    """The default devices of this process and of those that it starts."""
    if not os.environ.get("CI") and not (shutil.which("pulseaudio") and ctypes.util.find_library("portaudio")):
        pytest.skip("needs pulseaudio, pulseaudio-utils, libportaudio2 and libasound2-plugins")
    with tempfile.TemporaryDirectory() as folder:  # tmp_path can be too long for a socket
        audio = (VirtualPipeWire if os.environ.get("TARS_TEST_SERVER") == "pipewire" else VirtualAudio)(Path(folder))
        monkeypatch.setenv("PULSE_SERVER", audio.address)
        try:
            audio.start()
            yield audio
        finally:
            audio.stop()


@pytest.fixture(scope="session")
def speech():
    detector = VoiceDetector()
    blocks = Recording(BUNDLED / "assets" / "demo" / "meeting.opus").blocks()
    lines = [utterance.samples for block in blocks for utterance in detector.feed(block)]
    assert len(lines) == 14, "each line of the script should be one utterance"
    return Speech(launch=lines[3], report=lines[10], press=lines[11])


@pytest.fixture(scope="session")
def transcriber():
    return lazy_transcriber(SpeechConfig(model="base", language=""), ModelStore(Reporter()), Reporter())
