"""Walking the blocks of the chat, to copy one."""

from textual.content import Content
from textual.widget import Widget

from tars.tui.actions import key_of
from tars.tui.chat.line import Line, link
from tars.tui.chat.scrollback import Scrollback
from tars.tui.theme import MUTED, literal


class BlockCursor:
    def __init__(self, scrollback: Scrollback) -> None:
        self.hint = Line("pending")  # the keys, while a block is chosen
        self._scrollback = scrollback
        self._chosen: Widget | None = None

    @property
    def text(self) -> str | None:
        """Of the block that is chosen, if one is."""
        return self._blocks().get(self._chosen) if self._chosen else None

    def step(self, direction: int) -> None:
        """It starts at the lowest block in view, and leaves by the end of the chat."""
        blocks = list(self._blocks())
        if self._chosen in blocks:
            at = max(blocks.index(self._chosen) + direction, 0)
            self.choose(blocks[at] if at < len(blocks) else None)
        elif direction < 0:
            bottom = self._scrollback.region.bottom
            self.choose(next((block for block in reversed(blocks) if block.region.y < bottom), None))

    def toggle(self, block: Widget) -> None:
        self.choose(None if block is self._chosen else block)

    def choose(self, block: Widget | None) -> None:
        if self._chosen:
            self._chosen.remove_class("-chosen")
        self._chosen = block
        self.hint.say(_keys() if block else Content())
        if block:
            block.add_class("-chosen")
            if not self._scrollback.region.contains_region(block.region):
                self._scrollback.scroll_to_widget(block, animate=False)

    def _blocks(self) -> dict[Widget, str]:
        return dict(block for view in self._scrollback.views for block in view.blocks())


def _keys() -> Content:
    rest = f" copies this block · {key_of('block-up')} and {key_of('block-down')} move · {key_of('cancel')} leaves"
    return link("copy", key_of("copy")) + literal(rest, MUTED)
