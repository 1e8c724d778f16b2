"""The keys and commands: those of the chat from the table of actions, and any other screen's from its bindings."""

from itertools import groupby
from typing import Any

from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from tars.tui.actions import ACTIONS, key_name, key_of
from tars.tui.dialogs import Dialog
from tars.tui.theme import KEY, MUTED, lines, literal

TWO_COLUMNS = 152  # the window's width from which they fit


class Help(Dialog[None]):
    DEFAULT_CSS = """
    Help {
        .dialog { width: 78; max-height: 100%; }
        VerticalScroll { height: auto; max-height: 85vh; layout: horizontal; }
        Static { width: 1fr; }
        &.-columns .dialog { width: 152; }
    }
    """
    KEYS = "↑↓ PgDn scroll · {dialog.cancel} closes"

    def __init__(self, title: str, *columns: list[Content]) -> None:
        super().__init__(title, "", VerticalScroll(*(Static(lines(rows)) for rows in columns)))
        self.set_class(len(columns) > 1, "-columns")


def help_for_chat(width: int) -> Help:
    blocks = [[literal("Prompt", "bold"), *(_row(*each) for each in _other_keys())]]
    for topic, actions in groupby(ACTIONS.values(), lambda action: action.topic):
        blocks.append([literal(topic, "bold"), *(_row(each.usage, each.key_name, each.help) for each in actions)])
    half = len(blocks) // 2
    columns = [blocks[:half], blocks[half:]] if width >= TWO_COLUMNS else [blocks]
    return Help("Commands and keys", *([row for block in each for row in (Content(), *block)][1:] for each in columns))


def help_for(screen: Screen[Any]) -> Help:
    """TARS's own bindings have ids, which [keys] takes. Textual's, such as the arrows, need no telling."""
    bindings = {each.binding.id: each.binding for each in screen.active_bindings.values() if each.binding.id}
    rows = [
        literal(f"{each.key_display or key_name(each.key):9}", KEY)
        + literal(f"{each.tooltip or each.description:44} ")
        + literal(id, MUTED)
        for id, each in bindings.items()
    ]
    if len(screen.focus_chain) > 1:
        rows.append(literal("Tab      ", KEY) + literal("Go to the next pane"))
    return Help("Keys, and their names for [keys]", rows)


def _other_keys() -> list[tuple[str, str, str]]:
    return [
        ("", "Enter", "Send; Shift+Enter or Ctrl+J adds a line"),
        ("/", "Tab", "Complete a command"),
        ("", key_of("prompt.send"), "Send, once Enter is adding lines"),
        ("", "↑ ↓", "Bring back what you sent"),
        ("", key_of("page-up"), f"Scroll the chat; {key_of('chat-start')} goes to its start"),
        ("", key_of("page-down"), f"Scroll on; {key_of('chat-end')} goes to its end"),
        ("", key_of("block-up"), f"Pick a block to copy; {key_of('block-down')} the next"),
        ("", "Ctrl+C", "Copy what the mouse has selected"),
        ("", "Ctrl+P", "Open the command palette"),
    ]


def _row(usage: str, key: str, what: str) -> Content:
    return Content.assemble(literal(f"{usage:17} ", KEY), (f"{key:8} ", MUTED), what)
