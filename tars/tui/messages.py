"""What the panes tell the screen around them."""

from dataclasses import dataclass

from textual.message import Message


class ActivityChanged(Message):
    """A reply or a meeting has begun or ended, so other actions apply."""


class Reconfigured(Message):
    """Post it to `app.screen_stack[0]` once the core has taken up new settings or personas, for the frame to show."""


class Written(Message, bubble=False):
    """Something in the memory of the persona in view has changed. Each open screen is sent one."""


@dataclass
class Refused(Message):
    """What was typed could not be taken, and goes back into the prompt."""

    draft: str
    reason: str


@dataclass
class ReplyGrew(Message):
    """More of a reply has been drawn."""

    seat_key: str
    text_so_far: str


@dataclass
class ReplyEnded(Message):
    """Every message that was sent ends in one of these. After a failure its text is empty."""

    seat_key: str
    text: str
    was_cancelled: bool


@dataclass
class Submitted(Message):
    """A message or a slash command, typed or clicked."""

    text: str
