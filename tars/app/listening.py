"""Listening, as every front end starts it."""

from pathlib import Path
from typing import Literal

from tars.app.companion import Companion
from tars.app.tars import Tars
from tars.audio.devices import Microphone, SystemAudio
from tars.audio.recording import Playback
from tars.capture.cast import FAR_SIDE
from tars.capture.events import OnEvent, Trouble
from tars.capture.leftovers import finish_spools
from tars.capture.recorder import Input
from tars.capture.scribe import Equipment
from tars.capture.session import Capture
from tars.errors import InputError
from tars.memory.records import Episode
from tars.speech.dictation import UNKNOWN_SPEAKER

Sources = Literal["auto", "mic", "system", "both"]


def listen(
    tars: Tars,
    companion: Companion,
    on_event: OnEvent,
    *,
    source: Sources | None = None,
    device: str | None = None,
    title: str = "",
    previews: bool = True,
) -> Capture:
    """Start capturing a meeting, and return at once. A device that will not open is told of in `Done`.

    The settings give the `source` and the `device` that are left out.
    """
    source = source or tars.config.listen.source
    if device and source == "system":
        raise InputError("--device chooses the microphone: leave it out, or use --source mic or both.")

    def on_change(message: str) -> None:
        on_event(Trouble(message))

    inputs = []
    if source != "system":
        # In a call the microphone is the user. Until it is known to be one, it may be hearing a whole room.
        speaker = tars.config.user.speaker if source == "both" else UNKNOWN_SPEAKER
        microphone = Microphone(tars.config.listen.device if device is None else device, on_change)
        inputs.append(Input("mic", microphone, speaker))
    if source != "mic":
        inputs.append(Input("system", SystemAudio(on_change), FAR_SIDE, is_optional=source == "auto"))
    return _started(Capture(companion.space, inputs, equipment(tars), on_event, title, previews=previews))


def listen_to_recording(
    tars: Tars, companion: Companion, on_event: OnEvent, path: Path, *, real_time: bool, title: str = ""
) -> Capture:
    """The same, with a recording in place of a microphone. It stops by itself at the end."""
    inputs = [Input("mic", Playback(path, real_time=real_time), UNKNOWN_SPEAKER)]
    return _started(Capture(companion.space, inputs, equipment(tars), on_event, title, previews=real_time))


def finish_leftovers(tars: Tars, companion: Companion) -> list[Episode]:
    """Transcribe what an earlier run left in the spool. Blocks, and is instant when there is nothing."""
    return finish_spools(companion.space, equipment(tars), tars.reporter)


def equipment(tars: Tars) -> Equipment:
    return Equipment(tars.transcriber, tars.voice_model, tars.config)


def _started(capture: Capture) -> Capture:
    capture.start()
    return capture
