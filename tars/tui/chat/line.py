"""The smallest part of the chat."""

from textual.content import Content
from textual.geometry import Size
from textual.reactive import Reactive
from textual.style import Style
from textual.widgets import Static

from tars.tui.theme import KEY


class OnePass:
    """For a widget whose height follows from its content. Textual would lay out and paint again once it had grown."""

    virtual_size = Reactive(Size(0, 0), layout=False, repaint=False)


class Line(OnePass, Static):
    """Takes no room while it has nothing to say."""

    def __init__(self, classes: str, content: Content | None = None) -> None:
        super().__init__(content or Content(), classes=classes)
        self._said = content or Content()
        self.display = bool(content)
        self.auto_links = False  # they keep their own colours

    def say(self, content: Content, *, fits: bool = False) -> None:
        """Laying out the screen is what holds up keys, so it is skipped for text that `fits` the room there is."""
        if not content.is_same(self._said):
            self._said = content
            self.update(content, layout=not fits)
            self.display = bool(content)

    def say_often(self, content: Content) -> None:
        """For text that keeps changing, and mostly stays as tall as it was."""
        width, height = self.size
        is_in_view = bool(content and self._said and width)
        self.say(content, fits=is_in_view and content.get_height(self.styles.get_rules(), width) == height)


def link(action: str, label: str, style: str = KEY) -> Content:
    """Words that do an action when they are clicked."""
    return Content.styled(label, style).stylize(Style.from_meta({"@click": f"screen.do('{action}')"}))
