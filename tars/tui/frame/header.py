"""The top line: who is spoken to, which home is in use, and whether a microphone is on."""

from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from tars.tui.seat import Seat
from tars.tui.theme import KEY, MUTED, literal

LONGEST_PATH = 36


class Header(Horizontal):
    def compose(self) -> ComposeResult:
        yield Static("TARS", id="brand")
        yield Static(id="who")
        yield Static(id="recording")
        yield Static(id="home")

    def warn_of_size(self, is_too_small: bool) -> None:
        if is_too_small != self.has_class("-cramped"):
            self.set_class(is_too_small, "-cramped")
            self.query_one("#brand", Static).update("Window too small" if is_too_small else "TARS")

    def show(self, seat: Seat, recording: list[str]) -> None:
        persona = seat.persona
        who = [
            literal("● ", persona.colour),
            literal(persona.title, "bold"),
            literal(f"  {persona.description}", MUTED),
        ]
        self.query_one("#who", Static).update(Content.assemble(*who))
        badge = self.query_one("#recording", Static)
        badge.update(literal(f"● REC {', '.join(recording)}"))
        badge.display = bool(recording)
        home = self.query_one("#home", Static)
        home.tooltip = literal(str(seat.tars.home.root))
        if seat.is_demo:
            home.update(Content.assemble(("demo home · ", MUTED), ("/leave", KEY), (" to go back", MUTED)))
        else:
            home.update(literal(short_path(seat.tars.home.root), MUTED))


def short_path(path: Path) -> str:
    """The end of a path says most about it."""
    text = str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)
    return text if len(text) <= LONGEST_PATH else f"…{text[1 - LONGEST_PATH :]}"
