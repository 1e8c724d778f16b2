"""The three small questions that any screen may ask: some text, a choice, or yes or no. Esc answers None."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.visual import Visual
from textual.widget import Widget
from textual.widgets import OptionList, Static, TextArea

from tars.tui.actions import with_keys
from tars.tui.theme import MUTED, literal

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 50%;
        .dialog { width: 76; max-width: 100%; max-height: 90%; }
        TextArea, TextArea:focus { height: auto; max-height: 12; border: none; padding: 0 1; background: $panel; }
        OptionList { height: auto; max-height: 16; background: $surface; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel", id="dialog.cancel")]
    KEYS = ""  # {ID} stands for that binding's key, which the user may have moved

    def __init__(self, title: str, about: str, *body: Widget) -> None:
        super().__init__()
        self._box = VerticalGroup(*[Static(literal(about, MUTED))] * bool(about), *body, classes="dialog")
        self._box.border_title, self._box.border_subtitle = literal(title), literal(with_keys(self.KEYS))

    def compose(self) -> ComposeResult:
        yield self._box

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:  # beside the box
            self.dismiss(None)


class Notice(Dialog[None]):
    DEFAULT_CSS = "Notice VerticalScroll { height: auto; max-height: 80vh; }"
    KEYS = "{dialog.cancel} closes"

    def __init__(self, title: str, text: str | Visual) -> None:
        super().__init__(title, "", VerticalScroll(Static(literal(text) if isinstance(text, str) else text)))


class _Answer(TextArea):
    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            self.screen.dismiss(self.text.strip())


class AskText(Dialog[str]):
    KEYS = "Enter saves · {dialog.cancel} cancels"

    def __init__(self, title: str, text: str = "", about: str = "") -> None:
        self._answer = _Answer(text, highlight_cursor_line=False)
        super().__init__(title, about, self._answer)

    def on_mount(self) -> None:
        self._answer.move_cursor(self._answer.document.end)


class Pick(Dialog[T]):
    KEYS = "Enter chooses · {dialog.cancel} cancels"

    def __init__(self, title: str, choices: Sequence[tuple[str | Content, T]], about: str = "") -> None:
        self._values = [value for _, value in choices]
        rows = (literal(label) if isinstance(label, str) else label for label, _ in choices)
        super().__init__(title, about, OptionList(*rows, compact=True))

    @on(OptionList.OptionSelected)
    def _chosen(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._values[event.option_index])


class Confirm(Pick[bool]):
    """The harmless answer comes first, so that a stray Enter does nothing."""

    def __init__(self, question: str, yes: str, about: str = "") -> None:
        super().__init__(question, [("No", False), (yes, True)], about)
