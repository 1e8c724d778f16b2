"""The empty chat, and the offer of the set-up."""

from textual.app import ComposeResult
from textual.containers import Container, VerticalGroup
from textual.content import Content
from textual.widgets import Static

from tars.config import is_first_run
from tars.tui.actions import key_of
from tars.tui.messages import Submitted
from tars.tui.seat import Seat
from tars.tui.theme import KEY, MUTED, literal

LOGO = """\
▀▀█▀▀ █▀▀▀█ █▀▀▀█ █▀▀▀▀
  █   █▀▀▀█ █▀▀█▀ ▀▀▀▀█
  ▀   ▀   ▀ ▀  ▀▀ ▀▀▀▀▀"""

_FIRST_STEPS = [
    ("/demo", "watch a meeting turn into notes"),
    ("/listen", "take notes from your microphone"),
    ("What did we decide?", "ask, and see the sources"),
    ("What do I have to do?", "list your open actions"),
]
_DEMO_STEPS = [("When is the launch?", ""), ("What did we decide?", ""), ("/leave", "back to your own memory")]


class Suggestion(Static):
    ALLOW_SELECT = False

    def __init__(self, text: str, about: str) -> None:
        super().__init__(Content.assemble(("› ", MUTED), (f"{text:23}", KEY if text[0] == "/" else ""), (about, MUTED)))
        self._text = text

    def on_click(self) -> None:
        self.post_message(Submitted(self._text))


class Welcome(Container):
    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self._seat = seat

    def compose(self) -> ComposeResult:
        persona = self._seat.persona
        with VerticalGroup():
            yield Static(literal(LOGO, persona.colour), classes="logo")
            yield Static(literal(persona.greeting or f"{persona.title} is here."), classes="greeting")
            for text, about in _DEMO_STEPS if self._seat.is_demo else _FIRST_STEPS:
                yield Suggestion(text, about)


class ModelOffer(Static):
    ALLOW_SELECT = False

    def __init__(self, seat: Seat) -> None:
        super().__init__(
            Content.assemble(
                ("Set up a model, your name and a microphone? ", "bold $foreground"),
                ("/setup", KEY),
                ", ",
                (key_of("setup"), KEY),
                " or a click.\n",
                (key_of("cancel"), KEY),
                " skips this: with no model I still take notes and quote them.",
            )
        )
        self.display = not seat.is_demo and is_first_run(seat.tars.home)

    def on_click(self) -> None:
        self.post_message(Submitted("/setup"))
