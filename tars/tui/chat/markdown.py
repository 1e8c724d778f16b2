"""A model's reply. Textual builds a growing block anew for each fragment, and these blocks change in place instead."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Markdown
from textual.widgets._markdown import MarkdownBulletList, MarkdownOrderedList, MarkdownParagraph, MarkdownTable
from textual.widgets.markdown import MarkdownBlock, MarkdownFence

from tars.tui.chat.line import OnePass

# What looks like HTML would otherwise be left out.
_PARSER = MarkdownIt("gfm-like", {"html": False})


class Paragraph(OnePass, MarkdownParagraph):
    async def _update_from_block(self, block: MarkdownBlock) -> None:
        if isinstance(block, Paragraph):
            self.set_content(block._content)
        else:
            await super()._update_from_block(block)


class GrowingList(MarkdownBlock):
    async def _update_from_block(self, block: MarkdownBlock) -> None:
        """The items before the last are finished, and stay. A tenth number widens them all."""
        if type(block) is not type(self) or len(self.children) < 10 <= len(block._blocks):
            await super()._update_from_block(block)
            return
        last = len(self.children) - 1
        shown, now = list(self.children[last].query(MarkdownBlock)), block._blocks[last]._blocks
        if [type(each) for each in shown] == [type(each) for each in now] == [Paragraph]:
            shown[0].set_content(now[0]._content)
            last += 1
        if len(block._blocks) > last:
            await self.remove_children(self.children[last:])
            await self.mount_all(list(block.compose())[last:])


class BulletList(OnePass, MarkdownBulletList, GrowingList):
    pass


class OrderedList(OnePass, MarkdownOrderedList, GrowingList):
    pass


class Fence(OnePass, MarkdownFence):
    @classmethod
    def highlight(cls, code: str, language: str, ansi: bool = False, dark: bool = False) -> Content:
        """Guessing a language would import every lexer while the keys wait."""
        return super().highlight(code, language or "text", ansi, dark)


class Table(MarkdownTable):
    def on_mount(self) -> None:
        """A cell's tooltip is its text read as markup, which fails on `[/notes]`."""
        for cell in self.query(".cell"):
            cell.tooltip = None


class ReplyText(OnePass, Markdown):
    BLOCKS = Markdown.BLOCKS | {
        "paragraph_open": Paragraph,
        "bullet_list_open": BulletList,
        "ordered_list_open": OrderedList,
        "fence": Fence,
        "code_block": Fence,
        "table_open": Table,
    }

    def __init__(self) -> None:
        super().__init__(parser_factory=lambda: _PARSER)

    async def show(self, text: str) -> None:
        if not text.startswith(self.source):
            await self.update("")
        if text != self.source:
            await self.append(text[len(self.source) :])

    def blocks(self) -> Iterator[tuple[Widget, str]]:
        """Each with what is copied of it: code is bare, also inside a list, and the rest is Markdown."""
        for block in self.query(MarkdownBlock):
            if isinstance(block, Fence):
                yield block, block.code
            elif block.parent is self:
                yield block, (block.source or "").strip()
