"""A persona's meeting as it happens: starting, pausing and ending it, with the meter and the board."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from textual import on
from textual.containers import Vertical
from textual.message import Message

from tars.capture.events import Done, Event, Level, Listening, Preview, Trouble
from tars.errors import TarsError
from tars.tui.actions import key_of
from tars.tui.background import attempt, in_thread
from tars.tui.live.meter import Meter
from tars.tui.messages import ActivityChanged, Refused
from tars.tui.seat import Seat
from tars.tui.theme import literal

if TYPE_CHECKING:
    from tars.capture.session import Capture
    from tars.tui.live.board import Board

STATES = {"listening": ("● Recording", "bold $text-error"), "paused": ("‖ Paused", "bold $text-warning")}


class LivePane(Vertical):
    @dataclass
    class Captured(Message):
        event: Event

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self.display = False
        self.activity = ""  # "listening", "paused", "finishing" or nothing
        self._seat = seat
        self._capture: Capture | None = None
        self._meter = Meter()
        self._title: str | None = None

    @property
    def episode_id(self) -> str | None:
        return self._capture.episode.id if self._capture and self._capture.episode else None

    @cached_property
    def _board(self) -> "Board":
        """Not before it is needed, for the first paint's sake."""
        from tars.tui.live.board import Board

        return Board(self._seat)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "listen":  # a real meeting would be thrown away with the demo
            return not self.activity and not self._seat.is_demo
        if action == "pause":
            return self.activity == "listening" and self._capture is not None and not self._seat.is_demo
        if action == "resume":
            return self.activity == "paused"
        if action in ("stop", "memo"):
            return self.activity in STATES
        if action in ("notes", "missed", "done"):
            return self.episode_id is not None
        return self._capture is not None

    def action_listen(self, title: str = "") -> None:
        def start() -> "Capture":
            from tars.app.listening import listen

            return listen(self._seat.tars, self._seat.companion(), self._post, title=title)

        self._begin(start)

    def play_demo(self) -> None:
        def start() -> "Capture":
            from tars.app.demo import play_demo

            return play_demo(self._seat.tars, self._seat.companion(), self._post, real_time=True)

        self._begin(start)

    def action_stop(self) -> None:
        self._set_activity("finishing")
        if self._capture:
            self._capture.stop()

    def action_pause(self) -> None:
        if self._capture:
            self._capture.pause()
            self._set_activity("paused")

    def action_resume(self) -> None:
        if self._capture:
            self._capture.resume()
            self._set_activity("listening")

    async def action_memo(self, text: str = "") -> None:
        if not text:
            self.post_message(Refused("/memo ", "Type the memo, and it goes into the notes."))
        elif self._capture:
            await in_thread(self._capture.memo, text)
        else:
            raise TarsError("The meeting is still starting: send the memo again in a moment.")

    @attempt()
    async def action_missed(self) -> None:
        from tars.tools.catching_up import what_was_missed
        from tars.tui.dialogs import Notice

        if episode_id := self.episode_id:
            seat = self._seat
            missed = await in_thread(
                lambda: what_was_missed(seat.companion().space, episode_id, user=seat.tars.config.user)
            )
            self.app.push_screen(Notice("What you missed", missed))

    @attempt()
    async def action_done(self) -> None:
        from tars.tui.meetings.closing import settle_closings

        await settle_closings(self, self._seat)

    def action_notes(self) -> None:
        from tars.tui.meetings.meeting import MeetingPage

        if self.episode_id:
            self.app.push_screen(MeetingPage(self._seat, self.episode_id))

    def action_live(self) -> None:
        self._set_shown(not self.display)

    def on_click(self) -> None:
        self.action_notes()

    def abandon(self) -> None:
        """Stop at once, and leave what is not yet text in the spool. This blocks for a moment."""
        if self._capture:
            self._capture.close()

    async def reload(self, *, renews_related: bool) -> None:
        if episode_id := self.episode_id:
            title = await self._board.reload(episode_id, is_going_on=bool(self.activity), renews_related=renews_related)
            if title != self._title:  # setting it repaints the pane
                self._title, self.border_title = title, literal(title)

    def _begin(self, start: Callable[[], "Capture"]) -> None:
        self._capture = None
        self.border_title, self.border_subtitle, self._title = "Meeting", "", None
        self._meter.reset()
        self._set_activity("listening")
        self._set_shown(True)
        self._start(start)

    @attempt()
    async def _start(self, start: Callable[[], "Capture"]) -> None:
        if not self.children:
            await self.mount(self._meter, self._board)
        await self._board.begin()
        try:
            self._capture = await in_thread(start)
        except TarsError as error:
            self._end(Done(None, str(error)))
            return
        if self.activity == "finishing":  # stopped while it was starting
            self._capture.stop()
        self.post_message(ActivityChanged())

    def _post(self, event: Event) -> None:
        self.post_message(self.Captured(event))

    @on(Captured)
    def _show_event(self, message: Captured) -> None:
        message.stop()
        match message.event:
            case Level(channel, loudness):
                self._meter.hear(channel, loudness)
            case Preview(channel, text):
                self._board.transcript.preview(channel, text)
            case Listening():
                self._board.transcript.wait("Waiting for someone to speak.")
                self.post_message(ActivityChanged())
            case Trouble(trouble):
                self.notify(trouble, severity="warning", timeout=10)
            case Done() as done:
                self._end(done)
        self._draw_meter()

    def _end(self, done: Done) -> None:
        self._set_activity("")
        again = f"{key_of('listen')} starts the next"
        if done.problem or done.reason:
            self.post_message(Refused("", done.problem or f"{done.reason} {again}."))
        if not done.episode:
            self._set_shown(False)
        elif self.query_ancestor("Desk").display:
            # Offered, not opened: what is being typed into the prompt would edit the notes.
            self.notify(f"{key_of('notes')} goes over the notes: keep, fix, add, copy.", title="Meeting saved")
        self._board.end()
        self._meter.show_end(self._capture.elapsed if self._capture else 0, f"{key_of('notes')} reviews the notes")
        self.border_subtitle = f"{key_of('live')} hides this{f' · {again}' * (not self._seat.is_demo)}"

    def _draw_meter(self) -> None:
        if self._capture and self.activity:
            state, style = STATES.get(self.activity, ("○ Finishing", ""))
            state = state.replace("Recording", "Playing") if self._seat.is_demo else state
            self._meter.show(literal(state, style), self._capture.elapsed, self._capture.lag)

    def _set_activity(self, activity: str) -> None:
        self.activity = activity
        self.set_class(activity == "listening", "-recording")
        self._draw_meter()
        self.post_message(ActivityChanged())

    def _set_shown(self, is_shown: bool) -> None:
        self.display = is_shown
        self.query_ancestor("Desk").set_class(is_shown, "-live")
