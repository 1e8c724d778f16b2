"""Devices as PortAudio alone shows them. Each system's own backend builds on this."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tars.audio.holder.protocol import BLOCKS_PER_SECOND, Held, Input
from tars.errors import AudioError

NO_PORTAUDIO = (
    "Live sound needs the PortAudio library: install it (`sudo apt install libportaudio2` on Debian and Ubuntu), "
    "or use `tars import` on a recording."
)
NO_MICROPHONE = "No microphone was found: plug one in, or use `tars import` on a recording."
NO_MONITOR = (
    "System audio needs PulseAudio or PipeWire to be running, with ALSA's pulse plugin (libasound2-plugins): "
    "use the microphone, or name a loopback device with --device."
)
NO_OUTPUT = "There is nothing to play sound through: connect loudspeakers or headphones, then try again."
NOTHING_PLAYS = "There is no output to listen to: connect loudspeakers or headphones."

Deliver = Callable[[bytes], None]  # takes interleaved 16-bit sound, and b"" when there will be no more


class Stream(NamedTuple):
    held: Held
    is_current: Callable[[], bool] = lambda: True


class PortAudio:
    def inputs(self) -> list[Input]:
        default = self._default_index()
        return [Input(each["name"], each["name"], each["index"] == default) for each in self._devices()]

    def output_name(self) -> str:
        """Of what `hear_system` would hear."""
        raise AudioError(NO_MONITOR)

    def hear_system(self, deliver: Deliver) -> Stream:
        raise AudioError(NO_MONITOR)

    def find(self, wanted: str) -> Input:
        """The microphone that the user means, or with no name the default."""
        inputs = self.inputs()
        if found := match(wanted, inputs) or match(wanted, self._unlisted(), by_place=False):
            return found
        if not inputs:
            raise AudioError(NO_MICROPHONE)
        choices = ", ".join(f"{place} ({each.name})" for place, each in enumerate(inputs, 1))
        missing = f"input {wanted!r}" if wanted else "default input"
        raise AudioError(f"There is no {missing}: give --device one of {choices}.")

    def find_again(self, id: str, name: str) -> Input:
        """The very microphone that was held before, and none that only resembles it."""
        for each in self.inputs() + self._unlisted():
            if each.id == id:
                return each
        raise AudioError(f"The microphone {name!r} is gone: plug it in again, and TARS will carry on.")

    def hear(self, microphone: Input, deliver: Deliver, *, while_default: bool) -> Stream:
        return Stream(self._start(microphone.id, microphone, deliver))

    def open_output(self) -> tuple[Held, Any]:
        """The default output, and a started stream to write to."""
        sounddevice = library()
        try:
            device = sounddevice.query_devices(kind="output")
            held = Held(device["name"], device["name"], *_format(device, "max_output_channels"))
            stream = sounddevice.RawOutputStream(samplerate=held.rate, channels=held.channels, dtype="int16")
            stream.start()
        except sounddevice.PortAudioError as error:
            raise AudioError(NO_OUTPUT) from error
        return held, stream

    def _unlisted(self) -> list[Input]:
        """What can be named, but does not belong in a list of microphones."""
        return []

    def _devices(self) -> list[Any]:
        return [device for device in library().query_devices() if device["max_input_channels"]]

    def _default_index(self) -> int:
        return int(library().default.device[0])

    def _settings(self) -> Any:
        return None

    def _start(self, through: str, source: Input, deliver: Deliver) -> Held:
        """`through` is PortAudio's name for the device by which `source` is reached."""
        sounddevice = library()
        device = next(device for device in self._devices() if device["name"] == through)
        held = Held(source.id, source.name, *_format(device, "max_input_channels"))
        try:
            self._stream = sounddevice.RawInputStream(
                samplerate=held.rate,
                blocksize=held.rate // BLOCKS_PER_SECOND,
                device=device["index"],
                channels=held.channels,
                dtype="int16",
                callback=lambda block, *_: deliver(bytes(block)),
                finished_callback=lambda: deliver(b""),
                extra_settings=self._settings(),
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise AudioError(
                f"Cannot open {source.name!r} ({error.args[0]}): close what is using it, or choose another device."
            ) from error
        return held


def library() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(NO_PORTAUDIO) from error
    return sounddevice


def match(wanted: str, inputs: list[Input], *, by_place: bool = True) -> Input | None:
    """By its id or whole name, its place in the list, or part of its name."""
    if not wanted:
        return next((each for each in inputs if each.is_default), None)
    found = [each for each in inputs if wanted in (each.id, each.name)]
    if wanted.isdecimal() and len(wanted) < 3:  # "2" is never "USB Audio 2.0", but "920" is a "Webcam C920"
        found += [each for place, each in enumerate(inputs, 1) if by_place and str(place) == wanted]
    else:
        found += [each for each in inputs if wanted.casefold() in each.name.casefold()]
    return found[0] if found else None


def _format(device: Any, channels: str) -> tuple[int, int]:
    return int(device["default_samplerate"]), min(device[channels], 2)
