"""One message with its answer: the tools it used, what was recalled for it, and what was learned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from tars.chat.shapes import Attachment, Exchange, Learned, ToolUse
from tars.personas import Persona
from tars.text import one_line
from tars.tui.background import in_thread
from tars.tui.chat.line import Line, OnePass
from tars.tui.chat.reading import Shown, Source
from tars.tui.theme import MUTED, kind_label, lines, literal

if TYPE_CHECKING:
    from tars.tui.chat.markdown import ReplyText

SOURCES_SHOWN = 3
# Laying out a long paste would hold up the keys.
LONGEST_QUESTION, MOST_QUESTION_LINES = 3000, 20

_TOOL_MARKS = {
    "running": ("…", "$text-primary"),
    "done": ("✓", "$text-success"),
    "failed": ("✗", "$text-error"),
    "refused": ("✗", "$text-warning"),
}

Block = tuple[Widget, str]  # and what is copied of it


class Sources(Line):
    """Folded, the best few on a line each. Unfolded, all of them with their words in full."""

    def __init__(self) -> None:
        super().__init__("sources")
        self._sources: list[Source] = []

    def show(self, sources: list[Source]) -> None:
        self._sources = sources
        is_unfolded = self.has_class("-unfolded")
        shown = sources if is_unfolded else sources[:SOURCES_SHOWN]
        rows = [
            Content.assemble(
                ("└ ", MUTED),
                kind_label(source.kind),
                literal(f" {source.place}", MUTED),
                "\n  " if is_unfolded else "  ",
                literal(source.words, f"italic {MUTED}"),
            )
            for source in shown
        ]
        if hidden := len(sources) - len(shown):
            rows.append(literal(f"  and {hidden} more: /sources, or click", MUTED))
        self.say(lines(rows))

    def toggle(self) -> None:
        self.toggle_class("-unfolded")
        self.show(self._sources)

    def on_click(self) -> None:
        self.toggle()


class _Reply(OnePass, VerticalGroup):
    pass


class ExchangeView(OnePass, VerticalGroup):
    @dataclass
    class BlockClicked(Message):
        block: Widget

    def __init__(self, persona: Persona, exchange: Exchange) -> None:
        """It has only the question until `show` or `stream`."""
        super().__init__()
        self.exchange = exchange
        self.sources = Sources()
        self.remark = Line("remark")
        self._shown: Shown | None = None
        self._uses: Sequence[ToolUse] = ()
        self._question = Line("question", _question(exchange))
        self._tools = Line("tools")
        self._plain = Line("plain")
        self._markdown: ReplyText | None = None
        self._learned = Line("learned")
        self._reply = _Reply(self._tools, self._plain, self.sources, self._learned, self.remark, classes="reply")
        self._reply.styles.border_left = ("outer", persona.colour)

    def compose(self) -> ComposeResult:
        yield self._question
        yield self._reply

    async def show(self, shown: Shown) -> None:
        if shown == self._shown:
            return
        was, now = self.exchange, shown.exchange
        self._shown, self.exchange = shown, now
        # A recital has said itself what was noted.
        unsaid = [each for each in now.learned if now.is_markdown or one_line(each.text) not in now.answer]
        self._question.say(_question(now))
        self._tools.say(self._tool_names())
        self._plain.say(literal("" if now.is_markdown else now.answer))
        self.sources.show(shown.sources)
        self._learned.say(lines([_learned(each) for each in unsaid]))
        if now.answer or was.answer:  # what came of a reply that broke off stays in view
            await self.stream(now.answer if now.is_markdown else "")

    async def stream(self, text: str) -> None:
        """Show a model's reply as far as it has come."""
        if text and not self._markdown:
            module = await in_thread(import_module, "tars.tui.chat.markdown")  # too slow for the first paint, or a key
            self._markdown = markdown = module.ReplyText()
            await self._reply.mount(markdown, before=self._plain)
        if self._markdown:
            await self._markdown.show(text)

    def show_tools(self, uses: Sequence[ToolUse]) -> None:
        """In full while the reply is on its way. Then only their names stay, since their words may be forgotten."""
        self._uses = uses
        details = (f" {use.arguments}{f' → {use.result}' if use.result else ''}" for use in uses)
        self._tools.say(lines([_tool(use) + literal(detail, MUTED) for use, detail in zip(uses, details, strict=True)]))

    def blocks(self) -> Iterator[Block]:
        if self.exchange.question:
            yield self._question, self.exchange.question
        if self._plain.display:
            yield self._plain, self.exchange.answer
        if self._markdown:
            yield from self._markdown.blocks()

    def on_click(self, event: events.Click) -> None:
        under = [block for block, _ in self.blocks() if block.region.contains_point(event.screen_offset)]
        if under and not self.screen.selections:
            self.post_message(self.BlockClicked(under[-1]))  # the innermost

    def _tool_names(self) -> Content:
        if self._uses:
            return Content("  ").join(map(_tool, self._uses))
        return literal(f"used {', '.join(self.exchange.tools)}" if self.exchange.tools else "", MUTED)


def attached(attachment: Attachment) -> Content:
    return literal(f"↳ {attachment.name} · {len(attachment.text):,} characters", f"not bold {MUTED}")


def _question(exchange: Exchange) -> Content:
    text = "\n".join(exchange.question[:LONGEST_QUESTION].split("\n")[:MOST_QUESTION_LINES])
    rows = [literal(text if text == exchange.question else f"{text} …")] * bool(text)
    return lines([*rows, *map(attached, exchange.attachments)])


def _tool(use: ToolUse) -> Content:
    return Content.assemble(_TOOL_MARKS[use.state], literal(f" {use.name}", "$foreground 80%"))


def _learned(learned: Learned) -> Content:
    replaced = "".join(f" · replaces “{one_line(text)}”" for text in learned.replaces)
    text = literal(f" {one_line(learned.text)}") + literal(replaced, MUTED)
    return Content.assemble(("+ noted ", MUTED), kind_label(learned.kind), text)
