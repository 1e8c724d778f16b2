"""The application: its theme and keys, its first screen, and what must be closed after it."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen
from textual.worker import WorkerFailed

from tars.app.tars import Tars
from tars.errors import InputError, TarsError
from tars.report import trace_of
from tars.text import printable
from tars.tui.actions import ACTIONS, REMAPPED, key_of
from tars.tui.background import ScreenReporter, after_paint, in_thread
from tars.tui.main import WIDE, MainScreen
from tars.tui.messages import Reconfigured
from tars.tui.palettes import DEFAULT_THEME, INKED, THEMES, UNCOLOURED


class TarsApp(App[None]):
    TITLE = "TARS"
    CSS_PATH = ["tars.tcss", "chat/chat.tcss"]  # noqa: RUF012 (Textual's own declaration)
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012 (Textual's own declaration)
    # The one action that works on every screen.
    BINDINGS: ClassVar[list[BindingType]] = [Binding(ACTIONS["quit"].key, "quit", "Quit", id="quit", priority=True)]

    def __init__(self, tars: Tars, persona: str) -> None:
        super().__init__()
        self._tars = tars
        self._cleanup = ExitStack()
        self._keys_asked_for: dict[str, str] = {}
        _remap(_keys_of_chat(tars.config.keys))
        self.main = MainScreen(tars, persona, self._cleanup)
        tars.reporter = ScreenReporter(self.main)
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = tars.config.tui.theme if tars.config.tui.theme in THEMES and not self.no_color else DEFAULT_THEME
        self._theme_asked_for = self.theme  # so that an unknown one is reported after the first frame
        for name in self.available_themes.keys() - THEMES.keys():
            self.unregister_theme(name)

    def on_mount(self) -> None:
        self.set_keymap(REMAPPED)
        after_paint(self.main, self._follow_settings)

    def get_line_filters(self) -> Sequence[LineFilter]:
        if self.no_color:
            return [UNCOLOURED]
        return [*super().get_line_filters(), *[INKED] * (not self.current_theme.dark)]

    def get_default_screen(self) -> MainScreen:
        return self.main

    def close(self) -> None:
        """Stop the server and throw away the demo. This blocks, so it comes after the screen has gone."""
        self._cleanup.close()

    def notify(self, message: str, **options: Any) -> None:
        """Toasts quote users and errors, so none of them is markup."""
        options["markup"] = False
        super().notify(printable(message), **options)

    def _fatal_error(self) -> None:
        """Textual's own report of a crash prints every local variable, and so memories and keys."""
        error = self._exception
        cause = error.error if isinstance(error, WorkerFailed) else error
        self.panic(Text(f"{trace_of(cause)}\nTARS has a bug: please report the lines above." if cause else ""))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for action in ACTIONS.values():
            if screen is self.main and self.main.can_do(action.name):
                title = f"{action.topic}: {action.name}"
                yield SystemCommand(title, f"{action.help} · {action.key_name}", partial(self.main.do, action.name))

    def action_help(self) -> None:
        from tars.tui.frame.help import help_for, help_for_chat

        self.push_screen(help_for_chat(self.size.width) if self.screen is self.main else help_for(self.screen))

    def action_use_theme(self, name: str = "") -> None:
        if self.no_color:
            raise InputError("NO_COLOR is set, so there are no colours to change.")
        if name and name.lower() not in THEMES:
            raise InputError(f"There is no theme {name[:40]!r}: {key_of('theme')} lists them.")
        self.run_worker(self._use_theme(name.lower()))

    async def action_quit(self) -> None:
        self.main.action_quit()

    def action_help_quit(self) -> None:
        self.notify(f"Press {key_of('quit')} to quit.")

    async def _use_theme(self, name: str) -> None:
        from tars.tui.settings.saving import save
        from tars.tui.settings.themes import ThemePicker

        before = self.theme
        picked = None if name else await self.push_screen_wait(ThemePicker())
        if not (chosen := name or picked):
            self.theme = before
            return
        self.theme = chosen
        try:
            await save(self, self._tars, {"tui.theme": chosen})
        except TarsError as error:
            self.notify(f"This theme lasts until you quit. {error}", severity="warning", timeout=10)

    @on(Reconfigured)
    def _follow_settings(self) -> None:
        config = self._tars.config
        if config.tui.theme != self._theme_asked_for:
            name = self._theme_asked_for = config.tui.theme
            if name not in THEMES:
                self.notify(f"config.toml names no known theme, {name[:40]!r}: /theme lists them.", severity="warning")
            elif not self.no_color:
                self.theme = name
        if config.keys != self._keys_asked_for:
            self._keys_asked_for = config.keys
            self.run_worker(self._read_keys(), group="keys", exclusive=True)

    async def _read_keys(self) -> None:
        from tars.tui.settings.keys import read_keymap

        keymap = await in_thread(read_keymap, self._keys_asked_for)
        _remap(keymap.keys)
        self.set_keymap(REMAPPED)
        if keymap.problems:
            self.notify("\n".join(keymap.problems[:5]), severity="warning", timeout=20)


def _keys_of_chat(wanted: dict[str, str]) -> dict[str, str]:
    """These are right from the first frame. Those of other screens need imports, and wait until after it."""
    if not wanted:
        return {}
    from tars.tui.settings.keys import read_keymap

    return read_keymap({name: key for name, key in wanted.items() if name in ACTIONS}).keys


def _remap(keys: dict[str, str]) -> None:
    REMAPPED.clear()
    REMAPPED.update(keys)
