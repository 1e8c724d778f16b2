"""Trying themes on."""

from textual import on
from textual.content import Content
from textual.theme import Theme
from textual.widgets import OptionList

from tars.tui.dialogs import Pick
from tars.tui.palettes import ABOUT, THEMES
from tars.tui.theme import MUTED, literal


class ThemePicker(Pick[str]):
    """It keeps to one side and dims nothing, since the screen behind it is the preview."""

    DEFAULT_CSS = """
    ThemePicker {
        align: right top;
        background: $background 0%;
        .dialog { width: 42; margin: 2 1; }
        OptionList { max-height: 60vh; }
    }
    """
    KEYS = "Enter keeps · {dialog.cancel} goes back"

    def __init__(self) -> None:
        super().__init__("Theme", [(_row(theme), name) for name, theme in THEMES.items()])

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._values.index(self.app.theme)

    @on(OptionList.OptionHighlighted)
    def _preview(self, event: OptionList.OptionHighlighted) -> None:
        if self.is_active and event.option_index == event.option_list.highlighted:  # a held key outruns the redraws
            self.app.theme = self._values[event.option_index]


def _row(theme: Theme) -> Content:
    about = ABOUT.get(theme.name, "" if theme.dark else "light")
    return literal(f"{theme.name:{10 if theme.name in ABOUT else 21}} ") + literal(about, MUTED)
