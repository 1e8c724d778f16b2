"""Each pane of a screen gets a digit, which moves the focus there."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Label


class Jump(ModalScreen[Widget | None]):
    DEFAULT_CSS = """
    Jump {
        background: $background 25%;
        Label { position: absolute; padding: 0 1; background: $primary; color: $background; text-style: bold; }
    }
    """

    def __init__(self, panes: Sequence[Widget]) -> None:
        super().__init__()
        self._panes = dict(zip("123456789", panes, strict=False))

    def compose(self) -> ComposeResult:
        for digit, pane in self._panes.items():
            label = Label(digit)
            label.styles.offset = (max(pane.region.x - 1, 0), pane.region.y)
            yield label

    def on_key(self, event: events.Key) -> None:
        """Any other key leaves the focus where it was."""
        event.stop()
        if self.is_active:
            self.dismiss(self._panes.get(event.key))

    def on_click(self) -> None:
        self.dismiss(None)
