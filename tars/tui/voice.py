"""The line above the prompt that shows when the microphone is open, or a reply is being spoken."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from textual import on
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from tars.errors import InputError, TarsError
from tars.tui.actions import key_of
from tars.tui.background import attempt, in_thread
from tars.tui.seat import Seat
from tars.tui.theme import KEY, MUTED

if TYPE_CHECKING:
    from tars.app.talking import Ear, Mouth

Mode = Literal["dictate", "talk"]


class VoiceBar(Static):
    DEFAULT_CSS = "VoiceBar { display: none; height: 1; padding: 0 2; text-wrap: nowrap; text-overflow: ellipsis; }"

    @dataclass
    class Heard(Message):
        text: str
        is_to_send: bool

    class Ready(Message):
        """Sound flows from the microphone."""

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self._seat = seat
        self._mode: Mode | None = None
        self._ear: Ear | None = None
        self._is_ready = False
        self._is_speech_wanted: bool | None = None  # by default, as the settings say
        self._is_speaking = False
        self._mouth: Mouth | None = None
        self._reply: tuple[str, bool] | None = None  # what there is of the reply being spoken, and if that is all
        self._is_hushed = False  # for the rest of this reply
        self._is_replying = False
        self._is_in_a_meeting = False

    def follow(self, seat: Seat, *, is_replying: bool, is_in_a_meeting: bool) -> None:
        """Words for one persona must not reach another. In a meeting TARS is silent, or it would be in the notes."""
        if seat is not self._seat or (is_in_a_meeting and not self._is_in_a_meeting):
            self.close()
        if is_replying and not self._is_replying:
            self._is_hushed = False
        self._seat, self._is_replying, self._is_in_a_meeting = seat, is_replying, is_in_a_meeting
        self._draw()

    def close(self) -> None:
        self._hush()
        self._stop_listening()

    def on_unmount(self) -> None:
        self.close()

    def on_click(self) -> None:
        self._hush() if self._is_speaking else self._stop_listening()

    def action_dictate(self) -> None:
        self._toggle("dictate")

    def action_talk(self) -> None:
        if self._is_in_a_meeting:
            raise InputError("A meeting is being recorded, and all of it would be sent: stop it first, or /dictate.")
        self._toggle("talk")

    @attempt()
    async def action_speak(self) -> None:
        if self._is_speaking:
            self._hush()
        elif self._speaks:
            self._is_speech_wanted = False
            self.notify("Replies are silent.")
        else:
            await in_thread(_mouth_for, self._seat)
            self._is_speech_wanted = True
            self.notify("Replies are spoken.")

    def say(self, reply: str, *, is_whole: bool = False) -> None:
        if self._is_hushed or self._is_in_a_meeting or not self._speaks:
            return
        self._reply = (reply, is_whole)
        if self._mouth:
            self._mouth.follow(reply, is_whole=is_whole)
        elif reply and not self._is_speaking:
            self._is_speaking = True
            self._draw()
            self._speak()

    def interrupt(self) -> None:
        """A reply was cancelled, or a new message has been sent over it."""
        if self._is_speaking:
            self._hush()

    @property
    def _speaks(self) -> bool:
        return self._seat.tars.config.voice.speak if self._is_speech_wanted is None else self._is_speech_wanted

    def _hush(self) -> None:
        self._is_hushed, self._reply = True, None
        if self._mouth:
            self._mouth.stop()

    @attempt()
    async def _speak(self) -> None:
        try:
            # A reply that began while the one before was dying away is spoken next.
            while (mouth := await in_thread(_mouth_for, self._seat)) and self._reply:
                self._mouth = mouth
                mouth.follow(self._reply[0], is_whole=self._reply[1])
                await in_thread(mouth.speak)
                self._mouth = None
                if not mouth.was_stopped:
                    self._reply = None
        except TarsError as error:
            self._is_speech_wanted = False
            raise TarsError(f"{error} Replies are silent until /speak.") from error
        finally:
            self._mouth, self._is_speaking = None, False
            self._draw()

    def _toggle(self, mode: Mode) -> None:
        was = self._mode
        self._stop_listening()
        if was != mode:
            self._mode = mode
            self._draw()
            self._listen(mode)

    def _stop_listening(self) -> None:
        if self._ear:
            self._ear.stop()
        self._mode, self._ear, self._is_ready = None, None, False
        self._draw()

    @attempt()
    async def _listen(self, mode: Mode) -> None:
        seat = self._seat
        if mode == "talk" and self._is_speech_wanted is None:
            self._is_speech_wanted = True
        ear = await in_thread(_ear_for, seat)
        if self._mode != mode or self._ear:  # stopped, or started again, meanwhile
            return
        self._ear = ear
        self._draw()
        loop = asyncio.get_running_loop()

        def deliver(text: str) -> None:
            # What is heard after a stop or a switch waits in the prompt, where the user can see whom it would go to.
            self.post_message(self.Heard(text, mode == "talk" and self._ear is ear and not self._is_replying))

        try:
            await in_thread(
                ear.listen,
                lambda: self.post_message(self.Ready()),
                lambda text: loop.call_soon_threadsafe(deliver, text),
            )
        finally:
            if self._ear is ear:
                self._stop_listening()

    @on(Ready)
    def _ready(self) -> None:
        self._is_ready = bool(self._ear)
        self._draw()

    def _draw(self) -> None:
        is_deaf = self._is_speaking or (self._mode == "talk" and self._is_replying)
        if self._ear:
            self._ear.is_deaf = is_deaf
        self.display = bool(self._mode or self._is_speaking)
        if self._is_speaking:
            self._show("♪ Speaking", "$text-primary", "speak")
        elif self._mode and not self._is_ready:
            self._show("○ Opening the microphone…", MUTED, self._mode)
        elif self._mode and is_deaf:
            self._show("○ Waiting for the reply", MUTED, self._mode)
        elif self._mode:
            state = "● Listening: a pause sends it" if self._mode == "talk" else "● Dictating into the prompt"
            self._show(state, "bold $text-error", self._mode)

    def _show(self, state: str, style: str, action: str) -> None:
        self.update(Content.assemble((state, style), "  ", (key_of(action), KEY), (" stops", MUTED)))


def _ear_for(seat: Seat) -> "Ear":
    from tars.app.talking import Ear

    return Ear(seat.tars, seat.persona.name)


def _mouth_for(seat: Seat) -> "Mouth":
    from tars.app.talking import Mouth

    return Mouth(seat.tars, seat.persona)
