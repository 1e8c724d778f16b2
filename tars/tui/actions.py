"""Everything the user can do. A row here gives an action its key, palette entry, slash command and line of help."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from textual.binding import Binding, BindingType

# Whose `action_NAME` does the work, and whose `check_action` says when it can be done.
Owner = Literal["screen", "chat", "live"]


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
        return self.key.title().replace("Escape", "Esc")

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.argument}".strip()


# The first is what "/" and Enter do, so it must not open a microphone.
_TABLE = [
    Action("memory", "f2", "screen", "Memory", "Search, forget and restore memories", "[WORDS]", in_footer=True),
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
    Action("demo", "f8", "screen", "Meeting", "Play a one-minute meeting in a scratch home"),
    Action("leave", "f9", "screen", "Meeting", "Leave the demo and throw it away", in_footer=True),
    Action("persona", "ctrl+n", "screen", "Chat", "Go to a persona, or to the next", "[NAME]", in_footer=True),
    Action("retry", "ctrl+g", "chat", "Chat", "Answer the last message after a failure", in_footer=True),
    Action("sources", "ctrl+b", "chat", "Chat", "Unfold or fold the last answer's sources"),
    Action("cancel", "escape", "chat", "Chat", "Stop the reply, or dismiss a note"),
    Action("clear", "ctrl+l", "chat", "Chat", "Start a new chat; this one is remembered"),
    Action("export", "alt+x", "screen", "Chat", "Copy the meeting or the chat, or save it", "[FILE]"),
    Action("theme", "ctrl+t", "screen", "TARS", "Change the colours", "[NAME]"),
    Action("help", "f1", "screen", "TARS", "Show the keys and commands", in_footer=True),
    Action("quit", "ctrl+q", "screen", "TARS", "Quit, once a recording is transcribed", in_footer=True),
]
ACTIONS = {action.name: action for action in _TABLE}

# The actions that only open a screen, which is made from the seat and any argument.
SCREENS = {
    "meetings": "meetings.listing:MeetingsPage",
    "devices": "live.devices:DevicesDialog",
}

# A path such as /etc/hosts is not a command.
_COMMAND = re.compile(r"/([A-Za-z]+)(?:\s+(.*))?", re.DOTALL)


class Completion(NamedTuple):
    text: str
    label: str
    help: str
    key: str = ""


def bindings() -> list[BindingType]:
    return [
        Binding(each.key, f"do('{each.name}')", each.name.title(), show=each.in_footer, tooltip=each.help, id=each.name)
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
