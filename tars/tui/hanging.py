"""Rows of text that wrap beside their labels, and not under them."""

from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual


class Hanging(Visual):
    def __init__(self, *rows: tuple[Content, Content]) -> None:
        """Each row is a label and its text."""
        self._rows = rows

    def render_strips(self, width: int, height: int | None, style: Style, options: RenderOptions) -> list[Strip]:
        strips = []
        for label, text in self._rows:
            indent = label.cell_length
            blank = Strip.blank(indent, style.rich_style)
            first = label.render_strips(indent, 1, style, options)[0].adjust_cell_length(indent) if indent else blank
            wrapped = text.render_strips(max(width - indent, 1), None, style, options)
            strips += [Strip.join([blank if at else first, line]) for at, line in enumerate(wrapped)]
        return strips[:height]

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return sum(text.get_height(rules, max(width - label.cell_length, 1)) for label, text in self._rows)
