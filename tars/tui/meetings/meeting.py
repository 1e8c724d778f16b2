"""One meeting: its notes, each of which opens to its words in the transcript beside them."""

import threading
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import OptionList

from tars.app import meetings
from tars.dates import spoken_date
from tars.memory.records import Episode, Memory, Turn
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import Pick
from tars.tui.exporting import copy_notes, export_to_file
from tars.tui.meetings.notes import Notes
from tars.tui.meetings.transcript import Transcript
from tars.tui.page import Page
from tars.tui.personas.handing import hand_over
from tars.tui.seat import Seat

LARGER_MODELS = {"small": "1 GB; a few minutes for each quarter of an hour", "large-v3-turbo": "1.6 GB; for a GPU"}


class MeetingPage(Page):
    DEFAULT_CSS = "MeetingPage.-wide #transcript { width: 3fr; } MeetingPage.-wide #notes { width: 2fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "copy", "Copy", tooltip="Copy the notes, ready to send", id="meeting.copy"),
        Binding("p", "play", "Play", tooltip="Play these seconds, or stop", id="meeting.play"),
        Binding("x", "export", "Export to a file", show=False, id="meeting.export"),
        Binding("h", "hand", "Hand the meeting to another persona", show=False, id="meeting.hand"),
        Binding("t", "retitle", "Change the title", show=False, id="meeting.retitle"),
        Binding("r", "transcribe", "Transcribe again with a larger model", show=False, id="meeting.transcribe"),
    ]

    def __init__(self, seat: Seat, episode_id: str, note_id: str = "") -> None:
        super().__init__(seat)
        self._note_id = note_id  # the note to open at
        self._episode_id = episode_id
        self._title = ""
        self._has_audio = False
        self._playing: threading.Event | None = None  # setting it stops the sound
        self._notes = Notes(self, episode_id)
        self._transcript = Transcript(self, episode_id)

    def body(self) -> ComposeResult:
        yield Container(self._notes, self._transcript, classes="panes")

    async def load(self) -> None:
        def read() -> tuple[Episode, list[Memory], list[Turn], bool]:
            space = self.space
            found = space.episodes.require(self._episode_id), space.memories.of_episode(self._episode_id)
            return (
                *found,
                space.episodes.turns(self._episode_id),
                meetings.has_audio(self.seat.companion(), self._episode_id),
            )

        meeting, notes, turns, self._has_audio = await in_thread(read)
        self._title = meeting.title
        self.set_heading(meeting.title, spoken_date(meeting.time.date()))
        self._transcript.show([turn for turn in turns if turn.visible])
        self._notes.show_notes(notes)
        if self._note_id:
            self._notes.go_to(self._note_id)
            self._note_id = ""
        if self._notes.has_focus:
            self._open_words()

    def on_unmount(self) -> None:
        if self._playing:
            self._playing.set()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._has_audio if action in ("play", "transcribe") else super().check_action(action, parameters)

    @attempt()
    async def action_copy(self) -> None:
        await copy_notes(self, self.seat, self._episode_id)
        self.flash("Copied the notes as Markdown")

    @attempt()
    async def action_export(self) -> None:
        async def export(path: str) -> None:
            self.flash(await export_to_file(self, self.seat, self._episode_id, path))

        about = "The ending chooses the format: .md, .json, .vtt or .srt."
        await self.ask_and_save("Export to", export, f"{self._title.replace('/', '-')}.md", about)

    @attempt()
    async def action_hand(self) -> None:
        await hand_over(self, self.seat, self._episode_id)

    @attempt()
    async def action_retitle(self) -> None:
        async def retitle(title: str) -> None:
            await in_thread(lambda: meetings.retitle(self.seat.companion(), self._episode_id, title))

        await self.ask_and_save("Title", retitle, self._title, "With none, TARS makes one up.", or_nothing=True)

    @attempt()
    async def action_play(self) -> None:
        if self._playing:
            self._playing.set()
        elif chosen := (self._transcript if self._transcript.has_focus else self._notes).chosen:
            stop = self._playing = threading.Event()
            self.flash("Playing")
            try:
                await in_thread(lambda: meetings.play(self.seat.companion(), chosen.id, stop))
            finally:
                self._playing = None
                self.flash("")

    @attempt()
    async def action_transcribe(self) -> None:
        choices = [(f"{name}  ({about})", name) for name, about in LARGER_MODELS.items()]
        if model := await self.app.push_screen_wait(Pick("Transcribe again with", choices, "Your edits stay.")):
            self.flash(f"Transcribing with {model}; this goes on if you close the page")
            done = await in_thread(
                lambda: meetings.transcribe(self.seat.tars, self.seat.companion(), self._episode_id, model)
            )
            self.flash(f"{done.changed} changed, {done.same} the same, {done.left} left alone")

    @on(OptionList.OptionHighlighted, "Notes")
    def _open_words(self) -> None:
        self._transcript.mark(self._notes.chosen.evidence if self._notes.chosen else ())
        self.refresh_bindings()

    @on(OptionList.OptionSelected, "Notes")
    def _go_to_words(self) -> None:
        self._open_words()
        self._transcript.focus()
