"""`tars listen`: a meeting, captured without the TUI."""

import math
import queue
import re
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tars.app.tars import Tars
from tars.capture.events import Done, Event, Listening
from tars.cli.common import GlobalOption, JsonOption, PersonaOption, open_home
from tars.cli.listen_printers import JsonPrinter, Printer
from tars.cli.terminal import Keyboard
from tars.errors import AudioError, TarsError
from tars.personas import DEFAULT_PERSONA

if TYPE_CHECKING:
    from tars.app.companion import Companion
    from tars.capture.session import Capture

SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_BETWEEN_NOTES = 0.2
COMMANDS = "Type a memo and Enter, or /pause, /resume, /missed [MINUTES] or /stop."


def listen(
    source: Annotated[
        Literal["auto", "mic", "system", "both"] | None,
        typer.Option(help="The microphone, what the computer plays, or both. By default both, where it can."),
    ] = None,
    device: Annotated[
        str | None, typer.Option(metavar="D", help="The microphone's name, part of it, or its number.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(min=0, metavar="N", help="Stop after this long.")] = None,
    title: Annotated[str, typer.Option(metavar="T", help="What to call the meeting.")] = "",
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Capture a meeting until Ctrl-C, then finish its notes."""
    from tars.app import listening
    from tars.memory.feed import Feed

    printer = JsonPrinter() if as_json else Printer()
    with _stop_requests() as asked, open_home(use_global, reporter=printer) as tars:
        companion = tars.open(persona)
        feed = Feed(companion.space.ledger)
        events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        capture = listening.listen(
            tars,
            companion,
            events.put,
            source=source,
            device=device,
            title=title,
            previews=printer.last_line.is_terminal,
        )
        keyboard = Keyboard()
        with closing(capture), keyboard.held():
            deadline: float | None = None
            notes_due: float | None = None
            while not isinstance(event := _next(events), Done):
                if capture.episode and time.monotonic() >= (notes_due or 0):
                    if notes_due is None:
                        printer.say(_recording(capture, keyboard))
                    printer.memories(feed, capture.episode)
                    notes_due = time.monotonic() + SECONDS_BETWEEN_NOTES
                printer.event(event)
                for answer in filter(None, (_obey(line, capture, companion, tars) for line in keyboard.lines())):
                    printer.say(answer)
                # Notes and the countdown wait for Whisper to load, or to fail to.
                if deadline is None and (isinstance(event, Listening) or tars.transcriber.problem):
                    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
                    companion.start_working()
                if not capture.is_stopped and (asked() or time.monotonic() >= (deadline or math.inf)):
                    capture.stop()
                    printer.say("Finishing the notes." + " Ctrl-C again leaves them for next time." * asked())
                printer.status(capture, keyboard.typed)
        if not (event.episode and event.problem):  # else the model has just been tried
            listening.finish_leftovers(tars, companion)
        if event.episode:
            companion.settle()
            printer.memories(feed, event.episode)
            printer.done(companion, event.episode, event.reason)
    if event.problem:
        raise AudioError(event.problem)


def _next(events: "queue.SimpleQueue[Event]") -> Event | None:
    with suppress(queue.Empty):
        return events.get(timeout=SECONDS_BETWEEN_LOOKS)
    return None


def _recording(capture: "Capture", keyboard: Keyboard) -> str:
    inputs = " and ".join({"mic": "the microphone", "system": "system audio"}[each] for each in capture.channels)
    return f"Recording {inputs}." + f" {COMMANDS}" * keyboard.is_there


def _obey(line: str, capture: "Capture", companion: "Companion", tars: Tars) -> str:
    """Act on a typed line, and return what there is to say."""
    from tars.tools.catching_up import what_was_missed

    try:
        match line.split():
            case ["/pause"]:
                capture.pause()
                return "Paused: nothing is recorded until /resume."
            case ["/resume"]:
                capture.resume()
                return "Recording again."
            case ["/missed", *minutes] if capture.episode and re.fullmatch(r"\d{0,4}", " ".join(minutes)):
                back = int(minutes[0]) if minutes else None
                return what_was_missed(companion.space, capture.episode.id, back, tars.config.user)
            case ["/stop"]:
                capture.stop()
            case [first, *_] if re.fullmatch(r"/\w*", first):
                return f"{line} is not a command. {COMMANDS}"
            case [_, *_]:
                capture.memo(line)
    except TarsError as error:
        return str(error)
    return ""


@contextmanager
def _stop_requests() -> Iterator[Callable[[], bool]]:
    """The first Ctrl-C or SIGTERM asks to stop. A second leaves at once, and the spool is finished next time."""
    asked = False

    def handle(*_: object) -> None:
        nonlocal asked
        if asked:
            raise KeyboardInterrupt
        asked = True

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield lambda: asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
