"""PulseAudio, and PipeWire through its PulseAudio server.

PortAudio sees the whole server as one device. So the server is asked what it has, and PULSE_SOURCE says which of those
that one device is to be.
"""

import os
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from tars.audio.holder.portaudio import NO_OUTPUT, NOTHING_PLAYS, Deliver, PortAudio, Stream
from tars.audio.holder.protocol import Held, Input
from tars.errors import AudioError

PLUGIN = "pulse"
PLACEHOLDER = "auto_null"  # the sink that a server makes up when it has none


def linux() -> PortAudio:
    """The sound server if there is one that PortAudio can reach, else bare ALSA."""
    alsa = PortAudio()
    if not any(each.id == PLUGIN for each in alsa.inputs()):
        return alsa
    import pulsectl  # type: ignore[import-untyped]

    try:
        return Pulse(pulsectl.Pulse("TARS"))
    except pulsectl.PulseError:
        return alsa


class Pulse(PortAudio):
    def __init__(self, server: Any) -> None:
        self._server = server
        self._users_source = os.environ.get("PULSE_SOURCE")

    def inputs(self) -> list[Input]:
        default = self._default_source()
        return [
            Input(source.name, source.description, source.name == default)
            for source in self._server.source_list()
            if not source.monitor_of_sink_name or (source.name == default and default != f"{PLACEHOLDER}.monitor")
        ]

    def output_name(self) -> str:
        return self._monitor().name

    def hear_system(self, deliver: Deliver) -> Stream:
        monitor = self._monitor()
        return self._hear(monitor, deliver, lambda: self._default_monitor() == monitor.id)

    def hear(self, microphone: Input, deliver: Deliver, *, while_default: bool) -> Stream:
        if not self._has(microphone.id):  # one of ALSA's own devices
            return super().hear(microphone, deliver, while_default=while_default)
        if while_default:
            return self._hear(microphone, deliver, lambda: self._default_source() == microphone.id)
        # The server hands the stream of an unplugged source to another without a word.
        return self._hear(microphone, deliver, lambda: self._has(microphone.id))

    def open_output(self) -> tuple[Held, Any]:
        if all(sink.name == PLACEHOLDER for sink in self._server.sink_list()):
            raise AudioError(NO_OUTPUT)
        return super().open_output()

    def _unlisted(self) -> list[Input]:
        monitors = [source for source in self._server.source_list() if source.monitor_of_sink_name]
        return [Input(each.id, each.name) for each in super().inputs()] + [
            Input(source.name, source.description) for source in monitors
        ]

    def _hear(self, source: Input, deliver: Deliver, is_current: Callable[[], bool]) -> Stream:
        os.environ["PULSE_SOURCE"] = source.id
        held = self._start(PLUGIN, source, deliver)
        return Stream(replace(held, hears_output=source.id == self._default_monitor()), is_current)

    def _monitor(self) -> Input:
        default = self._default_monitor()
        for sink in self._server.sink_list():
            if sink.monitor_source_name == default:
                return Input(default, sink.description)
        raise AudioError(NOTHING_PLAYS)

    def _default_monitor(self) -> str:
        return f"{self._server.server_info().default_sink_name}.monitor"

    def _default_source(self) -> str:
        if self._users_source and self._has(self._users_source):
            return self._users_source
        return str(self._server.server_info().default_source_name)

    def _has(self, name: str) -> bool:
        return any(source.name == name for source in self._server.source_list())
