"""What Windows and macOS share: PortAudio holds the microphone, and soundcard sees the defaults change."""

from typing import Any

from tars.audio.holder.portaudio import NOTHING_PLAYS, Deliver, PortAudio, Stream
from tars.audio.holder.protocol import Input
from tars.errors import AudioError


class Desktop(PortAudio):
    def __init__(self) -> None:
        import soundcard  # type: ignore[import-not-found, import-untyped, unused-ignore]

        self._soundcard = soundcard
        self._first_default = self._default_id("microphone")  # before PortAudio reads its list, so no change is missed

    def hear(self, microphone: Input, deliver: Deliver, *, while_default: bool) -> Stream:
        held = self._start(microphone.id, microphone, deliver)
        return Stream(held, lambda: not while_default or self._default_id("microphone") == self._first_default)

    def _speaker(self) -> Any:
        if self._default_id("speaker") is None:
            raise AudioError(NOTHING_PLAYS)
        return self._soundcard.default_speaker()

    def _default_id(self, kind: str) -> str | None:
        try:
            device = self._soundcard.default_speaker() if kind == "speaker" else self._soundcard.default_microphone()
        except RuntimeError:  # how Windows says that there is none
            return None
        return str(device.id) if device.id else None
