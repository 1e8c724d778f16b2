"""The smallest part of the chat."""

from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from tars.tui.theme import KEY


class Line(Static):
    """Takes no room while it has nothing to say."""

    def __init__(self, classes: str, content: Content | None = None) -> None:
        super().__init__(content or Content(), classes=classes)
        self._said = content or Content()
        self.display = bool(content)
        self.auto_links = False  # they keep their own colours

    def say(self, content: Content) -> None:
        """Laying out the screen is what holds up keys, so it is skipped where the text keeps its shape."""
        was, self._said = self._said, content
        if not content.is_same(was):
            self.update(content, layout=_shape(content) != _shape(was))
            self.display = bool(content)


def link(action: str, label: str, style: str = KEY) -> Content:
    """Words that do an action when they are clicked."""
    return Content.styled(label, style).stylize(Style.from_meta({"@click": f"screen.do('{action}')"}))


def _shape(content: Content) -> list[list[int]]:
    return [[word.cell_length for word in line.split(" ")] for line in content.split("\n")]
