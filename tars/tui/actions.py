"""Everything the user can do. A row here gives an action its key, palette entry, slash command and line of help."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.keys import format_key

# Whose `action_NAME` does the work, and whose `check_action` says when it can be done.
Owner = Literal["screen", "desks", "chat", "live", "voice"]

# The keys of [keys] that are in force, by binding id.
REMAPPED: dict[str, str] = {}


def key_name(key: str) -> str:
    """As it is written in a sentence. A letter alone keeps its case, since a capital is another key."""
    *modifiers, base = key.split("+")
    name = "+".join((*modifiers, base if base in ("enter", "backspace") else format_key(base)))
    return name if len(name) == 1 else name.title().replace("Pgup", "PgUp").replace("Pgdn", "PgDn")


def key_of(id: str, *, while_typing: bool = False) -> str:
    """For a hint: the key that a binding has now. In a text box a letter would be typed, so another is named."""
    keys = (REMAPPED.get(id) or _default_keys(id)).split(",")
    return key_name(max(keys, key=len) if while_typing else keys[0])


def with_keys(hint: str) -> str:
    """An id in braces, such as {page.close}, becomes that binding's key."""
    return re.sub(r"\{(\w+\.[\w-]+)\}", lambda id: key_of(id[1]), hint)


@cache
def _default_keys(id: str) -> str:
    if id in ACTIONS:
        return ACTIONS[id].key
    return {each.id: each.key for each in _bindings_under(DOMNode)}[id]


def _bindings_under(base: type[DOMNode]) -> Iterator[Binding]:
    """Of the widgets that have been imported, as those that a hint speaks of are."""
    for each in base.__subclasses__():
        yield from (binding for binding in each.BINDINGS if isinstance(binding, Binding))
        yield from _bindings_under(each)


class Action(NamedTuple):
    name: str  # also the slash command and the binding's id
    key: str
    owner: Owner
    topic: str
    help: str
    argument: str = ""
    in_footer: bool = False

    @property
    def key_name(self) -> str:
        return key_of(self.name)

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.argument}".strip()


# Ctrl+B needs a stand-in, since tmux keeps it.
# The first is what "/" and Enter do, so it must not open a microphone.
_TABLE = [
    Action("memory", "f2", "screen", "Memory", "Search, edit, forget and restore memories", "[WORDS]", in_footer=True),
    Action("agenda", "f6", "screen", "Memory", "Actions and reminders by due date", in_footer=True),
    Action("review", "alt+r", "screen", "Memory", "Settle doubtful pairs and audit findings"),
    Action("inner", "alt+j", "screen", "Memory", "The scratchpad and the persona's inner life"),
    Action("timeline", "alt+l", "screen", "Memory", "What happened, day by day"),
    Action("graph", "alt+g", "screen", "Memory", "Who and what is linked to a name", "[NAME]"),
    Action("dashboard", "f7", "screen", "Memory", "Growth, health, jobs and clients"),
    Action("listen", "ctrl+r", "live", "Meeting", "Listen to a meeting and take notes", "[TITLE]", in_footer=True),
    Action("stop", "ctrl+s", "live", "Meeting", "Stop listening and finish the notes", in_footer=True),
    Action("pause", "f5", "live", "Meeting", "Record nothing until you resume", in_footer=True),
    Action("resume", "f5", "live", "Meeting", "Record again", in_footer=True),
    Action("memo", "alt+m", "live", "Meeting", "Type a line into the notes", "[TEXT]"),
    Action("missed", "alt+w", "live", "Meeting", "What did I miss?"),
    Action("done", "alt+k", "live", "Meeting", "Close actions that were said to be done"),
    Action("notes", "ctrl+o", "live", "Meeting", "Review the notes, and name the voices"),
    Action("meetings", "f4", "screen", "Meeting", "Open, split, merge and export meetings"),
    Action("devices", "alt+i", "screen", "Meeting", "Choose a microphone, and check both sides"),
    Action("live", "f3", "live", "Meeting", "Hide or show the live pane"),
    Action("demo", "f8", "desks", "Meeting", "Play a one-minute meeting in a scratch home"),
    Action("leave", "f9", "desks", "Meeting", "Leave the demo and throw it away", in_footer=True),
    Action("retry", "ctrl+g", "chat", "Chat", "Answer the last message again"),
    Action("edit", "alt+e", "chat", "Chat", "Change your last message"),
    Action("undo", "alt+z", "chat", "Chat", "Undo what was just learned"),
    Action("copy", "alt+c", "chat", "Chat", "Copy the reply, or one of its blocks"),
    Action("attach", "alt+a", "chat", "Chat", "Attach a text file to the next message", "[FILE]"),
    Action("sources", "alt+y,ctrl+b", "chat", "Chat", "Unfold or fold the last answer's sources"),
    Action("editor", "alt+d", "screen", "Chat", "Write the draft in your $EDITOR"),
    Action("cancel", "escape", "chat", "Chat", "Stop the reply, or dismiss a note"),
    Action("clear", "ctrl+l", "chat", "Chat", "Start a new chat; this one is remembered"),
    Action("chats", "alt+h", "screen", "Chat", "Search past chats, and reopen one", "[WORDS]"),
    Action("private", "alt+o", "chat", "Chat", "Go off the record, or back on it"),
    Action("export", "alt+x", "screen", "Chat", "Copy the meeting or the chat, or save it", "[FILE]"),
    Action("dictate", "alt+v", "voice", "Voice", "Speak into the prompt, or stop"),
    Action("talk", "alt+t", "voice", "Voice", "Talk hands-free, or stop"),
    Action("speak", "alt+s", "voice", "Voice", "Have replies spoken, or silent"),
    Action("persona", "ctrl+n", "desks", "TARS", "Go to a persona, or to the next", "[NAME]", in_footer=True),
    Action("personas", "alt+p", "screen", "TARS", "Add, edit, copy, lock and delete personas"),
    Action("theme", "ctrl+t", "screen", "TARS", "Change the colours", "[NAME]"),
    Action("settings", "f12", "screen", "TARS", "Change the settings"),
    Action("setup", "alt+u", "screen", "TARS", "Set up a model, your name and a microphone"),
    Action("help", "f1", "screen", "TARS", "Show the keys and commands", in_footer=True),
    Action("quit", "ctrl+q", "screen", "TARS", "Quit, once a recording is transcribed", in_footer=True),
]
ACTIONS = {action.name: action for action in _TABLE}

