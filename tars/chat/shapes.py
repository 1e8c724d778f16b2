"""What a chat takes from a front end and gives back. Light to import."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from tars.models.usage import Usage

if TYPE_CHECKING:
    from tars.recall.hits import Hit


class Attachment(Struct, frozen=True):
    name: str
    text: str


class ToolUse(Struct, frozen=True):
    """Reported twice under one id: while it runs, and when it is over."""

    id: str
    name: str
    arguments: str  # one short line
    state: Literal["running", "done", "failed", "refused"] = "running"
    result: str = ""  # one short line: what came of it, or the error


class Learned(Struct, frozen=True):
    """Something that was noted from a message, or that a tool wrote in answer to it."""

    id: str
    kind: str  # a memory's kind, or reminder, relation, scratchpad, private note, comment, recorded, revised
    text: str
    replaces: tuple[str, ...] = ()  # the texts of what it superseded


class Reply(Struct, frozen=True):
    answer: str
    citations: list["Hit"]
    # Written by a model. Otherwise it is plain text that quotes memory, and is to be shown as it is.
    is_markdown: bool = False
    note: str = ""  # for the user, and no part of the answer: that it was cut short, for one
    usage: Usage = Usage()
    tools: tuple[ToolUse, ...] = ()


class Exchange(Struct, kw_only=True):
    """A message and its answer, as a chat's history has them."""

    id: str  # of the message, or of the answer if the message is forgotten
    position: int  # as `before`, it gives the exchanges that came earlier
    time: datetime
    question: str = ""
    attachments: list[Attachment] = []
    answer: str = ""
    is_markdown: bool = False
    citations: list["Hit"] = []
    tools: list[str] = []  # the names of those that the answer used
    usage: Usage = Usage()  # retries included
    learned: list[Learned] = []


class PastChat(Struct, frozen=True):
    id: str
    title: str
    time: datetime  # of its last turn
    turns: int
    excerpt: str  # the words that matched a search, or else what it was about
    is_open: bool


class Opening(Struct, frozen=True):
    """Either part may be empty."""

    left_off: str
    due: list[str]


@dataclass(frozen=True)
class Audience:
    """Whoever is waiting for a reply. Each function is called on the thread that asked."""

    on_text: Callable[[str], None] | None = None
    cancel: threading.Event | None = None
    on_tool: Callable[[ToolUse], None] | None = None
    confirm: Callable[[str], bool] | None = None  # without it, whatever would forget or hide is refused

    @property
    def has_left(self) -> bool:
        return bool(self.cancel and self.cancel.is_set())

    def tell(self, fragment: str) -> None:
        if self.on_text and fragment:
            self.on_text(fragment)

    def show(self, use: ToolUse) -> None:
        if self.on_tool:
            self.on_tool(use)
