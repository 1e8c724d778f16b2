"""A few lines to fill in. The dialog stays, with what was typed, until the answer has been taken."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from textual import on
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from tars import keychain
from tars.errors import TarsError
from tars.text import printable
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import Dialog
from tars.tui.theme import MUTED, literal

T = TypeVar("T")


class Field(VerticalGroup):
    DEFAULT_CSS = """
    Field {
        margin-top: 1;
        Label { width: 9; }
        Input, Input:focus { width: 1fr; padding: 0 1; background: $panel; }
        &:focus-within Label { color: $text-primary; text-style: bold; }
    }
    """

    def __init__(self, label: str, text: str = "", placeholder: str = "", *below: Widget) -> None:
        self.input = Input(printable(text), placeholder, compact=True)
        super().__init__(HorizontalGroup(*[Label(label)] * bool(label), self.input), *below)

    @property
    def text(self) -> str:
        return printable(self.input.value).strip()


class KeyField(Field):
    """It hides a key, and shows the name of a variable."""

    DEFAULT_CSS = "KeyField > Static { padding-left: 10; }"

    def __init__(self, text: str = "", placeholder: str = "") -> None:
        self._advice = Static(" ")
        super().__init__("API key", text, placeholder, self._advice)

    @attempt()
    async def on_mount(self) -> None:
        if await in_thread(keychain.is_available):
            advice = "A pasted key goes into your keyring; $NAME reads a variable."
        else:
            advice = "There is no keyring here: type $NAME to read a variable."
        self._advice.update(literal(advice, MUTED))

    @on(Input.Changed)
    def _hide(self) -> None:
        self.input.password = not self.text.startswith("$")


class Form(Dialog[T]):
    DEFAULT_CSS = "Form { #foot { margin: 1 0; } Button { min-width: 0; } #verdict { width: 1fr; margin-left: 2; } }"
    KEYS = "Enter saves · {dialog.cancel} cancels"
    BUTTON = "Save"
    WAITING = "Saving…"

    def __init__(self, title: str, about: str, body: Sequence[Widget], take: Callable[[], Awaitable[T]]) -> None:
        """`take` gives the dialog's answer, or raises the reason why there is none."""
        self._take = take
        self._verdict = Static(id="verdict")
        foot = HorizontalGroup(Button(self.BUTTON, "primary", compact=True), self._verdict, id="foot")
        super().__init__(title, about, *body, foot)

    def say(self, text: str, style: str = MUTED) -> None:
        self._verdict.update(literal(text, style))

    @on(Input.Submitted)
    @on(Button.Pressed)
    def submit(self) -> None:
        self.workers.cancel_group(self, "take")
        self._submit()

    @attempt(group="take")
    async def _submit(self) -> None:
        self.say(self.WAITING)
        try:
            answer = await self._take()
        except TarsError as error:
            self.say(str(error), "$text-error")
        else:
            if self.is_active:
                self.dismiss(answer)
