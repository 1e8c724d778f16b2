"""A page's tabs and filters."""

from textual.widgets import Static

from tars.tui.theme import literal


class Chip(Static):
    """A word to click, which runs one of its page's actions. It is lit while what it stands for is on."""

    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Chip {
        width: auto;
        max-width: 32;
        height: 1;
        padding: 0 1;
        color: $foreground 60%;
        text-wrap: nowrap;
        text-overflow: ellipsis;
        &:hover { background: $panel; color: $foreground; }
        &.-on { background: $primary 20%; color: $text-primary; text-style: bold; }
    }
    """

    def __init__(self, label: str, action: str) -> None:
        super().__init__(literal(label))
        self._action = action

    def show(self, label: str, *, is_on: bool) -> None:
        if self.content != literal(label):
            self.update(literal(label))
        self.set_class(is_on, "-on")

    async def on_click(self) -> None:
        await self.screen.run_action(self._action)
