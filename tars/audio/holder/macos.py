"""macOS: system audio through a Core Audio tap from 14.2 on, and before that through a virtual device."""

import queue
from collections.abc import Iterator
from typing import Any

import numpy as np

from tars.audio.holder.desktop import Desktop
from tars.audio.holder.portaudio import Deliver, Stream
from tars.audio.holder.protocol import Held, Input
from tars.audio.holder.timeline import deliver_on_time
from tars.audio.samples import Samples, silence
from tars.errors import AudioError

VIRTUAL_DEVICES = ("blackhole", "loopback", "soundflower")
SECONDS_OF_NOTHING = 0.2
NO_TAP = (
    "System audio needs macOS 14.2 or a virtual device: run `brew install blackhole-2ch`, make a Multi-Output Device "
    "of it and your loudspeakers in Audio MIDI Setup, and choose that as the output."
)


class MacOS(Desktop):
    def output_name(self) -> str:
        return str(self._speaker().name if _catap() else self._virtual_device().name)

    def hear_system(self, deliver: Deliver) -> Stream:
        if catap := _catap():
            return self._tap(catap, deliver)
        return self.hear(self._virtual_device(), deliver, while_default=False)

    def _tap(self, catap: Any, deliver: Deliver) -> Stream:
        speaker = self._speaker()
        buffers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            session = catap.record_system_audio(mono=True, on_buffer=buffers.put)
            session.start()
        except (OSError, RuntimeError, ValueError) as error:
            raise AudioError(
                f"Cannot tap system audio ({error}): allow this terminal in System Settings, under Privacy & Security, "
                "Screen & System Audio Recording."
            ) from error
        held = Held(str(speaker.id), speaker.name, round(session.stream_format.sample_rate), 1)
        deliver_on_time(_chunks(session, buffers), held.rate, deliver)
        # A tap hears every output, but does not outlast the change of format that a new one may bring.
        return Stream(held, lambda: self._default_id("speaker") == held.id)

    def _virtual_device(self) -> Input:
        for each in self.inputs():
            if each.name.casefold().startswith(VIRTUAL_DEVICES):
                return each
        raise AudioError(NO_TAP)


def _catap() -> Any:
    try:
        import catap  # type: ignore[import-not-found, unused-ignore]
    except ImportError:  # which it also raises on a macOS that has no taps
        return None
    return catap


def _chunks(session: Any, buffers: "queue.SimpleQueue[Any]") -> Iterator[Samples]:
    while not session.capture_failed:
        try:
            buffer = buffers.get(timeout=SECONDS_OF_NOTHING)
        except queue.Empty:
            yield silence(0)
            continue
        format = buffer.format
        kind, full_scale = ("f", 1) if format.is_float else ("i", 2 ** (format.bits_per_sample - 1))
        frames = np.frombuffer(buffer.data, f"<{kind}{format.bytes_per_sample}").reshape(-1, format.num_channels)
        yield (frames.mean(axis=1) / full_scale).astype(np.float32)
