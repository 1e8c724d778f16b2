"""Windows: microphones through WASAPI, and system audio through its loopback."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Any

from tars.audio.holder.desktop import Desktop
from tars.audio.holder.portaudio import Deliver, Stream, library
from tars.audio.holder.protocol import BLOCKS_PER_SECOND, Held
from tars.audio.holder.timeline import deliver_on_time
from tars.audio.samples import Samples
from tars.errors import AudioError

RATE = 48_000  # WASAPI converts from the output's own


class Windows(Desktop):
    def output_name(self) -> str:
        return str(self._speaker().name)

    def hear_system(self, deliver: Deliver) -> Stream:
        speaker = self._speaker()
        try:
            loopback = self._soundcard.get_microphone(speaker.id, include_loopback=True)
            # It stays open as long as this process. blocksize is the room in the buffer, and adds no delay.
            recorder = ExitStack().enter_context(loopback.recorder(RATE, blocksize=RATE))
        except (RuntimeError, AssertionError, IndexError) as error:  # soundcard asserts the formats that it knows
            raise AudioError(
                f"Cannot hear what {speaker.name!r} plays: close what has exclusive use of it, or choose another."
            ) from error
        deliver_on_time(_chunks(recorder), RATE, deliver)
        return Stream(Held(speaker.id, speaker.name, RATE, 1), lambda: self._default_id("speaker") == speaker.id)

    def _devices(self) -> list[Any]:
        """PortAudio shows each device once for every interface that Windows has had, some with the name cut short."""
        offered = _wasapi()["devices"]
        return [device for device in super()._devices() if device["index"] in offered]

    def _default_index(self) -> int:
        return int(_wasapi()["default_input_device"])

    def _settings(self) -> Any:
        return library().WasapiSettings(auto_convert=True)  # or an array of four microphones refuses to give two


def _wasapi() -> Any:
    return next(api for api in library().query_hostapis() if "WASAPI" in api["name"])


def _chunks(recorder: Any) -> Iterator[Samples]:
    # soundcard makes up zeros while nothing plays, but leaves out the last few hundredths of a second of each silence.
    with suppress(RuntimeError):  # the output has gone
        while True:
            yield recorder.record(RATE // BLOCKS_PER_SECOND).mean(axis=1)
