"""Listening, as every front end starts it."""

from pathlib import Path
from typing import Literal

from tars.app.companion import Companion
from tars.app.tars import Tars
from tars.audio.devices import Microphone, SystemAudio
from tars.audio.recording import Playback
from tars.capture.events import OnEvent
from tars.capture.leftovers import finish_spools
from tars.capture.session import Capture, Input
from tars.errors import InputError
from tars.memory.records import Episode
from tars.speech.dictation import UNKNOWN_SPEAKER

Sources = Literal["auto", "mic", "system", "both"]

FAR_SIDE = "Others"


def listen(
    tars: Tars,
    companion: Companion,
    on_event: OnEvent,
    *,
    source: Sources | None = None,
    device: str | None = None,
    title: str = "",
) -> Capture:
    """Start capturing a meeting, and return at once. A device that will not open is told of in `Done`."""
    if device and source == "system":
        raise InputError("--device chooses the microphone: leave it out, or use --source mic or both.")
    source = source or tars.config.listen.source
    source = "mic" if source == "auto" else source
    device = tars.config.listen.device if device is None else device
    inputs = []
    if source != "system":
        # In a call the microphone is the user. Alone, it may be hearing a whole room.
        speaker = tars.config.user.speaker if source == "both" else UNKNOWN_SPEAKER
        inputs.append(Input("mic", Microphone(device), speaker))
    if source != "mic":
        inputs.append(Input("system", SystemAudio(), FAR_SIDE))
    return _started(Capture(companion.space, inputs, tars.transcriber, on_event, title))


def listen_to_recording(
    tars: Tars, companion: Companion, on_event: OnEvent, path: Path, *, real_time: bool, title: str = ""
) -> Capture:
    """The same, with a recording in place of a microphone. It stops by itself at the end."""
    inputs = [Input("mic", Playback(path, real_time=real_time), UNKNOWN_SPEAKER)]
    return _started(Capture(companion.space, inputs, tars.transcriber, on_event, title))


def finish_leftovers(tars: Tars, companion: Companion) -> list[Episode]:
    """Transcribe what an earlier run left in the spool. Blocks, and is instant when there is nothing."""
    return finish_spools(companion.space, tars.transcriber, tars.reporter)


def _started(capture: Capture) -> Capture:
    capture.start()
    return capture