# The actions that only open a screen, which is made from the seat and any argument.
SCREENS = {
    "memory": "memory.screen:MemoryScreen",
    "agenda": "agenda.page:AgendaPage",
    "review": "memory.review:ReviewPage",
    "inner": "memory.inner:InnerPage",
    "timeline": "overview.timeline:TimelinePage",
    "graph": "overview.graph:GraphPage",
    "dashboard": "overview.dashboard:DashboardPage",
    "meetings": "meetings.listing:MeetingsPage",
    "devices": "live.devices:DevicesDialog",
    "chats": "chat.past:ChatsPage",
    "personas": "personas.page:PersonasPage",
    "settings": "settings.page:SettingsPage",
    "setup": "settings.setup:SetupScreen",
}

# A path such as /etc/hosts is not a command.
_COMMAND = re.compile(r"/([A-Za-z]+)(?:\s+(.*))?", re.DOTALL)


class Completion(NamedTuple):
    text: str
    label: str
    help: str
    key: str = ""


def bindings() -> list[BindingType]:
    """Ahead of the prompt's own keys, but for Esc, which first closes its menu."""
    return [
        Binding(
            each.key,
            f"do('{each.name}')",
            each.name.title(),
            show=each.in_footer,
            tooltip=each.help,
            id=each.name,
            priority=each.key != "escape",
        )
        for each in _TABLE
    ]


def read_command(text: str) -> tuple[str, str] | None:
    """The name and the argument, if the text has the form of a slash command."""
    match = _COMMAND.fullmatch(text)
    return (match[1].lower(), (match[2] or "").strip()) if match else None


def complete(text: str, usable: Iterable[Action], choices: dict[str, dict[str, str]]) -> list[Completion]:
    """`choices` holds, for some actions, each argument that they take with its description."""
    if not text.startswith("/"):
        return []
    name, space, start = text[1:].partition(" ")
    if space:
        offered = sorted(choices.get(name, {}).items(), key=lambda choice: choice[0] != start)
        return [Completion(f"/{name} {each}", each, about) for each, about in offered if each.startswith(start)]
    return [
        Completion(f"/{each.name}{' ' * (each.name in choices)}", each.usage, each.help, each.key_name)
        for each in usable
        if each.name.startswith(name)
    ]
