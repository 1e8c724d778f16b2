"""What `tars listen` prints: for a person, or as lines of JSON."""

from typing import TYPE_CHECKING

from tars.capture.events import Channel, Event, Heard, Listening, Preview, Trouble
from tars.cli.common import ConsoleReporter, show, show_json, tell
from tars.cli.terminal import LastLine
from tars.memory.records import Episode, Memory, Turn
from tars.text import clock, one_line, plural

if TYPE_CHECKING:
    from tars.app.companion import Companion
    from tars.capture.session import Capture
    from tars.memory.feed import Feed

SECONDS_OF_LAG_TO_SHOW = 5


def spoken(turn: Turn) -> str:
    who = "Memo" if turn.is_memo else turn.speaker
    return f"{clock(turn.start or 0)}  {f'{who}: ' if who else ''}{turn.visible}"


def noted(memory: Memory) -> str:
    due = f"due {memory.due:%a %Y-%m-%d}" if memory.due else ""
    details = ", ".join(filter(None, (memory.owner, due)))
    return f"{memory.text} ({details})" if details else memory.text


class Printer(ConsoleReporter):
    """What happens in a meeting, for a person to read."""

    def __init__(self) -> None:
        super().__init__()
        self.last_line = LastLine()
        self._previews: dict[Channel, str] = {}
        self._shown: set[tuple[str, str, str]] = set()

    def status(self, capture: "Capture", typed: str) -> None:
        state = "○ Finishing" if capture.is_stopped else "‖ Paused" if capture.is_paused else "● Recording"
        behind = f", {capture.lag:.0f} s behind" if capture.lag >= SECONDS_OF_LAG_TO_SHOW else ""
        words = f"> {typed}" if typed else one_line(" ".join(self._previews.values()))
        if capture.episode and not self._bars:
            self.last_line.draw(f"{state} {clock(capture.elapsed)}{behind}", words)

    def say(self, message: str) -> None:
        with self.last_line.cleared():
            tell(message)

    def warn(self, message: str) -> None:
        self.say(message)

    def progress(self, task: str, done: int, total: int) -> None:
        with self.last_line.cleared():
            super().progress(task, done, total)

    def close(self) -> None:
        self.last_line.draw()
        super().close()

    def event(self, event: Event | None) -> None:
        match event:
            case Listening(episode):
                self.listening(episode)
            case Preview(channel, text):
                self._previews[channel] = text
            case Heard(turn):
                self.turn(turn)
            case Trouble(message):
                self.warn(message)

    def listening(self, episode: Episode) -> None:
        self.say("Listening. Ctrl-C stops.")

    def turn(self, turn: Turn) -> None:
        with self.last_line.cleared():
            show(spoken(turn))

    def memory(self, memory: Memory) -> None:
        if memory.status == "active":
            with self.last_line.cleared():
                show(f"       + {memory.kind}: {noted(memory)}")

    def done(self, companion: "Companion", episode: Episode, reason: str) -> None:
        turns = plural(companion.space.episodes.length(episode.id), "turn")
        if reason:
            self.say(reason)
        self.say(f"Stored {turns}: `tars show {episode.id} -p {companion.persona.name}` has the notes.")

    def memories(self, feed: "Feed", episode: Episode) -> None:
        """Those of the episode that are new, or read differently now."""
        while records := feed.poll():
            for record in records:
                if isinstance(record, Memory) and record.episode == episode.id and record.status != "forgotten":
                    if (reading := (record.id, record.status, noted(record))) not in self._shown:
                        self.memory(record)
                    self._shown.add(reading)


class JsonPrinter(Printer):
    """The same, as a line of JSON for each event."""

    def listening(self, episode: Episode) -> None:
        self._emit("listening", episode=episode.id)

    def turn(self, turn: Turn) -> None:
        from tars.tools.shapes import turn_json

        self._emit("turn", **turn_json(turn))

    def memory(self, memory: Memory) -> None:
        from tars.tools.shapes import memory_json

        self._emit("memory", **memory_json(memory))

    def warn(self, message: str) -> None:
        self._emit("warning", message=message)

    def done(self, companion: "Companion", episode: Episode, reason: str) -> None:
        self._emit("done", episode=episode.id, reason=reason)

    def _emit(self, event: str, **fields: object) -> None:
        with self.last_line.cleared():  # which also takes a lock, since warnings come from other threads
            show_json({"event": event, **fields})
