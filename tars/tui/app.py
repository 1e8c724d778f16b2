"""The application: its theme, its first screen, and what must be closed after it."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from tars.app.tars import Tars
from tars.text import printable
from tars.tui.actions import ACTIONS
from tars.tui.background import ScreenReporter
from tars.tui.main import WIDE, MainScreen
from tars.tui.theme import TARS_DARK


class TarsApp(App[None]):
    TITLE = "TARS"
    CSS_PATH = ["tars.tcss", "chat/chat.tcss"]  # noqa: RUF012 (Textual's own declaration)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012 (Textual's own declaration)
    # The one action that works on every screen.
    BINDINGS: ClassVar[list[BindingType]] = [Binding(ACTIONS["quit"].key, "quit", "Quit", id="quit", priority=True)]

    def __init__(self, tars: Tars, persona: str) -> None:
        super().__init__()
        self._cleanup = ExitStack()
        self.main = MainScreen(tars, persona, self._cleanup)
        tars.reporter = ScreenReporter(self.main)
        self.register_theme(TARS_DARK)
        self.theme = TARS_DARK.name

    def get_default_screen(self) -> MainScreen:
        return self.main

    def close(self) -> None:
        """Stop the server and throw away the demo. This blocks, so it comes after the screen has gone."""
        self._cleanup.close()

    def notify(self, message: str, **options: Any) -> None:
        """Toasts quote users and errors, so none of them is markup."""
        options["markup"] = False
        super().notify(printable(message), **options)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for action in ACTIONS.values():
            if screen is self.main and self.main.can_do(action.name):
                title = f"{action.topic}: {action.name}"
                yield SystemCommand(title, f"{action.help} · {action.key_name}", partial(self.main.do, action.name))

    def action_help(self) -> None:
        from tars.tui.frame.help import help_for, help_for_chat

        self.push_screen(help_for_chat() if self.screen is self.main else help_for(self.screen))

    async def action_quit(self) -> None:
        self.main.action_quit()

    def action_help_quit(self) -> None:
        self.notify(f"Press {ACTIONS['quit'].key_name} to quit.")
