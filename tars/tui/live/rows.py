"""A scrolling list of labelled paragraphs, for a transcript or its notes."""

from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from tars.tui.chat.line import Line, OnePass
from tars.tui.theme import lines, literal

ROWS_SHOWN = 60

Row = tuple[Content, Content]


class _Text(OnePass, Static):
    pass


class _Row(OnePass, HorizontalGroup):
    pass


class _List(OnePass, VerticalGroup):
    pass


class Rows(OnePass, VerticalScroll, can_focus=False):
    """Labelled paragraphs that follow their end, with a line of text while there are none."""

    def __init__(self, title: str, classes: str) -> None:
        self._empty = Static(classes="empty")
        # It is at least as tall as the pane, since an anchor would pull a short list to the bottom.
        self._preview = Line("preview")
        self._previews: dict[str, str] = {}
        self._list = _List(self._empty, self._preview)
        super().__init__(self._list, classes=classes)
        self.border_title = f" {title} "
        self._rows: dict[tuple[str, str], HorizontalGroup] = {}

    def on_mount(self) -> None:
        self.anchor()

    def wait(self, text: str) -> None:
        self._empty.update(literal(text))

    def preview(self, channel: str, text: str) -> None:
        """Words that are still being spoken, under the rows."""
        self._previews[channel] = text
        self._preview.say_often(lines([literal(f"{each} …") for each in self._previews.values() if each]))

    def end_previews(self) -> None:
        for channel in self._previews:
            self.preview(channel, "")

    async def show(self, rows: dict[str, Row]) -> None:
        wanted = {(id, row[0].plain + row[1].plain): row for id, row in list(rows.items())[-ROWS_SHOWN:]}
        await self._list.remove_children([self._rows.pop(key) for key in self._rows.keys() - wanted.keys()])
        following: Widget = self._preview
        for key, (label, text) in reversed(wanted.items()):
            if key not in self._rows:
                self._rows[key] = _Row(_Text(label, classes="label"), _Text(text, classes="text"))
                await self._list.mount(self._rows[key], before=following)
            following = self._rows[key]
        self._empty.display = not wanted
