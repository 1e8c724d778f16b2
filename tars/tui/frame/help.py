"""The keys and commands: those of the chat from the table of actions, and any other screen's from its bindings."""

from itertools import groupby
from typing import Any

from textual.content import Content
from textual.screen import Screen

from tars.tui.actions import ACTIONS
from tars.tui.dialogs import Notice
from tars.tui.theme import KEY, MUTED, lines, literal

_OTHER_KEYS = [
    ("", "Enter", "Send; Shift+Enter or Ctrl+J adds a line"),
    ("/", "Tab", "Complete a command"),
    ("", "PgUp/Dn", "Scroll the chat"),
    ("", "Ctrl+C", "Copy what the mouse has selected"),
    ("", "Ctrl+P", "Open the command palette"),
]


def help_for_chat() -> Notice:
    rows = [_row(*each) for each in _OTHER_KEYS]
    for topic, actions in groupby(ACTIONS.values(), lambda action: action.topic):
        rows += [Content(), literal(topic, "bold"), *(_row(each.usage, each.key_name, each.help) for each in actions)]
    return Notice("Commands and keys", lines(rows))


def help_for(screen: Screen[Any]) -> Notice:
    """TARS's own bindings have ids, and Textual's, such as the arrows, need no telling."""
    bindings = {each.binding.id: each.binding for each in screen.active_bindings.values() if each.binding.id}
    rows = [
        literal(f"{screen.app.get_key_display(each):9}", KEY) + literal(each.tooltip or each.description)
        for each in bindings.values()
    ]
    return Notice("Keys", lines([*rows, literal("Tab      ", KEY) + literal("Go to the next pane")]))


def _row(usage: str, key: str, what: str) -> Content:
    return Content.assemble(literal(f"{usage:17}", KEY), (f"{key:9}", MUTED), what)
