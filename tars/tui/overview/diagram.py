"""A drawn neighbourhood in which an edge is chosen, by the arrows or the mouse."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from tars.tools.neighbourhood import Edge, Neighbourhood
from tars.tui.overview.drawing import Fan, draw
from tars.tui.theme import MUTED, lines, literal


class Diagram(Widget, can_focus=True):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Diagram { text-wrap: nowrap; text-overflow: clip; }
    Diagram.-empty { text-wrap: wrap; content-align: center middle; text-align: center; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "follow", "Go there", tooltip="Put the chosen one in the centre", id="graph.follow"),
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("left", "cross(False)", show=False),
        Binding("right", "cross(True)", show=False),
    ]

    class Moved(Message):
        """Another edge is chosen."""

    @dataclass
    class Followed(Message):
        edge: Edge

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.chosen: Edge | None = None
        self._centre = ""
        self._nothing = ""
        self._fans = Fan([], False), Fan([], True)

    def show(self, found: Neighbourhood) -> None:
        """The chosen relation stays chosen, so after a step it leads back."""
        is_same = found.entity.name == self._centre
        self._centre = found.entity.name
        self.remove_class("-empty")
        for fan in self._fans:
            fan.edges = [edge for edge in found.edges if edge.is_outgoing == fan.is_outgoing]
            fan.first *= is_same
        kept = self._edge(self.chosen.relation.id) if self.chosen else None
        self._choose(kept or next(iter(found.edges), None))

    def show_nothing(self, why: str) -> None:
        self._centre, self._nothing = "", why
        self.add_class("-empty")
        self._choose(None)

    def render(self) -> Content:
        if not self._centre:
            return literal(self._nothing, MUTED)
        width, height = self.content_size
        if edge := self.chosen:
            fan = self._fans[edge.is_outgoing]
            fan.keep_in_view(fan.edges.index(edge), max(height, 3))
        return lines(draw(self._centre, self._fans, self.chosen, width, height))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.chosen is not None

    def action_follow(self) -> None:
        if self.chosen:
            self.post_message(self.Followed(self.chosen))

    def action_move(self, step: int) -> None:
        if self.chosen:
            edges = self._fans[self.chosen.is_outgoing].edges
            self._choose(edges[min(max(edges.index(self.chosen) + step, 0), len(edges) - 1)])

    def action_cross(self, to_outgoing: bool) -> None:
        fan = self._fans[to_outgoing]
        if fan.edges and self.chosen not in fan.edges:
            self._choose(fan.edges[min(fan.first, len(fan.edges) - 1)])

    def on_click(self, event: events.Click) -> None:
        if event.chain == 1 and (edge := self._edge(event.style.meta.get("relation"))):
            self._choose(edge)
            self.action_follow()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._roll(event, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._roll(event, -1)

    def _roll(self, event: events.MouseEvent, step: int) -> None:
        self.action_cross(event.x > self.size.width // 2)
        self.action_move(step)

    def _edge(self, id: str | None) -> Edge | None:
        return next((edge for fan in self._fans for edge in fan.edges if edge.relation.id == id), None)

    def _choose(self, edge: Edge | None) -> None:
        self.chosen = edge
        self.refresh()
        self.post_message(self.Moved())
